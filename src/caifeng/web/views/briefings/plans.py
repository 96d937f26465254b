"""Plans, which make briefings on a schedule."""

from datetime import time
from itertools import pairwise
from typing import Any
from zoneinfo import ZoneInfo

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from caifeng.alerts.recipients import Directory
from caifeng.briefings.paper import period_words
from caifeng.briefings.plans import save_plan, timetable_of
from caifeng.briefings.spans import period_of
from caifeng.store.access import editable, may, may_edit
from caifeng.store.audit import audit
from caifeng.store.models import User
from caifeng.store.models.briefings import Plan
from caifeng.store.workers import is_worker_running
from caifeng.timetable import Timetable
from caifeng.web.forms import Form
from caifeng.web.pages import Request, back, confirmation, needs, page_of, posted, tell
from caifeng.web.views.alerts.parts import Names, RecipientsForm, ScopeForm, keep_language, note_of, number_in, radios
from caifeng.web.views.briefings.parts import LayoutForm, WhichSeriesForm
from caifeng.web.views.briefings.timing import TimingForm, described
from caifeng.web.words import language, t


class OutcomeForm(Form):
    words = "briefing_plan."
    outcome = radios(("draft", "issue"), "briefing_plan.outcome_")


@needs("briefings")
def plans(request: Request) -> HttpResponse:
    page = page_of(request, editable(request.user, Plan, "briefings").select_related("series", "owner").order_by("id"))
    names, directory = Names(), Directory()
    rows = [
        (
            plan,
            described(timetable_of(plan)),
            names.of(plan.query),
            directory.names_in(plan.recipients),
            note_of(plan.last_note),
        )
        for plan in page
    ]
    return render(
        request, "briefings/plans.html", {"page": page, "rows": rows, "has_worker": is_worker_running("analysis")}
    )


@needs("briefings")
def edit(request: Request, pk: int | None = None) -> HttpResponse:
    user, data = request.user, posted(request)
    plan = get_object_or_404(editable(user, Plan, "briefings"), pk=pk) if pk else _usual_plan(user)
    parts: dict[str, Any] = {
        "which": WhichSeriesForm(data, user, plan.series_id or number_in(request.GET, "series")),
        "timing": TimingForm(data, timetable_of(plan), plan.span),
        "scope": ScopeForm(data, user, request.GET.urlencode() or plan.query),
        "layout": LayoutForm(data, plan),
        "form": OutcomeForm(data, initial={"outcome": "issue" if plan.issues_at_once else "draft"}),
        "to": RecipientsForm(data, plan.owner if may(plan.owner, "briefings") else user, plan.recipients),
    }
    if all([form.is_valid() for form in parts.values()]):  # noqa: C419 (each form must be checked)
        _fill(plan, user, parts)
        save_plan(plan, timezone.now())
        audit(user, "briefing_audit.plan_saved", name=plan.series.name)
        keep_language(user)
        tell(request, "web.saved")
        return redirect("plans")
    return render(request, "briefings/plan.html", {"plan": plan, **parts})


def _usual_plan(user: User) -> Plan:
    fridays = Timetable("weekly", times=(time(15),), weekdays=(4,), zone=user.zone)
    return Plan(owner=user, span="seven_days", timetable=fridays.to_json())


def _fill(plan: Plan, user: User, parts: dict[str, Any]) -> None:
    plan.series, plan.query, plan.recipients = parts["which"].saved(), parts["scope"].query, parts["to"].recipients
    plan.timetable, plan.span = parts["timing"].timetable.to_json(), parts["timing"].cleaned_data["span"]
    plan.issues_at_once, plan.last_note = parts["form"].cleaned_data["outcome"] == "issue", None
    for name, value in parts["layout"].layout.items():
        setattr(plan, name, value)
    if not may_edit(plan.owner, plan.series.owner_id, "briefings"):  # or it would never run
        plan.owner = user


@needs("briefings")
def preview(request: Request) -> HttpResponse:
    """The next times, each with the days that it would cover, and whether any day falls between them."""
    saved = editable(request.user, Plan, "briefings").filter(pk=number_in(request.GET, "plan")).first()
    form = TimingForm(request.GET, timetable_of(saved or _usual_plan(request.user)), "")
    if not form.is_valid():
        return render(request, "briefings/upcoming.html", {"form": form})
    moments = [moment.astimezone(ZoneInfo(form.timetable.zone)) for moment in form.timetable.upcoming(timezone.now())]
    periods = [period_of(form.cleaned_data["span"], moment.date()) for moment in moments]
    context = {
        "rows": [(at, period_words(p.first, p.last, language())) for at, p in zip(moments, periods, strict=True)],
        "has_gaps": any((later.first - earlier.last).days > 1 for earlier, later in pairwise(periods)),
    }
    return render(request, "briefings/upcoming.html", context)


@require_POST
@needs("briefings")
def pause(request: Request, pk: int) -> HttpResponse:
    plan = get_object_or_404(editable(request.user, Plan, "briefings"), pk=pk)
    plan.is_paused = request.POST.get("paused") == "1"
    save_plan(plan, timezone.now())
    audit(request.user, "briefing_audit.plan_saved", name=plan.series.name)
    return back(request, "plans")


@require_POST
@needs("briefings")
def delete(request: Request, pk: int) -> HttpResponse:
    plan = get_object_or_404(editable(request.user, Plan, "briefings"), pk=pk)
    question = t("briefing_plan.delete", name=plan.series.name)
    if page := confirmation(request, question, t("web.delete"), reverse("plans"), t("briefing_plan.delete_detail")):
        return page
    plan.delete()
    audit(request.user, "briefing_audit.plan_deleted", name=plan.series.name)
    return redirect("plans")
