"""A field's types, and the shapes of its values."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from typing import Literal, get_args
from urllib.parse import urljoin

from caifeng.extract.dates import find_dates, first_date

FieldType = Literal["text", "number", "date", "link", "list"]
TYPES: tuple[FieldType, ...] = get_args(FieldType)
Value = str | int | float | date | list[str] | None

NUMBER = re.compile(r"(?:(?<![\w.])[-−])?[$€£¥]?(?:\d+(?:[.,]\d+|\s\d{3}(?!\d))*|(?<![\w.])\.\d+)(?:\s?[万亿])?")
_GROUPED = re.compile(r"(?:\d{1,3}(?:[,\s]\d{3})+|\d{0,18})(?:\.\d+)?")
_DECIMAL_COMMA = re.compile(r"(?:\d{1,3}(?:[.\s]\d{3})+|\d{1,18}),\d\d?")
_POWERS = {"万": 10**4, "亿": 10**8}
# Longer runs of digits, and those that start with 0, are codes.
_AMOUNT = re.compile(r"-?[$€£¥￥]?(?:0|[1-9]\d{0,5}|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?元?")
_SEPARATOR = re.compile(r"\s*[、，,;；|\n]\s*|\s+/\s+")
_RUNS = re.compile(r"(\d+)|([一-鿿]+)|([^\W\d_]+)|\S")


def typed(text: str, kind: FieldType, base: str = "") -> Value:
    """The text as its type. One that is not of it, such as 面议 for a price, stays as the page words it."""
    match kind:
        case "number":
            number = to_number(text)
            return text if number is None else number
        case "date":
            return first_date(text) or text
        case "link":
            return _absolute(text, base)
        case "list":
            return text.split("\n")
    return text


def to_number(text: str) -> int | float | None:
    match = NUMBER.search(unicodedata.normalize("NFKC", text))
    if match is None:
        return None
    digits = match[0].strip("-−$€£¥万亿 ")
    if _DECIMAL_COMMA.fullmatch(digits):
        digits = digits.replace(".", "").replace(",", ".")
    elif not _GROUPED.fullmatch(digits):
        return None
    digits = re.sub(r"[,\s]", "", digits)
    number = round((float(digits) if "." in digits else int(digits)) * _POWERS.get(match[0][-1], 1), 10)
    number = int(number) if number == int(number) else number
    return -number if match[0][0] in "-−" else number


def _absolute(link: str, base: str) -> str:
    try:
        return urljoin(base, link)
    except ValueError:
        return link


def split(text: str) -> list[str]:
    return list(filter(None, _SEPARATOR.split(text)))


def is_date(text: str) -> bool:
    return len(text) < 40 and any(found.end - found.start == len(text) for found in find_dates(text))


def type_of(texts: Sequence[str]) -> FieldType:
    if texts and all(map(is_date, texts)):
        return "date"
    return "number" if texts and all(map(_AMOUNT.fullmatch, texts)) else "text"


@lru_cache(maxsize=4096)
def _features(start: str) -> frozenset[str]:
    kinds = [" 9字a"[run.lastindex] if run.lastindex else run[0] for run in _RUNS.finditer(start)] or [""]
    return frozenset({*kinds, "^" + kinds[0], kinds[-1] + "$"})


def likeness(one: str, other: str) -> float:
    """From 0 to 1, how alike two values are in length and in their kinds of character."""
    ours, theirs = _features(one[:200]), _features(other[:200])
    short, long = sorted((len(one) + 3, len(other) + 3))
    return float(len(ours & theirs) / len(ours | theirs) * (short / long) ** 0.5)
