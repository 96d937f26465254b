"""A draft's page, and the changes to its list of items."""

from typing import Any

from django import forms
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from caifeng.briefings import editing
from caifeng.briefings.doubts import doubts_of
from caifeng.briefings.drafts import in_order, top_up
from caifeng.briefings.grouping import sections_of
from caifeng.briefings.issuing import unread_of
from caifeng.briefings.items import text_of
from caifeng.briefings.paper import period_words
from caifeng.records import Problem
from caifeng.store.audit import audit
from caifeng.store.models.briefings import Briefing
from caifeng.store.values import storable
from caifeng.web.forms import Form
from caifeng.web.pages import Request, confirmation, needs, page_of, tell
from caifeng.web.views.alerts.parts import Names, number_in
from caifeng.web.views.briefings.parts import LayoutForm, draft_at
from caifeng.web.words import language, t

SECTION_LENGTH = 200

_PAGE_SIZE = 100
_SHOWN = 600  # characters of an item's text


class NoteForm(Form):
    words = "briefing_page."
    note = forms.CharField(required=False, max_length=5000, widget=forms.Textarea({"rows": 4}))


def editor(request: Request, draft: Briefing) -> HttpResponse:
    if request.htmx:
        return board(request, draft)
    context = {
        "period": period_words(draft.since, draft.until, language()),
        "scope": Names().of(draft.query) if draft.since else [],
        "layout": LayoutForm(None, draft),
        "form": NoteForm(initial={"note": draft.note}),
        "version": editing.version_of(draft.note),
    }
    return render(request, "briefings/editor.html", context | gaps_of(draft) | _board(request, draft))


def gaps_of(briefing: Briefing) -> dict[str, Any]:
    return {"gaps": [(source, source.reason(language())) for source in unread_of(briefing)]}


def board(request: Request, draft: Briefing, closed: int = 0) -> HttpResponse:
    """The list of items. Forms that are open in it stay as they are, but for that of the item `closed`."""
    return render(request, "briefings/board.html", _board(request, draft) | {"closed": closed})


def _board(request: Request, draft: Briefing) -> dict[str, Any]:
    items = in_order(draft)
    page, doubts = page_of(request, items, _PAGE_SIZE), doubts_of(draft, items)
    whole = draft.items.in_bulk([item.pk for item in page])
    sections = [
        (section[0].section, [(item, _excerpt(draft, item), doubts[item.pk]) for item in section])
        for section in sections_of(whole[item.pk] for item in page if item.pk in whole)
    ]
    return {"briefing": draft, "page": page, "sections": sections, **_counts(draft)}


def _excerpt(draft: Briefing, item: Any) -> str:
    return "" if draft.kind == "catalogue" else text_of(item, draft.is_full_text)[:_SHOWN]


def _counts(draft: Briefing) -> dict[str, int]:
    return draft.items.aggregate(total=Count("id"), ticked=Count("id", filter=Q(is_ticked=True)))


@require_POST
@needs("briefings")
def tick(request: Request, pk: int) -> HttpResponse:
    """An item, a section or all. One item's tick leaves the list alone, since the user may be ticking the next."""
    draft, asked = draft_at(request, pk), request.POST
    which: dict[str, object] = {"section": storable(asked.get("section", ""))} if "section" in asked else {}
    editing.tick(draft, "ticked" in asked, **({"pk": number_in(asked, "item")} if "item" in asked else which))
    editing.audit_editing(request.user, draft)
    return render(request, "briefings/count.html", _counts(draft)) if "item" in asked else board(request, draft)


@require_POST
@needs("briefings")
def arrange(request: Request, pk: int) -> HttpResponse:
    draft, asked = draft_at(request, pk), request.POST
    section, move = storable(asked.get("section", "")), asked.get("move", "")
    if "name" in asked:
        editing.rename_section(draft, section, " ".join(storable(asked.get("name", "")).split())[:SECTION_LENGTH])
    elif move not in editing.MOVES:
        raise Problem("web.bad_request")
    elif "item" in asked:
        editing.move_item(get_object_or_404(draft.items, pk=number_in(asked, "item")), move)
    else:
        editing.move_section(draft, section, move)
    editing.audit_editing(request.user, draft)
    return board(request, draft)


@require_POST
@needs("briefings")
def note(request: Request, pk: int) -> HttpResponse:
    draft, form = draft_at(request, pk), NoteForm(request.POST)
    if form.is_valid():
        with form.showing_problems("note"):
            editing.set_note(draft, form.cleaned_data["note"], request.POST.get("version", ""))
            editing.audit_editing(request.user, draft)
    context = {"briefing": draft, "form": form, "version": editing.version_of(draft.note)}
    return render(request, "briefings/note.html", context)


@require_POST
@needs("briefings")
def layout(request: Request, pk: int) -> HttpResponse:
    draft = draft_at(request, pk)
    if not (form := LayoutForm(request.POST, draft)).is_valid():
        raise Problem("web.bad_request")
    editing.set_layout(draft, **form.layout)
    editing.audit_editing(request.user, draft)
    return board(request, draft)


@require_POST
@needs("briefings")
def add_newer(request: Request, pk: int) -> HttpResponse:
    draft = draft_at(request, pk)
    added = top_up(draft)
    editing.audit_editing(request.user, draft)
    tell(request, "briefing_page.topped_up" if added else "briefing_page.nothing_newer", count=added)
    return redirect("briefing", pk)


@require_POST
@needs("briefings")
def delete(request: Request, pk: int) -> HttpResponse:
    draft = draft_at(request, pk)
    question = t("briefing_page.delete", name=draft.series.name, count=draft.items.count())
    cancel = reverse("briefing", args=[pk])
    if page := confirmation(request, question, t("web.delete"), cancel, t("briefing_page.delete_detail")):
        return page
    editing.discard(draft)
    audit(request.user, "briefing_audit.discarded", name=draft.series.name)
    return redirect("briefings")
