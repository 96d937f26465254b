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
from django.db.models.functions import Coalesce

from caifeng.store.footprints import maps_among
from caifeng.store.index import matching, update_index
from caifeng.store.models import Analysis, Record, Source, Topic
from caifeng.store.models.reading import Favourite
from caifeng.store.pending import catch_up
from caifeng.store.time_limit import time_limit
from caifeng.store.tone import TONE
from caifeng.store.topics import find_topic, match_new_records, members
from caifeng.store.values import storable
from caifeng.text.map_filter import MapFilter
from caifeng.text.search import parse

T = TypeVar("T")

NEWEST_FIRST = (F("day").desc(nulls_last=True), F("time").desc(nulls_last=True))
EVENT_TYPE = Coalesce(KT("linked__type"), KT("fields__type"), Value("other"), output_field=TextField())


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
    types: Sequence[str] = ()  # keeps only events, and those of these types
    held: Days = Days()  # keeps only events, and those on at some time in these days
    collected: Days = Days()  # in each source's own time zone
    new_since: datetime | None = None  # first collected after this instant
    maps: MapFilter = MapFilter()  # noqa: RUF009 (it is frozen)
    words: str = ""  # as typed into a search box
    keep_undated: bool = False
    with_copies: bool = False  # each notice's own events, as read from it alone
    favourites_of: int | None = None  # a user's id

    @property
    def asks_for_events(self) -> bool:
        """A favourite was chosen as it is, so no article stands for it."""
        return "activity" in self.kinds or bool(self.held or self.types) or self.favourites_of is not None


def select(wanted: Filter) -> QuerySet[Record]:
    """The records, once the analysis that the filter needs has caught up. The costlier parts see the fewest."""
    return _select(wanted, with_events=True)


def select_once(wanted: Filter) -> QuerySet[Record]:
    """Without events, unless they are asked for: an article would otherwise show and count once for each."""
    return _select(wanted, with_events=wanted.asks_for_events)


def _select(wanted: Filter, with_events: bool) -> QuerySet[Record]:
    rows: QuerySet[Record]
    rows = Record.objects.filter(_stated(wanted), _published(wanted, with_events), _collected(wanted.collected))
    rows = _with_words(_held(rows if with_events else rows.exclude(kind="activity"), wanted.held), wanted.words)
    if wanted.types:
        rows = rows.alias(type=EVENT_TYPE).filter(kind="activity", type__in=wanted.types)
    rows = maps_among(rows, wanted.maps)
    if wanted.topics:
        rows = in_topics(rows, [find_topic(name) for name in wanted.topics], with_events)
    if wanted.tones:
        catch_up(TONE, articles_of(rows))
        rows = rows.filter(_through_articles(Analysis.objects.filter(tone__in=wanted.tones), with_events))
    return rows


def select_articles(wanted: Filter) -> QuerySet[Record]:
    """The records to analyse: each event's article stands in for it."""
    return articles_of(select(wanted)) if wanted.asks_for_events else select_once(wanted)


def in_topics(rows: QuerySet[Record], topics: Iterable[Topic], with_events: bool = True) -> QuerySet[Record]:
    match_new_records(articles_of(rows))
    return rows.filter(reduce(or_, (_through_articles(members(topic), with_events) for topic in topics)))


def articles_of(rows: QuerySet[Record]) -> QuerySet[Record]:
    told = Q(kind="news", deleted=None, key__in=rows.filter(kind="activity").values("key"))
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
    if wanted.new_since:
        stated &= Q(collected__gt=wanted.new_since)
    if wanted.favourites_of is not None:
        stated &= Q(pk__in=Favourite.objects.filter(user=wanted.favourites_of).values("record"))
    if wanted.sources is not None:
        stated &= Q(source__in=wanted.sources)
    return stated if wanted.with_copies else stated & Q(same_as=None)


def _published(wanted: Filter, with_events: bool) -> Q:
    if not (wanted.since or wanted.until):
        return Q()
    days = (wanted.since or date.min, wanted.until or date.max)
    kept = Q(day__range=days)
    if with_events:
        told_then = Record.objects.filter(same_as__gt=0, day__range=days, kind="activity", deleted=None)
        kept |= Q(pk__in=told_then.values("same_as"))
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
    return rows.filter(last_day__gte=days.since or date.min, first_day__lte=days.until or date.max)


def _with_words(rows: QuerySet[Record], words: str) -> QuerySet[Record]:
    if not words.strip():
        return rows
    if (query := parse(words)) is None:
        return rows.none()
    update_index()
    return rows.filter(pk__in=matching(query).values("record"))


def _through_articles(results: QuerySet[Any], with_events: bool) -> Q:
    """The records that have these results of analysis, and the events that they tell of."""
    own = Q(pk__in=results.values("record"))
    if not with_events:
        return own
    return own | Q(kind="activity", key__in=results.filter(record__kind="news").values("record__key"))
