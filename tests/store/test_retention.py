from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from caifeng.crawl.options import Options
from caifeng.store.collecting import Collecting, save_collecting, saved_collecting
from caifeng.store.leases import claim
from caifeng.store.models import Host, RobotsFile, Run
from caifeng.store.models.accounts import AuditEntry
from caifeng.store.models.alerts import Alert, Notice
from caifeng.store.models.hosts import Turn
from caifeng.store.reports import report_of
from caifeng.store.retention import remove_expired
from caifeng.store.runs import finish_run, request_run

ROWS = {
    "audit": (730, lambda now: AuditEntry.objects.create(code="web.saved", values={})),
    "message": (365, lambda now: Notice.objects.create(created=now)),
    "turn": (30, lambda now: Turn.objects.create(free_at=now)),
    "pause": (30, lambda now: Host.objects.create(paused_until=now, strikes=1)),
    "robots": (31, lambda now: RobotsFile.objects.create(fetched=now)),
    "login": (0, lambda now: Session.objects.create(session_key="a", expire_date=now)),
}


def after(days, hours=0):
    remove_expired(timezone.now() + timedelta(days, hours=hours))


@pytest.mark.parametrize(("days", "make"), ROWS.values(), ids=ROWS)
def test_a_row_stays_just_under_its_time_and_goes_just_over(store, days, make):
    rows = type(make(timezone.now())).objects
    after(days, -1)
    assert rows.exists()
    after(days, 1)
    assert not rows.exists()


def test_the_admin_can_keep_things_for_ever_or_for_less(office):
    office.client().post("/office/collecting/", {"audit_days": 0, "archived_page_days": 90})
    assert saved_collecting().limits == {"audit_days": 0, "archived_page_days": 90}
    after(9000)
    assert AuditEntry.objects.exists()


def test_a_message_stays_while_it_is_being_sent_and_what_it_told_is_remembered(store):
    save_collecting(Collecting(limits={"message_days": 1}))
    now, alert = timezone.now(), Alert.objects.create()
    sent, unsent = (Notice.objects.create(key=key, created=now) for key in "ab")
    sent.deliveries.create(is_mail=True, sent=now)
    unsent.deliveries.create(is_mail=True, sent=now)
    unsent.deliveries.create(is_mail=True, next_try=now)
    alert.hits.create(found=now, is_waiting=False, notice=sent)
    after(2)
    assert (list(Notice.objects.all()), alert.hits.count()) == ([unsent], 1)
    after(366)
    assert not alert.hits.exists()


def test_an_old_report_keeps_its_figures_and_the_last_stays_whole(office):
    record = office.record
    for _ in range(2):
        finish_run(claim(request_run(office.source, Options()).pk, 60), [], [])
    after(364)
    assert all("missed" in run.report for run in Run.objects.all())
    after(366)
    old, last = Run.objects.order_by("id")
    assert ("missed" in old.report, "missed" in last.report) == (False, True)
    assert (report_of(old).held, report_of(old).notes[-1].code) == (1, "retention.report_trimmed")
    assert "report_days" in office.client().get(f"/sources/runs/{old.pk}/").text
    record.refresh_from_db()
