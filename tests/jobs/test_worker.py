"""Real workers, reading sites on loopback."""

import sys
from datetime import timedelta
from itertools import pairwise
from threading import Barrier, Event

import psutil
import pytest
from django.db import transaction
from django.utils import timezone
from kit import Answer, article, column, listing, plain_site, row, titles, wait_until

from caifeng.jobs.duties import Duty
from caifeng.records import Note
from caifeng.store.health import health_of
from caifeng.store.log import LOG_BYTES, log_path, trim_log
from caifeng.store.models import Record, Run, SearchText, Source
from caifeng.store.models.schedules import Schedule
from caifeng.store.queue import queue_run, stop_run
from caifeng.store.schedules import Recheck, save_schedule
from caifeng.store.sources import save_source
from caifeng.store.workers import is_worker_running
from caifeng.tables.site_list import SiteEntry
from caifeng.timetable import Timetable


def source_at(site, delay=0, path="", **settings):
    return save_source(SiteEntry(site.url + path), options={"own_host": True, "delay": delay}, **settings)


def health(source):
    return health_of([source])[source.pk]


def ended(source):
    wait_until(lambda: not health(source).is_active)
    return health(source)


def held(source):
    return sorted(Record.objects.filter(source=source, kind="news").values_list("title", flat=True))


def articles_asked(site):
    return site.asked("/news/1")


def holder_of(source):
    wait_until(lambda: source.runs.last().holder)
    return psutil.Process(int(source.runs.last().holder.split()[-2]))


def hold_up(site, path):
    """The page isn't answered until the event that this returns is set."""
    gate, page = Event(), site.pages[path]
    site.pages[path] = lambda asked: gate.wait(120) and page
    return gate


def test_queued_runs_are_read_side_by_side_and_indexed(store, serve, start_worker):
    slow_site = serve(plain_site(3))
    gate, slow, quick = hold_up(slow_site, "/news/102.html"), source_at(slow_site), source_at(serve(plain_site(7)))
    assert queue_run(slow) == queue_run(slow)
    assert (health(slow).state, is_worker_running()) == ("queued", False)
    worker = start_worker()
    wait_until(lambda: slow_site.asked("102"))
    queue_run(quick)
    assert (ended(quick).outcome, health(slow).state, is_worker_running()) == ("complete", "running", True)
    gate.set()
    wait_until(lambda: SearchText.objects.count() == 10)
    worker.stdin.close()
    assert (worker.wait(), is_worker_running(), log_path().read_text()) == (0, False, "")


def test_stop_and_delete_end_one_run_each_and_starting_again_resumes(store, serve, start_worker):
    sites = [serve(plain_site(12)) for _ in range(3)]
    gates = [hold_up(site, "/news/106.html") for site in sites]
    stopped, deleted, other = sources = [source_at(site, 0.05) for site in sites]
    run, *_ = map(queue_run, sources)
    start_worker()
    wait_until(lambda: all(site.asked("106") for site in sites))
    stop_run(stopped)
    with transaction.atomic():
        deleted.delete()
    assert (ended(stopped).outcome, health(other).state) == ("interrupted", "running")
    assert 0 < len(held(stopped)) < 12
    for gate in gates:
        gate.set()
    assert queue_run(stopped) == run
    assert (ended(stopped).outcome, ended(other).outcome) == ("complete", "complete")
    assert held(stopped) == held(other) == titles(range(101, 113))
    assert (len(articles_asked(sites[0])), Record.objects.count(), log_path().read_text()) == (13, 24, "")


def test_a_run_outlives_its_child_its_worker_and_both(store, serve, start_worker):
    site = serve(plain_site(60))
    queue_run(source := source_at(site, 0.05))
    worker = start_worker()
    for pages, victims in ((10, "child"), (25, "worker"), (45, "child and worker")):
        wait_until(lambda pages=pages: len(set(site.asked())) >= pages)
        child = holder_of(source)
        if "worker" in victims:
            worker.kill()
        if "child" in victims:
            child.kill()
        if "worker" in victims:
            wait_until(lambda: health(source).state == "queued" and not is_worker_running())
            worker = start_worker()
    assert (ended(source).outcome, held(source), Run.objects.count()) == ("complete", titles(range(101, 161)), 1)


def test_a_run_that_always_kills_its_child_fails_and_the_next_is_read(store, serve, start_worker):
    site, innocent = serve(plain_site(3)), source_at(serve(plain_site(5)), 0.1)
    fatal = source_at(site, 0.1)
    site.pages["/"] = lambda asked: holder_of(fatal).kill() or ""
    queue_run(fatal), queue_run(innocent)
    start_worker()
    assert (ended(fatal).state, health(fatal).notes[0].code) == ("failing", "worker.crashed")
    assert ended(innocent).outcome == "complete"


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_a_hung_child_is_replaced(store, serve, start_worker):
    site = serve(plain_site(5))
    gate = hold_up(site, "/news/103.html")
    queue_run(source := source_at(site, 0.05))
    start_worker(CAIFENG_LIMIT_LEASE_SECONDS="6")
    wait_until(lambda: site.asked("103"))
    (child := holder_of(source)).suspend()
    gate.set()
    assert (ended(source).outcome, held(source), child.is_running()) == ("complete", titles(range(101, 106)), False)


