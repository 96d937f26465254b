"""Which of a notice's times is the event's own, and which is the last day to sign up."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from caifeng.extract.events.days import DAYS, Calendar
from caifeng.extract.events.labels import Label
from caifeng.extract.events.numerals import SMALL, number
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import Found, Passage, first
from caifeng.extract.events.periods import Period, read_periods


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
        return _at(self.days.value.first, self._hours(kind)[0], self.days)

    def end(self, kind: str) -> Found[date] | None:
        if self.until and (last := self.until.value.last or self.until.value.first):
            return _at(last, None if kind == "exhibition" else self.until.value.opens, self.until)
        if not self.days:
            return None
        opens, closes = self._hours(kind)
        if self.days.value.last:
            return _at(self.days.value.last, closes, self.days)
        if self.days.value.first and self.hours and opens and closes and not self.hours.value.weekly:
            return _at(self.days.value.first + timedelta(closes < opens), closes, self.hours)
        return None

    def _hours(self, kind: str) -> tuple[time | None, time | None]:
        """Hours that recur over several days, and an exhibition's opening hours, are not its start and end."""
        if not (self.hours and self.days):
            return None, None
        recur = (self.days.value.last and not self.days.value.continuous) or (self.until and self.hours.value.weekly)
        of_building = kind == "exhibition" and (self.until or self.hours.value is not self.days.value)
        return (None, None) if recur or of_building else (self.hours.value.opens, self.hours.value.closes)


def _at(day: date, clock: time | None, found: Found[Period]) -> Found[date]:
    return Found(datetime.combine(day, clock) if clock else day, found.passage, found.rule)


def make_calendar(title: Passage, body: Passage, labels: list[Label], published: date | None) -> Calendar:
    notice = Part(title, body, labels, Calendar(None, None, body.words))
    stated = (period.first for value in notice.values("published") for period in read_periods(value, notice.calendar))
    today = published.date() if isinstance(published, datetime) else published or first(stated)
    month = title.search(rf"(?<!\d)({SMALL})月(?![\d一二三四五六七八九十]{{1,3}}[日号])")
    return Calendar(today, today or _stated_day(notice), body.words, number(month[1]) if month else None)


def _stated_day(part: Part) -> date | None:
    """A day whose year the notice states: a whole date of this century, else a year in the title."""
    for passage in (part.heading, part.prose):
        for kind in ("chinese", "numeric", "month_first", "day_first"):
            days = (part.calendar.resolve(kind, match, None, follows=False) for match in passage.matches(DAYS[kind]))
            if recent := [day for day in days if day and day.year >= 2000]:
                return max(recent)
    year = part.heading.search(r"(?<!\d)20\d\d(?![\d级届])") or part.prose.search(r"20\d\d(?=年\d\d?月 ?[-—~至])")
    return date(int(year[0]), 6, 10) if year else None


def find_timing(part: Part) -> Timing:
    labelled = list(_labelled(part, "time"))
    stated = [*_labelled(part, "new_time"), *_moved(part), *labelled]
    if not any(found.value.dated and found.value.opens for found in stated[:1]):
        stated += _narrated(part, after_label=bool(labelled))
        stated += (
            Found(period, period.passage, "in_title")
            for period in read_periods(part.heading, part.calendar)
            if not period.vague or period.opens
        )
    days = first(found for found in stated if found.value.dated and not _is_end(part, found.value))
    return Timing(days, _with_closing_hour(part, _hours_of(part, days, stated)), _until(part, days, stated))


def _labelled(part: Part, field: str) -> Iterator[Found[Period]]:
    for label in part.labelled(field):
        for index, line in enumerate(label.lines()):
            periods = read_periods(line, part.calendar, labelled=not index)
            if index and not periods:
                break
            yield from (
                Found(period, period.passage, "after_label")
                for period in periods
                if not _is_aside(line, period, labelled=True)
            )


def _moved(part: Part) -> Iterator[Found[Period]]:
    """The new time of a rescheduled event."""
    if part.prose.search("<time.moved>"):
        for period in part.periods:
            if part.prose.lead_in(period.passage).search(r"<time.moved>[^\d]{0,16}\Z") and not _is_end(part, period):
                yield Found(period, period.passage, "rescheduled")


def _narrated(part: Part, *, after_label: bool) -> list[Found[Period]]:
    """The times in prose: first those of the sentences that say that the event takes place."""
    key_spans = [range(sentence.start, sentence.end) for sentence in part.key_sentences]
    ranked = []
    for period in part.periods:
        is_key = any(period.passage.start in span for span in key_spans)
        is_sentence = is_key and not (after_label and part.prose.lead_in(period.passage).fullmatch(" *"))
        if _is_aside(part.prose, period) or _is_background(part, period, is_key) or (after_label and not is_sentence):
            continue
        ranked.append(
            ((period.vague and not is_key, _is_closing(part, period), not is_key and not period.opens), period)
        )
    return [Found(period, period.passage, "in_sentence") for _, period in sorted(ranked, key=lambda pair: pair[0])]


def _is_closing(part: Part, period: Period) -> bool:
    return period.passage.start - part.body.start > 600


