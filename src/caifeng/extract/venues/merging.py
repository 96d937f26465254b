"""Make one event of the notices that tell of it."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from datetime import date, datetime
from typing import Any

from caifeng.extract.dates import day_of
from caifeng.extract.venues.notices import Notice
from caifeng.records import Activity

_TIMES = ("start", "end")
_FILLED = [field.name for field in fields(Activity) if field.name not in (*_TIMES, "stage", "evidence")]
_EMPTY: tuple[Any, ...] = (None, "", [], "other")


def merge_events(group: Sequence[Notice]) -> tuple[Activity, dict[str, str]]:
    """The first notice's activity with its gaps filled, and the address that supplied each value not its own."""
    primary, *others = group
    activity = primary.activity
    origins: dict[str, str] = {}
    steps = [(_changes, notice) for notice in _reschedulings(others)] + [(_gaps, notice) for notice in others]
    for step, notice in steps:
        values = dict(step(activity, notice.activity))
        activity = replace(activity, **values)
        origins |= dict.fromkeys(values, notice.url)
    evidence = [found for found in primary.activity.evidence if found.field not in origins]
    supplied = {name: url for name, url in origins.items() if getattr(activity, name) is not None}
    return replace(activity, evidence=evidence), supplied


def _reschedulings(notices: Sequence[Notice]) -> list[Notice]:
    moved = (notice for notice in notices if notice.reschedules)
    return sorted(moved, key=lambda notice: day_of(notice.published or date.min))


def _changes(held: Activity, moved: Activity) -> Iterator[tuple[str, Any]]:
    if moved.start and moved.start != held.start:
        yield "start", moved.start
        yield "end", moved.end  # even when it is unknown: the old end no longer holds
    if moved.place and moved.place != held.place:
        yield "place", moved.place


def _gaps(held: Activity, other: Activity) -> Iterator[tuple[str, Any]]:
    for name in _FILLED:
        if getattr(held, name) in _EMPTY and getattr(other, name) not in _EMPTY:
            yield name, getattr(other, name)
    for name in _TIMES if _times_agree(held.start, other.start) else ():
        if _says_more(getattr(other, name), getattr(held, name)):
            yield name, getattr(other, name)


def _times_agree(first: date | None, second: date | None) -> bool:
    """False for a notice from before the event was moved."""
    if isinstance(first, datetime) and isinstance(second, datetime):
        return first == second
    return not (first and second) or day_of(first) == day_of(second)


def _says_more(offered: date | None, held: date | None) -> bool:
    adds_the_hour = isinstance(offered, datetime) and offered.date() == held
    return bool(offered and not held) or adds_the_hour
