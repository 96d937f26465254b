import sys
from contextlib import ExitStack
from uuid import uuid4

import pytest
from alert_kit import DingTalkServer
from fault_kit import Installation, News, was_told
from server_kit import Postgresql, Redis

collect_ignore_glob = ["*"] if sys.platform == "win32" else []  # they send POSIX signals


@pytest.fixture(scope="session")
def sites():
    news = News()
    with ExitStack() as stack:
        for site in news.sites:
            stack.enter_context(site)
        yield news


@pytest.fixture(scope="session")
def unbroken(sites, tmp_path_factory):
    """What one worker makes of the sites when nothing goes wrong."""
    with Installation(tmp_path_factory.mktemp("unbroken")) as laptop, DingTalkServer() as robot:
        laptop.collect(sites, robot)
        laptop.start("worker")
        result = laptop.result()
        assert (len(result["records"]), len(result["indexed"]), len(result["told"])) == (90, 90, 13)
        assert (result["outcomes"], result["unread"], was_told(robot, result)) == (["complete"] * 3, 0, True)
        return result


@pytest.fixture
def news(sites, unbroken):
    sites.begin()
    return sites


@pytest.fixture
def robot():
    with DingTalkServer() as server:
        yield server


@pytest.fixture
def laptop(tmp_path):
    with Installation(tmp_path) as installation:
        yield installation


@pytest.fixture(scope="session")
def postgresql():
    with Postgresql() as server:
        yield server


@pytest.fixture
def redis():
    with Redis() as server:
        yield server


@pytest.fixture
def institute(tmp_path, postgresql, redis):
    with Installation(tmp_path, postgresql.create(name := f"store_{uuid4().hex}"), redis.url) as installation:
        installation.database = name
        yield installation
