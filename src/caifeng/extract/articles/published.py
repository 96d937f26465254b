"""Decide when an article was published."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from operator import attrgetter
from typing import NamedTuple

from caifeng.extract.articles import wechat
from caifeng.extract.articles.evidence import Found, meta_path
from caifeng.extract.articles.furniture import is_breadcrumb
from caifeng.extract.articles.labels import SEAM, WORDS, Field, dates_of, is_event_detail
from caifeng.extract.articles.lines import Line
from caifeng.extract.articles.scripts import scripted_date
from caifeng.extract.articles.sheet import OUTSIDE, Sheet, roles_apart
from caifeng.extract.articles.surroundings import Nearby
from caifeng.extract.dates import day_of, find_short_dates, first_date, from_epoch

_UTC_SUFFIX = re.compile(r"\d(?:Z|\+00:?00| ?UTC| ?GMT)$")
_OFFSET = re.compile(r"\d:\d\d(?:\.\d+)? ?(?:Z|UTC|GMT|(?P<hours>[+-]\d\d):?(?P<minutes>\d\d))$")
_EPOCH = re.compile(r"(1\d{9})(?:\d{3})?")
# A press release opens with its place and date: EXAMPLE CITY, May 3, 2024 /Newswire/ --
_DATELINE_END = re.compile(r"\)? ?(?:[/(][^/()]{3,30}[/)] ?)?(?:--|[-–—] |—)")
_DIGITS_ONLY = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:\d{4}|\d{6})?")
# Only forms in which the digits cannot be an id: /2021/04/12713.html has no day.
_URL_DATES = [
    re.compile(r"/t((?:19|20)\d\d)(\d\d)(\d\d)_\d"),
    re.compile(r"/((?:19|20)\d\d)[-/](\d\d?)[-/](\d\d?)/"),
    re.compile(r"/((?:19|20)\d\d)/?(\d\d)/?(\d\d)/"),
]
# A calendar leaf spreads one date over several elements, in either order.
_LEAF_PART = re.compile(r"\d|[A-Z][A-Za-z]{2}\.?$")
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
_SCRIPTED = 2.5
_URL = 2.0
_ROW_AGREES = 2.5
_DATE_KEYS = {key.lower() for key in WORDS["script"]["published"]}
_TIME_ATTRIBUTES = ("datetime", "title", "data-time", "data-date", "data-timestamp")
_NAMING = ("itemprop", "id", "name")
_TEASER_HEADINGS = ("h2", "h3", "h4", "h5")
_DATE_LABELS = ("published", "dated", "updated", "issued", "other_date")


class _Claim(NamedTuple):
    weight: float
    found: Found[date]


def find_published(sheet: Sheet, nearby: list[Nearby], body: list[Line], particulars: list[Line]) -> Found[date] | None:
    """A row that shows a day of the event's `particulars` says nothing of when the page was published."""
    own = {line.index for line in body}
    claims = [claim for near in nearby for claim in _shown(sheet, near, near.line.index in own)]
    claims += [*_calendar_leaf(nearby), *_stated(sheet), *_wechat(sheet), *_in_address(sheet)]
    # Systems print the zero of their clock for a date that was never set.
    claims = [claim for claim in claims if claim.found.value.year > 1970]
    claims = claims or [*_dateline(body), *_unshown(sheet), *_scripted(sheet)]
    held = {day_of(found.value) for line in particulars for found in dates_of(line.text)}
    if sheet.row and sheet.row.date and day_of(sheet.row.date) not in held:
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
        if field.kind in _DATE_LABELS and (value := _labelled_date(sheet, field)):
            labelled = labelled or len(dates_of(line.text)) < 2 or field.start == 0
            if weight := _label_weight(sheet, near, field.kind, in_body):
                yield _Claim(weight, Found(value, line.text, f"{field.kind}_label", line.box.node))
    if labelled or in_body:
        return
    dates = dates_of(near.text.replace(SEAM, " ")) or dates_of(line.text)
    stamps = list(_time_elements(sheet, line))
    if (dates or stamps) and (weight := _bare_weight(sheet, near)):
        if dates:
            yield _Claim(weight, Found(dates[0].value, line.text, "byline", line.box.node))
        yield from (_Claim(min(weight, _STATED - 0.5), stamp) for stamp in stamps)


def _labelled_date(sheet: Sheet, field: Field) -> date | None:
    value = field.value.replace(SEAM, " ").strip()
    if dates := dates_of(value) or list(find_short_dates(value)):
        return dates[0].value
    word = value.partition(" ")[0]
    return _machine_date(word, sheet) if word.isdecimal() else None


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
    named = "date" in roles or "byline" in line.box.roles or any(mark.tag == "time" for mark in line.marks)
    if not (sheet.is_byline(line) or named) or is_event_detail(sheet.lines, line) or _is_list_row(sheet, line):
        return 0
    if _is_in_teaser(sheet, line, anchor):
        return 0
    if near.side == "below":
        return _ABOVE if roles & OUTSIDE or line.index > anchor + 10 else _BYLINE
    if near.side == "after" and "byline" in roles:
        roles.discard("footer")  # a blog post has a footer of its own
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


