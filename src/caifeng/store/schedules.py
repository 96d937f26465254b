"""Making, finding and removing schedules."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, time
from typing import Literal, get_args

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from caifeng.messages import Language, say
from caifeng.records import Problem
from caifeng.store.access import editable, may
from caifeng.store.health import Health, health_of
from caifeng.store.models import Source, User
from caifeng.store.models.schedules import Schedule
from caifeng.store.sources import display_name
from caifeng.timetable import Timetable

Frequency = Literal["hourly", "daily", "weekly"]
FREQUENCIES: tuple[Frequency, ...] = get_args(Frequency)

_MORNING = (time(7),)  # so that the day's reading is there when the office opens


@dataclass(frozen=True, slots=True)
class Recheck:
    """The pass that fetches recent articles again, to find edits and withdrawals."""

    every: int = 7  # days; 0 for never
    days: int = 30  # how recent
    pages: int = 200  # its budget, for each source

    def describe(self, language: Language) -> str:
        return say("schedule.rechecks" if self.every else "schedule.no_rechecks", language, **asdict(self))


USUAL_RECHECK = Recheck()


def save_schedule(schedule: Schedule, timetable: Timetable, recheck: Recheck = USUAL_RECHECK) -> Schedule:
    """For a new schedule, give `Schedule(source=…)` or `Schedule(group=…)`."""
    if (next_run_at := timetable.next_after(timezone.now())) is None:
        raise Problem("timetable.never")
    schedule.timetable, schedule.next_run_at = timetable.to_json(), next_run_at
    schedule.recheck_every, schedule.recheck_days, schedule.recheck_pages = recheck.every, recheck.days, recheck.pages
    schedule.save()
    return schedule


@transaction.atomic
def schedule_simply(sources: Iterable[Source], frequency: Frequency, owner: User | None = None) -> list[Schedule]:
    """On the hour, at 07:00, or on Mondays at 07:00, in each source's zone. Passes over those with one of their own."""
    scheduled = set(Schedule.objects.exclude(next_run_at=None).values_list("source", flat=True))
    return [
        save_schedule(Schedule(source=source, owner=owner), _simple(frequency, source.zone))
        for source in dict.fromkeys(sources)
        if source.pk not in scheduled
    ]


@transaction.atomic
def reschedule(sources: Sequence[Source], frequency: Frequency | None, owner: User) -> None:
    """In place of their own schedules. Their groups' stay."""
    Schedule.objects.filter(source__in=sources).delete()
    if frequency:
        schedule_simply(sources, frequency, owner)


def _simple(frequency: Frequency, zone: str) -> Timetable:
    if frequency == "hourly":
        return Timetable("interval", minutes=60, zone=zone)
    return Timetable(frequency, times=_MORNING, weekdays=(0,) if frequency == "weekly" else (), zone=zone)


def timetable_of(schedule: Schedule) -> Timetable:
    return Timetable.from_json(schedule.timetable)


def recheck_of(schedule: Schedule) -> Recheck:
    return Recheck(schedule.recheck_every, schedule.recheck_days, schedule.recheck_pages)


def name_of(schedule: Schedule) -> str:
    return display_name(schedule.source) if schedule.source else schedule.group


def sources_of(schedule: Schedule) -> QuerySet[Source]:
    return Source.objects.filter(Q(pk=schedule.source_id) if schedule.source_id else Q(group=schedule.group))


def schedules_of(source: Source) -> QuerySet[Schedule]:
    """Its own and its group's."""
    return Schedule.objects.filter(Q(source=source) | Q(source=None, group=source.group)).order_by("id")


def editable_schedules(user: User) -> QuerySet[Schedule]:
    """A user's own, and those of their sources."""
    own = editable(user, Schedule, "sources")
    return own | Schedule.objects.filter(source__owner=user) if may(user, "sources") else own


def schedulable_groups(user: User) -> list[str]:
    """A group's schedule starts all its sources, so the user must be allowed to start each."""
    own = editable(user, Source, "sources")
    others = Source.objects.exclude(pk__in=own.values("pk")).values_list("group", flat=True)
    return sorted(set(own.values_list("group", flat=True)) - {"", *others})


def group_sizes() -> dict[str, int]:
    return dict(Source.objects.values_list("group").annotate(Count("id")))


def unscheduled_sources() -> QuerySet[Source]:
    """Those that nothing will start, though they aren't paused."""
    going = Schedule.objects.exclude(next_run_at=None)
    own, of_groups = going.exclude(source=None).values("source"), going.filter(source=None).values("group")
    return Source.objects.filter(is_paused=False).exclude(url="").exclude(pk__in=own).exclude(group__in=of_groups)


def next_runs(sources: Iterable[Source], health: Mapping[int, Health] | None = None) -> dict[int, datetime]:
    """When a schedule will next start each source, by id, in four queries. Paused and unscheduled ones are left out."""
    sources = [source for source in sources if not source.is_paused]
    by_target: dict[int | str, list[Schedule]] = defaultdict(list)
    for schedule in Schedule.objects.exclude(next_run_at=None):
        by_target[schedule.source_id or schedule.group].append(schedule)
    health, found = health or health_of(sources), {}
    for source in sources:
        not_before = health[source.pk].backoff_until
        moments = [_next_run(schedule, not_before) for schedule in by_target[source.pk] + by_target[source.group]]
        if first := min(filter(None, moments), default=None):
            found[source.pk] = first
    return found


def _next_run(schedule: Schedule, not_before: datetime | None) -> datetime | None:
    if not_before and schedule.next_run_at and schedule.next_run_at < not_before:
        return timetable_of(schedule).next_after(not_before)
    return schedule.next_run_at
