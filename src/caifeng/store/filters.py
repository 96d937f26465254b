"""Which records are meant: the one filter behind search, export, statistics, hot words and clusters."""

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import date, datetime, time
from functools import reduce
from operator import or_
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

from django.db.models import F, Q, QuerySet, TextField, Value
from django.db.models.fields.json import KT
from django.db.models.functions import Coalesce, Left, NullIf

from caifeng.store.index import matching, update_index
from caifeng.store.models import Analysis, Record, Source, Topic
from caifeng.store.pending import catch_up
from caifeng.store.time_limit import time_limit
from caifeng.store.tone import TONE
from caifeng.store.topics import find_topic, match_new_records, members
from caifeng.store.values import storable
from caifeng.text.search import parse

T = TypeVar("T")

NEWEST_FIRST = (F("day").desc(nulls_last=True), F("time").desc(nulls_last=True))


@dataclass(frozen=True, slots=True)
class Days:
    """Both ends count, and either may be open."""

    since: date | None = None
    until: date | None = None

    def __bool__(self) -> bool:
        return bool(self.since or self.until)


@dataclass(frozen=True, slots=True)
class Filter:
    """A record must meet every part that is given, and any one value of a part."""

    since: date | None = None  # of publication, as the page shows it
    until: date | None = None
    kinds: Sequence[str] = ()
    sources: Sequence[Source] | None = None  # None is all of them; empty is none, as for a user who may see none
    groups: Sequence[str] = ()
    columns: Sequence[str] = ()
    topics: Sequence[str] = ()  # each with its subtopics
    tones: Sequence[str] = ()
    held: Days = Days()  # keeps only events, and those on at some time in these days
    collected: Days = Days()  # in each source's own time zone
    words: str = ""  # as typed into a search box
    keep_undated: bool = False
    with_copies: bool = False  # each notice's own events, as read from it alone

    @property
    def asks_for_events(self) -> bool:
        return "activity" in self.kinds or bool(self.held)


def select(wanted: Filter) -> QuerySet[Record]:
    """The records, once the analysis that the filter needs has caught up. The costlier parts see the fewest."""
    rows = Record.objects.filter(_stated(wanted), _published(wanted), _collected(wanted.collected))
    rows = _with_words(_held(rows, wanted.held), wanted.words)
    if wanted.topics:
        rows = in_topics(rows, [find_topic(name) for name in wanted.topics])
    if wanted.tones:
        catch_up(TONE, articles_of(rows))
        rows = rows.filter(_through_articles(Analysis.objects.filter(tone__in=wanted.tones)))
    return rows


def select_once(wanted: Filter) -> QuerySet[Record]:
    """Without events, unless they are asked for: an article would otherwise show and count once for each."""
    rows = select(wanted)
    return rows if wanted.asks_for_events else rows.exclude(kind="activity")


def select_articles(wanted: Filter) -> QuerySet[Record]:
    """The records to analyse: each event's article stands in for it."""
    return articles_of(select(wanted)) if wanted.asks_for_events else select_once(wanted)


def in_topics(rows: QuerySet[Record], topics: Iterable[Topic]) -> QuerySet[Record]:
    match_new_records(articles_of(rows))
    return rows.filter(reduce(or_, (_through_articles(members(topic)) for topic in topics)))


def articles_of(rows: QuerySet[Record]) -> QuerySet[Record]:
    told = Q(kind="news", key__in=rows.filter(kind="activity").values("key"))
    return Record.objects.filter(Q(pk__in=rows.exclude(kind="activity").values("pk")) | told)


def fetch(rows: Iterable[T], wanted: Filter) -> list[T]:
    """Run a query made from `select`, under the time limit if it has the user's words in it."""
    with time_limit() if wanted.words else nullcontext():
        return list(rows)


def _stated(wanted: Filter) -> Q:
    columns = [storable(column) for column in wanted.columns]
    lists = {"kind__in": wanted.kinds, "source__group__in": wanted.groups, "column__in": columns}
    stated = Q(*((lookup, values) for lookup, values in lists.items() if values))
    stated &= Q(deleted=None)
    if wanted.sources is not None:
        stated &= Q(source__in=wanted.sources)
    return stated if wanted.with_copies else stated & Q(same_as=None)


def _published(wanted: Filter) -> Q:
    if not (wanted.since or wanted.until):
        return Q()
    days = (wanted.since or date.min, wanted.until or date.max)
    told_then = Record.objects.filter(day__range=days, same_as__isnull=False).values("same_as")
    kept = Q(day__range=days) | Q(pk__in=told_then)
    return kept | Q(day=None) if wanted.keep_undated else kept


def _collected(days: Days) -> Q:
    zones = set(Source.objects.values_list("zone", flat=True)) if days else ()
    return reduce(or_, (Q(source__zone=zone) & _collected_in(days, ZoneInfo(zone)) for zone in zones), Q())


def _collected_in(days: Days, zone: ZoneInfo) -> Q:
    ends = (("collected__gte", days.since, time.min), ("collected__lte", days.until, time.max))
    return Q(*((lookup, datetime.combine(day, moment, zone)) for lookup, day, moment in ends if day))


def _held(rows: QuerySet[Record], days: Days) -> QuerySet[Record]:
    if not days:
        return rows
    events = rows.filter(kind="activity").alias(first=_event_day("start"), last=_event_day("end", "start"))
    return events.filter(first__lte=str(days.until or date.max), last__gte=str(days.since or date.min))


def _event_day(*names: str) -> Left:
    """The first of these that is stated, in ISO form. Some databases give JSON's null as a word."""
    values = (KT(f"{column}__{name}") for name in names for column in ("linked", "fields"))
    return Left(Coalesce(*(NullIf(value, Value("null"), output_field=TextField()) for value in values)), 10)


def _with_words(rows: QuerySet[Record], words: str) -> QuerySet[Record]:
    if not words.strip():
        return rows
    if (query := parse(words)) is None:
        return rows.none()
    update_index()
    return rows.filter(pk__in=matching(query).values("record"))


def _through_articles(results: QuerySet[Any]) -> Q:
    """The records that have these results of analysis, and the events that they tell of."""
    events = Q(kind="activity", key__in=results.filter(record__kind="news").values("record__key"))
    return Q(pk__in=results.values("record")) | events
