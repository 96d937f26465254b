"""Pagers whose next page is written in the markup."""

import re
from collections.abc import Iterator

from caifeng.extract.lists import addresses
from caifeng.extract.lists.pagers.paging import ListPage, Paging
from caifeng.extract.outline import Box, Zone
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("pagers")
_NEXT = re.compile(rf"\W*+{any_of(_WORDS['next'] + _WORDS['more'])}\W*+", re.I)
_ARROWS = (frozenset(_WORDS["next_arrows"]), frozenset(_WORDS["double_arrows"]))
_NEXT_NAMES = frozenset(_WORDS["next_names"])
_DISABLED = frozenset(_WORDS["disabled_names"])
_NEXT_PICTURE = re.compile(r"next|(?:angle|chevron|arrow|caret)[-_]right", re.I)
_OPTION = re.compile(r"(?:第|page)?\s*(\d{1,5})\s*(?:页|/\d+页?)?", re.I)


def next_links(page: ListPage) -> list[Box]:
    """The enabled links that say "next page", the nearest to the list first."""
    links = (link for link in page.outline.links if _says_next(page, link) and not is_disabled(link))
    return sorted((link for link in links if not page.goes_nowhere(link)), key=lambda link: page.distance(link.start))


def is_disabled(link: Box) -> bool:
    return any(
        box.is_named(_DISABLED) or "disabled" in box.attributes or box.get("aria-disabled") == "true"
        for box in link.lineage(2)
    )


def next_link(page: ListPage) -> Paging | None:
    return _first(page, (link.href for link in next_links(page)))


def next_number(page: ListPage) -> Paging | None:
    if not (strip := page.strip) or not strip.numbers:
        return None
    current = strip.current or (1 if min(strip.numbers) <= 2 and page.is_first else None)
    following = strip.numbers.get(current + 1) if current else None
    return page.leading_to(following.link.href) if following and following.link else None


def next_icon(page: ListPage) -> Paging | None:
    """An arrow or a picture. Carousels have them too, so it must be in a pager or lead to a numbered page."""
    if page.strip and page.strip.numbers and page.strip.current == max(page.strip.numbers):
        return None
    links = [
        link for link in page.outline.links if link.href and link.end - link.start < 2 and _is_in_pager(page, link)
    ]
    single, double = ([link for link in links if page.outline.text_of(link) in arrows] for arrows in _ARROWS)
    named = [link for link in links if _is_named_next(page, link)]
    return _first(page, (link.href for link in (*named, *single, *double) if not is_disabled(link)))


def head_link(page: ListPage) -> Paging | None:
    element = page.outline.page.tree.css_first("link[rel~=next][href]")
    href = element.attrs.get("href") if element else None
    return page.leading_to(href) if href and not addresses.suggests_article(href) else None


def drop_down(page: ListPage) -> Paging | None:
    """A menu of page numbers, whose values may be addresses."""
    for select in page.outline.page.tree.css("select"):
        options = select.css("option")
        numbers = (_OPTION.fullmatch(option.text().strip()) for option in options)
        if not options or not all(match and int(match[1]) == place for place, match in enumerate(numbers, 1)):
            continue
        chosen = next((place for place, option in enumerate(options, 1) if "selected" in option.attributes), None)
        current = (page.strip.current if page.strip else None) or chosen or 1
        value = (options[current].attrs.get("value") or "") if current < len(options) else ""
        if any(mark in value for mark in "./?") and (paging := page.leading_to(value)):
            return Paging(paging.next, True, len(options))
        if page.strip or "pag" in str(select.attributes).lower():
            return Paging(None, current < len(options) if chosen else None, len(options))
    return None


def _first(page: ListPage, hrefs: Iterator[str | None]) -> Paging | None:
    return next(filter(None, map(page.leading_to, hrefs)), None)


def _says_next(page: ListPage, link: Box) -> bool:
    if link.end - link.start > 3:
        return False
    if _NEXT.fullmatch(text := page.outline.text_of(link)):
        return True
    if len(text) > 2:
        return False
    parts = page.outline.boxes[link.order : min(link.last, link.order + 2) + 1]
    return any(_NEXT.fullmatch(box.get(name)) for box in parts for name in ("title", "aria-label", "alt", "value"))


def _is_in_pager(page: ListPage, link: Box) -> bool:
    if page.strip and page.strip.start <= link.start <= page.strip.end and page.strip.numbers:
        return True
    if link.end > link.start and len(page.outline.texts[link.start]) > 20:
        return False
    is_after_list = link.zone is not Zone.SIDE and 0 <= link.start - page.list_end <= 6
    return is_after_list and (addresses.is_paged(link.href or "") or any("pag" in box.names for box in link.lineage(3)))


def _is_named_next(page: ListPage, link: Box) -> bool:
    if "next" in link.get("rel").split() or any(box.is_named(_NEXT_NAMES) for box in link.lineage(2)):
        return True
    parts = page.outline.boxes[link.order + 1 : min(link.last, link.order + 2) + 1]
    return any(_NEXT_PICTURE.search(f"{box.names} {box.get('src')}") for box in parts)