def _is_in_teaser(sheet: Sheet, line: Line, headline: int) -> bool:
    """Whether a small box holds the date together with a linked heading that comes after the headline."""
    card = line.box if line.box.end - line.box.start > 1 else line.box.parent or line.box
    held = sheet.lines[card.start : card.end] if card.end - card.start <= 4 and card.start > headline + 2 else []
    return any(other.is_link and other.box.tag in _TEASER_HEADINGS and len(other.text) > 20 for other in held)


def _time_elements(sheet: Sheet, line: Line) -> Iterator[Found[date]]:
    """An element that shows "3 days ago" often keeps the date in an attribute."""
    for mark in line.marks:
        if "date" in mark.roles or (mark.tag == "time" and "updated" not in mark.roles):
            for text in filter(None, map(mark.attributes.get, _TIME_ATTRIBUTES)):
                if value := _machine_date(text, sheet):
                    yield Found(value, text, "time_element", mark.node)


def _calendar_leaf(nearby: list[Nearby]) -> Iterator[_Claim]:
    pieces = [near for near in nearby if near.side in ("below", "above") and len(near.text) < 24]
    pieces = sorted((near for near in pieces if _LEAF_PART.match(near.text)), key=lambda near: near.line.index)
    text = " ".join(near.text for near in pieces).replace(SEAM, " ")
    if (
        len(pieces) > 1
        and text.isascii()
        and (dates := dates_of(text))
        and dates[0].end > len(pieces[0].text) > dates[0].start
    ):
        yield _Claim(_ABOVE, Found(dates[0].value, text, "calendar_leaf", pieces[0].line.box.node))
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
    if epoch := _EPOCH.fullmatch(text):
        return from_epoch(int(epoch[1])) if sheet.is_chinese else None  # elsewhere the zone, and so the day, is unknown
    digits = _DIGITS_ONLY.fullmatch(text)
    value = first_date("-".join(digits.groups()) if digits else text[:100])
    if not isinstance(value, datetime):
        return value
    if value.time() == datetime.min.time():
        return value.date()  # midnight is what a system writes when it knows no hour
    offset = _OFFSET.search(text[:100])
    return _in_beijing(value, offset) if offset and sheet.is_chinese else value


def _in_beijing(moment: datetime, offset: re.Match[str]) -> datetime:
    hours, minutes = int(offset["hours"] or 0), int(offset["minutes"] or 0)
    return moment - timedelta(hours=hours - 8, minutes=-minutes if hours < 0 else minutes)


def _wechat(sheet: Sheet) -> Iterator[_Claim]:
    if sheet.is_wechat and (found := wechat.posted(sheet.page)):
        yield _Claim(_BYLINE + 0.5, found)


def _dateline(body: list[Line]) -> Iterator[_Claim]:
    for line in body[:3]:
        opening = line.text[:100]
        for found in dates_of(opening)[:1] if opening[:1].isascii() else ():
            if found.start < 40 and _DATELINE_END.match(opening, found.end) and len(line.text) > 100:
                yield _Claim(_UPDATED, Found(found.value, opening[: found.end], "dateline", line.box.node))


def _scripted(sheet: Sheet) -> Iterator[_Claim]:
    if (text := scripted_date(sheet.page)) and (value := _machine_date(text, sheet)) and value.year > 1990:
        yield _Claim(_SCRIPTED, Found(value, text, "script_data", "script"))


def _unshown(sheet: Sheet) -> Iterator[_Claim]:
    """Microdata or a hidden field may hold the date. Several are those of a list."""
    elements = [(node, node.attributes) for node in sheet.page.tree.css("[itemprop], input")]
    dated = [pair for pair in elements if any((pair[1].get(name) or "").lower() in _DATE_KEYS for name in _NAMING)]
    for node, attributes in dated if len(dated) == 1 else ():
        text = next(filter(None, map(attributes.get, ("content", "datetime", "value"))), "")
        if (value := _machine_date(text, sheet)) and value.year > 1990:
            yield _Claim(_SCRIPTED, Found(value, text, "unshown_element", node))


def _in_address(sheet: Sheet) -> Iterator[_Claim]:
    for form in _URL_DATES:
        if (match := form.search(sheet.page.url or "")) and (value := first_date("-".join(match.groups()))):
            yield _Claim(_URL, Found(value, match[0], "address", "url"))
