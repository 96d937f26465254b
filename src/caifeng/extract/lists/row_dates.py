"""The day that each row of a list shows."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from caifeng.extract.dates import find_dates
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("lists")
_MONTHS = {
    name: number
    for number, (english, chinese) in enumerate(zip(_WORDS["months"], _WORDS["chinese_months"], strict=True), 1)
    for name in (english, english[:3], english[:4], chinese)
}
_MONTH_NAME = any_of(_MONTHS)
_DATE_ONLY = re.compile(rf"(?:[\W\d年月日号时分]|{_MONTH_NAME}|(?<=\d)(?:st|nd|rd|th|T|Z)|[ap]m)++", re.I)
_MENTION = re.compile(
    rf"\d[-/.年月] ?\d|\b(?:19|20)\d\d(?:[01]\d[0-3]\d)?$|^\W?(?:{_MONTH_NAME}\.? \d|\d\d? {_MONTH_NAME}\b)", re.I
)
_DIGIT = re.compile(r"\d")
_PUBLISHED = re.compile(any_of(_WORDS["published_labels"]), re.I)
_OTHER = re.compile(any_of(_WORDS["other_date_labels"]), re.I)
_FIELD = re.compile(any_of(_WORDS["field_labels"]), re.I)
_TIME = re.compile(rf"{any_of(_WORDS['time_labels'])}\W*$", re.I)
_PLACE = re.compile(rf"\w{{0,2}}{any_of(_WORDS['place_labels'])} ?(?:[:：]|$)", re.I)
_SENTENCE = re.compile(r"[，。；]|\.\.\.|…")
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH = rf"(?P<month>\d\d?|{_MONTH_NAME})"
_PARTS = [
    re.compile(rf"\W*+{form}\W*+", re.I)
    for form in (
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_YEAR}年?",
        rf"{_YEAR}[\W年]++{_MONTH}月?",
        rf"{_MONTH}[\W月]++{_YEAR}年?",
        r"(?P<number>\d\d?)",
        rf"(?P<month>\d\d?(?=月)|{_MONTH_NAME})月?",
        r"(?P<day>\d\d?)(?:日|号|st|nd|rd|th)",
        rf"{_MONTH}(?:[-/. 月]|(?<!\d))++(?P<day>\d\d?)日?",
        rf"(?P<day>\d\d?)[-/. ]++{_MONTH}",
    )
]
_NUMERIC = re.compile(r"(?<![\d./-])(\d\d?)([-/.年])(\d\d?)[-/.月](\d{4}|\d\d?)(?![\d./-])")
_ORDERS = {"ymd": (0, 1, 2), "mdy": (2, 0, 1), "dmy": (2, 1, 0)}
_LONGEST_DATE_LINE = 90
_LAST_SHORT_YEAR = 50


def is_date_only(text: str) -> bool:
    """Whether a text has no words but those of a date."""
    return _DATE_ONLY.fullmatch(text) is not None


def mentions_date(text: str) -> bool:
    """Whether a text seems to hold a date or part of one."""
    return _MENTION.search(text) is not None


def read_dates(rows: Sequence[Sequence[str]], is_chinese: bool) -> list[date | None]:
    """Each row's date, from the texts around its title."""
    found = [_whole_date(texts) or _split_date(texts) for texts in rows]
    if all(found):
        return found
    return [whole or bare for whole, bare in zip(found, _numeric_dates(rows, is_chinese), strict=True)]


def _whole_date(texts: Sequence[str]) -> date | None:
    candidates: list[tuple[int, date]] = []
    is_event = any(map(_PLACE.match, texts))
    for index, text in enumerate(texts):
        if len(text) > _LONGEST_DATE_LINE or len(text) < 6 or not _DIGIT.search(text):
            continue
        for found in find_dates(text):
            before = text[: found.start] or (texts[index - 1] if index and len(texts[index - 1]) < 14 else "")
            if _stands_apart(text[: found.start], text[found.end :]):
                candidates.append((_label_rank(before[-14:], is_event), found.value))
    rank, value = max(candidates, key=lambda candidate: candidate[0], default=(0, None))
    return value if rank >= 0 else None


def _stands_apart(before: str, after: str) -> bool:
    """A date inside a summary's sentence is when something happened, not when it was published."""
    if _FIELD.search(before[-14:]) and len(before) < 40:
        return True
    return not _SENTENCE.search(before + after) and not after[:1].isalpha() and len(before + after) < 50


def _label_rank(label: str, is_event: bool) -> int:
    """Beside a place, a plain 时间 is when the event is held."""
    if _PUBLISHED.search(label):
        return 1
    return -1 if _OTHER.search(label) or (is_event and _TIME.search(label)) else 0


def _split_date(texts: Sequence[str]) -> date | None:
    """A date set as a calendar leaf, its parts in neighbouring elements."""
    parts = [_part(text) for text in texts if len(text) > 1 or text.isalnum() or not text]
    for start in range(len(parts)):
        for window in (parts[start : start + size] for size in (1, 2, 3)):
            if all(window) and (value := _assemble(window)):
                return value
    return None


def _part(text: str) -> dict[str, int]:
    if len(text) > 16 or not is_date_only(text):
        return {}
    for form in _PARTS:
        if match := form.fullmatch(text):
            part = {name: _MONTHS.get(value.lower()) or int(value) for name, value in match.groupdict().items()}
            if part.get("month", 1) <= 12:
                return part
    return {}


def _assemble(parts: Sequence[dict[str, int]]) -> date | None:
    numbers = [part["number"] for part in parts if "number" in part]
    named = [(name, value) for part in parts for name, value in part.items() if name != "number"]
    known = dict(named)
    missing = [name for name in ("month", "day") if name not in known]
    if "year" not in known or len(known) < len(named) or len(missing) != len(numbers):
        return None
    if len(numbers) == 2 and "year" not in parts[0]:
        if max(numbers) <= 12 and numbers[0] != numbers[1]:
            return None
        numbers.sort()
    known |= zip(missing, numbers, strict=True)
    return _date(known["year"], known["month"], known["day"])


def _numeric_dates(rows: Sequence[Sequence[str]], is_chinese: bool) -> list[date | None]:
    """Dates such as 03/04/21, when the language or the list as a whole leaves one way to read them."""
    matches = [next(filter(None, (_NUMERIC.search(text) for text in texts if len(text) < 24)), None) for texts in rows]
    readings = []
    for order in ("ymd",) if is_chinese else _ORDERS:
        dates = [_in_order(match, order) if match else None for match in matches]
        if all(value for value, match in zip(dates, matches, strict=True) if match):
            readings.append(dates)
    if len(readings) > 1:
        readings = [dates for dates in readings if _run_newest_first(dates)]
    return readings[0] if len(readings) == 1 else [None] * len(rows)


def _in_order(match: re.Match[str], order: str) -> date | None:
    year, month, day = ((match[1], match[3], match[4])[place] for place in _ORDERS[order])
    if len(year) == 2 and int(year) <= _LAST_SHORT_YEAR:
        year = f"20{year}"
    return _date(int(year), int(month), int(day)) if year.startswith(("19", "20")) and len(year) == 4 else None


def _run_newest_first(dates: Sequence[date | None]) -> bool:
    known = [value for value in dates if value]
    return len(set(known)) > 3 and known == sorted(known, reverse=True)


def _date(year: int, month: int, day: int) -> date | None:
    with suppress(ValueError):
        return date(year, month, day)
    return None
