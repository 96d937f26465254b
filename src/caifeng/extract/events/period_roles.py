"""What the words around a time say that it is the time of."""

from caifeng.extract.events.part import EARLIEST_YEAR, Part
from caifeng.extract.events.passage import Passage
from caifeng.extract.events.periods import Period

_LONG_AGO = 400  # days before the notice
_DATELINE = r"[讯电](?![影脑子视话])|消息|[^，]{0,24}(?:获悉|了解到)"


def is_aside(text: Passage, period: Period) -> bool:
    """Whether a time in prose is that of signing up, of opening hours, of a dateline or of a plan since changed."""
    after = text.lead_out(period.passage)
    purpose = after.before("<verb.happens>|<type.*>|[(,]")
    is_learned = text.between(period.passage.end, period.passage.end + 4).match("，记者从")
    is_after = after.match(f"之?前(?![往来])|{_DATELINE}") or purpose.search("<time.asides>") or is_learned
    return bool(is_after) or _follows_aside(text, period) or is_cut_off(text, period) or _is_stamp(text, period)


def _is_stamp(text: Passage, period: Period) -> bool:
    """A list's [2024-05-01], copied with the article."""
    return bool(text.between(period.passage.start - 1, period.passage.end + 1).fullmatch(r"\[\d{4}-\d\d-\d\d\]"))


def is_aside_in_value(value: Passage, period: Period) -> bool:
    """The same within the event's own time label, where only an hour is likely to be something else's."""
    is_hour = period.vague or not period.dated
    is_after = is_hour and value.lead_out(period.passage).match(r"[ 前起]?(?:开始|停止)?<time.asides>")
    return bool(is_after) or _follows_aside(value, period)


def _follows_aside(text: Passage, period: Period) -> bool:
    before = text.lead_in(period.passage).after("<time.moved>|<time.extended>")
    return bool(before.search("<time.former>|<time.asides>"))


def is_cut_off(text: Passage, period: Period) -> bool:
    """截止 closes the sign-up, unless the event is its subject: 展览截止到6月1日."""
    before, after = text.lead_in(period.passage), text.lead_out(period.passage)
    closes = after.match("截止") or before.search(r"截止\w{0,3}\Z")
    return bool(closes) and not before.search("<type.*>|<subject.events>|<time.lasts>")


def is_history(part: Part, period: Period) -> bool:
    day, anchor = period.last or period.first, part.calendar.anchor
    return bool(day and (day.year < EARLIEST_YEAR or (anchor and (anchor - day).days > _LONG_AGO)))


def is_figurative(period: Period) -> bool:
    """A word that need not be a date, like that of 今天的我们. 本周六 always is one."""
    is_literal = period.opens or period.passage.search(r"\A(?:[本这上下]|即日|[Tt]his|[Nn]ext)|<half.*>\Z")
    return period.vague and not is_literal


def is_signature(part: Part, period: Period) -> bool:
    """The whole date that ends a notice, under its author's name."""
    date, is_plain = period.passage, not (period.opens or period.last)
    is_last = part.body.end - date.end < 40 and date.start > part.body.start
    if not (is_plain and is_last and date.match(r"20\d\d|二[〇○零]")):
        return False
    return not part.prose.between(date.end, part.body.end).search(r"\A[^\n]*\w|\n.*[，。]")


def is_new_time(part: Part, period: Period) -> bool:
    return bool(part.prose.lead_in(period.passage).search(r"<time.moved>\D{0,16}\Z")) and not is_end(part, period)


def is_extension(part: Part, period: Period) -> bool:
    is_in_body = period.dated and period.passage.where == part.body.where
    return is_in_body and bool(part.body.lead_in(period.passage).search(r"<time.extended>(?:至|到| to | until )\Z"))


def is_end(part: Part, period: Period) -> bool:
    """Whether a lone day is where something stops: 展至6月1日."""
    if period.last or not period.dated or period.passage.where != part.body.where:
        return False
    before, after = part.body.lead_in(period.passage), part.body.lead_out(period.passage)
    if before.search(r"<time.moved> ?\Z"):
        return bool(before.search("展期"))
    return bool(
        before.search(r"(?:<time.until>|月 ?[-—~]+) ?\Z") or after.match("<name.manner>?<time.ends>(?!时间|日期|式)")
    )
