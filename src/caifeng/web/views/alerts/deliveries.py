"""What was sent, what is waiting, and what failed."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_POST

from caifeng.alerts.deliveries import deliveries_of, in_state, retry, state_of
from caifeng.store.models.alerts import Delivery
from caifeng.store.workers import is_worker_running
from caifeng.web.pages import Request, back, needs, page_of, tell
from caifeng.web.views.alerts.parts import note_of, number_in

STATES = ("failed", "waiting", "sent")

_ALARMING = timedelta(days=7)  # an older failure is still listed, but some can never be cured


def head_of(request: Request) -> dict[str, Any]:
    """What stands above each list of this section."""
    recent = in_state(deliveries_of(request.user), "failed").filter(notice__created__gt=timezone.now() - _ALARMING)
    return {"has_worker": is_worker_running(), "failures": recent.count()}


def delivery_list(deliveries: Iterable[Delivery]) -> dict[str, Any]:
    """For `delivery_list.html`, which keeps itself fresh while one of them is due or on its way."""
    rows, now = [(delivery, state_of(delivery), note_of(delivery.error)) for delivery in deliveries], timezone.now()
    is_moving = any(row.is_taken or (row.next_try and row.next_try <= now) for row, _, _ in rows)
    return {"deliveries": rows, "is_moving": is_moving}


@needs("alerts")
def deliveries(request: Request) -> HttpResponse:
    state = request.GET.get("state", "")
    page = page_of(request, in_state(deliveries_of(request.user), state))
    context = {"page": page, "state": state, "states": STATES, **delivery_list(page)}
    return render(request, "alerts/deliveries.html", context | head_of(request))


@require_POST
@needs("alerts")
def retry_failed(request: Request) -> HttpResponse:
    """One delivery, or else all that have failed."""
    failed = in_state(deliveries_of(request.user), "failed")
    chosen = failed.filter(pk=number_in(request.POST, "delivery")) if "delivery" in request.POST else failed
    tell(request, "delivery.queued_again", count=retry(request.user, chosen))
    return back(request, "deliveries")