def _is_aside(text: Passage, period: Period, *, labelled: bool = False) -> bool:
    """Whether a time is that of signing up, of opening hours, of a dateline or of a plan since changed."""
    before, after = text.lead_in(period.passage), text.lead_out(period.passage)
    if before.after("<time.moved>|延长|延展").search("<time.former>|<time.asides>|农历"):
        return True
    if labelled:
        return bool(after.match(r"[ 前起]?(?:开始|停止)?<time.asides>")) and not (period.dated and not period.vague)
    return bool(
        after.match("之?前(?!往|来)|[讯电](?![影脑子视话])|消息")
        or after.before("<verb.happens>|<type.*>|[(,]").search("<time.asides>")
    )


def _is_background(part: Part, period: Period, is_key: bool) -> bool:
    """Whether a time is history, the date under a signature, or a figure of speech such as 今天的我们."""
    anchor = part.calendar.anchor
    if period.first and (period.first.year < 1990 or (anchor and (anchor - (period.last or period.first)).days > 400)):
        return True
    if period.vague and not period.opens:
        return not is_key and not period.passage.match("[本这上下]|即日|[Tt]his|[Nn]ext")
    is_last = not part.prose.between(period.passage.end, period.passage.end + 40).search(r"\A[^\n]*\w|\n.*[，。]")
    is_signed = is_last and part.body.end - period.passage.end < 40 and period.passage.match(r"20\d\d|二[〇○零]")
    return bool(is_signed and not period.opens and not period.last and period.passage.start > part.body.start)


def _is_end(part: Part, period: Period) -> bool:
    """Whether a lone day is where something stops: 展至5月20日."""
    if period.last or period.passage.where != part.body.where:
        return False
    before, after = part.body.lead_in(period.passage), part.body.lead_out(period.passage)
    if before.search(r"<time.moved> ?\Z"):
        return False
    return bool(before.search(r"(?:<time.until>|月 ?[-—~]+) ?\Z") or after.match("(?:正式)?(?:结束|闭展|截止)"))


def _hours_of(part: Part, days: Found[Period] | None, stated: list[Found[Period]]) -> Found[Period] | None:
    if days and days.value.opens:
        return days
    day = days.value.first if days else None
    if days and days.rule == "rescheduled" and part.prose.search("不变|unchanged|same time"):
        stated = stated + [Found(period, period.passage, "rescheduled") for period in part.periods]
        day = None
    return first(
        found
        for found in stated
        if found.value.opens and (not found.value.dated or found.value.vague or not day or found.value.first == day)
        if not (days and days.value.last and found.rule == "in_sentence" and not found.value.weekly)
    )


def _with_closing_hour(part: Part, hours: Found[Period] | None) -> Found[Period] | None:
    """晚8点开始，九点半结束."""
    if not hours or hours.value.closes or not (opens := hours.value.opens):
        return hours
    for period in part.periods if part.prose.search("结束|散场") else ():
        if period.opens and not period.dated and part.prose.lead_out(period.passage).match("(?:左右)?(?:结束|散场)"):
            closes = period.opens if period.opens > opens else period.opens.replace(hour=period.opens.hour % 12 + 12)
            return replace(hours, value=replace(hours.value, closes=closes)) if closes > opens else hours
    return hours


def _until(part: Part, days: Found[Period] | None, stated: list[Found[Period]]) -> Found[Period] | None:
    """The last day, where it is given apart from the first."""
    if days and days.value.last:
        return None
    start = days.value.first if days else None
    ends = (found for found in stated if found.value.dated and _is_end(part, found.value))
    ranges = (found for found in stated if found.value.last and found.value.first == start)
    found = first(_labelled(part, "end"), ends, _narrated_ends(part), ranges)
    if not (found and start):
        return found
    # Read it again from the start, as it may be many months on.
    for period in read_periods(found.passage, part.calendar.starting(start), labelled=True, previous=start):
        if (period.last or period.first or start) >= start:
            return replace(found, value=period)
    return None


def _narrated_ends(part: Part) -> Iterator[Found[Period]]:
    for period in part.periods if part.prose.search("<time.lasts>|截止") else ():
        clause = part.prose.between(period.passage.start - 12, period.passage.end + 4)
        if (
            period.dated
            and _is_end(part, period)
            and clause.search("<time.lasts>|截止")
            and not _is_aside(part.prose, period)
        ):
            yield Found(period, period.passage, "in_sentence")


def find_deadline(part: Part) -> Found[date] | None:
    return first(_labelled_deadlines(part), _narrated_deadlines(part))


def _labelled_deadlines(part: Part) -> Iterator[Found[date]]:
    for label in part.labelled("deadline"):
        for period in read_periods(label.value, part.calendar, labelled=True):
            if period.last or label.key.search("截|(?i:deadline|by)") or _is_limit(label.value, period):
                yield from _last_moment(period, "after_label")


def _narrated_deadlines(part: Part) -> Iterator[Found[date]]:
    if part.prose.search("<time.signups>"):
        for period in part.periods:
            clause = part.prose.lead_in(period.passage), part.prose.lead_out(period.passage)
            if any(side.search("<time.signups>") for side in clause) and (period.last or _is_limit(part.prose, period)):
                yield from _last_moment(period, "in_sentence")


def _is_limit(text: Passage, period: Period) -> bool:
    before, after = text.lead_in(period.passage), text.lead_out(period.passage)
    return bool(
        after.match(r"\)?(?:之?前|截止|止)") or before.search(r"(?:截止\w{0,3}|至|by|before|closes?(?: on)?) ?\Z")
    )


def _last_moment(period: Period, rule: str) -> Iterator[Found[date]]:
    if day := period.last or period.first:
        yield _at(day, period.closes or (None if period.last else period.opens), Found(period, period.passage, rule))
