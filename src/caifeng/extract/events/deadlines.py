"""The last moment to sign up."""

from collections.abc import Iterator
from datetime import date

from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import Found, Passage, first
from caifeng.extract.events.period_roles import is_cut_off
from caifeng.extract.events.periods import Period, read_periods
from caifeng.extract.events.times import moment


def find_deadline(part: Part) -> Found[date] | None:
    return first(_labelled(part), _narrated(part))


def _labelled(part: Part) -> Iterator[Found[date]]:
    """A lone day under 报名时间 is when signing up opens, so it is not taken."""
    for label in part.labelled("deadline"):
        for period in read_periods(label.value, part.calendar, labelled=True):
            if label.key.search("<time.limits>") or _is_limit(label.value, period):
                yield from _last_moment(period, "after_label")


def _narrated(part: Part) -> Iterator[Found[date]]:
    prose = part.prose
    for period in part.periods if prose.search("<time.signups>") else ():
        clause = prose.lead_in(period.passage), prose.lead_out(period.passage)
        is_signup = any(side.search("<time.signups>") for side in clause)
        if (is_signup and _is_limit(prose, period)) or is_cut_off(prose, period):
            yield from _last_moment(period, "in_sentence")


def _is_limit(text: Passage, period: Period) -> bool:
    before, after = text.lead_in(period.passage), text.lead_out(period.passage)
    is_bounded = after.match(r"\)?(?:之?前|截?止)") or before.search(r"(?:<time.limits>\w{0,3}|至) ?\Z")
    return bool(period.last or is_bounded)


def _last_moment(period: Period, rule: str) -> Iterator[Found[date]]:
    if day := period.last or period.first:
        clock = period.closes or (None if period.last else period.opens)
        yield moment(day, clock, Found(period, period.passage, rule))
