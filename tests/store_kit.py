"""A real store for each test, in this process."""

import os
import shutil
from datetime import date
from itertools import count

import database_kit
import pytest
from django.db import connection

from caifeng.records import Record
from caifeng.store.database import configure, open_store
from caifeng.store.location import database_settings

# Never a developer's own servers. The kind of database is fixed now, and each test then points at its own.
os.environ.pop("CAIFENG_BROKER_URL", None)
os.environ["CAIFENG_DATABASE_URL"] = f"{database_kit.KIND}://127.0.0.1:1/none" if database_kit.KIND else ""
configure("caifeng.web.settings")  # the test modules import models


def _point_at(folder, monkeypatch):
    connection.close()
    monkeypatch.setenv("CAIFENG_HOME", str(folder))
    for name, value in database_kit.settings_for(folder).items():
        monkeypatch.setenv(name, value)
    for name, value in database_settings().items():
        monkeypatch.setitem(connection.settings_dict, name, value)


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    with pytest.MonkeyPatch.context() as monkeypatch:
        _point_at(folder, monkeypatch)
        open_store()
        connection.close()
    return folder


@pytest.fixture
def store(empty_store, tmp_path, monkeypatch):
    from caifeng.store import matching

    shutil.copytree(empty_store, tmp_path / "home")
    _point_at(tmp_path / "home", monkeypatch)
    matching._space.cache_clear()
    yield Store(tmp_path / "home")
    connection.close()
    database_kit.forget(tmp_path / "home")


class Store:
    """Writes records as a crawl does."""

    def __init__(self, home):
        self.home, self.numbers = home, count()

    def source(self, key="library", **settings):
        from caifeng.store.models import Source

        return Source.objects.get_or_create(key=key, defaults={"url": f"https://{key}.example/", **settings})[0]

    def add(
        self,
        body,
        title="",
        day=date(2026, 1, 1),
        *,
        source="library",
        key=None,
        column="",
        events=(),
        run=None,
        **fields,
    ):
        """Returns the article's row. With the `key` of an earlier one, it replaces that."""
        from caifeng.store import models
        from caifeng.store.records import save_records

        key, source = key or f"page{next(self.numbers)}", self.source(source)
        parts = [("news", fields), *(("activity", event) for event in events)]
        page = [Record(kind, source.url + key, title, day, body, values, column=column) for kind, values in parts]
        save_records(source.pk, run and run.pk, {key: page})
        return models.Record.objects.get(source=source, key=key, kind="news")
