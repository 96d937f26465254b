from datetime import UTC, datetime, time

import pytest
from briefing_kit import lines_of, may, officer, series_of, template, titles

from caifeng.briefings import plans
from caifeng.briefings.plans import make_due, save_plan
from caifeng.store.models import Record, Source, User
from caifeng.store.models.alerts import Delivery, InboxEntry, Notice
from caifeng.store.models.briefings import Briefing, Plan, WordTemplate
from caifeng.store.roles import built_in_role
from caifeng.timetable import Timetable

FRIDAYS = Timetable("weekly", times=(time(16),), weekdays=(4,)).to_json()
SENT = {"issues_at_once": True, "recipients": {"mail": ["director@office.example"]}}


def at(day, hour=8):
    """08:00 is 16:00 in Shanghai."""
    return datetime(2026, 5, day, hour, tzinfo=UTC)


def planned(series=None, **settings):
    plan = Plan(owner=officer(), series=series or series_of(), span="this_week", timetable=FRIDAYS, **settings)
    save_plan(plan, at(4))
    return plan


@pytest.fixture(autouse=True)
def news(store):
    store.add("正文。", "新馆开放", may(5))
    Source.objects.update(created=at(1))
    Record.objects.update(collected=at(5))


def test_a_draft_is_waiting_on_time_and_its_owner_is_told():
    planned()
    make_due(at(8, 7))
    assert not Briefing.objects.exists()
    make_due(at(8))
    make_due(at(8, 9))
    draft, told = Briefing.objects.get(), InboxEntry.objects.get()
    assert (draft.issued, draft.since, draft.until, titles(draft)) == (None, may(4), may(8), ["新馆开放"])
    assert (told.user, told.notice.link) == (officer(), f"/briefings/{draft.pk}/")
    assert Plan.objects.get().next_run_at == at(15)


def test_it_is_issued_and_sent_with_its_word_file_and_the_weekend_is_in_the_next(store):
    planned(**SENT)
    make_due(at(8))
    notice = Delivery.objects.get(target="director@office.example").notice
    assert notice.file_name == "文化简报 2026年第1期（总第1期）.docx" and "新馆开放" in lines_of(notice.file)
    assert "library.example（从未完整采集过）" in notice.text
    Record.objects.filter(pk=store.add("周六的事。", "周末", may(9)).pk).update(collected=at(9))
    make_due(at(15))
    make_due(at(22))
    assert [titles(briefing) for briefing in Briefing.objects.order_by("total")] == [["新馆开放"], ["周末"]]
    assert Plan.objects.get().last_note["code"] == "briefing.nothing_new" and Delivery.objects.count() == 2


def test_missed_times_make_one_briefing_that_covers_them_all(store):
    store.add("第二周。", "第二周", may(13))
    planned(**SENT)
    make_due(at(18))
    assert titles(Briefing.objects.get()) == ["第二周", "新馆开放"]
    assert Plan.objects.get().next_run_at == at(22)


@pytest.mark.parametrize("step", ["issue", "send", "moving on"])
def test_a_crash_at_any_step_neither_loses_nor_doubles_it(monkeypatch, step):
    def crash(*_, **__):
        raise KeyboardInterrupt

    planned(**SENT)
    if step == "moving on":
        make_due(at(8))
        Plan.objects.update(next_run_at=at(8))
    else:
        with monkeypatch.context() as broken, pytest.raises(KeyboardInterrupt):
            broken.setattr(plans, step, crash)
            make_due(at(8))
    make_due(at(8, 9))
    assert (Briefing.objects.get().total, Notice.objects.count(), Plan.objects.get().last_note) == (1, 1, None)


@pytest.mark.parametrize("loss", ["role", "account"])
def test_it_runs_under_its_owners_present_rights(loss):
    planned(**SENT)
    User.objects.update(**{"role": built_in_role("reader")} if loss == "role" else {"is_active": False})
    make_due(at(8))
    assert not Briefing.objects.exists() and not Delivery.objects.exists()
    assert Plan.objects.get().last_note["code"] == "briefing.no_rights"


def test_a_failing_plan_keeps_its_draft_tells_its_owner_and_holds_up_no_other():
    needs_two = WordTemplate.objects.create(content=template("{{ items[1].title }}"))
    failing = planned(series_of(name="专报", template=needs_two), **SENT)
    working, paused = planned(**SENT), planned(is_paused=True)
    make_due(at(8))
    assert failing.briefings.get().issued is None and "模板正文第 1 段" in InboxEntry.objects.get().notice.text
    assert working.briefings.get().issued and not paused.briefings.exists()
