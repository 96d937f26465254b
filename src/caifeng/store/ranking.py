"""A topic's records in order of relevance, on both sides of its threshold."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.core.cache import cache
from django.db.models import QuerySet

from caifeng.store.filters import Filter, fetch, select_articles
from caifeng.store.models import Match, Record, Source, Topic
from caifeng.store.texts import text_of
from caifeng.store.topics import checked_threshold, match_new_records, members
from caifeng.urls import digest

_REMEMBERED_SECONDS = 24 * 3600


@dataclass(frozen=True, slots=True)
class Score:
    record_id: int
    topic_id: int  # the topic's own, or that of the subtopic that it came through
    value: float


@dataclass(frozen=True, slots=True)
class Ranking:
    threshold: float
    above: list[Score]
    below: list[Score]  # what a lower threshold would add


@dataclass(frozen=True, slots=True)
class Ranked:
    record: Record
    topic: Topic
    score: float
    words: list[str]  # that explain the match
    is_marked: bool

    @property
    def shown_score(self) -> str:
        """Rounded down, so that a near miss never shows the threshold's own figure."""
        return f"{int(self.score * 100 + 1e-6) / 100:.2f}"


def rank(topic: Topic, wanted: Filter, threshold: float | None = None) -> Ranking:
    """The best first. `threshold` tries another in place of the topic's own, and saves nothing."""
    cut = topic.threshold if threshold is None else checked_threshold(threshold)
    rows = select_articles(wanted)
    match_new_records(rows)
    own = _scores(topic.matches.filter(record__in=rows), wanted)
    inherited = _scores(members(topic).exclude(topic=topic).filter(record__in=rows), wanted)
    above: dict[int, Score] = {}
    for score in sorted([*(score for score in own if score.value >= cut), *inherited], key=lambda score: -score.value):
        above.setdefault(score.record_id, score)
    return Ranking(cut, list(above.values()), [score for score in own if score.record_id not in above])


def explained(scores: Sequence[Score]) -> list[Ranked]:
    """For one page of a ranking."""
    records = shown_records([score.record_id for score in scores])
    ranked: dict[Score, Ranked] = {}
    for topic in Topic.objects.filter(pk__in={score.topic_id for score in scores}).defer("model"):
        own = {
            score: records[score.record_id]
            for score in scores
            if score.topic_id == topic.pk and score.record_id in records
        }
        words = _words(topic, list(own.values()))
        marked = set(topic.marks.values_list("record_id", flat=True))
        ranked |= {
            s: Ranked(record, topic, s.value, words[record.pk], record.pk in marked) for s, record in own.items()
        }
    return [ranked[score] for score in scores if score in ranked]


def shown_records(ids: Sequence[int]) -> dict[int, Record]:
    records = Record.objects.filter(deleted=None).defer("evidence", "extracted").in_bulk(ids)
    sources = Source.objects.in_bulk({record.source_id for record in records.values()})
    for record in records.values():
        record.source = sources[record.source_id]
    return records


def _words(topic: Topic, records: list[Record]) -> dict[int, list[str]]:
    """Remembered, since they stay the same until the record changes or the topic is fitted again."""
    keys = {r: "because/" + digest(ascii((topic.pk, topic.fitted_to, r.pk, r.updated)).encode()) for r in records}
    known = cache.get_many(keys.values())
    if texts := [text_of(record) for record in records if keys[record] not in known]:
        from caifeng.store.matching import explain  # loads numpy

        found = explain(topic.pk, texts)
        known |= {keys[record]: found[record.pk] for record in records if record.pk in found}
        cache.set_many({key: words for key, words in known.items() if words}, _REMEMBERED_SECONDS)
    return {record.pk: known[key] for record, key in keys.items()}


def _scores(matches: QuerySet[Match], wanted: Filter) -> list[Score]:
    ordered = matches.order_by("-score", "-record_id").values_list("record_id", "topic_id", "score")
    return [Score(*row) for row in fetch(ordered, wanted)]
