"""When a plan makes its briefing."""

import re
from datetime import time
from typing import Any

from django import forms
from django.utils import timezone

from caifeng.briefings.spans import SPANS
from caifeng.records import Problem
from caifeng.timetable import Timetable
from caifeng.web.forms import Form
from caifeng.web.views.alerts.parts import radios, ticks
from caifeng.web.words import language, later, t

_MONTHLY = re.compile(r"(\d+) (\d+) ([1-9]|1\d|2[0-8]|L) \* \*")
_FAULTY = {"weekly": "weekdays", "cron": "cron"}  # the field that each kind's refusal is about


def _month_days() -> list[tuple[str, str]]:
    """Every month has these."""
    return [*((str(day), t("briefing_plan.day", day=day)) for day in range(1, 29)), ("L", t("briefing_plan.last_day"))]


class TimingForm(Form):
    words = "briefing_plan."
    repeat = radios(("daily", "weekly", "monthly", "cron"), "briefing_plan.repeat_")
    weekdays = ticks([(day, later(f"timetable.weekday_{day}")) for day in range(7)])
    month_day = forms.ChoiceField(required=False, choices=_month_days)
    at = forms.TimeField(required=False, widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    cron = forms.CharField(required=False, max_length=200)
    span = forms.ChoiceField(choices=[(name, later(f"briefing_page.span_{name}")) for name in SPANS])

    def __init__(self, data: Any, timetable: Timetable, span: str) -> None:
        super().__init__(data, initial={"span": span, **_fields_of(timetable)})
        self.timetable = timetable

    def clean(self) -> None:
        given = self.cleaned_data
        if self.errors:
            return
        if given["repeat"] != "cron" and given["at"] is None:
            self.add_error("at", t("briefing_plan.needs_time"))
            return
        with self.showing_problems(_FAULTY.get(given["repeat"], "repeat")):
            self.timetable = _timetable(given, self.timetable.zone)
            if self.timetable.next_after(timezone.now()) is None:
                raise Problem("timetable.never")


def described(timetable: Timetable) -> str:
    given = _fields_of(timetable)
    if given["repeat"] != "monthly":
        return timetable.describe(language())
    return t("briefing_plan.monthly", day=dict(_month_days())[given["month_day"]], at=f"{given['at']:%H:%M}")


def _timetable(given: dict[str, Any], zone: str) -> Timetable:
    repeat, at = given["repeat"], given["at"]
    if repeat == "cron":
        return Timetable("cron", cron=given["cron"], zone=zone)
    if repeat == "monthly":
        return Timetable("cron", cron=f"{at.minute} {at.hour} {given['month_day'] or 1} * *", zone=zone)
    weekdays = tuple(map(int, given["weekdays"])) if repeat == "weekly" else ()
    return Timetable(repeat, times=(time(at.hour, at.minute),), weekdays=weekdays, zone=zone)


def _fields_of(timetable: Timetable) -> dict[str, Any]:
    if monthly := _MONTHLY.fullmatch(timetable.cron):
        return {"repeat": "monthly", "month_day": monthly[3], "at": time(int(monthly[2]), int(monthly[1]))}
    at = next(iter(timetable.times), None)
    return {"repeat": timetable.kind, "weekdays": timetable.weekdays, "at": at, "cron": timetable.cron}
