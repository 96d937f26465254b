"""What stands round every page: the menu, and who is reading."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from django.http import HttpRequest
from django.urls import reverse

from caifeng.alerts.inbox import unread_count
from caifeng.store.access import PERMISSIONS, Permission, may
from caifeng.store.models import User
from caifeng.web.words import language


@dataclass(frozen=True, slots=True)
class Entry:
    name: str  # of its route, its icon and its message
    prefix: str  # of the paths that it stands for
    permission: Permission | None = None


_MENU = {
    "read": (
        Entry("home", "/"),
        Entry("records", "/records/"),
        Entry("maps", "/maps/"),
        Entry("topics", "/topics/"),
        Entry("analysis", "/analysis/"),
        Entry("briefings", "/briefings/"),
    ),
    "collect": (
        Entry("sources", "/sources/"),
        Entry("discover", "/discover/"),
        Entry("schedules", "/schedules/"),
        Entry("alerts", "/alerts/", "alerts"),
    ),
    "manage": (Entry("users", "/office/", "manage"), Entry("audit", "/audit/", "audit")),
}


def frame(request: HttpRequest) -> dict[str, Any]:
    user = getattr(request, "user", None)
    if not isinstance(user, User):
        return {"language": language()}
    sections = {name: _links(entries, user, request.path) for name, entries in _MENU.items()}
    return {
        "language": language(),
        "user": user,
        "unread": partial(unread_count, user),  # counted only by a page that shows the menu
        "may": {permission: may(user, permission) for permission in PERMISSIONS},
        "menu": {name: links for name, links in sections.items() if links},
    }


def _links(entries: tuple[Entry, ...], user: User, path: str) -> list[tuple[str, str, bool]]:
    return [
        (
            entry.name,
            reverse(entry.name),
            path == entry.prefix or (entry.prefix != "/" and path.startswith(entry.prefix)),
        )
        for entry in entries
        if entry.permission is None or may(user, entry.permission)
    ]
