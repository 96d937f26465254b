"""Decide when an article was published."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta, timezone
from operator import attrgetter
from typing import NamedTuple

from caifeng.extract.articles.evidence import Found, meta_path
from caifeng.extract.articles.furniture import is_breadcrumb
from caifeng.extract.articles.labels import SEAM, WORDS, Field, dates_of, is_event_detail
from caifeng.extract.articles.lines import Line
from caifeng.extract.articles.sheet import OUTSIDE, Sheet, roles_apart
from caifeng.extract.articles.surroundings import Nearby
from caifeng.extract.dates import FoundDate, day_of, find_short_dates, first_date

_BEIJING = timezone(timedelta(hours=8))
_UTC_SUFFIX = re.compile(r"\d(?:Z|\+00:?00| ?UTC| ?GMT)$")
_WECHAT_TIME = re.compile(r"""var (?:ct|create_time)\s?=\s?["']?(\d{10})\b""")
_DIGITS_ONLY = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:\d{4}|\d{6})?")
# Only forms in which the digits cannot be an id: /2021/04/12713.html has no day.
_URL_DATES = [
    re.compile(r"/t((?:19|20)\d\d)(\d\d)(\d\d)_\d"),
    re.compile(r"/((?:19|20)\d\d)[-/](\d\d?)[-/](\d\d?)/"),
    re.compile(r"/((?:19|20)\d\d)/?(\d\d)/?(\d\d)/"),
]
# A calendar leaf spreads one date over several elements, in either order.
_LEAVES = [
    re.compile(r"(?P<year>20\d\d) (?P<month>\d\d) ?[-/.] ?(?P<day>\d\d)(?P<time> \d\d:\d\d)?(?!\d)"),
    re.compile(r"(?P<month>\d\d) ?[-/.] ?(?P<day>\d\d) (?P<year>20\d\d)(?P<time> \d\d:\d\d)?(?!\d)"),
    re.compile(r"(?P<day>\d\d?) (?P<year>20\d\d)[-/.](?P<month>\d\d)(?P<time>)(?![-/.\d])"),
]

# How far each kind of statement is trusted. Whatever the page shows as its date comes first.
_LABELLED = 9.0
_BYLINE = 8.0
_JUST_ABOVE = 6.5
_STATED = 6.0  # in metadata
_ABOVE = 5.0
_AFTER = 4.5
_ROW = 4.0
_UPDATED = 3.0  # older systems label their only date 更新时间
_URL = 2.0
_ROW_AGREES = 2.5
_DATE_LABELS = ("published", "dated", "updated", "issued", "other_date")


class _Claim(NamedTuple):
    weight: float
    found: Found[date]


def find_published(sheet: Sheet, nearby: list[Nearby], body: list[Line]) -> Found[date] | None:
    own = {line.index for line in body}
    claims = [claim for near in nearby for claim in _shown(sheet, near, near.line.index in own)]
    claims += [*_calendar_leaf(nearby), *_stated(sheet), *_wechat(sheet), *_in_address(sheet)]
    if sheet.row and sheet.row.date:
        claims = [claim._replace(weight=_beside_row(claim, day_of(sheet.row.date))) for claim in claims]
        claims.append(_Claim(_ROW, Found(sheet.row.date, sheet.row.date.isoformat(), "row", "row")))
    if not claims:
        return None
    best = max(claims, key=attrgetter("weight")).found
    # Another statement of the same day may give the hour too.
    timed = (found for _, found in claims if isinstance(found.value, datetime) and found.value.date() == best.value)
    return next((found for found in timed if not _UTC_SUFFIX.search(found.text)), best)


def _beside_row(claim: _Claim, listed: date) -> float:
    """The row breaks ties, and beats metadata of a later day, which tells when the page was last generated."""
    day = day_of(claim.found.value)
    if day == listed:
        return claim.weight + (0.5 if claim.weight >= _BYLINE else _ROW_AGREES)
    return _UPDATED if claim.weight == _STATED and (day - listed).days > 1 else claim.weight


def _shown(sheet: Sheet, near: Nearby, in_body: bool) -> Iterator[_Claim]:
    line = near.line
    labelled = False
    for field in near.fields:
        if field.kind in _DATE_LABELS and (dates := _labelled_dates(field)):
            labelled = labelled or len(dates_of(line.text)) < 2 or field.start == 0
            if weight := _label_weight(sheet, near, field.kind, in_body):
                yield _Claim(weight, Found(dates[0].value, line.text, f"{field.kind}_label", line.box.node))
    if labelled or in_body:
        return
    dates = dates_of(near.text.replace(SEAM, " ")) or dates_of(line.text)
    dated = dates or any(mark.tag == "time" for mark in line.marks)
    if dated and (weight := _bare_weight(sheet, near)):
        if dates:
            yield _Claim(weight, Found(dates[0].value, line.text, "byline", line.box.node))
        yield from _time_elements(line, min(weight, _STATED - 0.5))


def _labelled_dates(field: Field) -> Sequence[FoundDate]:
    value = field.value.replace(SEAM, " ")
    return dates_of(value) or list(find_short_dates(value))


