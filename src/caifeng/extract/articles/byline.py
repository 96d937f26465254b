"""Whom an article credits, who wrote it, and how often the page says it was read."""

import re
from collections.abc import Iterator
from itertools import chain, takewhile

from selectolax.lexbor import LexborNode

from caifeng.extract.articles import wechat
from caifeng.extract.articles.evidence import Found, meta_path
from caifeng.extract.articles.furniture import is_furniture
from caifeng.extract.articles.labels import SEAM, WORDS, Field, dates_of, fields_of, signed_by
from caifeng.extract.articles.lines import Line, tidy
from caifeng.extract.articles.sheet import Sheet
from caifeng.extract.articles.surroundings import Nearby

_BLANK = frozenset(WORDS["blank"])
_OUTLETS = tuple(WORDS["outlets"])
_BODIES = (*_OUTLETS, *WORDS["departments"])
_PADDING = f" {SEAM}:：|｜/·•,，;；-—"
_VALUE_END = re.compile(rf"[{SEAM}|｜【\[。；•]|(?:19|20)\d\d[-/.年]\d|\s(?:on|in|[-–—·/])\s|\d+\s?次|\d\d:\d\d")
_SPACE_BY_HAN = re.compile(r"(?<=[^\x00-\xff])\s|\s(?=[^\x00-\xff])")
_NAMES = re.compile(r"[\u4e00-\u9fff]{2,4}(?: [\u4e00-\u9fff]{2,3})+(?= |$)")
_CLOSING_CREDIT = re.compile(r"[（(【]([^（()）【】]{4,50})[)）】]$")
_HAN = re.compile("[\u4e00-\u9fff]")
_COUNT = re.compile(rf"[\s{SEAM}\[（(]*+(\d{{1,3}}(?:,\d{{3}})+|\d{{1,9}})(?![\d.:/万wkK年-])")
_BRACKETS = {")": "(", "）": "（", "】": "【", "]": "["}
_LONGEST_NAME = 60
_MOST_ELEMENTS = 60


def find_credit(sheet: Sheet, nearby: list[Nearby], body: list[Line]) -> Found[str] | None:
    header = [near for near in nearby if near.side != "after"]
    signals = chain(
        _wechat_account(sheet),
        _labelled(header, "credit"),
        _named_element(header, "credit"),
        _in_logo(header),
        _beside_date(sheet, header),
        _in_meta(sheet, "credit"),
        _labelled([near for near in nearby if near.side == "after"], "credit"),
        _closing_credit(body),
        _labelled(header, "supplier"),
    )
    return next(signals, None)


def find_author(sheet: Sheet, nearby: list[Nearby]) -> Found[str] | None:
    header = [near for near in nearby if near.side != "after"]
    signals = chain(
        _labelled(header, "author"),
        _signed(sheet, header),
        _linked_author(sheet),
        _named_element(header, "author"),
        _labelled([near for near in nearby if near.side == "after"], "author"),
        _signed(sheet, [near for near in nearby if near.side == "after" and signed_by(near.text)]),
        # Chinese sites other than WeChat put their own or their builder's name in this tag.
        _in_meta(sheet, "author") if sheet.is_wechat or not sheet.is_chinese else (),
    )
    site = sheet.page.meta.get("og:site_name", "")
    return next((found for found in signals if found.rule == "author_label" or not site.startswith(found.value)), None)


def _name(value: str, several: bool = False) -> str | None:
    """The name that opens a field's value, or None if the field was left blank."""
    name = _VALUE_END.split(value.lstrip(f"{_PADDING}[【"), maxsplit=1)[0]
    name = signed_by(name) or name
    names = _NAMES.match(name) if several else None
    name = (names[0] if names else _first_name(name)).strip(_PADDING).rstrip("(（")
    for closing, opening in _BRACKETS.items():
        if closing in name and opening not in name:
            name = name.partition(closing)[0]
    if dates := dates_of(name):
        name = name[: dates[0].start].strip(_PADDING)
    plausible = 1 < len(name) <= _LONGEST_NAME and any(map(str.isalpha, name)) and not {"：", "{", "$"} & set(name)
    return name if plausible and name.lower() not in _BLANK and not _is_button(name) else None


def _first_name(text: str) -> str:
    """A space by Chinese ends a name, unless the next word names a department or an outlet too."""
    first, *others = _SPACE_BY_HAN.split(text)
    named = takewhile(lambda word: len(word) > 2 and word.endswith(_BODIES) and not is_furniture(word), others)
    return " ".join((first, *named))


def _is_button(name: str) -> bool:
    return is_furniture(name) or "://" in name


def _labelled(nearby: list[Nearby], kind: str) -> Iterator[Found[str]]:
    for near in nearby:
        for field in near.fields:
            if field.kind == kind and _is_own_label(near, field) and (name := _name(field.value, kind == "author")):
                yield Found(name, near.line.text, f"{kind}_label", near.line.box.node)


