"""Waiting, within a page, for a job that needs the network."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django_htmx.http import trigger_client_event

from caifeng.jobs.errands import outcome_of, start_errand
from caifeng.records import Problem
from caifeng.store.models.errands import Errand
from caifeng.web.pages import Request
from caifeng.web.views.alerts.parts import keep_language


def started(request: Request, name: str, *arguments: int | str) -> HttpResponse:
    """The part that asks after the errand until it can say how it went."""
    keep_language(request.user)
    try:
        return _state(request, start_errand(request.user, name, *arguments))
    except Problem as problem:
        return render(request, "alerts/errand.html", {"note": problem.note, "has_failed": True})


def errand(request: Request, pk: int) -> HttpResponse:
    return _state(request, get_object_or_404(Errand, pk=pk, owner=request.user))


def _state(request: Request, errand: Errand) -> HttpResponse:
    note, has_failed = outcome_of(errand)
    response = render(request, "alerts/errand.html", {"errand": errand, "note": note, "has_failed": has_failed})
    return trigger_client_event(response, "errand-done") if note and not has_failed else response
