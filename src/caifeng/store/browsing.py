"""A filter's records a page at a time, at a cost that doesn't grow with how many there are.

A part of the filter that few records meet is looked up, and its records sorted. One that many meet is tested on
each record in turn, in the order wanted, until the page is full.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import attrgetter, or_
from typing import Any, NamedTuple

from django.db.models import BigIntegerField, Case, Exists, ExpressionWrapper, F, OuterRef, QuerySet, Subquery, When
from django.db.models.functions import Coalesce

from caifeng.store.bulk import chunks
from caifeng.store.filters import NEWEST_FIRST, Filter, fetch, select_once
from caifeng.store.index import count_candidates, holds, matching
from caifeng.store.models import Analysis, Record, SearchText
from caifeng.store.reprints import retellings
from caifeng.store.search import ranked
from caifeng.store.topics import find_topic, members
from caifeng.text.search import parse

FEW = 1000
SOME = 4  # times `FEW`
MANY = 20_000  # matches, past which asking the search index costs more than reading the texts

ORDERS: dict[str, tuple[Any, ...]] = {
    "newest": (*NEWEST_FIRST, "id"),
    "oldest": (F("day").asc(nulls_last=True), F("time").asc(nulls_first=True), "-id"),
    "held": (F("first_day").asc(nulls_last=True), F("first_time").asc(nulls_first=True), "id"),
}


@dataclass(frozen=True, slots=True)
class Stretch:
    """One page. Its ends are places in the unfolded list."""

    ids: list[int]
    start: int
    end: int
    is_last: bool


class Browser:
    """As far as records have been analysed. With no `order`, a few matches have their title matches first."""

    def __init__(self, wanted: Filter, order: str = "") -> None:
        self._wanted = wanted
        rows, is_walked = walkable(wanted)
        query = parse(wanted.words)
        self.is_ranked = bool(query and order not in ORDERS and "words" not in is_walked)
        rows = ranked(rows, query) if self.is_ranked else rows.order_by(*ORDERS.get(order, ORDERS["newest"]))
        self._ids = rows.values_list("id", flat=True)
        self._head = [] if is_walked else fetch(self._ids[: FEW + 1], wanted)
        self.total = None if is_walked or len(self._head) > FEW else len(self._head)
        self.at_least = len(self._head)

    def after(self, start: int, size: int, folded: bool) -> Stretch:
        kept, at, is_last = list[tuple[int, int]](), start, False
        while len(kept) <= size and not is_last:
            window = self._window(at, at + 2 * size)
            kept += self._kept(window, at, folded)
            at, is_last = at + len(window), len(window) < 2 * size
        self.at_least = max(self.at_least, at if at > start else 0)
        if is_last and (at > start or not start):
            self.total = at
        end = kept[size][0] if len(kept) > size else at
        return Stretch([pk for _, pk in kept[:size]], start, end, len(kept) <= size)

    def before(self, end: int, size: int, folded: bool) -> Stretch:
        kept, at = list[tuple[int, int]](), end
        while len(kept) <= size and at > 0:
            at, stop = max(at - 2 * size, 0), at
            if not (window := self._window(at, stop)):
                break
            kept = self._kept(window, at, folded) + kept
        return self.after(kept[-size][0] if len(kept) > size else 0, size, folded)

    def _window(self, start: int, stop: int) -> list[int]:
        if self.total == len(self._head) or stop <= len(self._head):
            return self._head[start:stop]
        return fetch(self._ids[start:stop], self._wanted)

    def _kept(self, window: list[int], start: int, folded: bool) -> list[tuple[int, int]]:
        hidden = retellings(window, self._listed) if folded else ()
        return [(place, pk) for place, pk in enumerate(window, start) if pk not in hidden]

    def _listed(self, ids: Sequence[int]) -> set[int]:
        if self.total == len(self._head):
            return set(self._head).intersection(ids)
        return {
            pk for chunk in chunks(ids, 900) for pk in fetch(self._ids.filter(pk__in=chunk).order_by(), self._wanted)
        }


def article_id() -> Case:
    """The id of the record that is analysed for a row: an event's article, or else itself."""
    article = Record.objects.filter(source=OuterRef("source"), kind="news", key=OuterRef("key")).values("id")[:1]
    return Case(When(kind="activity", then=Coalesce(Subquery(article), "id")), default="id")


class _Part(NamedTuple):
    size: int  # as far as it matters
    name: str  # of the filter's field
    results: QuerySet[Any]  # each names its `record`


def walkable(wanted: Filter) -> tuple[QuerySet[Record], set[str]]:
    """The same records as `select_once` gives, and which parts are tested row by row."""
    parts = _large_parts(wanted)
    blank: dict[str, Any] = {part.name: "" if part.name == "words" else () for part in parts}
    rows = select_once(replace(wanted, **blank)).alias(article=article_id() if wanted.asks_for_events else F("id"))
    if (shared := _few_shared(parts, wanted)) is not None:
        return rows.filter(pk__in=shared), set()
    tests = (part.results.filter(record=OuterRef("pk" if part.name == "words" else "article")) for part in parts)
    return rows.filter(*map(Exists, tests)), set(blank)


def _large_parts(wanted: Filter) -> list[_Part]:
    parts = [_Part(results[: SOME * FEW + 1].count(), name, results) for name, results in _analysed(wanted)]
    if query := parse(wanted.words):
        count = count_candidates(query, MANY + 1)
        texts = matching(query) if count <= MANY else SearchText.objects.filter(holds(query, "text"))
        parts.append(_Part(count, "words", texts))
    large = sorted((part for part in parts if part.size > FEW), key=attrgetter("size"))
    # Large parts may share few records, and then a walk would be through the whole store.
    return large[1:] if len(large) == len(parts) > 1 and large[0].size <= SOME * FEW else large


def _few_shared(parts: list[_Part], wanted: Filter) -> list[int] | None:
    """What a large topic shares with the other large parts, if that is too little for a walk to find quickly."""
    results = {part.name: part.results for part in parts}
    if "topics" not in results or len(parts) < 2 or wanted.asks_for_events:
        return None
    shared = results["topics"].alias(
        tested=ExpressionWrapper(F("record") + 0, BigIntegerField())
    )  # tested, not looked up
    if "tones" in results:
        shared = shared.filter(tested__in=results["tones"].values("record"))
    if "words" in results:
        shared = shared.filter(Exists(results["words"].filter(record=OuterRef("record"))))
    ids = fetch(shared.values_list("record", flat=True)[: FEW + 1], wanted)
    return ids if len(ids) <= FEW else None


def _analysed(wanted: Filter) -> Iterator[tuple[str, QuerySet[Any]]]:
    """The quicker to test comes first."""
    if wanted.tones:
        yield "tones", Analysis.objects.filter(tone__in=wanted.tones)
    if wanted.topics:
        yield "topics", reduce(or_, (members(find_topic(name)) for name in wanted.topics))
