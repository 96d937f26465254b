"""The outbox. A message is stored once under its key, and then carried to each recipient until it is taken."""

import logging
import time
from collections.abc import Callable
from dataclasses import asdict, astuple
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from caifeng.alerts.channels import Step, steps_for
from caifeng.alerts.mail import send_message
from caifeng.alerts.message import Attachment, Item, Message, language_of, message_of, one_line, printable
from caifeng.alerts.pace import Busy
from caifeng.alerts.recipients import Recipients, addresses_in, channels_in, usable_channels, users_in
from caifeng.messages import say, word
from caifeng.records import Note, Problem
from caifeng.store.access import may
from caifeng.store.audit import audit
from caifeng.store.faults import despite_outage
from caifeng.store.models import User
from caifeng.store.models.alerts import Delivery, InboxEntry, Notice
from caifeng.urls import digest

__all__ = ["Attachment", "Item", "Message", "deliveries_of", "enqueue", "notice_key", "retry", "send_due", "state_of"]

BACKOFF_MINUTES = (1, 2, 5, 15, 30, 60, 180, 360)  # after each failure; one more, and it is given up

_LEASE = timedelta(minutes=10)  # longer than any one part can take
_PASS = timedelta(seconds=30)  # then the worker gets on with its other work
_FINAL = ("delivery.channel_gone", "delivery.no_right", "delivery.file_size")  # waiting won't cure these
_log = logging.getLogger(__name__)

Clock = Callable[[], datetime]


class _Lost(Exception):
    """Another worker has taken the delivery over, or it was deleted."""


@transaction.atomic
def enqueue(key: str, recipients: Recipients, message: Message, owner: User | None = None) -> Notice:
    """A key that was used before sends nothing. It is sent with the rights of `owner`, who is told if it fails."""
    notice, is_new = Notice.objects.get_or_create(key=notice_key(key), defaults={"owner": owner, **_columns(message)})
    if is_new:
        InboxEntry.objects.bulk_create(InboxEntry(user=user, notice=notice) for user in users_in(recipients))
        for address in addresses_in(recipients):
            notice.deliveries.create(is_mail=True, target=address, next_try=notice.created)
        for channel in channels_in(recipients):
            notice.deliveries.create(is_mail=False, target=channel.name, channel=channel, next_try=notice.created)
    return notice


def notice_key(key: str) -> str:
    """The `Notice.key` that `enqueue` gives."""
    return digest(key.encode())


def send_due(now: datetime) -> None:
    """Any number of workers may call this at once."""
    clock, stalled = _clock_from(now), set[int | None]()
    started = clock()
    for delivery in Delivery.objects.filter(next_try__lte=started).order_by("id"):
        if clock() > started + _PASS:
            return
        # A channel that is down or busy is tried once a pass, so that it holds up no other. Mail counts as one.
        if delivery.channel_id not in stalled and not _attempt(delivery, clock):
            stalled.add(delivery.channel_id)


def deliveries_of(user: User) -> QuerySet[Delivery]:
    """Those that the user may look into and retry, the newest first."""
    rows = Delivery.objects.select_related("notice").defer("notice__file", "notice__items", "notice__text")
    rows = rows if may(user, "others") else rows.filter(Q(notice__owner=user) | Q(channel__owner=user))
    return rows.order_by("-id") if may(user, "alerts") else rows.none()


def in_state(deliveries: QuerySet[Delivery], state: str) -> QuerySet[Delivery]:
    """`failed` takes in those that will be tried again. Any other word than these keeps them all."""
    states = {"failed": Q(sent=None, failures__gt=0), "waiting": Q(sent=None, failures=0), "sent": ~Q(sent=None)}
    return deliveries.filter(states.get(state, Q()))


def state_of(delivery: Delivery) -> str:
    """The name of a `delivery.*` message."""
    if delivery.next_try is None:
        return "sent" if delivery.sent else "failed"
    return "retrying" if delivery.error else "waiting"


@transaction.atomic
def retry(user: User, deliveries: QuerySet[Delivery]) -> int:
    """Those that have failed, at once. One that is sent, or being sent, is left alone."""
    ids = list(deliveries.values_list("id", flat=True))
    failed = Delivery.objects.filter(pk__in=ids, sent=None, is_taken=False, failures__gt=0)
    if count := failed.update(next_try=timezone.now()):
        audit(user, "delivery.retried", count=count)
    return count


