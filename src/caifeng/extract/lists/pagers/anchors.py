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


def next_links(page: ListPage) -> list[Box]:
    """The enabled links that say "next page", the nearest to the list first."""
    links = (link for link in page.outline.links if says_next(page, link) and not is_disabled(link))
    return sorted((link for link in links if not page.goes_nowhere(link)), key=lambda link: page.distance(link.start))


def is_disabled(link: Box) -> bool:
    return any(
        box.is_named(_DISABLED) or "disabled" in box.attributes or box.get("aria-disabled") == "true"
        for box in link.lineage(2)
    )


def next_link(page: ListPage) -> Paging | None:
    return _first(page, (link.href for link in next_links(page)))


def next_number(page: ListPage) -> Paging | None:
    link = numbered_link(page)
    return page.leading_to(link.href) if link else None


def numbered_link(page: ListPage) -> Box | None:
    """The link that shows the next page's number."""
    following = page.strip.numbers.get(page.current + 1) if page.strip and page.current else None
    return following.link if following else None


def next_icon(page: ListPage) -> Paging | None:
    return _first(page, (link.href for link in next_icons(page)))


def next_icons(page: ListPage) -> list[Box]:
    """Arrows and pictures. Carousels have them too, so each must be in a pager or lead to a numbered page."""
    if page.strip and page.strip.numbers and page.strip.current == max(page.strip.numbers):
        return []
    links = [link for link in page.outline.links if link.end - link.start < 2 and _is_in_pager(page, link)]
    single, double = ([link for link in links if page.outline.text_of(link) in arrows] for arrows in _ARROWS)
    named = [link for link in links if _is_named_next(page, link)]
    return [link for link in (*named, *single, *double) if not is_disabled(link)]


def head_link(page: ListPage) -> Paging | None:
    element = page.outline.page.tree.css_first("link[rel~=next][href]")
    href = element.attrs.get("href") if element else None
    return page.leading_to(href) if href and not addresses.suggests_article(href) else None


def _first(page: ListPage, hrefs: Iterator[str | None]) -> Paging | None:
    return next(filter(None, map(page.leading_to, hrefs)), None)


def says_next(page: ListPage, link: Box) -> bool:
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
    is_named = any("pag" in box.names.lower() for box in link.lineage(3))
    return is_after_list and (is_named or addresses.is_paged(link.href or ""))


def _is_named_next(page: ListPage, link: Box) -> bool:
    if "next" in link.get("rel").split() or any(box.is_named(_NEXT_NAMES) for box in link.lineage(2)):
        return True
    parts = page.outline.boxes[link.order + 1 : min(link.last, link.order + 2) + 1]
    return any(_NEXT_PICTURE.search(f"{box.names} {box.get('src')}") for box in parts)
