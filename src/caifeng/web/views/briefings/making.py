"""Starting a draft: from a filter, or from records picked by hand."""

from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from caifeng.briefings.drafts import MOST_ITEMS, pick, start_draft
from caifeng.briefings.editing import audit_editing
from caifeng.briefings.items import records_for
from caifeng.briefings.paper import period_words
from caifeng.briefings.scope import editable_drafts
from caifeng.briefings.selection import filter_of, offered
from caifeng.briefings.spans import SPANS, period_of, today_for
from caifeng.briefings.unread import unread_sources
from caifeng.records import Problem
from caifeng.store.audit import audit
from caifeng.store.filter_query import filter_from_query
from caifeng.store.models import User
from caifeng.store.models.briefings import Briefing
from caifeng.store.sources import display_name
from caifeng.web.forms import DayField, Form
from caifeng.web.pages import Request, back, needs, posted, tell
from caifeng.web.views.alerts.parts import ScopeForm, number_in, radios
from caifeng.web.views.briefings.parts import LayoutForm, WhichSeriesForm, draft_at
from caifeng.web.words import language, t

_SHOWN = 5


class PeriodForm(Form):
    words = "briefing_page."
    span = radios((*SPANS, "range", "by_hand"), "briefing_page.span_")
    since = DayField(required=False)
    until = DayField(required=False)

    def __init__(self, data: Any, user: User, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial)
        self.today = today_for(user)

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("span") != "range" or self.errors:
            return
        if not given["since"]:
            self.add_error("since", t("briefing_page.needs_since"))
        elif given["since"] > (given["until"] or self.today):
            self.add_error("until", t("timetable.ends_before_start"))

    @property
    def days(self) -> dict[str, date]:
        given = self.cleaned_data
        if given["span"] in SPANS:
            period = period_of(given["span"], self.today)
            return {"since": period.first, "until": period.last}
        return {"since": given["since"], "until": given["until"] or self.today} if given["span"] == "range" else {}


@needs("briefings")
def add(request: Request) -> HttpResponse:
    user, data, asked = request.user, posted(request), request.GET
    wanted = filter_from_query(asked, user)
    days = {"since": wanted.since, "until": wanted.until}
    parts: dict[str, Any] = {
        "which": WhichSeriesForm(data, user, number_in(asked, "series")),
        "period": PeriodForm(data, user, days | {"span": "range" if any(days.values()) else "seven_days"}),
        "scope": ScopeForm(data, user, asked.urlencode()),
        "layout": LayoutForm(data, Briefing()),
    }
    if all([form.is_valid() for form in parts.values()]):  # noqa: C419 (each form must be checked)
        with parts["period"].showing_problems():
            draft = Briefing(owner=user, query=parts["scope"].query, **parts["period"].days, **parts["layout"].layout)
            draft.series = parts["which"].saved()
            _start(user, draft)
            return redirect("briefing-preview" if "preview" in request.POST else "briefing", draft.pk)
    return render(request, "briefings/add.html", parts)


def _start(user: User, draft: Briefing) -> Briefing:
    start_draft(draft)
    audit(user, "briefing_audit.drafted", name=draft.series.name)
    return draft


@needs("briefings")
def offer(request: Request) -> HttpResponse:
    """What a draft with these settings would be offered."""
    user, data = request.user, request.GET
    which, period, scope = WhichSeriesForm(data, user), PeriodForm(data, user), ScopeForm(data, user, data.urlencode())
    if not (which.is_valid() and period.is_valid() and scope.is_valid() and period.days):
        return render(request, "briefings/offer.html", {"is_by_hand": data.get("span") == "by_hand"})
    draft = Briefing(owner=user, series_id=which.chosen.pk if which.chosen else 0, query=scope.query, **period.days)
    ids = offered(draft, wanted := filter_of(draft))
    context = {
        "period": period_words(draft.since, draft.until, language()),
        "count": len(ids),
        "most": MOST_ITEMS,
        "rows": [(record, display_name(record.source)) for record in records_for(ids[:_SHOWN], with_text=False)],
        "unread_count": len(unread_sources(wanted)),
    }
    return render(request, "briefings/offer.html", context)


@require_POST
@needs("briefings")
def pick_records(request: Request) -> HttpResponse:
    """Asks which draft first, unless the request names one."""
    ids = list(dict.fromkeys(int(pk) for pk in request.POST.getlist("record") if pk.isdecimal() and len(pk) < 19))
    if not ids:
        raise Problem("briefing_page.nothing_picked")
    which = WhichSeriesForm(request.POST if request.POST.get("draft") == "new" else None, request.user)
    if not (which.is_valid() or number_in(request.POST, "draft")):
        drafts = editable_drafts(request.user).select_related("series").annotate(count=Count("items"))[:20]
        return render(request, "briefings/pick.html", {"ids": ids, "drafts": drafts, "which": which})
    with transaction.atomic():  # too many records leave no empty draft behind
        if which.is_bound:
            draft = _start(request.user, Briefing(owner=request.user, series=which.saved()))
        else:
            draft = draft_at(request, number_in(request.POST, "draft"))
        added = pick(draft, ids)
        audit_editing(request.user, draft)
    tell(request, "briefing_page.picked", count=added, name=draft.series.name)
    return redirect("briefing", draft.pk) if "open" in request.POST else back(request, "briefing", draft.pk)