def _columns(message: Message) -> dict[str, Any]:
    file = message.attachment
    return {
        "created": timezone.now(),
        "language": message.language,
        "title": one_line(message.title, 200),
        "text": printable(message.text),
        "items": [[" ".join(printable(text).split()) for text in astuple(item)] for item in message.items],
        "link": message.link,
        "file_name": one_line(file.name, 200) if file else "",
        "file": file.content if file else None,
    }


def _clock_from(now: datetime) -> Clock:
    """Never behind the real time: a stale `now` would let a robot's rate be passed."""
    start = time.monotonic()
    return lambda: max(now + timedelta(seconds=time.monotonic() - start), timezone.now())


def _attempt(delivery: Delivery, clock: Clock) -> bool:
    """Whether its channel is fit for the next delivery."""
    untouched = Delivery.objects.filter(pk=delivery.pk, lease=delivery.lease, next_try__isnull=False)
    delivery.lease += 1
    if not untouched.update(lease=delivery.lease, is_taken=True, next_try=clock() + _LEASE):
        return True
    try:
        _carry(delivery, clock)
    except _Lost:
        return True
    except Busy as busy:
        _ours(delivery).update(is_taken=False, next_try=busy.until)
    except Problem as problem:
        _fail(delivery, problem.note, clock())
        return problem.note.code in (*_FINAL, "mail.recipient_refused", "mail.bad_address")
    except Exception as error:  # one message must not stop the others; an error's text could hold the address
        _log.error("Delivery %s: %s", delivery.pk, type(error).__name__)
        _fail(delivery, Note("delivery.fault", {"detail": type(error).__name__}), clock())
    else:
        return True
    return False


def _carry(delivery: Delivery, clock: Clock) -> None:
    for step in _steps(delivery)[delivery.parts_sent :]:
        step(clock())
        delivery.parts_sent += 1
        if not _record(delivery, parts_sent=delivery.parts_sent, next_try=clock() + _LEASE):
            raise _Lost
    _record(delivery, is_taken=False, next_try=None, sent=clock(), error=None)


def _record(delivery: Delivery, **changes: object) -> int:
    """It waits for a database that is restarting: what is sent and not recorded is sent again."""
    return despite_outage(lambda: _ours(delivery).update(**changes), _LEASE.total_seconds())


def _steps(delivery: Delivery) -> list[Step]:
    notice, owner = delivery.notice, delivery.notice.owner
    if (owner and not owner.is_active) or (notice.alert_id and not (owner and may(owner, "alerts"))):
        raise Problem("delivery.no_right")
    if delivery.is_mail:
        return [lambda now: send_message(delivery.target, message_of(notice), f"{notice.key}.{delivery.pk}")]
    if not Delivery.objects.filter(pk=delivery.pk, channel__isnull=False).exists():
        raise Problem("delivery.channel_gone")
    if (channel := usable_channels(owner).filter(deliveries=delivery).first()) is None:
        raise Problem("delivery.no_right")
    return steps_for(channel, message_of(notice))


def _ours(delivery: Delivery) -> QuerySet[Delivery]:
    return Delivery.objects.filter(pk=delivery.pk, lease=delivery.lease)


@transaction.atomic
def _fail(delivery: Delivery, why: Note, now: datetime) -> None:
    waits = () if why.code in _FINAL else BACKOFF_MINUTES[delivery.failures :]
    next_try = now + timedelta(minutes=waits[0]) if waits else None
    is_ours = _ours(delivery).update(
        is_taken=False, next_try=next_try, failures=delivery.failures + 1, error=asdict(why)
    )
    if is_ours and not waits and (owner := delivery.notice.owner):
        _tell_owner(owner, delivery, why, now)


def _tell_owner(owner: User, delivery: Delivery, why: Note, now: datetime) -> None:
    """Once a day for each recipient: a robot that was removed fails every message."""
    language = language_of(owner)
    title = say("delivery.given_up", language, target=delivery.target)
    text = say("delivery.given_up_text", language, title=delivery.notice.title, why=word(why, language))
    key = f"given-up {owner.pk} {delivery.target} {now.date()}"
    enqueue(key, {"users": [owner.pk]}, Message(title, text, "/alerts/deliveries/?state=failed", language=language))
