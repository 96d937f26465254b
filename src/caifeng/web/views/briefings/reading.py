"""The list of briefings, and previewing, issuing, reading and sending one."""

import secrets
from typing import Any

from django import forms
from django.db.models import Count, Q
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from caifeng.alerts.recipients import Directory
from caifeng.briefings.html import as_html, sheet_of, stylesheet
from caifeng.briefings.issuing import file_of, issue, look_of, paper_of
from caifeng.briefings.output import FORMATS
from caifeng.briefings.output import render as render_paper
from caifeng.briefings.paper import period_words
from caifeng.briefings.scope import editable_drafts, issued_briefings, readable_briefings
from caifeng.briefings.sending import notices_of, send_by_hand, usual_recipients
from caifeng.briefings.spans import today_for
from caifeng.store.access import editable, may_edit
from caifeng.store.models.alerts import Delivery, InboxEntry
from caifeng.store.models.briefings import Briefing, Series
from caifeng.web.forms import Form
from caifeng.web.pages import Request, needs, page_of, posted, tell
from caifeng.web.views.alerts.deliveries import delivery_list
from caifeng.web.views.alerts.parts import RecipientsForm, number_in
from caifeng.web.views.briefings.editor import editor, gaps_of
from caifeng.web.views.briefings.parts import as_download, shape_of
from caifeng.web.words import language, t

_TICKED = Count("items", filter=Q(items__is_ticked=True))


class IssueForm(Form):
    words = "briefing_page."
    revision = forms.IntegerField(widget=forms.HiddenInput)
    sends = forms.BooleanField(required=False)


def briefings(request: Request) -> HttpResponse:
    issued, chosen = issued_briefings(request.user), number_in(request.GET, "series")
    drafts = editable_drafts(request.user).select_related("series", "owner").annotate(count=_TICKED)
    own = Q(series=chosen) if chosen else Q()
    page = page_of(request, issued.filter(own).annotate(count=_TICKED))
    context = {
        "page": page,
        "drafts": list(map(_row, drafts.filter(own))) if page.number == 1 else [],
        "issued": list(map(_row, page)),
        "series": Series.objects.filter(pk__in=issued.values("series")).order_by("name"),
        "chosen": chosen,
    }
    return render(request, "briefings/briefings.html", context)


def _row(briefing: Briefing) -> tuple[Briefing, str, str]:
    return briefing, period_words(briefing.since, briefing.until, language()), shape_of(briefing)


def briefing(request: Request, pk: int) -> HttpResponse:
    briefing = get_object_or_404(readable_briefings(request.user).select_related("series"), pk=pk)
    if not briefing.issued:
        return editor(request, briefing)
    context = {"briefing": briefing, **_sheet(file_of(briefing, "html").decode()), **gaps_of(briefing)}
    if may_edit(request.user, briefing.owner_id, "briefings"):
        notices = notices_of(briefing)
        readers = InboxEntry.objects.filter(notice__in=notices.values("id")).values_list("user", flat=True).distinct()
        context |= delivery_list(Delivery.objects.filter(notice__in=notices.values("id")).order_by("id"))
        context |= {"may_send": True, "readers": Directory().names_in({"users": readers})}
    return render(request, "briefings/issued.html", context)


def _sheet(html: str) -> dict[str, Any]:
    return {"sheet": sheet_of(html), "stylesheet": stylesheet()}


def download(request: Request, pk: int, format: str) -> HttpResponseBase:
    briefing = get_object_or_404(readable_briefings(request.user), pk=pk)
    if format not in FORMATS:
        raise Http404
    if briefing.issued:
        return as_download(file_of(briefing, format), briefing.title, format)
    paper = paper_of(briefing, today_for(request.user))
    content = render_paper(paper, format, look_of(briefing.series))
    return as_download(content, t("briefing_page.draft_of", name=paper["title"]), format)


@needs("briefings")
def preview(request: Request, pk: int) -> HttpResponse:
    """Issuing twice, as a double click does, issues and sends once."""
    draft = get_object_or_404(editable(request.user, Briefing, "briefings").select_related("series"), pk=pk)
    if draft.issued:
        return redirect("briefing", pk)
    form = IssueForm(posted(request), initial={"sends": bool(draft.plan and draft.plan.recipients)})
    to = RecipientsForm(posted(request), request.user, usual_recipients(draft))
    if form.is_valid() and (not form.cleaned_data["sends"] or to.names_somebody()):
        with form.showing_problems():
            issued = issue(draft, request.user, form.cleaned_data["revision"])
            tell(request, "briefing_page.is_issued", name=issued.title)
            if form.cleaned_data["sends"]:
                _send(request, issued, to, "issued")
            return redirect("briefing", pk)
    paper = paper_of(draft, today_for(request.user))
    context = {"briefing": draft, "paper": paper, "form": form, "to": to, **_sheet(as_html(paper)), **gaps_of(draft)}
    return render(request, "briefings/preview.html", context)


@needs("briefings")
def send_again(request: Request, pk: int) -> HttpResponse:
    briefing = get_object_or_404(editable(request.user, Briefing, "briefings").exclude(issued=None), pk=pk)
    to = RecipientsForm(
        posted(request), request.user, {} if notices_of(briefing).exists() else usual_recipients(briefing)
    )
    occasion = request.POST.get("occasion") or secrets.token_hex(8)  # of this showing of the form
    if to.names_somebody():
        _send(request, briefing, to, f"by hand {occasion} {to.recipients}")
        return redirect("briefing", pk)
    return render(request, "briefings/send.html", {"briefing": briefing, "to": to, "occasion": occasion})


def _send(request: Request, briefing: Briefing, to: RecipientsForm, occasion: str) -> None:
    send_by_hand(briefing, to.recipients, request.user, occasion)
    tell(request, "briefing_page.is_sent")
