"""All that a page of charts shows, counted together."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from django.db.models import Count

from caifeng.store.facets import count_facets
from caifeng.store.filters import EVENT_TYPE, NEWEST_FIRST, Filter, fetch, select, select_once
from caifeng.store.hot_words import HotWords, telling_hot_words
from caifeng.store.models import Topic
from caifeng.store.ranking import Score, rank
from caifeng.store.remembered import Counted, remembered
from caifeng.store.statistics import Bar, count_by
from caifeng.store.topics import find_topic, sizes, tree

RANKED = 200  # of a topic's records, on each side of its threshold
_TOPIC_WORDS = 10

Days = dict[date | None, int]


@dataclass(frozen=True, slots=True)
class Overview:
    total: int
    days: Days
    counts: dict[str, Counter[Any]]  # by the name of a filter's part. Sources and topics go by id.


@dataclass(frozen=True, slots=True)
class TopicOverview:
    total: int
    tones: dict[str, Days]  # an empty tone for records that are not analysed yet
    sources: list[Bar]
    hot: HotWords | None
    best: list[Score]
    newest: list[Score]
    missed: list[Score]


def overview(wanted: Filter) -> Counted[Overview]:
    """Each count is what the list of records gives for that value."""
    return remembered(("overview", wanted), lambda: _overview(wanted))


def topic_overview(topic: Topic) -> Counted[TopicOverview]:
    return remembered(("topic", topic.pk), lambda: _topic_overview(topic))


def topic_sizes() -> Counted[dict[int, int]]:
    return remembered("topic sizes", sizes)


def _overview(wanted: Filter) -> Overview:
    facets, chosen = count_facets(wanted), _chosen(wanted)
    counts = {
        name: Counter({value: n for value, n in own.items() if value and n and value in (chosen.get(name) or own)})
        for name, own in facets.counts.items()
    }
    days = dict(fetch(select_once(wanted).values_list("day").annotate(count=Count("id")), wanted))
    if counts["kind"]["activity"] and not wanted.asks_for_events:  # only then does the list have this facet
        counts["type"] = _by_type(wanted)
    return Overview(facets.total, days, counts)


def _chosen(wanted: Filter) -> dict[str, Any]:
    """A facet is counted without its own part of the filter, but a chart keeps to it."""
    return {
        "source": [source.pk for source in wanted.sources or ()],
        "topic": [below.pk for name in wanted.topics for _, below in tree(find_topic(name))],
        "group": wanted.groups,
        "column": wanted.columns,
        "kind": wanted.kinds,
        "tone": wanted.tones,
        "type": wanted.types,
    }


def _by_type(wanted: Filter) -> Counter[str]:
    rows = select(replace(wanted, kinds=["activity"])).values_list(EVENT_TYPE).annotate(count=Count("id"))
    return Counter(dict(fetch(rows, wanted)))


def _topic_overview(topic: Topic) -> TopicOverview:
    wanted, tones = Filter(topics=[topic.name]), defaultdict[str, Days](dict)
    for day, tone, count in select_once(wanted).values_list("day", "analysis__tone").annotate(count=Count("id")):
        tones[tone or ""][day] = tones[tone or ""].get(day, 0) + count
    ranking = rank(topic, Filter())
    scores = {score.record_id: score for score in ranking.above}
    newest = select_once(wanted).order_by(*NEWEST_FIRST, "id").values_list("id", flat=True)[:RANKED]
    return TopicOverview(
        total=len(ranking.above),
        tones=dict(tones),
        sources=count_by("source", wanted),
        hot=telling_hot_words(wanted, _TOPIC_WORDS),
        best=ranking.above[:RANKED],
        newest=[scores[pk] for pk in newest if pk in scores],
        missed=ranking.below[:RANKED],
    )
