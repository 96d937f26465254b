"""Schedules, the queue and sources' health, with the clock in the test's hands."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, time, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from caifeng.crawl.options import Options
from caifeng.records import Note, RunReport
from caifeng.store.dispatch import MOST_CRASHES, abandoned_runs, recover, take_next
from caifeng.store.health import health_of, note_ending
from caifeng.store.models import Run, User
from caifeng.store.models.schedules import Schedule
from caifeng.store.queue import options_for, queue_run, stop_run
from caifeng.store.runs import options_of, request_run
from caifeng.store.scheduler import start_due
from caifeng.store.schedules import Recheck, next_runs, save_schedule, schedule_simply
from caifeng.timetable import Timetable

HOURLY = Timetable("interval", 60)
SECOND, HOUR, DAY = timedelta(seconds=1), timedelta(hours=1), timedelta(days=1)


def at(text):
    return datetime.fromisoformat(f"{text}+08:00")


def health(source):
    return health_of([source])[source.pk]


def active():
    return sorted(Run.objects.exclude(active_for=None).values_list("source__key", flat=True))


def end_run(source, outcome="nothing_new", notes=(), when=None, **counts):
    run = source.runs.last() or queue_run(source)
    run.active_for, run.finished = None, when or timezone.now()
    run.save()
    note_ending(run, RunReport("", "", outcome, False, list(notes), **counts), has_failed=False)


def schedule_due(moment, timetable=HOURLY, recheck=None, **target):
    schedule = save_schedule(Schedule(**target), timetable, recheck or Recheck(every=0))
    Schedule.objects.filter(pk=schedule.pk).update(next_run_at=moment, rechecked=moment)
    return schedule


def test_a_group_s_schedule_starts_its_present_members_but_no_paused_one(store):
    store.source("paused", group="馆", is_paused=True), store.source("other")
    schedule_due(at("2026-12-31 23:00"), group="馆")
    joined = store.source("joined", group="馆")
    start_due(at("2026-12-31 23:00") - SECOND)
    assert active() == []
    start_due(at("2026-12-31 23:00"))
    assert (active(), options_of(Run.objects.get()).quick) == (["joined"], True)
    assert next_runs(type(joined).objects.all()) == {joined.pk: at("2027-01-01 00:00")}


def test_missed_times_run_once(store):
    schedule_due(at("2026-12-29 09:00"), source=(source := store.source()))
    start_due(at("2027-01-02 10:20"))
    end_run(source)
    start_due(at("2027-01-02 10:21"))
    assert (Run.objects.count(), Schedule.objects.get().next_run_at) == (1, at("2027-01-02 11:00"))


def test_a_missed_time_waits_for_the_allowed_hours(store):
    nightly = Timetable("daily", times=(time(23),), hours=(time(22), time(2)))
    schedule_due(at("2026-12-31 23:00"), nightly, source=store.source())
    start_due(at("2027-01-01 09:00"))
    assert (active(), Schedule.objects.get().next_run_at) == ([], at("2027-01-01 22:00"))
    start_due(at("2027-01-01 22:00:01"))
    assert active() == ["library"]


def test_nothing_starts_after_the_last_day(store):
    last = timezone.now() + 2 * DAY
    schedule_due(last, Timetable("interval", 60, end=last.date()), source=store.source())
    start_due(last + 2 * DAY)
    assert (active(), Schedule.objects.get().next_run_at) == ([], None)


def test_a_run_that_never_ends_does_not_end_the_schedule(store):
    schedule_due(at("2026-05-01 09:00"), source=(source := store.source()))
    for hours in range(3):
        start_due(at("2026-05-01 09:00") + hours * HOUR)
    assert Run.objects.count() == 1
    end_run(source)
    start_due(at("2026-05-01 12:00"))
    assert Run.objects.count() == 2


def test_a_scheduler_that_read_the_schedule_first_and_acts_last_starts_nothing(store):
    from caifeng.store.scheduler import _revisit

    schedule_due(now := at("2026-05-01 09:00"), source=(source := store.source()))
    stale = Schedule.objects.get()
    with ThreadPoolExecutor(4) as schedulers:
        list(schedulers.map(lambda _: (start_due(now), connection.close()), range(4)))
    end_run(source)
    _revisit(stale, now)
    assert Run.objects.count() == 1


def test_a_broken_schedule_stops_no_other(store):
    broken = schedule_due(now := at("2026-05-01 09:00"), source=store.source("broken"))
    Schedule.objects.filter(pk=broken.pk).update(timetable={"kind": "cron", "cron": "?"})
    schedule_due(now, source=store.source())
    start_due(now)
    assert active() == ["library"]


def test_a_failing_source_backs_off_stays_visible_and_recovers(store):
    schedule_due(first := at("2026-05-01 00:00"), source=(source := store.source()))
    tried = []
    for hours in range(40):
        start_due(first + hours * HOUR)
        if active():
            tried.append(hours)
            end_run(source, "unreachable", when=first + hours * HOUR + SECOND)
    assert tried == [0, 1, 2, 3, 5, 8, 13, 22, 35]
    assert next_runs([source]) == {source.pk: first + 48 * HOUR}
    assert (health(source).state, health(source).needs_attention, health(source).failures) == ("failing", True, 9)
    queue_run(source)
    end_run(source)
    assert (health(source).code, health(source).needs_attention) == ("outcome.nothing_new", False)


def test_a_recheck_follows_a_revisit_when_its_days_have_passed(store):
    first, source = at("2026-12-27 07:00"), store.source()
    schedule_due(first, Timetable("daily", times=(time(7),)), Recheck(7, 10, 50), source=source)
    for days in range(15):
        for seconds in range(3):
            start_due(first + days * DAY + seconds * SECOND)
            end_run(source)
    options = [options_of(run) for run in Run.objects.order_by("id")]
    assert [index for index, each in enumerate(options) if each.recheck] == [8, 16]
    assert (options[8].recheck_days, options[8].max_pages, options[9].max_pages) == (10, 50, None)


def test_simple_schedules_are_given_once(store):
    sources = [store.source("a"), store.source("b", zone="Europe/Berlin")]
    assert [each.timetable["zone"] for each in schedule_simply(sources, "weekly")] == ["Asia/Shanghai", "Europe/Berlin"]
    assert schedule_simply(sources, "hourly") == []


BROKE = [Note("run.fields_broke"), Note("run.field_moved", {"field": "title"})]
STATES = {
    "silent": ("nothing_found", [Note("run.gone_silent")], "silent", True),
    "blocked": ("blocked", [], "failing", True),
    "lost a field": ("incomplete", [*BROKE, Note("run.not_repaired")], "lost_field", True),
    "repaired": ("complete", [*BROKE, Note("run.repaired")], "ended", False),
    "pages failed": ("incomplete", [Note("run.failed_pages", {"count": 2})], "ended", True),
    "capped by its user": ("incomplete", [Note("run.max_pages", {"count": 2})], "ended", False),
    "stopped": ("interrupted", [], "ended", False),
}


@pytest.mark.parametrize(("outcome", "notes", "state", "needs_attention"), STATES.values(), ids=STATES)
def test_health(store, outcome, notes, state, needs_attention):
    source = store.source()
    assert health(source).state == "never"
    end_run(source, outcome, notes)
    assert (health(source).state, health(source).needs_attention) == (state, needs_attention)


def test_a_lost_field_shows_until_an_article_is_read_well(store):
    end_run(source := store.source(), "incomplete", [*BROKE, Note("run.not_repaired")])
    end_run(source, "nothing_new")
    assert health(source).field_notes == BROKE[1:]
    end_run(source, "complete", new=1)
    assert not health(source).has_lost_field


def test_queries_do_not_grow_with_the_sources(store):
    sources = [store.source(f"s{number}") for number in range(20)]
    schedule_simply(sources, "daily")
    for source in sources:
        end_run(source)
    with CaptureQueriesContext(connection) as queries:
        assert len(next_runs(sources)) == 20
    assert len(queries) == 4


def test_higher_priority_is_taken_first(store):
    runs = [queue_run(store.source(f"s{priority}", priority=priority)) for priority in (0, 9, 5)]
    assert [take_next([], 60).run_id for _ in runs] == [runs[1].pk, runs[2].pk, runs[0].pk]
    assert take_next([], 60) is None


def test_stopping_a_queued_run_ends_it_at_once(store):
    queue_run(source := store.source())
    stop_run(source)
    assert (health(source).code, take_next([], 60)) == ("outcome.interrupted", None)


def crash_with(*runs):
    """A process takes what it may, and dies if it has any of these runs. Otherwise its runs get further."""
    hosted = []
    while lease := take_next(hosted, 60):
        hosted.append(lease.run_id)
    if not {run.pk for run in runs} & set(hosted):
        for run in Run.objects.filter(pk__in=hosted):
            Run.objects.filter(pk=run.pk).update(done=run.done + 1)
    Run.objects.filter(pk__in=hosted).update(lease_until=timezone.now() - SECOND)
    recover(abandoned_runs())


def test_only_the_run_that_causes_the_crashes_fails(store):
    innocent, fatal = store.source("innocent"), store.source("fatal", priority=1)
    runs = [queue_run(innocent), queue_run(fatal)]
    for _ in range(MOST_CRASHES + 3):
        crash_with(runs[1])
    assert (health(fatal).state, health(innocent).state) == ("failing", "queued")
    assert health(fatal).notes == [Note("worker.crashed", {"count": MOST_CRASHES})]


def test_a_command_s_options_and_leave_are_kept_for_that_address_only(store):
    request_run(source := store.source(), Options(delay=3, depth=2, recheck=True, own_host=True))
    source.refresh_from_db()
    assert options_for(source) == Options(delay=3, depth=2, own_host=True)
    source.url = "https://other.example/"
    assert not options_for(source).own_host


def test_a_command_leaves_a_user_s_settings_alone(store):
    source = store.source(owner=User.objects.create(username="operator"), options={"delay": 5})
    request_run(source, Options(max_pages=3, own_host=True))
    source.refresh_from_db()
    assert options_for(source) == Options(delay=5, own_host=True)
