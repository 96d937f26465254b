"""Periods named from a day: this week, last month."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone

from caifeng.store.models import User
from caifeng.store.periods import Period, start_of

SPANS = ("today", "yesterday", "seven_days", "this_week", "last_week", "this_month", "last_month")

_DAY = timedelta(days=1)


def period_of(span: str, today: date) -> Period:
    """A week begins on Monday. One that isn't over ends today."""
    monday, first = start_of(today, "week"), start_of(today, "month")
    return {
        "today": Period(today, today),
        "yesterday": Period(today - _DAY, today - _DAY),
        "seven_days": Period.ending(today, 7),
        "this_week": Period(monday, today),
        "last_week": Period.ending(monday - _DAY, 7),
        "this_month": Period(first, today),
        "last_month": Period(start_of(first - _DAY, "month"), first - _DAY),
    }[span]


def _zone_of(user: User | None) -> ZoneInfo:
    return ZoneInfo(user.zone if user else User().zone)


def today_for(user: User | None, now: datetime | None = None) -> date:
    return (now or timezone.now()).astimezone(_zone_of(user)).date()
