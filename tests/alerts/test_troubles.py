"""Alerts on sources."""

from datetime import timedelta

import pytest
from django.utils import timezone

from caifeng.alerts.rules import save_alert
from caifeng.alerts.troubles import TROUBLES
from caifeng.alerts.watch import check
from caifeng.records import Note, RunReport
from caifeng.store.health import note_ending
from caifeng.store.models import Run, Source
from caifeng.store.models.alerts import Alert, Notice

WELL = {"outcome": "complete", "new": 1}
LOST = [Note("run.not_repaired"), Note("run.still_broken", {"field": "作者"})]
SPELLS = {
    "failing": ({"outcome": "unreachable"}, "“图书馆”采集失败。", "“图书馆”已恢复采集。"),
    "silent": ({"outcome": "nothing_found", "notes": [Note("run.gone_silent")]}, "一篇也读不到", "又能读到文章了"),
    "lost_field": ({"outcome": "complete", "notes": LOST}, "作者", "字段已恢复"),
}


@pytest.fixture
def library(store):
    return Source.objects.create(key="library", url="https://library.example/", name="图书馆")


def watch(officer, query="", troubles=TROUBLES):
    alert = Alert(name="值守", trigger="source", query=query, troubles=troubles, recipients={"users": [officer.pk]})
    save_alert(officer, alert)


def end_run(source, outcome, **report):
    run = Run.objects.create(source=source, finished=timezone.now())
    note_ending(run, RunReport("", "", outcome, outcome == "complete", **report), has_failed=False)


def heard(days=0):
    known = list(Notice.objects.values_list("id", flat=True))
    check(timezone.now() + timedelta(days))
    return [notice.text for notice in Notice.objects.exclude(pk__in=known)]


@pytest.mark.parametrize(("report", "begun", "over"), SPELLS.values(), ids=SPELLS)
def test_a_spell_is_told_when_it_begins_and_when_it_ends(officer, library, report, begun, over):
    watch(officer)
    end_run(library, **WELL)
    assert heard() == []
    end_run(library, **report)
    assert [begun in text for text in heard()] == [True]
    end_run(library, **report)
    assert heard() == []
    end_run(library, **WELL)
    assert [over in text for text in heard()] == [True]


def test_a_source_that_stops_publishing(officer, library):
    watch(officer)
    end_run(library, **WELL)
    assert (heard(29), heard(31), heard(32)) == ([], ["“图书馆”已有 30 天没有采到新内容。"], [])


def test_what_was_wrong_before_the_alert_is_not_told(officer, library):
    end_run(library, "unreachable")
    watch(officer)
    assert heard() == []
    end_run(library, **WELL)
    assert heard() == []


def test_only_the_chosen_troubles_of_the_chosen_sources_and_many_in_one_message(store, officer):
    sources = [store.source(name, group="公共馆") for name in ("a", "b", "c")] + [store.source("d")]
    watch(officer, "group=公共馆", ["failing"])
    end_run(sources[2], "complete", notes=LOST)
    for source in (*sources[:2], sources[3]):
        end_run(source, "unreachable")
    (text,) = heard()
    assert [line.split("”")[0] for line in text.splitlines()] == ["“a.example", "“b.example"]
