"""Which of a notice's times is the event's own."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from caifeng.extract.events import period_roles as roles
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import Found, first
from caifeng.extract.events.periods import Period, closing_after, read_periods

_OPENING = 600  # characters; a time stated later in prose is less likely to be the event's


@dataclass(frozen=True, slots=True)
class Timing:
    """The days and the hours of an event, which a notice may give in different places."""

    days: Found[Period] | None = None
    hours: Found[Period] | None = None
    until: Found[Period] | None = None  # an end that is given apart from the start

    def filled_from(self, shared: "Timing") -> "Timing":
        return Timing(self.days or shared.days, self.hours or shared.hours, self.until)

    def start(self, kind: str) -> Found[date] | None:
        if not (self.days and self.days.value.first):
            return None
        return moment(self.days.value.first, self._clocks(kind)[0], self.days)

    def end(self, kind: str) -> Found[date] | None:
        last = self.until and (self.until.value.last or self.until.value.first)
        if self.until and last and last >= ((self.days and self.days.value.first) or last):
            return moment(last, None if kind == "exhibition" else self.until.value.opens, self.until)
        if not self.days:
            return None
        opens, closes = self._clocks(kind)
        if self.days.value.last:
            return moment(self.days.value.last, closes, self.days)
        if self.days.value.first and self.hours and opens and closes and not self.hours.value.weekly:
            return moment(self.days.value.first + timedelta(closes < opens), closes, self.hours)
        return None

    def _clocks(self, kind: str) -> tuple[time | None, time | None]:
        """Hours that recur over several days are not a start and an end. Nor is the hour of an exhibition's opening."""
        if not (self.hours and self.days):
            return None, None
        days, hours = self.days.value, self.hours.value
        recur = (days.last and not days.continuous) or (self.until and hours.weekly)
        is_one_sitting = hours is days and hours.closes and not self.until
        return (None, None) if recur or (kind == "exhibition" and not is_one_sitting) else (hours.opens, hours.closes)


def moment(day: date, clock: time | None, found: Found[Period]) -> Found[date]:
    return Found(datetime.combine(day, clock) if clock else day, found.passage, found.rule)


def find_timing(part: Part) -> Timing:
    labelled = list(_labelled(part, "time"))
    stated = [*_labelled(part, "new_time"), *_rescheduled(part), *labelled]
    if not (stated and stated[0].value.dated and stated[0].value.opens):
        stated += [*_narrated(part, after_label=bool(labelled)), *_in_title(part)]
    days = first(found for found in stated if found.value.dated and not roles.is_end(part, found.value))
    return Timing(days, _with_closing_hour(part, _hours(part, days, stated)), _until(part, days, stated))


def _found(periods: Iterable[Period], rule: str) -> Iterator[Found[Period]]:
    return (Found(period, period.passage, rule) for period in periods)


def _labelled(part: Part, field: str) -> Iterator[Found[Period]]:
    for label in part.labelled(field):
        for index, line in enumerate(label.lines()):
            periods = read_periods(line, part.calendar, labelled=not index)
            if index and not periods:
                break
            yield from _found((each for each in periods if not roles.is_aside_in_value(line, each)), "after_label")


def _rescheduled(part: Part) -> Iterator[Found[Period]]:
    periods = part.periods if part.prose.search("<time.moved>") else []
    return _found((period for period in periods if roles.is_new_time(part, period)), "rescheduled")


def _in_title(part: Part) -> Iterator[Found[Period]]:
    periods = read_periods(part.heading, part.calendar)
    return _found((period for period in periods if period.opens or not period.vague), "in_title")


def _narrated(part: Part, *, after_label: bool) -> Iterator[Found[Period]]:
    """The times in prose: first those of the sentences that say that the event takes place."""

    def rank(period: Period) -> tuple[bool, bool, bool]:
        is_key, is_late = part.is_in_key_sentence(period), period.passage.start - part.body.start > _OPENING
        return period.vague and not (is_key or period.opens), is_late, not (is_key or period.opens or period.last)

    own = (period for period in part.periods if _may_be_own(part, period, after_label))
    return _found(sorted(own, key=rank), "in_sentence")


def _may_be_own(part: Part, period: Period, after_label: bool) -> bool:
    is_key = part.is_in_key_sentence(period)
    # Under a time label, a line that starts with a time is a step of the agenda.
    if after_label and not (is_key and part.prose.lead_in(period.passage).strip()):
        return False
    if roles.is_figurative(period) and not is_key:
        return False
    return not (
        roles.is_aside(part.prose, period) or roles.is_history(part, period) or roles.is_signature(part, period)
    )


def _hours(part: Part, days: Found[Period] | None, stated: list[Found[Period]]) -> Found[Period] | None:
    """The day's own hours, else the first that no other day claims."""
    if days and days.value.opens:
        return days
    if days and days.rule == "rescheduled" and part.prose.search("<time.unchanged>"):
        return first(_found((period for period in part.periods if period.opens), "rescheduled"))
    day = days.value.first if days else None
    timed = (found for found in stated if found.value.opens)
    return first(found for found in timed if not day or found.value.vague or found.value.first in (None, day))


def _with_closing_hour(part: Part, hours: Found[Period] | None) -> Found[Period] | None:
    """晚7点开始，八点半结束."""
    if not hours or hours.value.closes or not (opens := hours.value.opens):
        return hours
    periods = part.periods if part.prose.search("<time.ends>") else []
    told = (period for period in periods if part.prose.lead_out(period.passage).match("(?:左右)?<time.ends>"))
    for period in (*(found.value for found in _labelled(part, "end")), *told):
        if period.opens and not period.dated:
            return replace(hours, value=replace(hours.value, closes=closing_after(opens, period.opens)))
    return hours


def _until(part: Part, days: Found[Period] | None, stated: list[Found[Period]]) -> Found[Period] | None:
    """The last day, where it is given apart from the first."""
    if extended := first(found for found in stated if roles.is_extension(part, found.value)):
        return extended
    if days and days.value.last:
        return None
    start = days.value.first if days else None
    ends = (found for found in stated if roles.is_end(part, found.value))
    ranges = (found for found in stated if found.value.last and found.value.first == start)
    found = first(_labelled(part, "end"), ends, _found(_narrated_ends(part), "in_sentence"), ranges)
    if not (found and start):
        return found
    # Read it again from the start, as it may be many months on.
    periods = read_periods(found.passage, part.calendar.starting(start), labelled=True, previous=start)
    return first(_found((each for each in periods if (each.last or each.first or start) >= start), found.rule))


def _narrated_ends(part: Part) -> Iterator[Period]:
    for period in part.periods if part.prose.search("<time.lasts>") else ():
        around = part.prose.between(period.passage.start - 12, period.passage.end + 4)
        if around.search("<time.lasts>") and roles.is_end(part, period) and not roles.is_aside(part.prose, period):
            yield period
