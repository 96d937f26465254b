"""Writers that meet. On SQLite they take turns; on a server each of these could deadlock or undo another's work."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from random import Random
from threading import Barrier, Event, current_thread

import pytest
from alert_kit import add_user
from django.db import OperationalError, connection, transaction
from django.utils import timezone
from kit import wait_until

from caifeng import records
from caifeng.crawl.frontier import Batch
from caifeng.crawl.options import Options
from caifeng.store import faults, workers
from caifeng.store.bulk import lock_rows
from caifeng.store.corrections import correct
from caifeng.store.dialects.dialect import run
from caifeng.store.dispatch import abandoned_runs, recover
from caifeng.store.index import stale_count, update_index
from caifeng.store.leases import LeaseLost, claim
from caifeng.store.models import Pending, Record, Run, SearchText, Source
from caifeng.store.models.schedules import Heartbeat
from caifeng.store.queue import queue_run, stop_run
from caifeng.store.reprints import find_reprints
from caifeng.store.runs import commit_batch, request_run
from caifeng.store.source_deletion import delete_source
from caifeng.store.workers import is_worker_running

on_servers = pytest.mark.skipif(connection.vendor == "sqlite", reason="its writers take turns")
on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="fills its file")

WAITING = {
    "postgresql": "SELECT 1 FROM pg_locks WHERE NOT granted",
    "mysql": "SELECT 1 FROM information_schema.global_status WHERE variable_name = 'INNODB_ROW_LOCK_CURRENT_WAITS'"
    " AND variable_value > 0",
}


@pytest.fixture
def aside(store):
    """Calls a function on a connection of its own."""

    def call(function, *arguments):
        try:
            return function(*arguments)
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as threads:
        yield lambda *given: threads.submit(call, *given)


def until_one_waits():
    wait_until(lambda: run(WAITING[connection.vendor]))


def batch_of(source, numbers, edition=0):
    def page(number):
        body = f"第{number}号通知，第{edition}稿。"
        return [records.Record("news", f"{source.url}{number}", f"通知{number}", date(2026, 1, 1), body, {})]

    return Batch(records={f"page{number}": page(number) for number in numbers})


@on_servers
def test_stopping_a_run_waits_for_its_batch(store, aside):
    lease = claim(queue_run(source := store.source()).pk, 60)
    with transaction.atomic():
        lease.renew()
        stopping = aside(transaction.atomic(stop_run), source)  # in a transaction, so that it isn't tried again
        until_one_waits()
        commit_batch(lease, source.pk, batch_of(source, [1]))
    stopping.result()
    assert (Run.objects.get().is_stopping, Record.objects.count()) == (True, 1)


@on_servers
def test_a_batch_does_not_write_over_a_correction_made_as_it_begins(store, aside):
    lease = claim(queue_run(source := store.source()).pk, 60)
    commit_batch(lease, source.pk, batch_of(source, [1]))
    with transaction.atomic():
        correct(add_user(), Record.objects.get(), {"title": "改过的标题"})
        writing = aside(commit_batch, lease, source.pk, batch_of(source, [1], edition=1))
        until_one_waits()
    writing.result()
    assert Record.objects.values_list("title", "body").get() == ("改过的标题", "第1号通知，第1稿。")


@on_servers
def test_the_loser_of_a_deadlock_is_tried_again(store, aside):
    east, west, both, tries = store.source("east").pk, store.source("west").pk, Barrier(2), []

    @faults.despite_clashes
    @transaction.atomic
    def cross(first, second):
        lock_rows(Source, [first])
        tries.append(first)
        if len(tries) <= 2:
            both.wait(60)
        lock_rows(Source, [second])

    for crossing in [aside(cross, east, west), aside(cross, west, east)]:
        crossing.result()
    assert len(tries) >= 3


@pytest.mark.slow
def test_batches_analysis_and_a_deletion_at_once(store, aside):
    kept, doomed, written = store.source("kept"), store.source("doomed"), Event()

    def crawl(source, editions):
        lease, chance = claim(queue_run(source).pk, 60), Random(source.pk)
        for edition in range(editions):
            faults.despite_clashes(commit_batch)(
                lease, source.pk, batch_of(source, chance.sample(range(30), 30), edition)
            )

    def analyse(step):
        while not written.wait(0.02):
            step()
        step()

    analysts = [aside(analyse, step) for step in (update_index, update_index, find_reprints)]
    try:
        keeping, losing = aside(crawl, kept, 8), aside(crawl, doomed, 200)
        wait_until(SearchText.objects.filter(record__source=doomed).exists)
        delete_source(doomed)
        keeping.result()
    finally:
        written.set()
    assert [analyst.exception() for analyst in analysts] == [None] * 3
    assert isinstance(losing.exception(), LeaseLost | None)
    update_index()
    assert (Source.objects.get(), Record.objects.count(), stale_count()) == (kept, 30, 0)
    assert SearchText.objects.filter(text__contains="7稿").count() == 30
    assert not Pending.objects.filter(step="index").exists()


def test_commands_that_start_together_each_get_their_run(store, aside, monkeypatch):
    together = Barrier(4)
    monkeypatch.setattr(workers, "process_name", lambda: current_thread().name)

    def start(source):
        together.wait(60)
        return request_run(source, Options())

    for turn in range(10):
        Heartbeat.objects.all().delete()
        for command in [aside(start, store.source(f"site{turn}-{n}")) for n in range(4)]:
            command.result()
    assert Run.objects.count() == 40


def test_a_command_s_run_is_ended_when_its_machine_falls_silent(store):
    command = "elsewhere 7 1700000000"
    Run.objects.filter(pk=queue_run(store.source()).pk).update(command=command)
    Heartbeat.objects.create(worker=command, at=timezone.now(), queues=[])
    assert (abandoned_runs(), is_worker_running()) == ([], False)
    Heartbeat.objects.update(at=timezone.now() - timedelta(minutes=2))
    recover(abandoned_runs())
    assert Run.objects.values_list("active_for", "report__outcome").get() == (None, "interrupted")


@on_sqlite
def test_a_database_with_no_room_is_named(store):
    run("PRAGMA max_page_count = 1")
    with pytest.raises(OperationalError) as raised:
        store.add("长文" * 100_000)
    assert faults.note_on(raised.value).code == "store.disk_full"