def test_a_run_is_taken_up_again_after_a_long_retry_after(store, serve, start_worker):
    site = serve(plain_site(5))
    answers = iter([Answer("", 429, {"Retry-After": 4})])
    site.pages["/news/103.html"] = lambda asked: next(answers, article(103))
    queue_run(source := source_at(site))
    start_worker(CAIFENG_LIMIT_WAIT_SECONDS="1")
    wait_until(lambda: health(source).outcome == "paused")
    assert (health(source).state, health(source).needs_attention) == ("waiting", False)
    assert (ended(source).outcome, held(source)) == ("complete", titles(range(101, 106)))
    refused = next(asked.at for asked in site.log if "103" in asked.path)
    assert min(asked.at for asked in site.log if asked.at > refused) - refused >= 4


def test_two_workers_and_a_command_keep_one_pace(store, serve, caifeng, start_worker):
    folders = ("a/", "b/", "c/")
    site = serve(
        {path: page for n, f in enumerate(folders) for path, page in column(range(n * 9, n * 9 + 4), f"/{f}").items()}
    )
    sources = [source_at(site, 0.4, folder) for folder in folders[:2]]
    start_worker(), start_worker()
    with caifeng.start("crawl", site.url + "c/", "--delay", 0.4, "-o", "out.jsonl") as command:
        wait_until(lambda: site.log)
        list(map(queue_run, sources))
        command.communicate()
    assert [ended(source).outcome for source in Source.objects.all()] == ["complete"] * 3
    assert min(later.at - earlier.at for earlier, later in pairwise(site.log)) >= 0.39
    assert Record.objects.count() == 12


def test_a_command_s_source_is_revisited_and_rechecked_within_its_budget(store, serve, caifeng, start_worker):
    site = serve(plain_site(12))
    caifeng.crawl(site)
    source = Source.objects.get()
    save_schedule(Schedule(source=source), Timetable("interval", 366 * 24 * 60), Recheck(7, 36500, 6))
    site.pages |= plain_site(13)
    site.log.clear()
    Schedule.objects.update(next_run_at=timezone.now(), rechecked=timezone.now() - timedelta(days=8))
    start_worker()
    wait_until(lambda: source.runs.count() == 3)
    recheck = ended(source)
    assert (recheck.outcome, recheck.needs_attention, len(held(source))) == ("nothing_new", False, 13)
    assert Note("run.rechecked", {"count": 6, "days": 36500}) in recheck.notes
    assert 1 < len(articles_asked(site)) <= 1 + 6
    site.log.clear()
    Schedule.objects.update(next_run_at=timezone.now())
    wait_until(lambda: source.runs.count() == 4)
    assert (ended(source).outcome, articles_asked(site)) == ("nothing_new", [])


def test_faults_of_the_source_end_its_run_with_the_reason(store, serve, start_worker):
    private_site = serve(plain_site(3))
    typed_in = save_source(SiteEntry(private_site.url))
    topicless = source_at(serve(plain_site(3)), focus={"topic": "已删除的专题"})
    queue_run(typed_in), queue_run(topicless)
    start_worker()
    assert (ended(typed_in).outcome, private_site.log) == ("refused", [])
    assert (ended(topicless).state, health(topicless).notes[0].values) == ("failing", {"name": "已删除的专题"})


def test_a_failing_duty_is_logged_and_tried_again(store, caplog):
    stopping, turns = Event(), []

    def fail_twice(now):
        turns.append(now)
        if len(turns) < 3:
            raise RuntimeError("broken")
        stopping.set()

    Duty("test", 0.01, fail_twice).start(stopping).join()
    assert (len(turns), len(caplog.records)) == (3, 2)


def test_a_full_log_is_set_aside_while_it_is_open(store):
    with log_path().open("ab", buffering=0) as log:
        log.write(b"x" * LOG_BYTES)
        trim_log()
        log.write(b"y")
        trim_log()
        log.write(b"z")
    assert (log_path().read_bytes(), log_path().with_suffix(".log.1").stat().st_size) == (b"z", LOG_BYTES + 1)


def test_a_host_that_two_processes_reach_from_other_sites_keeps_one_pace(store, serve, caifeng):
    paper = serve(column(range(1, 13)))
    started = Barrier(2)

    def rows_leading_out(numbers):
        return lambda _: started.wait(120) * "" + listing([row(n, f"{paper.url}news/{n}.html") for n in numbers])

    sites = [serve({"/news/": rows_leading_out(numbers)}) for numbers in (range(1, 7), range(7, 13))]
    options = ("--outside", "--delay", 0.3, "-o", "out.jsonl")
    for command in [
        caifeng.start("crawl", f"{site.url}news/", *options, CAIFENG_LIMIT_PAGE_SECONDS="120") for site in sites
    ]:
        command.communicate()
    assert len(paper.asked("/news/")) == 12
    assert min(later.at - earlier.at for earlier, later in pairwise(paper.log)) >= 0.29
