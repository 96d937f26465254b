"""An event's particulars, which its page sets between the headline and the text, where a byline would stand."""

import re
from itertools import zip_longest

from caifeng.extract.articles.labels import SEAM, WORDS, fields_of, seamed
from caifeng.extract.articles.lines import Line
from caifeng.extract.articles.sheet import OUTSIDE, Sheet, roles_apart
from caifeng.extract.vocabulary import any_of, load

_REACH = 24  # lines
_LONGEST = 100
_LABELS = WORDS["particulars"]
_LABEL = re.compile(
    rf"(?:^\W{{0,3}}|{SEAM}|(?<=\d) )(?:{any_of(_LABELS['qualifiers'])} ?)?"
    rf"(?:{'|'.join(f'(?P<{name}>{any_of(_LABELS[name])})' for name in ('time', 'place', 'other'))})"
    rf"(?: ?[:：{SEAM}]|$)",
    re.I,
)
_MONTH = rf"\b{any_of(month[:3] for month in load('lists')['months'])}[a-z]*\.?"
_DAY = re.compile(rf"\d[-/.月]\d|\d(?:st|nd|rd|th)? {_MONTH}|{_MONTH} \d", re.I)
_DASH = r" ?(?:[-–—~至]|to) ?"
_SPAN = re.compile(
    rf"(?<![\d:.])\d\d?(?:[:.]\d\d)? ?(?:[ap]m)?{_DASH}\d\d?(?:[:.]\d\d)? ?[ap]m\b"
    rf"|\d(?:st|nd|rd|th)? {_MONTH}(?: \d{{4}})?{_DASH}(?:[a-z]+ )?\d\d?(?:st|nd|rd|th)? {_MONTH}"
    rf"|{_MONTH} \d\d?(?:, \d{{4}})?{_DASH}{_MONTH} \d",
    re.I,
)
_BYLINE_ONLY = ("credit", "author", "editor", "supplier")


def find_particulars(sheet: Sheet, start: int, body: list[Line]) -> list[Line]:
    """A labelled day with its place, or else a line that is a span of days or hours. `start` follows the headline."""
    if not start:
        return []
    opening = next((line.index for line in body if len(line.text) > _LONGEST or "。" in line.text), len(sheet.lines))
    own = {line.index for line in body}
    lines = [line for line in sheet.lines[start : min(opening, start + _REACH)] if line.index not in own]
    lines = [line for line in lines if 0 < len(line.text) <= _LONGEST and not line.is_link]
    if not any(_DAY.search(line.text) for line in lines):
        return []
    lines = [line for line in lines if OUTSIDE.isdisjoint(roles_apart(line, start - 1))]
    if any(_is_an_articles_day(line, lines) for line in lines):
        return []
    return _labelled(lines) or [line for line in lines if _is_span(line)][:1]


def _is_an_articles_day(line: Line, lines: list[Line]) -> bool:
    """With an author and no other day of publication, a plain 时间 is that day, and a place is a dateline."""
    return _has(line, _BYLINE_ONLY) and not any(_has(other, ("published",)) for other in lines)


def _labelled(lines: list[Line]) -> list[Line]:
    found: list[Line] = []
    stated: set[str | None] = set()
    for line, following in zip_longest(lines, lines[1:]):
        if not (labels := list(_LABEL.finditer(seamed(line)))) or _has(line, ("published",)):
            continue
        is_bare = labels[-1].end() == len(labels[-1].string)
        pair = [line, following] if is_bare and following and following.index == line.index + 1 else [line]
        has_day = any(_DAY.search(each.text) for each in pair)
        stated.update(label.lastgroup for label in labels if has_day or label.lastgroup != "time")
        found += pair
    return list(dict.fromkeys(found)) if stated >= {"time", "place"} else []


def _is_span(line: Line) -> bool:
    return bool(_DAY.search(line.text) and _SPAN.search(line.text)) and not _has(line, ("published", "updated"))


def _has(line: Line, kinds: tuple[str, ...]) -> bool:
    return any(field.kind in kinds for field in fields_of(line.text))
