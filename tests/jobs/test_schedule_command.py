import json

import pytest
from typer.testing import CliRunner

from caifeng.cli import app
from caifeng.cli.common import terminal
from caifeng.records import Problem
from caifeng.store.models.schedules import Schedule


@pytest.fixture
def schedule(store, monkeypatch):
    monkeypatch.setattr(terminal, "language", "en")
    store.source("east", group="图书馆"), store.source("west", group="图书馆")
    return lambda *words: CliRunner().invoke(app, ["schedule", *words], catch_exceptions=False)


def test_add_list_and_remove(schedule):
    added = schedule("add", "east", "--at", "8:00,14:30", "--on", "mon,周五", "--start", "2095-01-01")
    assert "Every Monday, Friday at 08:00, 14:30, from 2095-01-01" in added.stdout
    assert "2095-01-03 08:00, 2095-01-03 14:30, 2095-01-07 08:00" in added.stdout
    assert "No worker is running" in added.stderr
    schedule("add", "--group", "图书馆", "--every", "2h", "--hours", "22:00-06:00", "--recheck-every", "0")
    first, second = map(json.loads, schedule("list", "--json").stdout.splitlines())
    assert (second["group"], second["timetable"]["minutes"], second["recheck"]["every"]) == ("图书馆", 120, 0)
    schedule("remove", str(first["id"]), str(second["id"]))
    assert "no schedules yet" in schedule("list").stdout


REFUSED = {
    "schedule.no_target": ["--every", "1h"],
    "schedule.one_way": ["east", "--every", "1h", "--at", "8:00"],
    "schedule.bad_every": ["east", "--every", "often"],
    "schedule.bad_weekday": ["east", "--at", "8:00", "--on", "someday"],
    "schedule.bad_hours": ["east", "--every", "1h", "--hours", "8:00"],
    "schedule.ambiguous": ["example", "--every", "1h"],
    "store.no_such_group": ["east", "--group", "博物馆", "--every", "1h"],
    "timetable.bad_cron": ["east", "--cron", "0 0 31 2 *"],
    "timetable.never": ["east", "--every", "1h", "--end", "2020-01-01"],
}


@pytest.mark.parametrize(("code", "words"), REFUSED.items(), ids=REFUSED)
def test_bad_input_adds_nothing(schedule, code, words):
    with pytest.raises(Problem, match=code) as refusal:
        schedule("add", *words)
    assert terminal.word(refusal.value.note)
    assert not Schedule.objects.exists()
