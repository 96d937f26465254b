"""kill -9 and SIGSTOP. The moments are seeded: CAIFENG_TEST_SEED gives others."""

import os
import time
from contextlib import closing

from fault_kit import is_alive, moments, was_told
from kit import wait_until

SEED = int(os.environ.get("CAIFENG_TEST_SEED", "1"))


def test_a_crawl_killed_from_its_first_moment_on(laptop, news, unbroken):
    command = ("crawl", *news.urls, "--delay", 0.05, "-o", "out.jsonl")
    crawl = laptop.start(*command)
    wait_until((laptop.folder / "home/caifeng.sqlite3-wal").exists)  # its tables are being made
    crawl.kill()
    for pages, seconds in moments(SEED, 3):
        crawl = laptop.start(*command)
        news.reach(pages)
        time.sleep(seconds)
        crawl.kill()
    news.go_on()
    assert laptop.start(*command).wait() == 0
    assert (result := laptop.collected_in_all()) == {name: unbroken[name] for name in result}


def test_workers_killed_on_machines_that_never_come_back(institute, news, robot, unbroken):
    institute.collect(news, robot)
    for number, (pages, seconds) in enumerate(moments(SEED, 2)):
        worker = institute.start("worker", machine=f"lost{number}")
        news.reach(pages)
        time.sleep(seconds)
        worker.kill()
    news.go_on()
    institute.start("worker", machine="last")
    assert institute.result() == unbroken and was_told(robot, unbroken)


def test_the_server_killed_alone_and_with_all_its_processes(laptop, news, robot, unbroken):
    laptop.collect(news, robot)
    for is_alone, (pages, seconds) in zip((True, False), moments(SEED + 1, 2), strict=True):
        server = laptop.start("serve", "--port", 0)
        news.reach(pages)
        time.sleep(seconds)
        family = server.family()
        assert len(family) >= 3
        server.head.kill() if is_alone else server.kill()
        wait_until(lambda family=family: not any(map(is_alive, family)))
        assert laptop.workers() == 0
    news.go_on()
    server = laptop.start("serve", "--port", 0)
    wait_until(laptop.is_collected)
    server.kill()  # with analysis and alerts still to do
    laptop.start("serve", "--port", 0)
    assert laptop.result() == unbroken and was_told(robot, unbroken)


def test_a_worker_paused_in_the_middle_of_a_batch_is_overtaken_and_does_no_harm(
    institute, postgresql, news, robot, unbroken
):
    institute.collect(news, robot)
    sleeper = institute.start("worker", machine="sleeper")
    news.reach(30)
    with closing(postgresql.connect(institute.database)) as other, other.transaction():
        other.execute("LOCK TABLE store_archive IN SHARE MODE")  # which stops a batch once it has locked its run
        wait_until(lambda: postgresql.query("SELECT 1 FROM pg_locks WHERE NOT granted AND locktype = 'relation'"))
        sleeper.signal("suspend")
    news.go_on()
    relief = institute.start("worker", machine="relief")
    assert institute.result() == unbroken
    relief.kill()
    sleeper.signal("resume")
    institute.queue_runs(institute.runs())  # it is fit for work again
    assert institute.result() == unbroken | {"outcomes": ["nothing_new"] * 3} and was_told(robot, unbroken)
