"""Events as a month."""

from dataclasses import replace
from datetime import date, timedelta

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.dates import MONTHS, WEEKDAYS_ABBR

from caifeng.records import Problem
from caifeng.store.calendars import month_of, nearest_event_day
from caifeng.store.filters import Days
from caifeng.web.filtering import Filtering
from caifeng.web.pages import Request
from caifeng.web.words import language, t

_OWN_PARTS = ("kind", "held_since", "held_until")  # which the month takes the place of


def month(request: Request) -> HttpResponse:
    request.GET = query = request.GET.copy()  # type: ignore[assignment]
    asked = _first_day(query.get("month") or query.get("held_since", "")[:7])
    for name in _OWN_PARTS:
        query.pop(name, None)
    filtering, today = Filtering(request), timezone.localdate()
    wanted = replace(filtering.wanted, held=Days())
    first = asked or (nearest_event_day(wanted, today) or today).replace(day=1)
    shown = month_of(wanted, first)
    nearest = None if shown.count else nearest_event_day(wanted, first)
    last = (first + timedelta(31)).replace(day=1) - timedelta(1)
    context = {
        "filtering": filtering,
        "month": shown,
        "heading": t("calendar.month", year=first.year, month=_month_name(first)),
        "first": first,
        "last": last,
        "today": today,
        "weekdays": WEEKDAYS_ABBR.values(),
        "previous": _link(filtering, first - timedelta(1)),
        "next": _link(filtering, last + timedelta(1)),
        "this_month": _link(filtering, today),
        "nearest": nearest and _link(filtering, nearest),
        "events": "&".join(filter(None, ("kind=activity", filtering.query))),
        "records": reverse("records"),
        "beside_words": filtering.pairs_without("q"),
    }
    return render(request, "records/calendar.html", context)


def _first_day(text: str) -> date | None:
    try:
        first = date.fromisoformat(f"{text}-01") if text else None
    except ValueError:
        first = date.min
    if first and not date.min.year < first.year < date.max.year:
        raise Problem("calendar.bad_month", value=text)
    return first


def _month_name(day: date) -> str:
    return str(MONTHS[day.month]) if language() == "en" else f"{day.month}月"


def _link(filtering: Filtering, day: date) -> str:
    return filtering.link(month=day.isoformat()[:7])
