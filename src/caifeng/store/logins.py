"""Checking passwords, with the failures counted by account and by address."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from caifeng.limits import Limits
from caifeng.records import Problem
from caifeng.store.accounts import named
from caifeng.store.models import User
from caifeng.store.models.accounts import FailedLogin
from caifeng.urls import digest

_ACCOUNT_WINDOW = timedelta(minutes=15)
_ADDRESS_WINDOW = timedelta(hours=1)


def check_login(username: str, password: str, address: str, limits: Limits) -> User:
    """A name with no account takes as long, and is refused in the same words."""
    tries = count_try("login", username, address, limits)
    user = named(username)
    if user is None or not user.has_usable_password():
        User().set_password(password)
    if user is None or not user.check_password(password):
        raise Problem("account.wrong_login")
    FailedLogin.objects.filter(pk__in=tries).delete()
    if not user.is_active:
        raise Problem("account.waiting" if user.is_waiting else "account.disabled")
    return user


@transaction.atomic
def count_try(purpose: str, name: str, address: str, limits: Limits) -> list[int]:
    """Counted before it is judged, so that tries sent together can't all slip under the limit."""
    now = timezone.now()
    FailedLogin.objects.filter(at__lt=now - _ADDRESS_WINDOW).delete()
    counters = (
        (_key(purpose, name), _ACCOUNT_WINDOW, "failed_logins_an_account"),
        (_key("address", address), _ADDRESS_WINDOW, "failed_logins_an_address"),
    )
    for key, window, limit in counters:
        if FailedLogin.objects.filter(key=key, at__gte=now - window).count() >= getattr(limits, limit):
            raise Problem("account.too_many", minutes=window.seconds // 60, name=limit, value=getattr(limits, limit))
    return [FailedLogin.objects.create(key=key, at=now).pk for key, *_ in counters]


def forgive(user: User) -> None:
    FailedLogin.objects.filter(key=_key("login", user.username)).delete()


def _key(purpose: str, name: str) -> str:
    return digest(f"{purpose} {User.normalize_username(name.strip()).casefold()}".encode(errors="replace"))
