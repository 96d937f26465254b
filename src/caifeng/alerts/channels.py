"""Adding, testing and sending through channels."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from yarl import URL

from caifeng.alerts.message import Message, language_of
from caifeng.alerts.pace import Busy, pause, take_turn
from caifeng.alerts.parts import split
from caifeng.alerts.robots import ROBOTS, Robot, WeCom
from caifeng.messages import say
from caifeng.records import Problem
from caifeng.store.access import editable, may
from caifeng.store.audit import audit
from caifeng.store.models import User
from caifeng.store.models.alerts import Channel, Delivery

_APPRISE = "apprise"
KINDS = (*ROBOTS, _APPRISE)

Step = Callable[[datetime], None]  # sends one part, given the time


def kinds_for(user: User) -> tuple[str, ...]:
    return KINDS if may(user, "manage") else tuple(ROBOTS)


def editable_channels(user: User) -> QuerySet[Channel]:
    return editable(user, Channel, "alerts").filter(kind__in=kinds_for(user))


def last_deliveries() -> dict[int | None, Delivery]:
    """By channel: the latest that has been tried, which is how the channel is doing."""
    tried = Delivery.objects.filter(channel__isnull=False).exclude(sent=None, failures=0)
    latest = tried.values("channel").annotate(last=Max("id")).values("last")
    return {delivery.channel_id: delivery for delivery in Delivery.objects.filter(pk__in=latest)}


def check_address(kind: str, address: str) -> None:
    """The error never repeats the address."""
    if kind == _APPRISE:
        from caifeng.alerts import services  # loading apprise is slow

        if not services.is_known(address):
            raise Problem("channel.unknown_service")
        return
    url = _web_url(address)
    if any(url.host in robot.hosts for name, robot in ROBOTS.items() if name != kind):
        raise Problem("channel.other_kind")
    if not ROBOTS[kind](Channel(address=address)).token:
        raise Problem("channel.no_token")


@transaction.atomic
def save_channel(user: User, channel: Channel) -> None:
    if channel.kind not in kinds_for(user):
        raise Problem("channel.admin_only")
    check_address(channel.kind, channel.address)
    audit(user, "channel.changed" if channel.pk else "channel.added", name=channel.name)
    if channel.owner is None or channel.kind not in kinds_for(channel.owner):
        channel.owner = user
    channel.save()
    # The change may be the cure, so what is waiting needn't sit out its backoff.
    channel.deliveries.filter(next_try__isnull=False, is_taken=False).update(next_try=timezone.now())


@transaction.atomic
def remove_channel(user: User, channel: Channel) -> None:
    audit(user, "channel.removed", name=channel.name)
    channel.delete()


def send_test(user: User, channel: Channel) -> None:
    """At once, by the same way as a real message. Raises a Problem if it isn't taken."""
    audit(user, "channel.tested", name=channel.name)
    try:
        for step in steps_for(channel, trial_message(user)):
            step(timezone.now())
    except Busy as busy:
        raise Problem("channel.busy", seconds=int((busy.until - timezone.now()).total_seconds()) + 1) from None


def trial_message(user: User) -> Message:
    language = language_of(user)
    text = say("channel.test_text", language, user=user.get_full_name() or user.username)
    return Message(say("channel.test_title", language), text, language=language)


def steps_for(channel: Channel, message: Message) -> list[Step]:
    """The same message always gives the same steps, so a retry can begin where the last try stopped."""
    if channel.kind == _APPRISE:
        return [lambda now: _notify(channel, message)]
    robot = ROBOTS[channel.kind](channel)
    sends: list[Callable[[], None]] = [
        partial(robot.send, part) for part in split(message, channel.keyword, robot.fits)
    ]
    if message.attachment and isinstance(robot, WeCom):
        sends.append(partial(robot.send_file, message.attachment))
    return [partial(_in_turn, robot, send) for send in sends]


def _in_turn(robot: Robot, send: Callable[[], None], now: datetime) -> None:
    take_turn(robot, now)
    try:
        send()
    except Problem as problem:
        if problem.note.code == "delivery.too_many":
            pause(robot, now)
        raise


def _notify(channel: Channel, message: Message) -> None:
    from caifeng.alerts import services

    if not (channel.owner and may(channel.owner, "manage")):
        raise Problem("channel.admin_only")
    services.notify(channel.address, message)


def _web_url(address: str) -> URL:
    try:
        url = URL(address)
        is_good = url.scheme in ("http", "https") and url.host and address.isprintable() and " " not in address
    except ValueError:
        is_good = False
    if not is_good:
        raise Problem("channel.bad_address")
    return url
