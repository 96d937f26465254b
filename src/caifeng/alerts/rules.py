"""Making, changing and pausing alerts."""

from datetime import datetime

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from caifeng.alerts.troubles import look_at_sources
from caifeng.store.access import may
from caifeng.store.audit import audit
from caifeng.store.models import Record, User
from caifeng.store.models.alerts import Alert

TRIGGERS = ("topic", "words", "negative", "rise", "source")

_WATCHED = ("trigger", "query", "troubles", "quiet_days")
_SETTINGS = (*_WATCHED, "owner", "name", "rise_factor", "rise_least", "recipients", "digest_hour")


def is_allowed(alert: Alert) -> bool:
    return alert.owner is not None and may(alert.owner, "alerts")


@transaction.atomic
def save_alert(user: User, alert: Alert) -> Alert:
    """A new alert, or one that now watches something else, begins with what comes next."""
    old = Alert.objects.select_for_update().filter(pk=alert.pk).first() if alert.pk else None
    alert.owner = alert.owner if is_allowed(alert) else user
    alert.save(update_fields=_SETTINGS if old else None)
    if old is None or any(getattr(old, name) != getattr(alert, name) for name in _WATCHED):
        _begin(alert, old, timezone.now())
    audit(user, "alert.changed" if old else "alert.added", name=alert.name)
    return alert


@transaction.atomic
def set_paused(user: User, alert: Alert, is_paused: bool) -> None:
    """What comes during a pause is never told."""
    if Alert.objects.filter(pk=alert.pk, is_paused=not is_paused).update(is_paused=is_paused):
        alert.is_paused = is_paused
        start_afresh(alert, timezone.now())
        alert.hits.filter(is_waiting=True).update(is_waiting=False)
        audit(user, "alert.paused" if is_paused else "alert.resumed", name=alert.name)


@transaction.atomic
def remove_alert(user: User, alert: Alert) -> None:
    audit(user, "alert.removed", name=alert.name)
    alert.delete()


def start_afresh(alert: Alert, now: datetime) -> None:
    """Everything up to now is the past."""
    alert.candidates.all().delete()
    alert.after_record = Record.objects.aggregate(last=Max("id"))["last"] or 0
    alert.save(update_fields=["after_record"])
    if alert.trigger == "source":
        look_at_sources(alert, now, tell=False)
    else:
        alert.known_troubles.all().delete()


def _begin(alert: Alert, old: Alert | None, now: datetime) -> None:
    """Records that are still on their way through analysis aren't the past: an edit must not lose them."""
    if old is None or "source" in (old.trigger, alert.trigger):
        start_afresh(alert, now)
    else:
        alert.candidates.exclude(judged="").delete()
