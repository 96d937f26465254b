import signal
from contextlib import ExitStack

import database_kit
import pytest
from kit import Caifeng, Site

pytest_plugins = ["store_kit", "web_kit", "teach_kit", "topic_kit"]

# A shell starts a background job with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Fixtures that start the command, a browser, LibreOffice or a database server.
SLOW_FIXTURES = {"caifeng", "chromium", "collected", "convert", "demo", "demo_backup", "institute", "laptop", "web"}


def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames) and not item.get_closest_marker("smoke"):
            item.add_marker("slow")


@pytest.fixture
def caifeng(tmp_path):
    yield Caifeng(tmp_path)
    database_kit.forget(tmp_path / "home")


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(Site(*arguments, **options))
