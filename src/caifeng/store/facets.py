"""How many records each choice beside a list would leave.

A facet is counted without its own part of the filter, so that a second source can be added to the first.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from django.core.cache import cache
from django.db.models import Count, F, Max, OuterRef, Subquery, Sum

from caifeng.records import KINDS
from caifeng.store.browsing import FEW, article_id
from caifeng.store.filters import EVENT_TYPE, Filter, fetch, select, select_once
from caifeng.store.models import Analysis, Mark, Match, Record, Source, ToneCorrection, Topic
from caifeng.store.models.reading import Favourite
from caifeng.store.topics import tree
from caifeng.urls import digest

CACHE_SECONDS = 60  # for large counts, which can lag behind analysis by this long

_CROSSED = ("source", "group", "column", "kind", "tone")


@dataclass(frozen=True, slots=True)
class Facets:
    total: int
    counts: dict[str, Counter[Any]]  # by facet: `_CROSSED`, "topic" and "type". Sources and topics go by id.
    days: dict[date | None, int]


def facets_of(wanted: Filter) -> Facets:
    key = _key(wanted)
    facets: Facets | None = cache.get(key)
    if facets is None:
        facets = count_facets(wanted)
        if not _is_small():
            cache.set(key, facets, CACHE_SECONDS)
    return facets


def count_facets(wanted: Filter) -> Facets:
    counts, total = _crossed(wanted)
    return Facets(total, counts | {"topic": _by_topic(wanted), "type": _by_type(wanted)}, _by_day(wanted))


def facets_at_hand(wanted: Filter) -> Facets | None:
    """None if counting them would hold up a page."""
    return facets_of(wanted) if _is_small() else cache.get(_key(wanted))


def _is_small() -> bool:
    return not Record.objects.all()[FEW:].exists()


def _key(wanted: Filter) -> str:
    favourites = Favourite.objects.filter(user=wanted.favourites_of or 0)
    own = favourites.aggregate(Count("id"), Max("id")) if wanted.favourites_of else None
    return f"facets/{digest(ascii((wanted, own, _stamp())).encode())}"


def _stamp() -> tuple[object, ...]:
    """Changes with anything that a user or a crawl does to the counts."""
    return (
        Record.objects.aggregate(Max("updated")),
        list(Source.objects.values_list("id", "group")),
        Topic.objects.aggregate(Count("id"), Sum("revision"), Sum("threshold"), Sum("parent")),
        ToneCorrection.objects.aggregate(Count("id"), Max("id")),
    )


def _crossed(wanted: Filter) -> tuple[dict[str, Counter[Any]], int]:
    chosen = _chosen(wanted)
    counts, total = {name: Counter[Any]() for name in _CROSSED}, 0
    for cell, count in _cells(wanted):
        missed = [name for name, values in chosen.items() if cell[name] not in values]
        for name in _CROSSED if not missed else missed if len(missed) == 1 else ():
            counts[name][cell[name]] += count
        total += 0 if missed else count
    return counts, total


def _chosen(wanted: Filter) -> dict[str, set[Any]]:
    kinds = wanted.kinds or [kind for kind in KINDS if kind != "activity" or wanted.asks_for_events]
    lists: Mapping[str, Sequence[Any]] = {"group": wanted.groups, "column": wanted.columns, "tone": wanted.tones}
    sources = {} if wanted.sources is None else {"source": {source.pk for source in wanted.sources}}
    return {name: set(values) for name, values in lists.items() if values} | {"kind": set(kinds)} | sources


def _cells(wanted: Filter) -> list[tuple[dict[str, Any], int]]:
    rows = select(replace(wanted, sources=None, groups=(), columns=(), kinds=(), tones=()))
    tone = Subquery(Analysis.objects.filter(pk=OuterRef("article")).values("tone"))
    cells = rows.alias(article=article_id()).annotate(tone=tone).values("source", "column", "kind", "tone")
    groups = dict(Source.objects.values_list("id", "group"))
    counted = fetch(cells.annotate(count=Count("id")), wanted)
    return [({**cell, "group": groups.get(cell["source"], "")}, cell["count"]) for cell in counted]


def _by_day(wanted: Filter) -> dict[date | None, int]:
    rows = select_once(replace(wanted, since=None, until=None))
    return dict(fetch(rows.values_list("day").annotate(count=Count("id")), wanted))


def _by_type(wanted: Filter) -> Counter[str]:
    """Only of a list that shows events."""
    if not wanted.asks_for_events or "activity" not in (wanted.kinds or KINDS):
        return Counter()
    rows = select(replace(wanted, kinds=["activity"], types=())).values_list(EVENT_TYPE)
    return Counter(dict(fetch(rows.annotate(count=Count("id")), wanted)))


def _by_topic(wanted: Filter) -> Counter[int]:
    if not Topic.objects.exists():
        return Counter()
    rows = select_once(replace(wanted, topics=()))
    return topic_counts(Counter(fetch(rows.annotate(article=article_id()).values_list("article", flat=True), wanted)))


def topic_counts(weights: Counter[int]) -> Counter[int]:
    """Of these articles, how many are in each topic or one under it, as `topics.members` has it."""
    topics = list(tree())
    matches = Match.objects.filter(score__gte=F("topic__threshold"))
    if len(weights) <= FEW:
        matches = matches.filter(record__in=list(weights))
    held, refused = _sets(matches), _sets(Mark.objects.filter(is_relevant=False))
    for _, topic in reversed(topics):
        if topic.parent_id:
            held[topic.parent_id] |= held[topic.pk]
    return Counter({topic.pk: sum(weights[pk] for pk in held[topic.pk] - refused[topic.pk]) for _, topic in topics})


def _sets(rows: Any) -> dict[int, set[int]]:
    records = defaultdict(set)
    for topic_id, record_id in rows.values_list("topic_id", "record_id"):
        records[topic_id].add(record_id)
    return records
