"""The labelled fields of a byline, such as 来源：新华社, and whether a line is a byline at all."""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from caifeng.extract.articles.lines import Line, tidy
from caifeng.extract.dates import FoundDate, find_dates, find_short_dates, find_spelled_dates
from caifeng.extract.vocabulary import load

WORDS = load("byline")
LONGEST_BYLINE = 160
SEAM = "\x1f"  # stands where one element ends and the next begins

_KINDS = ("published", "dated", "updated", "other_date", "issued", "credit", "supplier", "author", "clicks", "editor")
_KIND_OF = {"".join(word.lower().split()): kind for kind in (*_KINDS, "other") for word in WORDS[kind]}
_LONGEST_FIRST = sorted((word for kind in (*_KINDS, "other") for word in WORDS[kind]), key=len, reverse=True)
_CHINESE = "|".join(r"\s?".join(word) if len(word) <= 3 else word for word in _LONGEST_FIRST if not word.isascii())
_ENGLISH = "|".join(
    dict.fromkeys(
        case(word) for word in _LONGEST_FIRST if word.isascii() for case in (str, str.title, str.upper, str.lower)
    )
)
_DATE_NEXT = r"(?=[\s\x1f]*+(?:\d|[A-Z][a-z]{2,8}[.,]? (?:\d|[A-Z][a-z]{2})))"
_CHINESE_LABEL = re.compile(rf"({_CHINESE})(?:\s*+[:：﹕∶︰|｜丨/】]|(?=[\s\x1f\d]|$)|(?<=来源于))")
_ENGLISH_LABEL = re.compile(rf"({_ENGLISH})\b(?:\s*+[:：]|{_DATE_NEXT}|$)")
_HAN = re.compile("[\u4e00-\u9fff]")
_LATIN = re.compile("[A-Za-z]{4}")
_UNTIL = re.compile(r"(?:[-–—~]|to) ?\d")
_SENTENCE = re.compile(r"[。！？；]")
_CLAUSE = re.compile(r"，[^，]{8}")
_BY = re.compile(r"(?:(?:Posted|Submitted|Written|Story|Words) by|By|by|BY)\b:? ?(?=[A-Z])|文\s?[/／|｜丨]\s?")
_AGO = re.compile(
    r"\d ?(?:分钟前|小时前|天前|(?:min|minute|hour|day)s? (?:ago|read))(?:$|\s?[·|•])|^\d\d-\d\d \d\d:\d\d$"
)
_DETAIL = re.compile(r"(?:[\u4e00-\u9fff ]{2,8}|[A-Z][a-z]{2,11}) ?[:：] ?\S")
_LONE_DATE = re.compile(r"\s*20\d\d[-/.]\d\d?[-/.]\d\d?\s*")
_DIGITS = re.compile(r"\d\d")
_CLOCK = re.compile(r"\d:\d\d")
# Labels that prose and event details use too.
_WEAK = frozenset(("dated", "other_date", "other"))
_SURE = frozenset(("published", "credit", "clicks", "editor"))


class Field(NamedTuple):
    kind: str
    value: str  # up to the next label, seams and all
    start: int
    end: int


def seamed(line: Line) -> str:
    """The line's text with a seam between elements, where a value is likely to end."""
    if len(line.parts) < 2:
        return line.text
    return SEAM.join(filter(None, map(tidy, line.parts)))


@lru_cache(maxsize=256)
def fields_of(text: str) -> Sequence[Field]:
    labels = [match for match in _CHINESE_LABEL.finditer(text) if _stands_alone(match)] if not text.isascii() else []
    if _LATIN.search(text):
        labels = sorted((*labels, *filter(_starts_word, _ENGLISH_LABEL.finditer(text))), key=re.Match.start)
    ends = [*(label.start() for label in labels[1:]), len(text)]
    return [
        Field(_KIND_OF.get("".join(label[1].lower().split()), "other"), text[label.end() : end], label.start(), end)
        for label, end in zip(labels, ends, strict=False)
    ]


