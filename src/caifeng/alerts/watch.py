"""The worker's round of all alerts."""

import logging
from dataclasses import asdict
from datetime import datetime

from django.db import transaction

from caifeng.alerts.arrivals import take_in
from caifeng.alerts.judging import judge, ready_candidates
from caifeng.alerts.rules import is_allowed, start_afresh
from caifeng.alerts.telling import is_due, tell
from caifeng.alerts.troubles import look_at_sources, stamp_at
from caifeng.records import Note, Problem
from caifeng.store.faults import despite_clashes, note_on
from caifeng.store.models.alerts import Alert

_log = logging.getLogger(__name__)


def check(now: datetime) -> None:
    """Queue the messages that are due. Any number of workers may call this at once."""
    alerts = list(Alert.objects.filter(is_paused=False).select_related("owner__role").order_by("id"))
    if watching := [alert for alert in alerts if alert.trigger != "source"]:
        take_in(watching, now)
    stamp = stamp_at(now) if len(watching) < len(alerts) else ""
    for alert in alerts:
        # Looked at before any lock is taken, since nearly every round has nothing to do.
        if alert.fault or _has_news(alert, stamp) or is_due(alert, now):
            _check_guarded(alert, stamp, now)


def _has_news(alert: Alert, stamp: str) -> bool:
    return alert.looked != stamp if alert.trigger == "source" else ready_candidates(alert).exists()


def _check_guarded(alert: Alert, stamp: str, now: datetime) -> None:
    """One alert's fault stops no other, and its candidates wait for the next round."""
    try:
        _check(alert.pk, stamp, now)
    except Problem as problem:
        Alert.objects.filter(pk=alert.pk).update(fault=asdict(problem.note))
    except Exception as error:
        if note_on(error):  # the database's fault, and not this alert's
            raise
        _log.exception("Alert %s", alert.pk)
        Alert.objects.filter(pk=alert.pk).update(fault=asdict(Note("alert.fault", {"detail": type(error).__name__})))


@despite_clashes
@transaction.atomic
def _check(alert_id: int, stamp: str, now: datetime) -> None:
    alert = Alert.objects.select_for_update().filter(pk=alert_id, is_paused=False).first()
    if alert is None:
        return
    if not is_allowed(alert):  # nothing piles up, to pour out if the right comes back
        start_afresh(alert, now)
        alert.hits.filter(is_waiting=True).update(is_waiting=False)
    elif alert.trigger == "source":
        look_at_sources(alert, now)
    else:
        judge(alert, now)
    if is_due(alert, now):
        tell(alert, now)
    alert.looked, alert.fault = stamp, None
    alert.save(update_fields=["looked", "fault"])
