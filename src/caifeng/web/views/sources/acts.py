"""What can be done to one source, or to many at once."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from caifeng.jobs.deletion import delete_sources
from caifeng.records import Problem
from caifeng.store.access import may, may_edit
from caifeng.store.audit import audit
from caifeng.store.filter_query import ids_in
from caifeng.store.models import Record, Source, User
from caifeng.store.queue import queue_run, stop_run
from caifeng.store.schedules import FREQUENCIES, reschedule
from caifeng.store.source_deletion import delete_source, retire_source
from caifeng.store.source_list import collected_sources
from caifeng.store.sources import display_name
from caifeng.web.pages import Request, back, confirmation, needs, tell, warn
from caifeng.web.views.sources.listing import matching
from caifeng.web.views.sources.shared import PRIORITIES, editable_sources
from caifeng.web.views.sources.site_lists import exported
from caifeng.web.words import t

DELETED_AT_ONCE = 2000  # records; more are left to the worker

_NAMED = 5
_RUNS: dict[str, Callable[[Source], object]] = {
    "start": queue_run,
    "quick": partial(queue_run, quick=True),
    "recheck": partial(queue_run, recheck=True),
    "retry": partial(queue_run, retry=True),
    "stop": stop_run,
}
_CHANGES: dict[str, Callable[[dict[str, Any]], dict[str, object]]] = {
    "pause": lambda given: {"is_paused": True},
    "unpause": lambda given: {"is_paused": False},
    "group": lambda given: {"group": given["group"]},
    "priority": lambda given: {"priority": given["priority"] or 0},
}


class ActForm(forms.Form):
    act = forms.ChoiceField(choices=[(name, name) for name in (*_RUNS, *_CHANGES, "schedule", "export", "delete")])
    group = forms.CharField(required=False, max_length=200)
    priority = forms.TypedChoiceField(required=False, choices=[(n, n) for n in PRIORITIES], coerce=int)
    frequency = forms.ChoiceField(required=False, choices=[(name, name) for name in FREQUENCIES])


@require_POST
@needs("sources")
def on_one(request: Request, pk: int) -> HttpResponse:
    return _act(request, [get_object_or_404(editable_sources(request.user), pk=pk)], reverse("source", args=[pk]))


@require_POST
@needs("sources")
def on_ticked(request: Request) -> HttpResponse:
    if request.POST.get("all"):
        ticked = [row.source for row in matching(QueryDict(request.POST.get("filter", "")))]
    else:
        ticked = list(collected_sources().filter(pk__in=ids_in(request.POST.getlist("source"))).order_by("id"))
    is_export = request.POST.get("act") == "export"
    own = [source for source in ticked if is_export or may_edit(request.user, source.owner_id, "sources")]
    if len(own) < len(ticked):
        warn(request, t("source.not_yours", count=len(ticked) - len(own)))
    elif not ticked:
        warn(request, t("source.none_ticked"))
    return _act(request, own, reverse("sources")) if own else back(request, "sources")


def _act(request: Request, sources: list[Source], origin: str) -> HttpResponse:
    if not (form := ActForm(request.POST)).is_valid():
        raise Problem("web.bad_request")
    given, act = form.cleaned_data, form.cleaned_data["act"]
    if act == "delete":
        return _delete(request, sources, origin)
    if act == "export":
        if not may(request.user, "download"):
            raise PermissionDenied
        return exported(sources)
    if act == "schedule":
        reschedule(sources, given["frequency"] or None, request.user)
    elif act in _CHANGES:
        Source.objects.filter(pk__in=[source.pk for source in sources]).update(**_CHANGES[act](given))
    else:
        for source in sources:
            _RUNS[act](source)
    audit_sources(request.user, act, sources)
    if origin == reverse("sources") or act not in _RUNS:  # one source's run shows for itself
        tell(request, f"source.done_{act}", count=len(sources))
    return back(request, origin)


def _delete(request: Request, sources: list[Source], origin: str) -> HttpResponse:
    held = Record.objects.filter(source__in=sources).count()
    one = t("source.delete_one", name=display_name(sources[0]))
    question = one if len(sources) == 1 else t("source.delete_many", count=len(sources), names=_names(sources))
    if page := confirmation(request, question, t("web.delete"), origin, t("source.delete_lead", count=held)):
        return page
    audit_sources(request.user, "delete", sources)
    is_quick = held <= DELETED_AT_ONCE
    for source in sources:
        (delete_source if is_quick else retire_source)(source)
    if not is_quick:
        delete_sources([source.pk for source in sources])
    tell(request, "source.done_delete" if is_quick else "source.deleting", count=len(sources))
    return redirect("sources")


def audit_sources(user: User, act: str, sources: Sequence[Source]) -> None:
    if sources:
        audit(user, f"source.did_{act}", names=_names(sources))


def _names(sources: Sequence[Source]) -> str:
    more = f" … ({len(sources)})" if len(sources) > _NAMED else ""
    return t("export.separator").join(map(display_name, sources[:_NAMED])) + more
