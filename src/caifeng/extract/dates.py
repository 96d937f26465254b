"""Whole dates as pages write them. A date with a part missing is not one."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<month>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\.?"
)
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_TIME = r"(?:[ T,]{0,3}(?P<hour>\d\d?)[:：](?P<minute>\d\d)(?:[:：](?P<second>\d\d))? ?(?P<half>[ap]m)?)?"
_FORMS = [
    re.compile(form + _TIME, re.I)
    for form in (
        rf"(?<!\d){_YEAR} ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)(?!\d) ?日?",
        rf"\b{_MONTH} {_DAY},? {_YEAR}(?!\d)",
        rf"(?<!\d){_DAY} {_MONTH},? {_YEAR}(?!\d)",
    )
]


class FoundDate(NamedTuple):
    value: date
    start: int
    end: int


def find_dates(text: str) -> Iterator[FoundDate]:
    for match in sorted((match for form in _FORMS for match in form.finditer(text)), key=lambda m: m.start()):
        if value := _value(match):
            yield FoundDate(value, *match.span())


def first_date(text: str) -> date | None:
    return next((found.value for found in find_dates(text)), None)


def _value(match: re.Match[str]) -> date | None:
    month = int(match["month"]) if match["month"].isdigit() else _MONTHS.index(match["month"][:3].lower()) + 1
    try:
        day = date(int(match["year"]), month, int(match["day"]))
        if not match["hour"]:
            return day
        hour = int(match["hour"])
        if match["half"]:
            hour = hour % 12 + (12 if match["half"].lower() == "pm" else 0)
        return datetime(day.year, day.month, day.day, hour, int(match["minute"]), int(match["second"] or 0))
    except ValueError:
        return None