def _label_weight(sheet: Sheet, near: Nearby, kind: str, in_body: bool) -> float:
    if kind == "published":
        return _AFTER + 1 if in_body or near.side == "after" else _LABELLED
    if in_body:
        return 0
    if kind == "dated" and sheet.is_byline(near.line) and not is_event_detail(sheet.lines, near.line):
        return {"below": _BYLINE, "card": _BYLINE, "above": _ABOVE, "after": _AFTER}[near.side]
    return _UPDATED if kind in ("updated", "issued") and near.side != "after" else 0


def _bare_weight(sheet: Sheet, near: Nearby) -> float:
    """How far to trust a date with no label. Dates in lists, and those labelled by the cell before, get nothing."""
    line, anchor = near.line, near.anchor
    if near.side == "card" or _follows_label(sheet, line):
        return 0
    roles = roles_apart(line, anchor).union(*(mark.roles for mark in line.marks))
    named = "date" in roles or any(mark.tag == "time" for mark in line.marks)
    if not (sheet.is_byline(line) or named) or is_event_detail(sheet.lines, line) or _is_list_row(sheet, line):
        return 0
    if near.side == "below":
        return _ABOVE if roles & OUTSIDE or line.index > anchor + 10 else _BYLINE
    if roles & OUTSIDE or "星期" in line.text:
        return 0
    if near.side == "above":
        return _above_weight(sheet, line, anchor, named)
    return _UPDATED if named or near.fields else 0


def _above_weight(sheet: Sheet, line: Line, headline: int, named: bool) -> float:
    """A date over the headline is the article's, unless it is in the site's banner, where today's date stands."""
    between = sheet.lines[line.index + 1 : headline]
    if any(is_breadcrumb(other.text) or not other.parts for other in between if other.text):
        return 0
    return _JUST_ABOVE if not between else _ABOVE if named or len(between) < 2 else _UPDATED


def _follows_label(sheet: Sheet, line: Line) -> bool:
    before = sheet.lines[line.index - 1].text.rstrip(":： ") if line.index else ""
    return any(before in WORDS[kind] for kind in ("updated", "other_date", "issued"))


def _is_list_row(sheet: Sheet, line: Line) -> bool:
    """Whether the date goes with a link to another article."""
    item = next((box for box in (line.box, line.box.parent) if box and box.tag in ("li", "tr", "dd")), line.box)
    held = sheet.lines[item.start : item.end] if item.end - item.start <= 3 else [line]
    longest = max((len(x.text_of(mark)) for x in held for mark in x.marks if mark.tag == "a"), default=0)
    return longest > (9 if sheet.is_chinese else 32) and item.tag in ("li", "tr", "dd")


def _time_elements(line: Line, weight: float) -> Iterator[_Claim]:
    for mark in line.marks:
        if mark.tag == "time" and ("updated" not in mark.roles or "date" in mark.roles):
            text = mark.node.attrs.get("datetime") or ""
            if value := first_date(text):
                yield _Claim(weight, Found(value, text, "time_element", mark.node))


def _calendar_leaf(nearby: list[Nearby]) -> Iterator[_Claim]:
    pieces = [near for near in nearby if near.side in ("below", "above") and len(near.text) < 24]
    pieces = sorted((near for near in pieces if near.text[:1].isdigit()), key=lambda near: near.line.index)
    text = " ".join(near.text for near in pieces).replace(SEAM, " ")
    for form in _LEAVES:
        if (leaf := form.match(text)) and (value := first_date(leaf.expand(r"\g<year>-\g<month>-\g<day>\g<time>"))):
            yield _Claim(_ABOVE, Found(value, leaf[0], "calendar_leaf", pieces[0].line.box.node))


def _stated(sheet: Sheet) -> Iterator[_Claim]:
    """Dates in metadata, except a time that is also given as when the page was generated."""
    meta = sheet.page.meta
    generated = {first_date(meta[name]) for name in WORDS["meta"]["generated"] if name in meta}
    stated = [(meta[name], "meta_date", meta_path(name)) for name in WORDS["meta"]["published"] if name in meta]
    if isinstance(text := sheet.linked_data.get("datePublished"), str):
        stated.append((text, "linked_data", 'script[type="application/ld+json"]'))
    for text, rule, where in stated:
        value = _machine_date(text, sheet)
        if value and value not in generated and value.year > 1990:
            yield _Claim(_STATED, Found(value, text, rule, where))


def _machine_date(text: str, sheet: Sheet) -> date | None:
    digits = _DIGITS_ONLY.fullmatch(text)
    value = first_date("-".join(digits.groups()) if digits else text)
    if not isinstance(value, datetime):
        return value
    if value.time() == datetime.min.time():
        return value.date()  # midnight is what a system writes when it knows no hour
    return _in_beijing(value.replace(tzinfo=UTC)) if _UTC_SUFFIX.search(text) and sheet.is_chinese else value


def _in_beijing(moment: datetime) -> datetime:
    return moment.astimezone(_BEIJING).replace(tzinfo=None)


def _wechat(sheet: Sheet) -> Iterator[_Claim]:
    if sheet.is_wechat and (match := _WECHAT_TIME.search(sheet.page.markup)):
        moment = _in_beijing(datetime.fromtimestamp(int(match[1]), UTC))
        yield _Claim(_BYLINE + 0.5, Found(moment, match[0], "wechat_script", "script"))


def _in_address(sheet: Sheet) -> Iterator[_Claim]:
    for form in _URL_DATES:
        if (match := form.search(sheet.page.url or "")) and (value := first_date("-".join(match.groups()))):
            yield _Claim(_URL, Found(value, match[0], "address", "url"))
