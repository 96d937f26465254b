"""A menu of page numbers, whose choice is an address, goes into one, or submits its form."""

import re
from dataclasses import replace

from selectolax.lexbor import LexborNode

from caifeng.extract.lists.pagers import postbacks
from caifeng.extract.lists.pagers.forms import enclosing_form, submitted
from caifeng.extract.lists.pagers.paging import ListPage, Paging
from caifeng.extract.outline.scripts import opened_address

_OPTION = re.compile(r"(?:第|page)?\s*(\d{1,5})\s*(?:页|/\d+页?)?", re.I)
_CHOICE = re.compile(r"this\.(?:options\[(?:this\.)?(?:options\.)?selectedIndex\]\.)?value")


def page_menu(page: ListPage) -> Paging | None:
    for select in page.outline.page.tree.css("select"):
        if not _counts_pages(options := select.css("option")):
            continue
        chosen = next((place for place, option in enumerate(options, 1) if "selected" in option.attributes), None)
        current = (page.strip.current if page.strip else None) or chosen or 1
        is_pager = bool(page.strip) or "pag" in str(select.attributes).lower()
        if current < len(options) and (paging := _choosing(page, select, options[current], is_pager)):
            return replace(paging, page_count=len(options))
        if is_pager:
            return Paging(None, current < len(options) if chosen else None, len(options))
    return None


def _counts_pages(options: list[LexborNode]) -> bool:
    numbers = (_OPTION.fullmatch(option.text().strip()) for option in options)
    return bool(options) and all(match and int(match[1]) == place for place, match in enumerate(numbers, 1))


def _choosing(page: ListPage, select: LexborNode, option: LexborNode, is_pager: bool) -> Paging | None:
    value = option.attrs.get("value") or option.text().strip()
    if any(mark in value for mark in "./?"):
        return page.leading_to(value)
    if not (is_pager or "页" in option.text()):
        return None  # months are numbered from 1 too
    handler = _CHOICE.sub(lambda _: f"'{value}'", select.attrs.get("onchange") or "")
    if address := opened_address(handler) or page.outline.functions.called_address(handler):
        return page.leading_to(address)
    return _submitting(page, select, value, handler)


def _submitting(page: ListPage, select: LexborNode, value: str, handler: str) -> Paging | None:
    form, name = enclosing_form(select), select.attrs.get("name")
    if not form or not name:
        return None
    if event := postbacks.event_fields(handler):
        return submitted(page, form, {name: value, **event})
    return submitted(page, form, {name: value}) if "submit(" in handler else None
