"""Every step of analysis together: for a worker, for one record's page, and for an export."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import transaction

from caifeng.store.index import rebuild_index, update_index
from caifeng.store.keywords import KEYWORDS, keywords_of, summary_of
from caifeng.store.models import Analysis, Band, Fitted, Record, Topic
from caifeng.store.pending import catch_up, requeue
from caifeng.store.reprints import find_reprints, stories_of
from caifeng.store.texts import article_of
from caifeng.store.tone import TONE, Reading, tone_of
from caifeng.store.topics import match_new_records, topics_of
from caifeng.text.keyphrases import Method

_EXPORTED_KEYWORDS = 5


@dataclass(frozen=True, slots=True)
class Findings:
    article: Record  # the record itself, unless that is an event
    summary: str
    keywords: list[str]
    tone: Reading
    topics: list[str]
    events: list[Record]
    printings: list[Record]  # the article and its reprints, the earliest first; empty if it has none


def analyse_all() -> None:
    update_index()
    match_new_records()
    find_reprints()
    catch_up(KEYWORDS)
    catch_up(TONE)


def start_over() -> None:
    """Rebuild the index, and queue all other analysis again. Topics, marks and corrections stay."""
    with transaction.atomic():
        Fitted.objects.all().delete()
        Analysis.objects.update(story=None)
        for step in ("reprints", "keywords", "tone", "topics"):
            requeue(step)
        Band.objects.all().delete()
        Topic.objects.update(fitted_to="")
    rebuild_index()


def findings_of(record: Record, method: Method = "salience") -> Findings:
    article = article_of(record)
    find_reprints()
    events = Record.objects.filter(source_id=record.source_id, kind="activity", key=record.key, deleted=None)
    return Findings(
        article=article,
        summary=summary_of(article),
        keywords=keywords_of(article, method=method),
        tone=tone_of(article),
        topics=topics_of([article.pk])[article.pk],
        events=list(events.order_by("position")),
        printings=stories_of([article.pk]).get(article.pk, []),
    )


def analysis_fields(records: Sequence[Record]) -> dict[int, dict[str, Any]]:
    """What an export adds to each record's fields: `topics`, `tone`, `keywords` and `summary`."""
    articles = {record.pk: article_of(record) for record in records}
    ids = [article.pk for article in articles.values()]
    catch_up(KEYWORDS, ids)
    catch_up(TONE, ids)
    topics, analyses = topics_of(ids), Analysis.objects.in_bulk(ids)
    return {
        pk: _fields(article, analyses.get(article.pk) or Analysis(), topics[article.pk])
        for pk, article in articles.items()
    }


def _fields(article: Record, analysis: Analysis, topics: list[str]) -> dict[str, Any]:
    keywords = [text for text, _ in analysis.keywords[:_EXPORTED_KEYWORDS]]
    return {"topics": topics, "tone": analysis.tone or None, "keywords": keywords, "summary": summary_of(article)}
