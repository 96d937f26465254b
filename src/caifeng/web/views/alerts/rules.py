"""The list of alerts, and making and changing one."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from caifeng.alerts.recipients import Directory
from caifeng.alerts.rules import TRIGGERS, is_allowed, remove_alert, save_alert, set_paused
from caifeng.alerts.scope import LOOK_BACK_DAYS, recent_matches
from caifeng.alerts.troubles import TROUBLES, sources_of
from caifeng.records import Note
from caifeng.store.access import editable
from caifeng.store.models.alerts import NAME_LENGTH, Alert
from caifeng.store.sources import display_name
from caifeng.web.forms import Form
from caifeng.web.pages import Request, back, confirmation, needs, page_of, posted, tell
from caifeng.web.views.alerts.deliveries import head_of
from caifeng.web.views.alerts.parts import (
    Names,
    RecipientsForm,
    ScopeForm,
    keep_language,
    note_of,
    number_in,
    radios,
    ticks,
)
from caifeng.web.words import later, t

_NUMBERS = ("quiet_days", "rise_factor", "rise_least")
_SETTINGS = ("name", "trigger", "troubles", "digest_hour", *_NUMBERS)


def _paces() -> list[tuple[int | str, str]]:
    return [("", t("alert.at_once")), *((hour, t("alert.daily_at", hour=hour)) for hour in range(24))]


class AlertForm(Form):
    words = "alert.form_"
    trigger = radios(TRIGGERS, "alert.on_")
    troubles = ticks([(name, later(f"alert.trouble_{name}")) for name in TROUBLES])
    quiet_days = forms.IntegerField(required=False, min_value=1, max_value=3650)
    rise_factor = forms.FloatField(required=False, min_value=1, max_value=1000)
    rise_least = forms.IntegerField(required=False, min_value=1, max_value=100_000)
    digest_hour = forms.TypedChoiceField(required=False, choices=_paces, coerce=int, empty_value=None)
    name = forms.CharField(required=False, max_length=NAME_LENGTH)

    def fill(self, alert: Alert, scope: ScopeForm) -> None:
        given = self.cleaned_data
        for name in _SETTINGS:
            if name not in _NUMBERS or given[name] is not None:
                setattr(alert, name, given[name])
        if alert.trigger == "source":
            scope.cleaned_data |= {"topic": [], "q": "", "others": []}
        alert.query = scope.query
        trigger, parts = t(f"alert.on_{alert.trigger}"), Names().of(alert.query)
        parts = parts if any(part.startswith(trigger) for part in parts) else [trigger, *parts]
        alert.name = alert.name or " · ".join(parts)[:NAME_LENGTH]


@needs("alerts")
def alerts(request: Request) -> HttpResponse:
    page = page_of(request, editable(request.user, Alert, "alerts").select_related("owner__role").order_by("-id"))
    names, directory = Names(), Directory()
    rows = [
        (alert, names.of(alert.query), directory.names_in(alert.recipients), _what_is_wrong(alert)) for alert in page
    ]
    return render(request, "alerts/alerts.html", {"page": page, "rows": rows, **head_of(request)})


def _what_is_wrong(alert: Alert) -> Note | None:
    return note_of(alert.fault) if is_allowed(alert) else Note("alert.no_owner")


@needs("alerts")
def edit(request: Request, pk: int | None = None) -> HttpResponse:
    alert = get_object_or_404(editable(request.user, Alert, "alerts"), pk=pk) if pk else _suggested(request)
    alert.owner = alert.owner if is_allowed(alert) else request.user
    data, owner = posted(request), alert.owner or request.user
    form = AlertForm(data, initial={name: getattr(alert, name) for name in _SETTINGS})
    scope = ScopeForm(data, request.user, request.GET.urlencode() or alert.query)
    to = RecipientsForm(data, owner, alert.recipients)
    if all([form.is_valid(), scope.is_valid(), to.names_somebody()]) and _watches_something(form, scope, alert):
        form.fill(alert, scope)
        alert.recipients = to.recipients
        save_alert(request.user, alert)
        keep_language(request.user)
        tell(request, "web.saved" if pk else "alert.begun", name=alert.name)
        return redirect("alerts")
    return render(request, "alerts/alert.html", {"alert": alert, "form": form, "scope": scope, "to": to})


def _suggested(request: Request) -> Alert:
    """By what the page that led here was showing."""
    hints = {"topic": "topic", "q": "words", "tone": "negative", "source": "source"}
    trigger = next((trigger for name, trigger in hints.items() if request.GET.get(name)), "words")
    chosen = request.GET.get("trigger", "")
    recipients = {"users": [request.user.pk]}
    return Alert(trigger=chosen if chosen in TRIGGERS else trigger, troubles=TROUBLES[:3], recipients=recipients)


def _watches_something(form: AlertForm, scope: ScopeForm, alert: Alert) -> bool:
    trigger = form.cleaned_data["trigger"]
    if trigger == "topic" and not scope.cleaned_data["topic"]:
        form.add_error("trigger", t("alert.needs_topic"))
    elif trigger == "words" and not (scope.cleaned_data["q"] or (alert.owner and alert.owner.watched_words)):
        scope.add_error("q", t("alert.needs_words"))
    elif trigger == "source" and not form.cleaned_data["troubles"]:
        form.add_error("troubles", t("alert.needs_trouble"))
    return form.is_valid() and scope.is_valid()


@needs("alerts")
def preview(request: Request) -> HttpResponse:
    """What an alert with these settings would have had to say of the last days."""
    form, scope = AlertForm(request.GET), ScopeForm(request.GET, request.user, request.GET.urlencode())
    saved = editable(request.user, Alert, "alerts").filter(pk=number_in(request.GET, "alert")).first()
    alert = Alert(owner=saved.owner if saved else request.user)
    context: dict[str, Any] = {"days": LOOK_BACK_DAYS}
    if form.is_valid() and scope.is_valid() and _watches_something(form, scope, alert):
        form.fill(alert, scope)
        if alert.trigger == "source":
            context |= {"sources": sources_of(alert).count(), "trigger": alert.trigger}
        else:
            count, records = recent_matches(alert, timezone.localdate())
            rows = [(record, display_name(record.source)) for record in records]
            context |= {"count": count, "rows": rows, "trigger": alert.trigger}
    return render(request, "alerts/preview.html", context)


@require_POST
@needs("alerts")
def pause(request: Request, pk: int) -> HttpResponse:
    alert = get_object_or_404(editable(request.user, Alert, "alerts"), pk=pk)
    set_paused(request.user, alert, request.POST.get("paused") == "1")
    return back(request, "alerts")


@require_POST
@needs("alerts")
def delete(request: Request, pk: int) -> HttpResponse:
    alert = get_object_or_404(editable(request.user, Alert, "alerts"), pk=pk)
    question = t("alert.delete", name=alert.name)
    if page := confirmation(request, question, t("web.delete"), reverse("alerts"), t("alert.delete_detail")):
        return page
    remove_alert(request.user, alert)
    tell(request, "alert.removed", name=alert.name)
    return redirect("alerts")
