"""The form of a schedule."""

from dataclasses import asdict
from datetime import time
from typing import Any

from django import forms
from django.utils import timezone

from caifeng.records import Problem
from caifeng.store import schedules
from caifeng.store.models import Source, User
from caifeng.store.models.schedules import Schedule
from caifeng.store.sources import display_name
from caifeng.timetable import KINDS, UNITS, Timetable, typed_times
from caifeng.web.forms import DayField, Form, ZoneField
from caifeng.web.views.sources.shared import editable_sources
from caifeng.web.words import later, t, worded

_FIELD_OF_PROBLEM = {
    "timetable.bad_interval": "count",
    "timetable.bad_times": "times",
    "timetable.bad_time": "times",
    "timetable.outside_hours": "times",
    "timetable.bad_weekdays": "weekdays",
    "timetable.bad_cron": "cron",
    "timetable.ends_before_start": "end",
    "timetable.empty_hours": "last",
    "schedule.half_hours": "last",
}


def _clock() -> forms.TimeField:
    return forms.TimeField(required=False, widget=forms.TimeInput({"type": "time"}, "%H:%M"))


class WhenForm(Form):
    words = "schedule.form_"
    kind = forms.ChoiceField(
        choices=[(kind, later(f"schedule.kind_{kind}")) for kind in KINDS], widget=forms.RadioSelect
    )
    count = forms.IntegerField(required=False)
    unit = forms.ChoiceField(required=False, choices=[(unit, later(f"schedule.{unit}")) for unit in reversed(UNITS)])
    weekdays = forms.TypedMultipleChoiceField(
        required=False,
        coerce=int,
        choices=[(day, later(f"timetable.weekday_{day}")) for day in range(7)],
        widget=forms.CheckboxSelectMultiple,
    )
    times = forms.CharField(required=False, max_length=500)
    cron = forms.CharField(required=False, max_length=200)
    start = DayField(required=False)
    end = DayField(required=False)
    first = _clock()
    last = _clock()
    zone = ZoneField()

    timetable: Timetable

    def clean(self) -> None:
        try:
            if not self.errors.keys() & WhenForm.base_fields.keys():
                self.timetable = _timetable(self.cleaned_data)
        except Problem as problem:
            self.add_error(_FIELD_OF_PROBLEM.get(problem.note.code), worded(problem.note))


class ScheduleForm(WhenForm):
    target = forms.ChoiceField()
    recheck_every = forms.IntegerField(min_value=0, max_value=366)
    recheck_days = forms.IntegerField(min_value=1, max_value=3660)
    recheck_pages = forms.IntegerField(min_value=1, max_value=100_000)

    def __init__(self, data: Any, user: User, schedule: Schedule) -> None:
        super().__init__(data, initial=_initial(schedule))
        groups = dict.fromkeys([*schedules.schedulable_groups(user), *filter(None, [schedule.pk and schedule.group])])
        sources = {*editable_sources(user), *([schedule.source] if schedule.source else [])}
        target = self.fields["target"]
        assert isinstance(target, forms.ChoiceField)
        target.choices = [
            ("", t("schedule.choose")),
            (t("source.form_group"), [(f"group:{name}", name) for name in groups]),
            (t("web.menu_sources"), sorted(((f"source:{s.pk}", display_name(s)) for s in sources), key=lambda c: c[1])),
        ]


def _timetable(values: dict[str, Any]) -> Timetable:
    """The fields of the other ways to repeat are hidden, and count for nothing."""
    kind, hours = values["kind"], (values["first"], values["last"])
    if hours.count(None) == 1:
        raise Problem("schedule.half_hours")
    timetable = Timetable(
        kind,
        minutes=(values["count"] or 0) * UNITS.get(values["unit"], 0) if kind == "interval" else 0,
        times=typed_times(values["times"]) if kind in ("daily", "weekly") else (),
        weekdays=tuple(values["weekdays"]) if kind == "weekly" else (),
        cron=values["cron"] if kind == "cron" else "",
        start=values["start"],
        end=values["end"],
        hours=None if None in hours else hours,
        zone=values["zone"],
    )
    if timetable.next_after(timezone.now()) is None:
        raise Problem("timetable.never")
    return timetable


def _initial(schedule: Schedule) -> dict[str, Any]:
    zone = schedule.source.zone if schedule.source else Source().zone
    when = schedules.timetable_of(schedule) if schedule.pk else Timetable("daily", times=(time(7),), zone=zone)
    recheck = schedules.recheck_of(schedule) if schedule.pk else schedules.USUAL_RECHECK
    count, unit = when.interval if when.minutes else (1, "hours")
    return {
        **asdict(when),
        **dict(zip(("first", "last"), when.hours or (), strict=False)),
        **{f"recheck_{name}": value for name, value in asdict(recheck).items()},
        "target": f"source:{schedule.source_id}" if schedule.source_id else f"group:{schedule.group}",
        "count": count,
        "unit": unit,
        "weekdays": list(when.weekdays or (0,)),
        "times": ", ".join(f"{clock:%H:%M}" for clock in when.times) or "07:00",
    }
