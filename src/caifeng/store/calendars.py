"""A month of events, as weeks of days."""

from calendar import Calendar
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date, time, timedelta

from caifeng.store.browsing import walkable
from caifeng.store.filters import Days, Filter, fetch
from caifeng.store.models import Record, Source
from caifeng.store.sources import display_name

_A_DAY = 3  # events that a day shows
_LONG_ONES = 8
LONGEST = timedelta(days=3)  # an event that lasts longer would fill every day, so it is shown on its first alone


@dataclass(frozen=True, slots=True)
class Event:
    id: int
    name: str
    place: str
    source: str
    first_day: date
    first_time: time | None
    last_day: date


@dataclass(frozen=True, slots=True)
class Day:
    day: date
    events: list[Event]
    more: int


@dataclass(frozen=True, slots=True)
class Month:
    weeks: list[list[Day | None]]  # from Monday, with None for the days of other months
    long_ones: list[Event]  # exhibitions and courses that are on in this month
    long_count: int
    count: int


def month_of(wanted: Filter, first: date) -> Month:
    weeks = Calendar().monthdayscalendar(first.year, first.month)
    last = first.replace(day=max(weeks[-1]))
    rows = walkable(replace(wanted, kinds=(), held=Days(first, last)))[0].order_by("first_day", "first_time", "id")
    spans = fetch(rows.values_list("id", "first_day", "last_day"), wanted)
    by_day, long_ones = defaultdict(list), []
    for pk, start, end in spans:
        assert start and end
        is_long = end - start >= LONGEST
        long_ones += [pk] * is_long
        for offset in range(1 if is_long else (end - start).days + 1):
            by_day[start + timedelta(days=offset)].append(pk)
    events = _events([*(pk for ids in by_day.values() for pk in ids[:_A_DAY]), *long_ones[:_LONG_ONES]])

    def shown(ids: list[int], most: int) -> list[Event]:
        return [events[pk] for pk in ids[:most] if pk in events]

    def day(number: int) -> Day:
        ids = by_day[first.replace(day=number)]
        return Day(first.replace(day=number), shown(ids, _A_DAY), max(len(ids) - _A_DAY, 0))

    grid = [[day(number) if number else None for number in week] for week in weeks]
    return Month(grid, shown(long_ones, _LONG_ONES), len(long_ones), len(spans))


def nearest_event_day(wanted: Filter, today: date) -> date | None:
    """The next day on which an event is on or, if all are past, the last."""
    coming = walkable(replace(wanted, kinds=(), held=Days(since=today)))[0].order_by("first_day")
    past = walkable(replace(wanted, kinds=(), held=Days(until=today)))[0].order_by("-last_day")
    for first in fetch(coming.values_list("first_day", flat=True)[:1], wanted):
        return max(first or today, today)
    return next(iter(fetch(past.values_list("last_day", flat=True)[:1], wanted)), None)


def _events(ids: list[int]) -> dict[int, Event]:
    columns = ("id", "title", "fields", "linked", "source", "first_day", "first_time", "last_day")
    rows = list(Record.objects.filter(pk__in=ids).values_list(*columns))
    names = {source.pk: display_name(source) for source in Source.objects.filter(pk__in={row[4] for row in rows})}
    return {
        pk: Event(pk, values.get("name") or title or "", values.get("place") or "", names[source], first, hour, last)
        for pk, title, fields, linked, source, first, hour, last in rows
        for values in [fields | (linked or {})]
        if first and last
    }
