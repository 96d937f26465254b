"""Queueing the runs whose time has come."""

from dataclasses import replace
from datetime import datetime, timedelta

from django.db import transaction

from caifeng.store.faults import despite_clashes, logged_as
from caifeng.store.health import health_of
from caifeng.store.models import Source
from caifeng.store.models.schedules import Schedule
from caifeng.store.queue import options_for, queue_scheduled
from caifeng.store.schedules import sources_of, timetable_of

_SLACK = timedelta(hours=2)  # a weekly pass must not slip a turn for a late start or a clock change


def start_due(now: datetime) -> None:
    due = Schedule.objects.filter(next_run_at__lte=now).order_by("next_run_at", "id")
    owing = Schedule.objects.filter(pk__in=Schedule.owed.through.objects.values("schedule"))
    for start, schedules in ((_revisit, due), (_recheck, owing)):
        for schedule in schedules:
            with logged_as("Schedule %s could not start its runs", schedule.pk):  # and so it stays due
                despite_clashes(start)(schedule, now)


@transaction.atomic
def _revisit(schedule: Schedule, now: datetime) -> None:
    """However many times were missed, it runs once: now, or when its allowed hours next open."""
    timetable = timetable_of(schedule)
    # Only one scheduler finds the row as it read it.
    as_read = Schedule.objects.filter(pk=schedule.pk, next_run_at=schedule.next_run_at)
    if (allowed := timetable.first_allowed(now)) != now:
        as_read.update(next_run_at=allowed)
    elif as_read.update(next_run_at=timetable.next_after(now), last_run_at=now):
        sources = list(sources_of(schedule).filter(is_paused=False).order_by("-priority", "id"))
        health = health_of(sources)
        for source in sources:
            if (health[source.pk].backoff_until or now) <= now:
                queue_scheduled(source, replace(options_for(source), quick=True))
        _owe_recheck(schedule, sources, now)


def _owe_recheck(schedule: Schedule, sources: list[Source], now: datetime) -> None:
    if schedule.recheck_every and now - schedule.rechecked >= timedelta(days=schedule.recheck_every) - _SLACK:
        Schedule.objects.filter(pk=schedule.pk).update(rechecked=now)
        schedule.owed.set(sources)


def _recheck(schedule: Schedule, now: datetime) -> None:
    """A source's recheck follows a revisit that read all there was, so that news never waits for it."""
    if not schedule.recheck_every or (allowed := timetable_of(schedule).first_allowed(now)) is None:
        schedule.owed.clear()
    elif allowed == now:
        sources = list(schedule.owed.filter(is_paused=False))
        health = health_of(sources)
        for source in sources:
            state = health[source.pk]
            if state.run and not (
                state.is_active or state.failures or state.run.waiting or state.outcome == "interrupted"
            ):
                _queue_recheck(schedule, source)


@transaction.atomic
def _queue_recheck(schedule: Schedule, source: Source) -> None:
    if Schedule.owed.through.objects.filter(schedule=schedule, source=source).delete()[0]:
        options = replace(options_for(source), quick=True, recheck=True, recheck_days=schedule.recheck_days)
        queue_scheduled(source, replace(options, max_pages=schedule.recheck_pages))