def _stands_alone(label: re.Match[str]) -> bool:
    """Without its colon, a label must not be the end of a longer word."""
    return label[0] != label[1] or not (label.start() and _HAN.match(label.string, label.start() - 1))


def _starts_word(label: re.Match[str]) -> bool:
    return not label.string[label.start() - 1 : label.start()].isalpha()


@lru_cache(maxsize=256)
def dates_of(text: str) -> Sequence[FoundDate]:
    """The dates of a byline, where a two-digit year is safe if a label or the hour goes with it."""
    if not _DIGITS.search(text):
        return list(find_spelled_dates(text)) if "年" in text else ()
    if found := list(find_dates(text)):
        return found
    short = list(find_short_dates(text))
    return short if short and (_CLOCK.search(text) or _HAN.search(text)) else []


def signed_by(text: str) -> str | None:
    """What follows an opening "By"."""
    match = _BY.match(text)
    return text[match.end() :] if match else None


def is_byline(line: Line) -> bool:
    """Whether the line states facts about the article instead of being part of it."""
    text = line.text
    if not text or len(text) > LONGEST_BYLINE or _SENTENCE.search(text):
        return False
    if _CLAUSE.search(text):
        return is_full_byline(text) and len(fields_of(text)) > 1
    fields = fields_of(text)
    if any(field.kind not in _WEAK and (field.start < 30 or len(fields) > 1) for field in fields):
        return True
    if len(line.parts) > 1 and (len(text) < 16 or any(map(_LONE_DATE.fullmatch, line.parts))):
        text = seamed(line).replace(SEAM, " ")  # its neighbours may have only an icon between them
    if dates := dates_of(text):
        listed = line.box.tag == "li" and line.linked > 9 and not line.is_link and not text.isascii()
        return not (listed or _is_schedule(text, dates[0])) and _is_mostly_date(text, dates[0], fields)
    timed = any(mark.tag == "time" for mark in line.marks) or _AGO.search(text)
    return bool(timed or signed_by(text)) and len(text) < 80 and not text.endswith(".")


def is_full_byline(text: str) -> bool:
    """Whether a byline is unmistakable: a date together with a label that prose and tables don't use."""
    return bool(dates_of(text)) and any(field.kind in _SURE for field in fields_of(text))


def _is_mostly_date(text: str, found: FoundDate, fields: Sequence[Field]) -> bool:
    if any(field.kind == "other_date" for field in fields):
        return False
    rest = len(text) - (found.end - found.start)
    if text.startswith(("，", "、"), found.end):
        return False
    if _HAN.search(text):
        # In a Chinese sentence or headline, words run straight on from the date.
        return rest <= 50 and (bool(fields) or not _HAN.match(text, found.end) or bool(_CLOCK.search(text)))
    return (rest <= 70 and not text.endswith(".")) or rest <= 12


def _is_schedule(text: str, found: FoundDate) -> bool:
    """Whether the date is worded as a time to attend: a span, a part of the day or a bracketed weekday."""
    after = text[found.end :].lstrip()
    if text.isascii() or not _HAN.search(text):
        return isinstance(found.value, datetime) and bool(_UNTIL.match(after))
    worded = text[found.start : found.end]
    return after.startswith(tuple(WORDS["schedule"])) or "午" in worded or bool(_UNTIL.match(after))


def is_event_detail(lines: list[Line], line: Line) -> bool:
    """Whether a line such as 时间：… is one of a set with 地点：… or 对象：…, labels that no byline has."""
    if any(field.kind not in ("dated", "other") for field in fields_of(line.text)):
        return False
    neighbours = lines[max(line.index - 1, 0) : line.index + 2]
    return any(other is not line and _are_set_alike(line, other) and _is_detail(other.text) for other in neighbours)


def _are_set_alike(line: Line, other: Line) -> bool:
    one, two = line.box, other.box
    return (one.tag, one.parent and one.parent.names) == (two.tag, two.parent and two.parent.names)


def _is_detail(text: str) -> bool:
    return bool(_DETAIL.match(text)) and all(field.kind in ("dated", "other_date") for field in fields_of(text))
