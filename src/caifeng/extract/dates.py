"""Whole dates as pages write them. A date with a part missing is not one."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from typing import NamedTuple

_BEIJING = timezone(timedelta(hours=8))

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<month>Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\.?"
)
_YEAR = r"(?P<year>(?:19|20|１９|２０)\d\d)"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_CLOCK = r"(?P<hour>\d\d?)[:：] ?(?P<minute>\d\d)(?:[:：](?P<second>\d\d))?(?: ?(?P<half>[ap])\.?m\b\.?)?"
_TIME = rf"(?:(?:\s?(?:星期|周)[一二三四五六日天]|,? at)?[\sT,]{{0,3}}(?P<period>上午|下午|晚上)?{_CLOCK})?"


def _forms(*forms: str) -> list[re.Pattern[str]]:
    return [re.compile(form + _TIME, re.I) for form in forms]


# The day may run straight into the hour, as when two elements are joined: 2024-05-2013:10.
_NUMERIC = _forms(
    rf"(?<!\d){_YEAR}\s?[-/.年－]\s?(?P<month>\d\d?)\s?[-/.月－]\s?(?P<day>\d\d?)(?:(?!\d)|(?=\d\d:\d\d))(?:\s?日)?",
    rf"(?<![\d./-])(?P<first>\d\d?)(?P<mark>[-/.])(?P<then>\d\d?)(?P=mark){_YEAR}(?!\d)",
)
# English templates with the month's name translated: 12 5月, 2023.
_TRANSLATED = _forms(
    rf"(?<!\d)(?P<day>\d\d?) (?P<month>\d\d?) ?月,? {_YEAR}(?!\d)",
    rf"(?<!\d)(?P<month>\d\d?) ?月 (?P<day>\d\d?), {_YEAR}(?!\d)",
)
_WORDED = _forms(
    rf"\b{_MONTH}\s{_DAY}(?:,\s?|\s){_YEAR}(?!\d)",
    rf"(?<!\d){_DAY}(?:\sof\s|[\s-]){_MONTH},?[\s-]{_YEAR}(?!\d)",
)
_SHORT_YEAR = _forms(r"(?<![\d./-])(?P<year>[0-3]\d)[-/.年](?P<month>\d\d)[-/.月](?P<day>\d\d)(?![\d/.-])日?")[0]
# As Java and Unix print a time: May 12 09:30:00 CST 2023.
_WORDED.append(re.compile(rf"\b{_MONTH} {_DAY} (?P<period>){_CLOCK} (?:[A-Z]{{3}} )?{_YEAR}(?!\d)"))
_DIGIT_OF = str.maketrans("〇○OＯ零一二三四五六七八九", "00000123456789")
_ZERO, _UNIT = "[〇○OＯ0零]", "[一二三四五六七八九]"
_SPELLED = re.compile(f"((?:一九|二{_ZERO})(?:{_ZERO}|{_UNIT}){{2}})年(十?{_UNIT}?)月([二三]?十?{_UNIT}?)日")
_ANY_YEAR = re.compile(_YEAR)
_ANY_MONTH = re.compile("|".join(_MONTHS))


class FoundDate(NamedTuple):
    value: date
    start: int
    end: int


def find_dates(text: str) -> Iterator[FoundDate]:
    """Each date in order, as a datetime when the hour is given. 03/04/2024 could be two days, so it is none."""
    if not _ANY_YEAR.search(text):
        return
    forms = _NUMERIC + _TRANSLATED if "月 " in text or "月," in text else _NUMERIC
    forms = forms + _WORDED if _ANY_MONTH.search(text.lower()) else forms
    reached = 0
    for match in sorted((match for form in forms for match in form.finditer(text)), key=re.Match.start):
        if match.start() >= reached and (value := _value(match)):
            reached = match.end()
            yield FoundDate(value, *match.span())


def first_date(text: str) -> date | None:
    return next((found.value for found in find_dates(text)), None)


def find_short_dates(text: str) -> Iterator[FoundDate]:
    """Dates such as 21-04-25, for callers that know the year comes first."""
    for match in _SHORT_YEAR.finditer(text):
        if value := _value(match):
            yield FoundDate(value, *match.span())


def find_spelled_dates(text: str) -> Iterator[FoundDate]:
    """Dates in Chinese numerals, such as 二〇二四年五月三日."""
    for match in _SPELLED.finditer(text):
        with suppress(ValueError):
            yield FoundDate(date(*map(_spelled_number, match.groups())), *match.span())


def _spelled_number(numerals: str) -> int:
    tens, ten, units = numerals.translate(_DIGIT_OF).partition("十")
    return int(tens or 1) * 10 + int(units or 0) if ten else int(tens)


def from_epoch(seconds: int) -> datetime:
    """The time in Beijing."""
    return datetime.fromtimestamp(seconds, _BEIJING).replace(tzinfo=None)


def day_of(value: date) -> date:
    return value.date() if isinstance(value, datetime) else value


def _value(match: re.Match[str]) -> date | None:
    year = int(match["year"])
    try:
        day = date(year if year > 99 else 2000 + year, *_month_and_day(match))
    except ValueError:
        return None
    return _at_time(day, match) if match["hour"] else day


def _month_and_day(match: re.Match[str]) -> tuple[int, int]:
    if "month" in match.re.groupindex:
        month = match["month"]
        return int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1, int(match["day"])
    month, day = sorted((int(match["first"]), int(match["then"])))
    if month != day <= 12:
        raise ValueError("either number may be the month")
    return month, day


def _at_time(day: date, match: re.Match[str]) -> date:
    hour = int(match["hour"])
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"].lower() == "p" else 0)
    elif match["period"] in ("下午", "晚上") and hour < 12:
        hour += 12
    try:
        return datetime(day.year, day.month, day.day, hour, int(match["minute"]), int(match["second"] or 0))
    except ValueError:
        return day