def _is_own_label(near: Nearby, field: Field) -> bool:
    """图片来源 and 经费来源 are about something else, but a byline's fields may run together."""
    if "。" in near.text:
        return False
    joined = field.start > 0 and _HAN.match(near.text, field.start - 1)
    return not joined or (field is not near.fields[0] and not near.text[: field.start].endswith(tuple(WORDS["other"])))


def _named_element(nearby: list[Nearby], role: str) -> Iterator[Found[str]]:
    for near in nearby:
        line = near.line
        texts = [(line.text_of(mark), mark.node) for mark in line.marks if role in mark.roles]
        texts += [(near.text, line.box.node)] if role in line.box.roles else []
        for text, node in texts:
            if not fields_of(text) and not text[:1].isdigit() and (name := _name(signed_by(text) or text)):
                yield Found(name, text, f"{role}_element", node)


def _in_logo(nearby: list[Nearby]) -> Iterator[Found[str]]:
    """The outlet's logo may stand after the label in place of its name."""
    for near in nearby:
        if any(field.kind == "credit" for field in near.fields):
            for mark in near.line.marks:
                text = mark.attributes.get("alt") or ""
                if mark.tag == "img" and text.endswith(_OUTLETS) and (name := _name(text)):
                    yield Found(name, text, "credit_logo", mark.node)


def _beside_date(sheet: Sheet, nearby: list[Nearby]) -> Iterator[Found[str]]:
    """News sites name the outlet next to the date, with no label."""
    for near in nearby:
        text = near.text.replace(SEAM, " ").replace("·", " ").replace("|", " ")
        if near.side == "below" and sheet.is_byline(near.line) and (dates := dates_of(text)):
            unlabelled = text[: near.fields[0].start] if near.fields else text
            for word in (*unlabelled[dates[0].end :].split()[:1], *unlabelled[: dates[0].start].split()[-1:]):
                if word.endswith(_OUTLETS) and len(word) > 2 and (name := _name(word)):
                    yield Found(name, near.line.text, "beside_date", near.line.box.node)


def _closing_credit(body: list[Line]) -> Iterator[Found[str]]:
    for line in [line for line in body if line.text][-1:]:
        if bracketed := _CLOSING_CREDIT.search(line.text[-60:]):
            for field in fields_of(bracketed[1])[:1]:
                if field.kind == "credit" and field.start == 0 and (name := _name(field.value)):
                    yield Found(name, bracketed[0], "closing_credit", line.box.node)


def _in_meta(sheet: Sheet, kind: str) -> Iterator[Found[str]]:
    for tag in WORDS["meta"][kind]:
        if name := _name(text := tidy(sheet.page.meta.get(tag, "")), kind == "author"):
            yield Found(name, text, f"meta_{kind}", meta_path(tag))


def _wechat_account(sheet: Sheet) -> Iterator[Found[str]]:
    if sheet.is_wechat and (found := wechat.account(sheet.page)):
        yield found


def _signed(sheet: Sheet, nearby: list[Nearby]) -> Iterator[Found[str]]:
    for near in nearby:
        text = near.line.text
        if sheet.is_byline(near.line) and (rest := signed_by(text) or text.partition(" by ")[2]):
            fields = fields_of(rest)
            if not rest[0].islower() and (name := _name(rest[: fields[0].start] if fields else rest, several=True)):
                yield Found(name, text, "signed", near.line.box.node)


def _linked_author(sheet: Sheet) -> Iterator[Found[str]]:
    stated = sheet.linked_data.get("author")
    people = stated if isinstance(stated, list) else [stated]
    names = [person.get("name") if isinstance(person, dict) else person for person in people]
    if text := ", ".join(name for name in names if isinstance(name, str) and _name(name)):
        yield Found(tidy(text), text, "linked_data", 'script[type="application/ld+json"]')


def find_clicks(sheet: Sheet, nearby: list[Nearby]) -> Found[int] | None:
    for near in nearby:
        for field in near.fields:
            if field.kind == "clicks" and (count := _COUNT.match(field.value)):
                clicks = int(count[1].replace(",", ""))
                if clicks and not _is_placeholder(sheet, near.line.box.node, count[1]):
                    return Found(clicks, near.line.text, "clicks_label", near.line.box.node)
    return None


def _is_placeholder(sheet: Sheet, box: LexborNode, number: str) -> bool:
    """Whether the number stands alone in an element that a script can find and fill."""
    for node in box.css("[id], [class], [url]")[:_MOST_ELEMENTS]:
        if node.text(strip=True) == number:
            attributes = node.attributes
            if attributes.keys() & {"id", "url", "data-url"}:
                return True
            selectors = [f".{name}" for name in (attributes.get("class") or "").split()]
            if any(selector in script for script in sheet.layout.scripts for selector in selectors):
                return True
    return False
