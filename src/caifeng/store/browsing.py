"""A filter's records a page at a time, at a cost that doesn't grow with how many there are.

A part of the filter that few records meet is looked up, and its records sorted. One that many meet is tested on
each record in turn, in the order wanted, until the page is full.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import itemgetter, or_
from typing import Any

from django.db.models import Case, Exists, F, OuterRef, QuerySet, Subquery, When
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


def walkable(wanted: Filter) -> tuple[QuerySet[Record], set[str]]:
    """The same records as `select_once` gives, and which parts are tested row by row."""
    tests = _tests(wanted)
    blank: dict[str, Any] = {name: "" if name == "words" else () for name in tests}
    rows = select_once(replace(wanted, **blank)).alias(article=article_id() if wanted.asks_for_events else F("id"))
    return rows.filter(*tests.values()), set(tests)


def _tests(wanted: Filter) -> dict[str, Exists]:
    parts = sorted(_parts(wanted), key=itemgetter(0))
    large = [part for part in parts if part[0] > FEW]
    # Two large parts may share few records, and then the walk would be through the whole store.
    if len(large) == len(parts) > 1 and large[0][0] <= SOME * FEW:
        del large[0]
    return {name: test for _, name, test in large}


def _parts(wanted: Filter) -> Iterator[tuple[int, str, Exists]]:
    """Each with its size, as far as that matters."""
    for name, results in _analysed(wanted):
        yield results[: SOME * FEW + 1].count(), name, Exists(results.filter(record=OuterRef("article")))
    if query := parse(wanted.words):
        count = count_candidates(query, MANY + 1)
        texts = matching(query) if count <= MANY else SearchText.objects.filter(holds(query, "text"))
        yield count, "words", Exists(texts.filter(record=OuterRef("pk")))


def _analysed(wanted: Filter) -> Iterator[tuple[str, QuerySet[Any]]]:
    """The quicker to test comes first."""
    if wanted.tones:
        yield "tones", Analysis.objects.filter(tone__in=wanted.tones)
    if wanted.topics:
        yield "topics", reduce(or_, (members(find_topic(name)) for name in wanted.topics))
