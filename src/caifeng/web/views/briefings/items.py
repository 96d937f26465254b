"""Rewriting an item, and adding one by hand or from a link."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import reswap, retarget

from caifeng.briefings import editing
from caifeng.briefings.items import text_of
from caifeng.briefings.spans import today_for
from caifeng.store.models.briefings import Briefing
from caifeng.urls import typed_address
from caifeng.web.forms import DayField, Form
from caifeng.web.pages import Request, needs, posted, tell
from caifeng.web.views.alerts.errands import started
from caifeng.web.views.briefings.editor import SECTION_LENGTH, board
from caifeng.web.views.briefings.parts import draft_at
from caifeng.web.words import t


class ItemForm(Form):
    words = "briefing_page.item_"
    title = forms.CharField(max_length=2000)
    text = forms.CharField(required=False, widget=forms.Textarea({"rows": 7}))
    source = forms.CharField(required=False, max_length=2000)
    day = DayField(required=False)
    section = forms.CharField(required=False, max_length=SECTION_LENGTH)
    url = forms.CharField(required=False, max_length=4000)

    def __init__(self, data: Any, draft: Briefing, initial: dict[str, Any], name: str) -> None:
        super().__init__(data, initial=initial, auto_id=f"{name}-%s")
        self.fields["section"].widget.attrs["list"] = self.list_id = f"{name}-sections"
        self.sections = draft.items.exclude(section="").values_list("section", flat=True).distinct()

    def clean_url(self) -> str:
        typed: str = self.cleaned_data["url"]
        if not typed or typed == self.initial.get("url"):
            return typed
        if not (address := typed_address(typed)):
            raise forms.ValidationError(t("briefing.bad_link", value=typed[:100]))
        return address


@needs("briefings")
def edit(request: Request, pk: int, item: int) -> HttpResponse:
    draft = draft_at(request, pk)
    row = get_object_or_404(draft.items, pk=item)
    initial = {name: getattr(row, name) for name in editing.WRITTEN} | {"text": text_of(row, draft.is_full_text)}
    form, version = ItemForm(posted(request), draft, initial, f"item{item}"), request.POST.get("version", "")
    if "restore" in request.POST:
        editing.restore_text(row)
        return _saved(request, draft, item)
    if form.is_valid():
        with form.showing_problems():
            editing.rewrite(row, form.cleaned_data, version)
            return _saved(request, draft, item)
    # After a clash the user has been shown the other's words, and may save over them.
    version = version if form.errors and not form.non_field_errors() else editing.version_of(row)
    return render(request, "briefings/item.html", {"briefing": draft, "item": row, "form": form, "version": version})


def _saved(request: Request, draft: Briefing, item: int) -> HttpResponse:
    editing.audit_editing(request.user, draft)
    return reswap(retarget(board(request, draft, closed=item), "#board"), "innerHTML")


@needs("briefings")
def add(request: Request, pk: int) -> HttpResponse:
    draft = draft_at(request, pk)
    form = ItemForm(posted(request), draft, {"day": today_for(request.user)}, "new")
    if form.is_valid():
        with form.showing_problems():
            editing.add_entry(draft, form.cleaned_data)
            editing.audit_editing(request.user, draft)
            tell(request, "briefing.link_added")
            return redirect("briefing", pk)
    return render(request, "briefings/entry.html", {"briefing": draft, "form": form})


@require_POST
@needs("briefings")
def paste(request: Request, pk: int) -> HttpResponse:
    editing.audit_editing(request.user, draft_at(request, pk))
    return started(request, "link", pk, request.POST.get("url", "")[:5000])
