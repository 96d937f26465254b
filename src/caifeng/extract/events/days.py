"""Days as notices write them, and the calendar that supplies what they leave out."""

import re
from calendar import monthrange
from dataclasses import dataclass, replace
from datetime import date, timedelta

from caifeng.extract.events.folding import squeeze
from caifeng.extract.events.numerals import SMALL, number
from caifeng.extract.events.words import EventWords

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?"
    r"|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_YEAR = r"(?:19|20)\d\d"
_TH = r"(?:st|nd|rd|th)?"
_NOT_CLOCK = r"(?![\d:]|\.\d| ?[apAP]\.?[mM]\b)"
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_OFFSETS = {"去": -1, "上": -1, "last": -1, "今": 0, "本": 0, "这": 0, "明": 1, "下": 1}  # of years, months or weeks
_FOLLOWING = ("次", "翌")  # the year after that of the day before
_DAY_OFFSETS = {"before_yesterday": -2, "yesterday": -1, "today": 0, "tomorrow": 1, "after_tomorrow": 2}
_MONTHS_BACK = timedelta(days=160)  # a day with no year lies in the year that starts this long before the notice

# The shapes of a day, by kind. Group names are shared, so each is compiled alone.
DAYS = {
    "chinese": (
        rf"(?:(?P<year>{_YEAR}|[012]\d(?=年)|二[〇○零][〇○零一二三四五六七八九]{{2}}) ?年 ?"
        r"|(?P<years>[去今本明次翌])年的?)?"
        rf"(?P<month>{SMALL}|元) ?月 ?(?:(?P<day>{SMALL})(?: ?[日号]|(?![\w.:])|(?=[至到]))|[底末])"
    ),
    "numeric": rf"(?P<year>{_YEAR}) ?[-/.] ?(?P<month>\d\d?) ?[-/.] ?(?P<day>\d\d?)日?",
    "month_first": rf"(?P<month>{_MONTH}) (?P<day>\d\d?){_TH}{_NOT_CLOCK}(?:,? ?(?P<year>{_YEAR}))?",
    "day_first": (
        rf"(?P<day>\d\d?){_TH}(?: (?:of )?|(?=(?: ?[-—] ?| to | and )\d\d?{_TH} {_MONTH}))"
        rf"(?:(?P<month>{_MONTH})(?:,? (?P<year>{_YEAR}))?|(?=(?: ?[-—] ?| ?to | ?and )\d\d?{_TH} (?P<later>{_MONTH})))"
    ),
    "slashed": rf"(?P<month>\d\d?)/(?P<day>\d\d?)/(?P<year>{_YEAR})",
    "short": r"(?P<month>1[0-2]|0?[1-9])[./](?P<day>[0-3]?\d)(?![\d%万元米]|\.\d| ?[apAP]\.?[mM]\b|小时)日?",
    "day_only": rf"(?:(?P<months>[上本下])个?月)?(?P<day>{SMALL}) ?[日号](?![楼线馆厅门院室])",
    "relative": r"<day.*>",
    "weekday": (
        r"(?:(?P<week>[每本这下上])(?:个|逢|月第.个)?)?(?:周|星期|礼拜)(?P<weekday>[一二三四五六日天])"
        r"|(?:(?P<which>[Ee]very|[Tt]his|[Nn]ext|[Ll]ast) )?"
        r"(?P<name>(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:days?)?)\b\.?"
    ),
}


@dataclass(frozen=True, slots=True)
class Calendar:
    today: date | None  # the day of publication
    anchor: date | None  # a day near the event, which lends its year
    words: EventWords
    month: int | None = None  # the one that a title such as 4月活动安排 names

    def starting(self, day: date) -> "Calendar":
        """The calendar in which a day with no year is the next such day from this one."""
        return replace(self, anchor=day + _MONTHS_BACK)

    def resolve(self, kind: str, match: re.Match[str], previous: date | None, *, follows: bool) -> date | None:
        """The day meant, given the one mentioned before it. `follows` says that it ends a range begun there."""
        try:
            if kind == "relative":
                return self._relative(match[0], previous)
            if kind == "weekday":
                return self._weekday(match, previous if follows else None)
            return self._numbered(match.groupdict(), previous, follows)
        except (ValueError, OverflowError):  # no such day, as 2月30日
            return None

    def _numbered(self, parts: dict[str, str | None], previous: date | None, follows: bool) -> date | None:
        day = number(parts["day"]) if parts["day"] else None
        month = _month(parts.get("month") or parts.get("later")) or self._implied_month(parts, previous)
        if not month:
            return _in_month_of(previous or self.today, day or 1, follows)
        if month > 12 and day and parts.get("year"):  # 25/12/2024
            month, day = day, month
        year = self._year(parts, (month, day or 28), previous if follows else None)
        return date(year, month, day or monthrange(year, month)[1]) if year else None

    def _implied_month(self, parts: dict[str, str | None], previous: date | None) -> int | None:
        if (months := parts.get("months")) and self.today:
            return (self.today.month + _OFFSETS[months] - 1) % 12 + 1
        return None if previous else self.month

    def _year(self, parts: dict[str, str | None], day: tuple[int, int], earliest: date | None) -> int | None:
        if year := parts.get("year"):
            return _full_year(year)
        if (years := parts.get("years")) in _FOLLOWING:
            return earliest.year + 1 if earliest else None
        if years and self.anchor:
            return self.anchor.year + _OFFSETS[years]
        earliest = earliest or (self.anchor - _MONTHS_BACK if self.anchor else None)
        return earliest.year + (day < (earliest.month, earliest.day)) if earliest else None

    def _relative(self, word: str, previous: date | None) -> date | None:
        meaning = self.words.meanings("day")[squeeze(word)]
        if meaning in _DAY_OFFSETS:
            return self.today + timedelta(_DAY_OFFSETS[meaning]) if self.today else None
        return previous + timedelta(meaning == "next") if previous else None

    def _weekday(self, match: re.Match[str], earliest: date | None) -> date | None:
        today = earliest or self.today
        if not today:
            return None
        name = match["name"]
        weekday = _WEEKDAYS.index(name[:3].lower()) if name else min("一二三四五六日天".index(match["weekday"]), 6)
        weeks = _OFFSETS.get(match["week"] or (match["which"] or "").lower())
        ahead = weekday - today.weekday()
        return today + timedelta(ahead % 7 if weeks is None else ahead + 7 * weeks)


def mid_year(year: int) -> date:
    """The anchor by which every day with no year falls in this one."""
    return date(year, 1, 1) + _MONTHS_BACK


def _full_year(written: str) -> int:
    return number(written) + (2000 if len(written) == 2 else 0)


def _month(written: str | None) -> int | None:
    if not written:
        return None
    if written == "元":
        return 1
    return _MONTHS.index(written[:3].lower()) + 1 if written[:3].lower() in _MONTHS else number(written)


def _in_month_of(known: date | None, day: int, follows: bool) -> date | None:
    if known and follows and day < known.day:  # 30日至2日
        known = known.replace(day=28) + timedelta(4)
    return known.replace(day=day) if known else None
