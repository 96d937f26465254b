"""Every mention of time in a passage: days and clock times that stand together make one period."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, time
from itertools import pairwise
from typing import NamedTuple

from caifeng.extract.events.days import DAYS, Calendar, mid_year
from caifeng.extract.events.folding import squeeze
from caifeng.extract.events.numerals import SMALL, number
from caifeng.extract.events.passage import Passage

_MERIDIEM = r" ?(?P<meridiem>[apAP])\.?[mM]\b\.?"
_CLOCKS = {
    "meridiem": rf"(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))?{_MERIDIEM}",
    "digital": r"(?P<hour>[0-2]?\d) ?: ?(?P<minute>[0-5]\d)(?::\d\d)?(?!\d)[分时点]?",
    "spoken": (
        rf"(?P<hour>{SMALL}) ?[点时](?![间代期候])"
        r"(?:(?P<minute>\d\d?(?![\d月日])|[零一二三四五十]{1,3}(?=分)|[二三四五]十五?)分?|(?P<part>半|[一三]刻)|[整钟])?"
    ),
    "open_hour": (  # the 2 of 2-4点
        r"(?P<hour>\d\d?)(?:\.(?P<minute>\d\d))?"
        r"(?= ?(?:[-—~至到]|to) ?\d\d?(?:[点时]|(?:[:.]\d\d)? ?[apAP]\.?[mM]\b))"
    ),
    "noon": r"(?:12 )?[Nn]oon\b",
}
_BARE_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?(?![\w:.])(?:, (?P<year>20\d\d))?"  # the 5 of March 3-5
# Tried in this order: whole dates, then clocks, then the days that a clock might be mistaken for.
_SHAPES = {kind: DAYS[kind] for kind in ("chinese", "numeric", "slashed")} | _CLOCKS | DAYS
_SHAPES |= {"half": "<half.*>", "bare_day": _BARE_DAY}
_UNNAMED = {kind: re.sub(r"\(\?P<\w+>", "(?:", shape) for kind, shape in _SHAPES.items()}
_INITIAL = r"(?=[\d一二两三四五六七八九十去今本明次翌元每这下上周星礼A-Zentl]|<day.*>|<half.*>)(?<![\dA-Za-z])"
_TOKEN = _INITIAL + "(?:" + "|".join(f"(?P<{kind}>{shape})" for kind, shape in _UNNAMED.items()) + ")"
_RANGE = re.compile(r"[-—~―─至到]|\b(?:to|until|through|till)\b")
_JOINT = re.compile(  # what may lie between the tokens of one period
    rf"(?:{_RANGE.pattern}|[起 \t,，、()/|·@的从和及与]|每[天日晚]|\b(?:at|from|on|and)\b|\([^()\n]{{1,12}}\)){{0,10}}"
)
_LUNAR = r"[农阴]历\w{0,3}[正腊冬一二三四五六七八九十]月[初廿一二三四五六七八九十]{1,3}日?|[正腊]月\w{1,3}日"
_PLAIN_ALONE = re.compile(r"\d ?[日点时]|[月半]")
_PARTS = {"半": 30, "一刻": 15, "三刻": 45}


@dataclass(frozen=True, slots=True)
class Period:
    passage: Passage
    dated: bool  # it names a day, even if the year is unknown
    first: date | None = None
    last: date | None = None
    opens: time | None = None
    closes: time | None = None
    weekly: bool = False
    vague: bool = False  # its day is only a word such as 今天 or 周六
    continuous: bool = False  # 1日20:00至2日8:00, unlike 1日至2日9:00—17:00, whose hours recur


class _Token(NamedTuple):
    kind: str
    match: re.Match[str]
    joint: str  # the text since the token before


def read_periods(
    passage: Passage, calendar: Calendar, *, labelled: bool = False, previous: date | None = None
) -> list[Period]:
    """`labelled` says that the passage is known to be a time, so that `5.18` is a day."""
    periods = []
    for run in _runs(passage.blank(passage.find_all(_LUNAR)) if passage.search("[历正腊]") else passage):
        tokens = _credible(run, labelled)
        if any(token.kind != "half" for token in tokens):
            periods.append(_period(passage, tokens, calendar, previous))
            previous = periods[-1].first or previous
    return periods


def _runs(passage: Passage) -> Iterator[list[_Token]]:
    run: list[_Token] = []
    for found in passage.matches(_TOKEN):
        kind = found.lastgroup or ""
        match = passage.words.pattern(_SHAPES[kind]).match(passage.text, found.start())
        joint = passage.text[run[-1].match.end() : found.start()] if run else ""
        if run and (len(joint) > 24 or not _JOINT.fullmatch(joint.replace("  ", ""))):
            yield run
            run, joint = [], ""
        if match:
            run.append(_Token(kind, match, joint))
    yield run


def _credible(run: list[_Token], labelled: bool) -> list[_Token]:
    kept: list[_Token] = []
    for token in run:
        if _is_credible(token, kept[-1] if kept else None, run, labelled):
            kept.append(token)
    return kept


def _is_credible(token: _Token, previous: _Token | None, run: list[_Token], labelled: bool) -> bool:
    """Some tokens need company: alone, 一点 is "a little", 66号 a house and 5.18 a number."""
    if token.kind == "bare_day":
        follows_day = previous is not None and previous.kind in ("month_first", "chinese", "bare_day")
        return follows_day and token.joint.strip() in ("-", "—", "、", "and", "to")
    if token.kind == "short":
        return labelled or bool(previous) or any(other.kind in ("weekday", "digital", "half") for other in run[:4])
    if token.kind in ("day_only", "spoken"):
        return labelled or len(run) > 1 or bool(_PLAIN_ALONE.search(token.match[0]))
    return True


def _period(passage: Passage, tokens: list[_Token], calendar: Calendar, previous: date | None) -> Period:
    weekly = any(token.kind == "weekday" and _is_weekly(token.match) for token in tokens)
    days = _day_tokens(tokens, weekly)
    first, last = _days(days, calendar, previous)
    opens, closes = _clocks(tokens, passage)
    span = passage.cut(tokens[0].match.start(), tokens[-1].match.end())
    vague = all(token.kind in ("relative", "weekday") for token in days)
    continuous = bool(last) and any(t.kind in _CLOCKS and t.match.end() <= days[-1].match.start() for t in tokens)
    return Period(span, bool(days), first, last, opens, closes, weekly, bool(days) and vague, continuous)


def _is_weekly(weekday: re.Match[str]) -> bool:
    return weekday[0].lower().startswith(("每", "every")) or weekday[0].rstrip(".").endswith("days")


def _day_tokens(tokens: list[_Token], weekly: bool) -> list[_Token]:
    """The tokens that fix a day. Beside a date, 周六 and 明天 only repeat it."""
    numbered = [token for token in tokens if token.kind in DAYS.keys() - {"relative", "weekday"} | {"bare_day"}]
    relative = [token for token in tokens if token.kind == "relative"]
    if numbered:
        opens_range = tokens[0].kind == "relative" and _RANGE.search(tokens[1].joint)
        return [tokens[0], *numbered] if opens_range else numbered
    return relative or ([] if weekly else [token for token in tokens if token.kind == "weekday"])


def _days(tokens: list[_Token], calendar: Calendar, previous: date | None) -> tuple[date | None, date | None]:
    if not tokens:
        return None, None
    calendar = _with_closing_year(tokens, calendar)
    first = last = calendar.resolve(tokens[0].kind, tokens[0].match, previous, follows=False)
    for token in tokens[1:]:
        last = calendar.resolve(token.kind, token.match, last, follows=True)
    if first and last and last < first and not tokens[0].match.groupdict().get("year"):
        first = first.replace(year=first.year - 1, day=min(first.day, 28 if first.month == 2 else 31))
    return first, last if len(tokens) > 1 and not (first and last and last <= first) else None


def _with_closing_year(tokens: list[_Token], calendar: Calendar) -> Calendar:
    """In `March 3 to April 5, 2024` the end gives the year of the start."""
    year = tokens[-1].match.groupdict().get("year")
    return replace(calendar, anchor=mid_year(number(year))) if year and len(year) == 4 else calendar


def _clocks(tokens: list[_Token], passage: Passage) -> tuple[time | None, time | None]:
    """The first clock time, and the one that closes its range."""
    at = [index for index, token in enumerate(tokens) if token.kind in _CLOCKS]
    if not at:
        return None, None
    half = _half(tokens[: at[0]], passage) or _borrowed_half(tokens[at[0] : at[0] + 2])
    opens = _clock(tokens[at[0]], half)
    for previous, index in reversed(list(pairwise(at))):
        between = tokens[previous + 1 : index + 1]
        if opens and any(_RANGE.search(token.joint) for token in between):
            closes = _clock(tokens[index], _half(between, passage) or "morning")
            return opens, closes if any(token.kind in DAYS for token in between) else closing_after(opens, closes)
    return opens, None


def _half(tokens: list[_Token], passage: Passage) -> str | None:
    """The half of the day that the last of the tokens to name one names."""
    for token in reversed(tokens):
        if token.kind == "half":
            return passage.words.meanings("half")[squeeze(token.match[0])]
        if token.kind == "relative" and token.match[0].endswith(("晚", "night")):
            return "afternoon"
    return None


def closing_after(opens: time, closes: time | None) -> time | None:
    """The 5:00 of 下午3:00—5:00 is 17:00, and the 1:00 of 22:00—1:00 stays."""
    if closes and closes < opens and closes.hour + 12 >= opens.hour:
        return closes.replace(hour=(closes.hour + 12) % 24) if closes.hour <= 12 else None
    return closes


def _borrowed_half(pair: list[_Token]) -> str | None:
    """In `2-4pm` the start takes the half of the day from the end, but not in `11-1pm`."""
    if pair[-1].kind != "meridiem" or pair[0].kind == "noon":
        return None
    opens, closes = (number(token.match["hour"]) % 12 for token in (pair[0], pair[-1]))
    return "afternoon" if pair[-1].match["meridiem"] in "pP" and opens <= closes else "morning"


def _clock(token: _Token, half: str | None) -> time | None:
    parts = token.match.groupdict()
    hour = number(parts.get("hour") or "12")
    minute = number(parts["minute"]) if parts.get("minute") else _PARTS.get(parts.get("part") or "", 0)
    if meridiem := parts.get("meridiem"):
        hour = hour % 12 + (12 if meridiem in "pP" else 0)
    elif hour < {"afternoon": 12, "noon": 4, "morning": 0, None: 6}[half] and hour:  # nothing public starts at 3 a.m.
        hour += 12
    return time(hour, minute) if hour < 24 and minute < 60 else None
