"""A disk with no room, as a limit on the size of the files that a process may write."""

import psutil
import pytest
from fault_kit import was_told
from kit import wait_until

pytestmark = pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="limits another process")


def leave_room(process, size):
    """Enough for the log, which a test reads."""
    for member in process.family():
        member.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))


def test_a_command_stops_with_a_message_and_carries_on_later(laptop, news, unbroken):
    command = ("crawl", *news.urls, "--delay", 0.05, "-o", "out.jsonl")
    crawl = laptop.start(*command)
    news.reach(40)
    leave_room(crawl, 20_000)
    assert crawl.wait() != 0
    assert "free space" in crawl.said and "Traceback" not in crawl.said + crawl.log
    news.go_on()
    assert laptop.start(*command).wait() == 0
    assert (result := laptop.collected_in_all()) == {name: unbroken[name] for name in result}


def test_a_worker_carries_on_when_there_is_room_again(laptop, news, robot, unbroken):
    laptop.collect(news, robot)
    worker = laptop.start("worker")
    news.reach(40)
    first = set(worker.family()) - {worker.head}
    leave_room(worker, 20_000)
    wait_until(lambda: not first & set(worker.family()))
    assert "its disk may be full" in worker.log
    leave_room(worker, psutil.RLIM_INFINITY)
    news.go_on()
    assert laptop.result() == unbroken and was_told(robot, unbroken)
    assert "Traceback" not in worker.log
