"""The database and Redis go away, and come back or don't."""

import pytest
from fault_kit import WORD, Installation, was_told
from kit import wait_until
from server_kit import DATABASES

PATIENT = {"CAIFENG_LIMIT_LEASE_SECONDS": "120"}


@pytest.mark.parametrize("kind", DATABASES)
@pytest.mark.slow
def test_the_database_restarts_and_then_crashes_under_a_worker_and_a_command(kind, tmp_path, news, robot, unbroken):
    with DATABASES[kind]() as database, Installation(tmp_path, database.create("store")) as institute:
        institute.watch(WORD, robot.address)
        institute.queue_runs(institute.add_sources(news.urls, news.zone)[1:])
        worker = institute.start("worker", machine="worker", **PATIENT)
        crawl = institute.start("crawl", news.urls[0], "--delay", 0.05, "-o", "out.jsonl", machine="desk", **PATIENT)
        news.reach(10)
        wait_until(lambda: all(site.log for site in news.sites))
        database.stop()
        wait_until(lambda: "can't be reached" in worker.log)
        database.start()
        news.reach(70)
        database.kill()
        database.start()
        news.go_on()
        assert crawl.wait() == 0, crawl.said
        assert institute.result() == unbroken and was_told(robot, unbroken)
        assert len(worker.log.splitlines()) <= 2, worker.log  # the worker's line, and its child's
        assert institute.runs("crashes") == [0, 0, 0]


def test_an_outage_longer_than_a_lease_ends_a_command_and_a_worker_carries_on(
    institute, postgresql, news, robot, unbroken
):
    institute.watch(WORD, robot.address)
    first, *others = institute.add_sources(news.urls, news.zone)
    institute.queue_runs(others)
    worker = institute.start("worker", machine="worker")
    crawl = institute.start("crawl", news.urls[0], "--delay", 0.05, "-o", "out.jsonl")
    news.reach(10)
    wait_until(lambda: all(site.log for site in news.sites))
    postgresql.stop()
    try:
        assert crawl.wait() != 0
        wait_until(lambda: worker.family() == [worker.head])
    finally:
        postgresql.start()
    assert "that the server is up" in crawl.said and "Traceback" not in crawl.said + worker.log
    news.go_on()
    institute.queue_runs([first])
    assert institute.result() == unbroken and was_told(robot, unbroken)


def test_jobs_are_done_though_redis_is_emptied_or_down(institute, redis, news, robot, unbroken):
    institute.collect(news, robot)
    worker = institute.start("worker", machine="worker")
    news.reach(30)
    redis.kill()
    news.go_on()
    assert institute.result() == unbroken
    with pytest.raises(RuntimeError, match=r"worker\.no_broker"):
        institute.test_channel()
    institute.ask_for_jobs(doomed=1)
    wait_until(lambda: all(institute.jobs_done().values()))
    assert [line.partition(": ")[2] for line in worker.log.splitlines()] == ["The job queue on Redis can't be reached"]

    redis.start()
    errand = institute.test_channel()
    wait_until(lambda: institute.errand_outcome(errand) == "channel.test_taken")

    worker.kill()
    institute.ask_for_jobs(doomed=2)
    assert institute.queued_jobs() == 4
    with redis.client() as client:
        client.flushall()
    assert (institute.queued_jobs(), any(institute.jobs_done().values())) == (0, False)
    institute.start("worker", "--only", "analysis", machine="worker")
    wait_until(lambda: all(institute.jobs_done().values()))
