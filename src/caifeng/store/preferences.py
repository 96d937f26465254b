"""The whole office's settings, which the admin changes in the web app."""

from typing import Any

from caifeng.store.models.accounts import Preference


def preference(name: str, default: Any = None) -> Any:
    return next(iter(Preference.objects.filter(name=name).values_list("value", flat=True)), default)


def set_preference(name: str, value: Any) -> None:
    Preference.objects.update_or_create(name=name, defaults={"value": value})


def lasting_preference(name: str, first_value: Any) -> Any:
    return Preference.objects.get_or_create(name=name, defaults={"value": first_value})[0].value


def link_to(path: str) -> str:
    """The address of a page of the web app, for a message that is read elsewhere. Empty if that isn't known."""
    base = preference("address") or preference("listening")
    return f"{base.rstrip('/')}{path}" if base else ""
