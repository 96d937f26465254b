"""A real SQLite store for each test, in this process."""

import os
import shutil
from datetime import date
from itertools import count

import pytest
from django.db import connection

from caifeng.records import Record
from caifeng.store.database import configure, open_store

os.environ.pop("CAIFENG_DATABASE_URL", None)  # never a developer's own database
configure("caifeng.web.settings")  # the test modules import models


def _point_at(folder, monkeypatch):
    connection.close()
    monkeypatch.setenv("CAIFENG_HOME", str(folder))
    monkeypatch.setitem(connection.settings_dict, "NAME", str(folder / "caifeng.sqlite3"))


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
