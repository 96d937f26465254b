from datetime import time

import pytest

from caifeng.store.models.schedules import Schedule
from caifeng.store.schedules import Recheck, recheck_of, timetable_of, unscheduled_sources

USUAL = {"kind": "daily", "times": "7:00", "zone": "Asia/Shanghai"}
RECHECK = {"recheck_every": 7, "recheck_days": 30, "recheck_pages": 200}


def add(office, who="operator", **fields):
    target = {"target": f"source:{office.source.pk}"}
    return office.client(who).post("/schedules/add/", USUAL | RECHECK | target | fields, follow=True)


REFUSED = {
    "is not a time of day": {"times": "25:00"},
    "is not a cron expression": {"kind": "cron", "cron": "often"},
    "The interval must be": {"kind": "interval", "count": "0", "unit": "hours"},
    "at least one day": {"kind": "weekly"},
    "both ends": {"first": "08:00"},
    "outside the allowed": {"first": "08:00", "last": "18:00"},
    "it would never": {"end": "2020-01-01"},
    "Enter a valid date": {"start": "soon"},
}


@pytest.mark.parametrize(("reason", "fields"), REFUSED.items(), ids=REFUSED)
def test_the_form_and_its_preview_refuse_alike(office, reason, fields):
    assert reason in add(office, **fields).text
    assert reason in office.client().get("/schedules/coming/", USUAL | fields).text
    assert not Schedule.objects.exists()


def test_a_group_is_scheduled_only_by_who_may_start_all_of_it(office):
    (
        office.store.source("a", group="甲", owner=office.operator),
        office.store.source("b", group="甲", owner=office.other),
    )
    add(office, target="group:甲")
    assert not Schedule.objects.exists()
    assert "Group of 2" in add(office, "admin", target="group:甲").text
    assert list(unscheduled_sources()) == [office.source]


def test_a_source_s_owner_can_delete_what_the_admin_set(office):
    add(office, "admin")
    office.client("operator").post(f"/schedules/{Schedule.objects.get().pk}/delete/", {"confirmed": "1"})
    assert not Schedule.objects.exists()


def test_the_next_runs_follow_the_typing(office, browse):
    page = browse("operator")
    page.goto(f"/sources/{office.source.pk}/")
    page.get_by_role("link", name="Add", exact=True).click()
    page.get_by_label("Weekly").check()
    page.get_by_label("Friday").check()
    page.get_by_label("Times").fill("8点, 14：30")
    page.get_by_text("Dates and hours").click()
    page.get_by_label("First day").fill("2095-01-01")
    page.locator("#coming li", has_text="2095-01-07 14:30 Friday").wait_for()
    page.locator("summary", has_text="Recheck").click()
    page.get_by_label("Days between rechecks").fill("3")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Every Monday, Friday at 08:00, 14:30").click()
    saved = timetable_of(Schedule.objects.get())
    page.get_by_role("button", name="Save").click()  # as it opens, the form changes nothing
    page.get_by_text("Saved.").wait_for()
    schedule = Schedule.objects.get()
    assert (timetable_of(schedule), saved.times, recheck_of(schedule)) == (saved, (time(8), time(14, 30)), Recheck(3))
