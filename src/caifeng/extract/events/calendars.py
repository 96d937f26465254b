"""The calendar against which a notice's partial dates are read."""

from datetime import date

from caifeng.extract.dates import day_of
from caifeng.extract.events.days import DAYS, Calendar, mid_year
from caifeng.extract.events.labels import Label
from caifeng.extract.events.numerals import SMALL, number
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import Passage, first
from caifeng.extract.events.periods import read_periods

_LONE_MONTH = rf"(?<!\d)({SMALL})月(?!{SMALL}[日号])"
_YEAR_OF_EVENT = r"20\d\d(?=年(?:\d\d?月 ?[-—~至]|度|的?\W?<time.occasions>))"
_WHOLE_DAYS = ("chinese", "numeric", "month_first", "day_first")


def make_calendar(title: Passage, body: Passage, labels: list[Label], published: date | None) -> Calendar:
    notice = Part(title, body, labels, Calendar(None, None, body.words))
    stated = (period.first for value in notice.values("published") for period in read_periods(value, notice.calendar))
    today = day_of(published) if published else first(stated)
    month = title.search(_LONE_MONTH)
    anchor = today or _whole_day(notice) or _day_of_stated_year(notice)
    return Calendar(today, anchor, body.words, number(month[1]) if month else None)


def _whole_day(notice: Part) -> date | None:
    """The latest day that has its year. Those of the last century are history."""
    for passage in (notice.heading, notice.prose):
        matches = ((kind, match) for kind in _WHOLE_DAYS for match in passage.matches(DAYS[kind]))
        days = (notice.calendar.resolve(kind, match, None, follows=False) for kind, match in matches)
        if recent := [day for day in days if day and day.year >= 2000]:
            return max(recent)
    return None


def _day_of_stated_year(notice: Part) -> date | None:
    """A year in the title, unless it names a class of students, or that of a holiday or a range of months."""
    year = notice.heading.search(r"(?<!\d)20\d\d(?![\d级届])") or notice.prose.search(_YEAR_OF_EVENT)
    return mid_year(int(year[0])) if year else None
