"""What the pages of sources share."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from caifeng.store.access import editable
from caifeng.store.filter_query import ids_in
from caifeng.store.health import Health
from caifeng.store.models import Source, User
from caifeng.store.workers import is_worker_running
from caifeng.web.pages import Request
from caifeng.web.words import t

PRIORITIES = {2: "highest", 1: "high", 0: "normal", -1: "low", -2: "lowest"}

# A badge's colour and icon, by state or outcome. Any other is a failure.
_LOOKS = {
    **dict.fromkeys(("complete", "nothing_new", "working"), ("good", "check")),
    **dict.fromkeys(("gaps", "incomplete", "lost_field", "needs_browser", "no_list"), ("warn", "warning")),
    **dict.fromkeys(("queued", "waiting"), ("accent", "schedules")),
    "running": ("accent busy", "refresh"),
    "stopping": ("accent", "stop"),
    "interrupted": ("", "stop"),
    "paused": ("", "pause"),
    "never": ("", "info"),
}


def badge(code: str) -> dict[str, str]:
    """For an `outcome.*` or `health.*` message."""
    style, symbol = _LOOKS.get(code.partition(".")[2], ("bad", "blocked"))
    return {"style": style, "symbol": symbol, "label": t(code)}


def health_badge(health: Health) -> dict[str, str]:
    """Of a failing source, the cause says more than that it fails."""
    is_plain_cause = health.state == "failing" and badge(f"outcome.{health.outcome}")["style"] == "bad"
    return badge(f"outcome.{health.outcome}" if is_plain_cause else health.code)


def priority_name(priority: int) -> str:
    return t(f"source.priority_{PRIORITIES[priority]}") if priority in PRIORITIES else str(priority)


def editable_sources(user: User) -> QuerySet[Source]:
    return editable(user, Source, "sources").exclude(url="")


def live_ids(request: Request) -> list[int] | None:
    """The rows that a polling page asks after; None for the page itself."""
    return ids_in(request.GET.get("live", "").split(",")) if request.htmx else None


def live_page(request: Request, template: str, context: dict[str, Any]) -> HttpResponse:
    """A page that polls its own address. The answer has no frame, and replaces the parts marked `hx-swap-oob`."""
    frame = "sources/unframed.html" if request.htmx else "sources/framed.html"
    return render(request, template, {"frame": frame, "has_worker": is_worker_running(), **context})
