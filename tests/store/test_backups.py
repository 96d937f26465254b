import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from threading import Thread
from zipfile import ZipFile

import pytest
from django.db import connection
from django.utils import timezone
from kit import Caifeng
from server_kit import DATABASES

from caifeng.records import Problem
from caifeng.store.backups import back_up, making, restore
from caifeng.store.filters import Filter
from caifeng.store.models import Record
from caifeng.store.preferences import set_preference
from caifeng.store.search import search
from caifeng.store.workers import beat


def contents(path):
    """Every table and file, but for the queue that the index is rebuilt through."""
    with ZipFile(path) as archive:
        found = {name: archive.read(name) for name in archive.namelist() if name != "manifest.json"}
    rows = {name: list(map(json.loads, data.splitlines())) for name, data in found.items() if name.endswith(".jsonl")}
    return found | rows | {"tables/store_pending.jsonl": None}


def rewritten(path, **changes):
    with ZipFile(path) as old, ZipFile(path.with_name("changed.zip"), "w") as new:
        for name in old.namelist():
            change = changes.get(name.rpartition("/")[2].partition(".")[0], lambda data: data)
            if (data := change(old.read(name))) is not None:
                new.writestr(name, data)
    return path.with_name("changed.zip")


def manifest_with(**values):
    return lambda data: json.dumps(json.loads(data) | values)


@pytest.fixture(scope="module")
def demo_backup(tmp_path_factory):
    caifeng = Caifeng(tmp_path_factory.mktemp("full"))
    caifeng.crawl("--demo")
    (caifeng.folder / "home/terms.txt").write_bytes("文澜讲坛\r\n".encode("utf-8-sig"))
    for command in (["topic", "add", "诗词 🌸", "-k", "宋词"], ["analyse"], ["backup", "all.zip"]):
        assert (done := caifeng.run(*command)).returncode == 0, done.stderr
    return caifeng


@pytest.mark.parametrize("kind", ["sqlite", *DATABASES])
def test_a_backup_restores_whole_into_each_kind_of_database(demo_backup, caifeng, kind, request):
    caifeng.env["CAIFENG_DATABASE_URL"] = ""
    if kind != "sqlite":
        request.addfinalizer((server := DATABASES[kind]().__enter__()).__exit__)
        caifeng.env["CAIFENG_DATABASE_URL"] = server.create("moved")
    original = demo_backup.folder / "all.zip"
    for command in (["restore", original], ["backup", "again.zip"], ["check"]):
        assert (done := caifeng.run(*command)).returncode == 0, done.stdout + done.stderr
    before, after = contents(original), contents(caifeng.folder / "again.zip")
    assert len(before["tables/store_record.jsonl"]) > 60
    of_the_machine = {"tables/store_preference.jsonl", "tables/store_heartbeat.jsonl"}
    assert {name for name in before if before[name] != after[name]} <= of_the_machine
    found = caifeng.run("search", "宋词", "--json").stdout
    assert found and found == demo_backup.run("search", "宋词", "--json").stdout
    assert caifeng.run("crawl", "--demo", "-o", "out.jsonl").returncode == 0  # new rows get ids of their own


def test_it_holds_one_moment_though_another_thread_writes(store, tmp_path, monkeypatch):
    store.add("先有的记录")
    lines_of = making.lines_of

    def write():
        store.add("备份途中的记录", source="later")
        connection.close()

    def after_a_write(table):
        if table is Record:
            (writer := Thread(target=write)).start()
            writer.join()
        return lines_of(table)

    monkeypatch.setattr(making, "lines_of", after_a_write)
    back_up(tmp_path / "a.zip")
    held = contents(tmp_path / "a.zip")
    assert (Record.objects.count(), len(held["tables/store_record.jsonl"]), len(held["tables/store_source.jsonl"])) == (
        2,
        2,
        2,
    )


REFUSED = {
    "a changed row": ({"store_record": lambda data: data.replace("甲".encode(), "乙".encode())}, "damaged"),
    "a missing table": ({"store_source": lambda data: None}, "damaged"),
    "no manifest": ({"manifest": lambda data: None}, "not_one"),
    "a newer format": ({"manifest": manifest_with(format=2)}, "newer"),
    "a newer store": ({"manifest": manifest_with(migrations=["0001_initial", "9999_later"])}, "newer"),
}


@pytest.mark.parametrize(("changes", "code"), REFUSED.values(), ids=REFUSED)
def test_a_bad_backup_changes_nothing(store, tmp_path, changes, code):
    store.add("甲")
    back_up(tmp_path / "a.zip")
    store.add("丙")
    with pytest.raises(Problem, match=code):
        restore(rewritten(tmp_path / "a.zip", **changes), may_overwrite=True)
    assert Record.objects.count() == 2


def test_it_overwrites_only_when_asked_and_nothing_runs_and_keeps_what_was_there(store, tmp_path):
    first = store.add("甲")
    set_preference("odd", {"nothing": None})
    back_up(tmp_path / "a.zip")
    assert (tmp_path / "a.zip").stat().st_mode & 0o077 == 0
    second = store.add("乙")
    with pytest.raises(Problem, match="not_empty"):
        restore(tmp_path / "a.zip")
    replaced = restore(tmp_path / "a.zip", may_overwrite=True)
    assert (search(Filter(words="甲 OR 乙")), Record.objects.get().collected) == ([first.pk], first.collected)
    restore(replaced, may_overwrite=True)
    assert search(Filter(words="乙")) == [second.pk]
    beat(timezone.now())
    with pytest.raises(Problem, match="running"):
        restore(replaced, may_overwrite=True)


def test_an_older_store_is_backed_up_before_its_upgrade_and_that_backup_restores(caifeng, store):
    old = caifeng.folder / "old"
    old.mkdir()
    env = caifeng.env | {"CAIFENG_HOME": str(old), "CAIFENG_DATABASE_URL": ""}
    django = [sys.executable, "-m", "django", "migrate", "--settings", "caifeng.store.settings"]
    for target in (["sessions"], ["auth"], ["store", "0001"]):
        subprocess.run([*django, *target], env=os.environ | env, check=True, capture_output=True)
    with closing(sqlite3.connect(old / "caifeng.sqlite3")) as database, database:
        database.execute("INSERT INTO store_rejection (site, at) VALUES ('shop.example', '2026-01-01')")
    assert caifeng.run("review", "--rejected", **env).stdout == "shop.example\n"
    restore(old / "before-upgrade-0001.zip")
    assert caifeng.run("review", "--rejected").stdout == "shop.example\n"
    assert store.add("甲").pk in search(Filter(words="甲"))
