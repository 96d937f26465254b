"""Whom a message goes to, as plain JSON. Any key may be left out.

`{"users": [3], "mail": ["office@library.example"], "channels": [1]}`: users get it in their inbox.
"""

from collections.abc import Mapping
from typing import Any

from django.db.models import Q, QuerySet

from caifeng.store.access import may
from caifeng.store.models import User
from caifeng.store.models.alerts import Channel

Recipients = Mapping[str, Any]


def usable_channels(user: User | None) -> QuerySet[Channel]:
    """Those that the user may send through. No user means the command line, whose operator may use any."""
    channels = Channel.objects.order_by("name", "id")
    if user is None or may(user, "others"):
        return channels
    return channels.filter(Q(owner=user) | Q(is_shared=True)) if user.is_active else channels.none()


def users_in(recipients: Recipients) -> QuerySet[User]:
    return User.objects.filter(pk__in=recipients.get("users", ()), is_active=True).order_by("username")


def addresses_in(recipients: Recipients) -> list[str]:
    return list({address.lower(): address for address in recipients.get("mail", ())}.values())


def channels_in(recipients: Recipients) -> QuerySet[Channel]:
    return Channel.objects.filter(pk__in=recipients.get("channels", ())).order_by("name", "id")


class Directory:
    """Names the recipients of any number of alerts in two queries."""

    def __init__(self) -> None:
        self._names = {
            "users": dict(User.objects.filter(is_active=True).values_list("id", "username")),
            "channels": dict(Channel.objects.values_list("id", "name")),
        }

    def names_in(self, recipients: Recipients) -> list[str]:
        """Of those that still exist."""
        known = (names[pk] for kind, names in self._names.items() for pk in recipients.get(kind, ()) if pk in names)
        return [*known, *addresses_in(recipients)]
