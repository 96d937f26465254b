"""The pages of schedules."""

from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from caifeng.store import schedules
from caifeng.store.audit import audit
from caifeng.store.filter_query import ids_in
from caifeng.store.models.schedules import Schedule
from caifeng.store.source_list import collected_sources
from caifeng.store.values import storable
from caifeng.store.workers import is_worker_running
from caifeng.web.pages import Request, back, confirmation, needs, page_of, posted, tell
from caifeng.web.views.schedules.forms import ScheduleForm, WhenForm
from caifeng.web.views.sources.shared import editable_sources
from caifeng.web.words import language, t

_COMING = 6


def listing(request: Request) -> HttpResponse:
    found = Schedule.objects.select_related("source").order_by(F("next_run_at").asc(nulls_last=True), "id")
    page = page_of(request, found)
    own, sizes = set(schedules.editable_schedules(request.user).values_list("pk", flat=True)), schedules.group_sizes()
    rows = [
        {
            "schedule": each,
            "name": schedules.name_of(each),
            "size": sizes.get(each.group, 0),
            "when": (timetable := schedules.timetable_of(each)).describe(language()),
            "zone": timetable.zone if timetable.zone != request.user.zone else "",
            "recheck": schedules.recheck_of(each).describe(language()),
            "may_edit": each.pk in own,
        }
        for each in page
    ]
    context = {
        "page": page,
        "rows": rows,
        "has_worker": is_worker_running(),
        "has_sources": collected_sources().exists(),
        "unscheduled": schedules.unscheduled_sources().count(),
    }
    return render(request, "schedules/list.html", context)


@needs("sources")
def add(request: Request) -> HttpResponse:
    source = editable_sources(request.user).filter(pk__in=ids_in(request.GET.getlist("source"))).first()
    return _edit(request, Schedule(source=source, group=storable(request.GET.get("group", "")), owner=request.user))


@needs("sources")
def edit(request: Request, pk: int) -> HttpResponse:
    return _edit(request, get_object_or_404(schedules.editable_schedules(request.user), pk=pk))


def _edit(request: Request, schedule: Schedule) -> HttpResponse:
    form = ScheduleForm(posted(request), request.user, schedule)
    if form.is_valid():
        with form.showing_problems():
            _save(schedule, form)
            audit(
                request.user,
                "schedule.did_save",
                name=schedules.name_of(schedule),
                when=form.timetable.describe(language()),
            )
            tell(request, "web.saved")
            return back(request, "schedules")
    context = {"form": form, "schedule": schedule, **_coming(WhenForm(form.data if form.is_bound else form.initial))}
    return render(request, "schedules/edit.html", context)


def _save(schedule: Schedule, form: ScheduleForm) -> None:
    values = form.cleaned_data
    kind, _, target = values["target"].partition(":")
    schedule.source_id, schedule.group = (int(target), "") if kind == "source" else (None, target)
    recheck = schedules.Recheck(values["recheck_every"], values["recheck_days"], values["recheck_pages"])
    schedules.save_schedule(schedule, form.timetable, recheck)


@needs("sources")
def coming(request: Request) -> HttpResponse:
    return render(request, "schedules/coming.html", _coming(WhenForm(request.GET)))


def _coming(form: WhenForm) -> dict[str, Any]:
    if not form.is_valid():
        return {"faults": [error for errors in form.errors.values() for error in errors]}
    zone = ZoneInfo(form.timetable.zone)
    moments = [moment.astimezone(zone) for moment in form.timetable.upcoming(timezone.now(), _COMING)]
    lines = [(f"{at:%Y-%m-%d}", t(f"timetable.weekday_{at.weekday()}"), f"{at:%H:%M}", at) for at in moments]
    return {"when": form.timetable.describe(language()), "zone": zone.key, "moments": lines}


@require_POST
@needs("sources")
def delete(request: Request, pk: int) -> HttpResponse:
    schedule = get_object_or_404(schedules.editable_schedules(request.user), pk=pk)
    name = schedules.name_of(schedule)
    question = t("schedule.delete", name=name)
    if page := confirmation(request, question, t("web.delete"), reverse("schedules"), t("schedule.delete_lead")):
        return page
    schedule.delete()
    audit(request.user, "schedule.did_delete", name=name)
    tell(request, "schedule.removed", name=name)
    return redirect("schedules")


urlpatterns = [
    path("schedules/", listing, name="schedules"),
    path("schedules/add/", add, name="schedule-add"),
    path("schedules/coming/", coming, name="schedule-coming"),
    path("schedules/<int:pk>/", edit, name="schedule"),
    path("schedules/<int:pk>/delete/", delete, name="schedule-delete"),
]
