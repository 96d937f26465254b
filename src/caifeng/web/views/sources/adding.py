"""Adding sources: the addresses, then their preview."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from caifeng.records import Note
from caifeng.store import previews
from caifeng.store.access import may_edit
from caifeng.store.filter_query import ids_in
from caifeng.store.models import Source
from caifeng.store.models.probes import Preview, Probe
from caifeng.store.probes import finding_of
from caifeng.store.queue import queue_run
from caifeng.store.schedules import FREQUENCIES, schedule_simply
from caifeng.store.source_list import group_names
from caifeng.store.sources import display_name
from caifeng.store.values import storable
from caifeng.web.forms import Form
from caifeng.web.pages import Request, needs, posted, tell
from caifeng.web.views.sources.acts import audit_sources
from caifeng.web.views.sources.forms import AddForm
from caifeng.web.views.sources.shared import badge, live_ids, live_page
from caifeng.web.views.sources.site_lists import given_sites
from caifeng.web.words import later

_SHOWN_PROBLEMS = 100


class SaveForm(Form):
    words = "preview."
    frequency = forms.ChoiceField(
        required=False,
        initial="daily",
        choices=[(name, later(f"source.{name or 'by_hand'}")) for name in (*FREQUENCIES, "")],
    )
    start = forms.BooleanField(required=False, initial=True)
    with_rest = forms.BooleanField(required=False, initial=True)


@needs("sources")
def add(request: Request) -> HttpResponse:
    blank = Source(group=request.GET.get("group", ""))
    form = AddForm(posted(request), request.FILES or None, source=blank)
    if form.is_valid():
        with form.showing_problems():
            return redirect("source-preview", previews.begin_preview(request.user, *given_sites(form), form.login).pk)
    context = {"form": form, "groups": group_names(), "unsaved": previews.unsaved_previews(request.user)[:3]}
    return render(request, "sources/add.html", context)


@needs("sources")
def preview(request: Request, pk: int) -> HttpResponse:
    shown = get_object_or_404(Preview, pk=pk, owner=request.user, source=None)
    if shown.is_saved:
        return redirect("sources")
    form = SaveForm(posted(request))
    if form.is_valid():
        with form.showing_problems():
            return _save(request, shown, **form.cleaned_data)
    return _page(request, shown, form)


def _page(request: Request, shown: Preview, form: SaveForm, also: list[int] | None = None) -> HttpResponse:
    probes, asked = shown.probes.filter(position__lt=previews.SHOWN).order_by("position"), live_ids(request)
    due = list(probes.filter(is_due=True).values_list("pk", flat=True))  # first: one that ends meanwhile is asked again
    count, looked = shown.probes.count(), probes.exclude(result=None).count()
    context = {
        "preview": shown,
        "form": form,
        "rows": _rows(request, list(probes if asked is None else probes.filter(pk__in=asked + (also or [])))),
        "problems": [Note(*pair) for pair in shown.problems[:_SHOWN_PROBLEMS]],
        "more_problems": max(len(shown.problems) - _SHOWN_PROBLEMS, 0),
        "count": count,
        "rest": max(count - previews.SHOWN, 0),
        "due": due,
        "looked": looked,
        "to_look": looked + len(due),
        "working": probes.filter(result__state="working").count(),
    }
    return live_page(request, "sources/preview.html", context)


def _rows(request: Request, probes: list[Probe]) -> list[dict[str, Any]]:
    known = Source.objects.in_bulk([probe.key for probe in probes], field_name="key")
    return [_row(request, probe, known.get(probe.key)) for probe in probes]


def _row(request: Request, probe: Probe, known: Source | None) -> dict[str, Any]:
    finding, is_rejected = finding_of(probe), request.method == "POST" and not request.htmx
    choice = _choice(request, probe.pk)
    return {
        "probe": probe,
        "known": known,
        "known_name": known and display_name(known),
        "may_tick": known is None or may_edit(request.user, known.owner_id, "sources"),
        "is_ticked": str(probe.pk) in request.POST.getlist("probe") if is_rejected else known is None,
        "name": choice.name or probe.name,
        "columns": choice.columns or probe.settings.get("columns", []),
        "finding": finding,
        "badge": finding and badge(f"outcome.{finding.state}"),
    }


def _choice(request: Request, pk: int) -> previews.Choice:
    name = storable(request.POST.get(f"name-{pk}", "")).strip()[:200]
    return previews.Choice(name, request.POST.getlist(f"columns-{pk}"))


def _save(request: Request, shown: Preview, frequency: Any, start: bool, with_rest: bool) -> HttpResponse:
    chosen = {pk: _choice(request, pk) for pk in ids_in(request.POST.getlist("probe"))}
    added, updated = previews.save_preview(shown, chosen, with_rest)
    if frequency:
        schedule_simply(added, frequency, request.user)
    for source in added if start else ():
        queue_run(source)
    for act, sources in (("add", added), ("update", updated)):
        if sources:
            audit_sources(request.user, act, sources)
            tell(request, f"source.done_{act}", count=len(sources))
    return redirect("source", added[0].pk) if len(added) == 1 and not updated else redirect("sources")


@require_POST
@needs("sources")
def again(request: Request, pk: int) -> HttpResponse:
    shown = get_object_or_404(Preview, pk=pk, owner=request.user, source=None)
    probe = get_object_or_404(shown.probes, pk__in=ids_in([request.POST.get("again", "")]))
    previews.look_again(probe, accept_certificate=bool(request.POST.get("accept_certificate")))
    # The answer also replaces the poller, so it must bring every row that has ended since the last poll.
    return _page(request, shown, SaveForm(), [probe.pk, *ids_in(request.POST.getlist("due"))])


@require_POST
@needs("sources")
def discard(request: Request, pk: int) -> HttpResponse:
    previews.close_preview(get_object_or_404(Preview, pk=pk, owner=request.user, source=None))
    return redirect("source-add")
