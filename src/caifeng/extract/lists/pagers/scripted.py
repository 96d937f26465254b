"""Pagers whose links call a function: one in the page that builds an address, a postback, or an API."""

import re

from caifeng.extract.lists.pagers.anchors import next_links
from caifeng.extract.lists.pagers.paging import ListPage, Paging
from caifeng.extract.lists.pagers.strips import handler_of, is_live
from caifeng.extract.outline import Box
from caifeng.extract.outline.scripts import opened_address
from caifeng.extract.vocabulary import any_of, load

_CALL = re.compile(r"""([\w$]{1,40})\(\s*+["']?(\d{1,6})["']?\s*+\)""")
_MORE = re.compile(any_of(load("pagers")["more"]), re.I)
_LONGEST_FUNCTION = 800


def page_function(page: ListPage) -> Paging | None:
    """`goPage(2)`, where the page defines `goPage` as going to an address made of literals and that number."""
    for link in _forward_links(page):
        if not (call := _CALL.search(handler_of(link))) or _goes_nowhere(page, link):
            continue
        definition = re.search(rf"function\s++{re.escape(call[1])}\s*+\(\s*+([\w$]++)\s*+\)", page.script)
        if not definition:
            continue
        body = page.script[definition.end() : definition.end() + _LONGEST_FUNCTION].partition("function")[0]
        # With a branch for page 1 and another for the rest, the last assignment is the one with the number.
        for statement in body.split(";"):
            address = opened_address(statement, {definition[1]: "\0"})
            if address and "\0" in address:
                return page.leading_to(address.replace("\0", call[2]))
    return None


def higher_number(page: ListPage) -> Paging | None:
    strip = page.strip
    return Paging(None, max(strip.numbers) > strip.current) if strip and strip.numbers and strip.current else None


def next_button(page: ListPage) -> Paging | None:
    """A live "next page" or "load more" that has no address."""
    outline = page.outline
    beside = [link for link in next_links(page) if _is_beside_list(page, link.start)]
    if any(is_live(link) and not link.href and not _goes_nowhere(page, link) for link in beside):
        return Paging(None, True)
    after = range(page.list_end, min(page.list_end + 4, len(outline.texts)))
    return Paging(None, True) if any(_MORE.fullmatch(outline.texts[place].strip(".…+ ")) for place in after) else None


def _forward_links(page: ListPage) -> list[Box]:
    strip = page.strip
    following = strip.numbers.get(strip.current + 1) if strip and strip.current else None
    return [*next_links(page)[:2], *([following.link] if following and following.link else [])]


def _is_beside_list(page: ListPage, place: int) -> bool:
    return 0 <= place - page.list_end <= 6 or bool(page.strip and page.strip.start <= place <= page.strip.end)


def _goes_nowhere(page: ListPage, link: Box) -> bool:
    """Whether a link asks for a page that the pager has already reached."""
    call, strip = _CALL.search(handler_of(link)), page.strip
    current = (strip.current if strip else None) or 1
    return bool(call and int(call[2]) <= current and (not strip or current >= max(strip.numbers, default=0)))
