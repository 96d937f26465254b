"""The admin's settings for all collecting."""

import os
from dataclasses import asdict, fields
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from caifeng.crawl.options import Settings
from caifeng.limits import DEFAULTS, KIB, MIB, Limits
from caifeng.messages import catalogue
from caifeng.store.audit import audit
from caifeng.store.collecting import Collecting, save_collecting, saved_collecting, typed_host, typed_host_or_range
from caifeng.store.location import home
from caifeng.web.forms import Form, LinesField
from caifeng.web.pages import Request, needs, posted, tell
from caifeng.web.words import t

_MAY_BE_ZERO = ("delay_seconds", "retries", "redirects", "robots_redirects", "ocr_pages", "wait_seconds")
_RETENTION = ("archived_page_days", "report_days", "message_days", "audit_days")
_MOST_TIMES_THE_DEFAULT = 1000
_MOST_DAYS = 36_500
# One with no label is the environment's alone: the web server reads `upload_bytes` only as it starts.
_LIMITS = {limit.name: limit.type for limit in fields(Limits) if limit.name in catalogue("limit")}


def _unit(name: str) -> int:
    return (KIB if getattr(DEFAULTS, name) < MIB else MIB) if name.endswith("_bytes") else 1


def _limit_field(name: str) -> forms.IntegerField:
    usual, variable = getattr(DEFAULTS, name) / _unit(name), f"CAIFENG_LIMIT_{name.upper()}"
    least = 0 if name in _MAY_BE_ZERO + _RETENTION else min(usual, 1)
    most = _MOST_DAYS if name in _RETENTION else round(usual * _MOST_TIMES_THE_DEFAULT)
    kind = forms.IntegerField if _LIMITS[name] is int else forms.FloatField
    field = kind(required=False, min_value=least, max_value=most, label=t(f"limit.{name}"))
    field.disabled, field.help_text = variable in os.environ, name
    in_force = getattr(Limits.from_environment(), name) / _unit(name)
    field.widget.attrs["placeholder"] = f"{in_force:.10g}"
    return field


class CollectingForm(Form):
    words = "collecting."
    contact = forms.CharField(required=False, max_length=200)
    intranet = LinesField(required=False, max_length=20_000)
    robots_exempt = LinesField(required=False, max_length=20_000)

    def __init__(self, data: Any, saved: Collecting) -> None:
        limits = {name: f"{value / _unit(name):.10g}" for name, value in saved.limits.items()}
        super().__init__(data, initial=asdict(saved) | limits)
        self.fields |= {name: _limit_field(name) for name in _LIMITS}

    def clean_contact(self) -> str:
        contact: str = self.cleaned_data["contact"]
        if not contact.isascii():  # it goes into a header
            raise forms.ValidationError(t("collecting.bad_contact"))
        return contact

    def clean(self) -> None:
        for name, read in (("intranet", typed_host_or_range), ("robots_exempt", typed_host)):
            with self.showing_problems(name):
                self.cleaned_data[name] = list(dict.fromkeys(map(read, self.cleaned_data.get(name, ()))))

    @property
    def collecting(self) -> Collecting:
        values = self.cleaned_data
        limits = {name: values[name] * _unit(name) for name in _LIMITS if values[name] is not None}
        return Collecting(values["contact"], values["intranet"], values["robots_exempt"], limits)

    @property
    def limits(self) -> list[forms.BoundField]:
        return [self[name] for name in _LIMITS]


@needs("manage")
def edit(request: Request) -> HttpResponse:
    form = CollectingForm(posted(request), saved := saved_collecting())
    if form.is_valid():
        save_collecting(form.collecting)
        for name, value in asdict(form.collecting).items():
            if value != getattr(saved, name):
                audit(request.user, f"collecting.did_set_{name}", value=_in_words(value))
        tell(request, "web.saved")
        return redirect("collecting-settings")
    given = Settings.from_environment(home())
    context = {"form": form, "given": given, "has_limits": bool(saved.limits), "heading": t("collecting.title")}
    return render(request, "office/collecting.html", context)


def _in_words(value: str | list[str] | dict[str, float]) -> str:
    parts = [f"{name}={number}" for name, number in value.items()] if isinstance(value, dict) else value
    return (parts if isinstance(parts, str) else ", ".join(parts)) or "—"
