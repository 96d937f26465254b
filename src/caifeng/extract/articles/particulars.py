"""An event's particulars, which its page sets apart from the text: where a byline would stand, or in a box after it."""

import re
from itertools import zip_longest

from caifeng.extract.articles.headline import Headline
from caifeng.extract.articles.labels import SEAM, WORDS, fields_of, seamed
from caifeng.extract.articles.lines import Line
from caifeng.extract.articles.sheet import OUTSIDE, Sheet, roles_apart
from caifeng.extract.vocabulary import any_of, load

_REACH = 24  # lines
_LONGEST = 100
_MOST_PLACES = 2  # a venue and its address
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
_HOURS = re.compile(rf"\d\d?(?:[:.]\d\d)? ?[ap]m(?:{_DASH}| )\d\d?(?:[:.]\d\d)? ?[ap]m", re.I)
_OF_OTHERS = re.compile(any_of(_LABELS["of_other_events"]), re.I)
_BYLINE_ONLY = ("credit", "author", "editor", "supplier")


def find_particulars(sheet: Sheet, headline: Headline | None, body: list[Line]) -> list[Line]:
    """A labelled day with its place, or else a day with its hours or its end. None of them is in `body`."""
    if not headline or headline.start is None:
        return []
    return _by_headline(sheet, headline.start, headline.end, body) or _after_text(sheet, headline.start, body)


def _by_headline(sheet: Sheet, start: int, end: int, body: list[Line]) -> list[Line]:
    opening = next((line.index for line in body if len(line.text) > _LONGEST or "。" in line.text), len(sheet.lines))
    own = {line.index for line in body}
    around = [*sheet.lines[max(start - 1, 0) : start], *sheet.lines[end : min(opening, end + _REACH)]]
    lines = _short_if_any_has_a_day([line for line in around if line.index not in own])
    lines = [line for line in lines if OUTSIDE.isdisjoint(roles_apart(line, start))]
    if any(_is_an_articles_day(line, lines) for line in lines):
        return []
    return _labelled(lines) or _span(lines)


def _after_text(sheet: Sheet, headline: int, body: list[Line]) -> list[Line]:
    """A box there may tell of another event. Then a link or a heading leads it, or every page has it."""
    after = body[-1].index + 1 if body else len(sheet.lines)
    if not (found := _labelled(_short_if_any_has_a_day(sheet.lines[after : after + _REACH]))):
        return []
    leads = sheet.lines[max(found[0].index - 2, after) : found[0].index]
    is_others = any(line.is_link or _OF_OTHERS.search(line.text) for line in leads)
    is_sites = any(line.index in sheet.repeated for line in found if _DAY.search(line.text))
    is_margin = not {"footer", "comments"}.isdisjoint(roles_apart(found[0], headline))
    is_byline = any(_is_an_articles_day(line, found) for line in found)
    return [] if is_others or is_sites or is_margin or is_byline else found


def _short_if_any_has_a_day(lines: list[Line]) -> list[Line]:
    lines = [line for line in lines if 0 < len(line.text) <= _LONGEST and line.parts]
    return lines if any(_DAY.search(line.text) for line in lines if not line.is_link) else []


def _is_an_articles_day(line: Line, lines: list[Line]) -> bool:
    """With an author and no other day of publication, a plain 时间 is that day, and a place is a dateline."""
    return _has(line, _BYLINE_ONLY) and not any(_has(other, ("published", "other_date")) for other in lines)


def _labelled(lines: list[Line]) -> list[Line]:
    found: list[Line] = []
    stated: list[str | None] = []
    for line, following in zip_longest(lines, lines[1:]):
        if line.is_link or not (labels := list(_LABEL.finditer(seamed(line)))) or _has(line, ("published",)):
            continue
        is_bare = labels[-1].end() == len(labels[-1].string)
        if is_bare and not (following and following.index == line.index + 1):
            continue
        pair = [line, following] if is_bare else [line]
        has_day = any(_DAY.search(each.text) for each in pair)
        stated += [label.lastgroup for label in labels if has_day or label.lastgroup != "time"]
        found += pair
    is_one_event = "time" in stated and 0 < stated.count("place") <= _MOST_PLACES
    return list(dict.fromkeys(found)) if is_one_event else []


def _span(lines: list[Line]) -> list[Line]:
    for line, following in zip_longest(lines, lines[1:]):
        if _DAY.search(line.text) and not (line.is_link or _has(line, ("published", "updated"))):
            if _SPAN.search(line.text):
                return [line]
            if following and _HOURS.fullmatch(following.text):
                return [line, following]
    return []


def _has(line: Line, kinds: tuple[str, ...]) -> bool:
    return any(field.kind in kinds for field in fields_of(line.text))
