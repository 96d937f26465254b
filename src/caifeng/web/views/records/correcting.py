"""Correcting a record's values, and entering a record by hand."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from caifeng.records import Kind
from caifeng.store.access import editable_records
from caifeng.store.audit import audit
from caifeng.store.contents import shown_values
from caifeng.store.corrections import correct, correctable, correctable_in, undo_corrections
from caifeng.store.entries import KINDS, enter_record
from caifeng.store.models import Record
from caifeng.store.tone import TONES, correct_tone
from caifeng.web.pages import Request, back, needs, posted, tell
from caifeng.web.rows import heading_of
from caifeng.web.views.records.forms import RecordForm
from caifeng.web.words import language, t

_ASKED_FIRST = {
    "news": ("title", "published", "credit", "url", "body"),
    "activity": ("name", "start", "end", "type", "place", "presenters", "organizers", "url", "introduction"),
    "profile": ("name", "province", "city", "founded", "area_m2", "collection_size", "staff_count", "introduction"),
}


@needs("records")
def correct_field(request: Request, pk: int) -> HttpResponse:
    record, name = _editable(request, pk), request.GET.get("field", "")
    if name not in correctable_in(record):
        raise Http404
    form = RecordForm(posted(request), [name], shown_values(record))
    if form.is_valid():
        with form.showing_problems(name):
            if correct(request.user, record, form.cleaned_data):
                tell(request, "record.did_correct", name=form[name].label)
            return HttpResponseClientRefresh() if request.htmx else redirect("record", pk)
    context = {"form": form, "heading": heading_of(record), "cancel": reverse("record", args=[pk])}
    return render(request, "records/correct.html" if request.htmx else "form_page.html", context)


@require_POST
@needs("records")
def undo(request: Request, pk: int) -> HttpResponse:
    if undo_corrections(request.user, _editable(request, pk), request.POST.getlist("field")):
        tell(request, "record.did_undo")
    return back(request, "record", pk)


@require_POST
@needs("records")
def tone(request: Request, pk: int) -> HttpResponse:
    record = _editable(request, pk)
    correct_tone([record], next((label for label in TONES if label == request.POST.get("tone")), None))
    audit(request.user, "records.audit_tone", id=pk, title=record.title or "")
    return back(request, "record", pk)


@needs("records")
def add(request: Request) -> HttpResponse:
    kind: Kind = next((kind for kind in KINDS if kind == request.GET.get("kind")), "news")
    first = _ASKED_FIRST[kind]
    rest = [name for name in correctable(kind, is_entered=True) if name not in first]
    form = RecordForm(posted(request), [*first, *rest], {"type": "other"})
    form.fields[first[0]].required = True
    if form.is_valid():
        with form.showing_problems():
            record = enter_record(request.user, kind, form.cleaned_data, language())
            tell(request, "record.did_enter")
            return redirect("record", record.pk)
    groups: dict[str, Any] = {"first": [form[name] for name in first], "rest": [form[name] for name in rest]}
    context = {"form": form, "kind": kind, "kinds": KINDS, "heading": t("record.enter")}
    return render(request, "records/add.html", context | groups)


def _editable(request: Request, pk: int) -> Record:
    return get_object_or_404(editable_records(request.user), pk=pk, deleted=None)
