"""What a reader would click for the next page, when that is a script's call and not an address."""

import re

from caifeng.extract.lists.pagers.anchors import is_disabled, next_icons, next_links, numbered_link
from caifeng.extract.lists.pagers.paging import ListPage
from caifeng.extract.outline import Box

_NUMBER = re.compile(r"""[(,=]\s*+["']?(?:Page\$)?(\d{1,6})(?![\w$.])""")
_GRID_NEXT = "Page$Next"
_ELLIPSES = ("...", "…", "……")
_MOST_TRIED = 4


def forward_calls(page: ListPage) -> list[Box]:
    """The enabled controls that call for the next page, the surest first."""
    calling = [link for link in page.outline.links if not link.href and link.handler and not is_disabled(link)]
    if not calling or not page.rows or (page.strip and page.strip.is_last):
        return []
    worded = [link for link in next_links(page) if page.is_beside_list(link.start)]
    # A pager's bare pictures show what they do only in their calls.
    unworded = [link for link in calling if _asks_for_next(page, link)]
    likely, known = (*worded, numbered_link(page), *unworded, *next_icons(page), _more_numbers(page)), set(calling)
    return [link for link in likely if link and link in known][:_MOST_TRIED]


def called_number(handler: str) -> int | None:
    number = _NUMBER.search(handler.replace("void(0", ""))
    return int(number[1]) if number else None


def _asks_for_next(page: ListPage, link: Box) -> bool:
    if not page.is_beside_list(link.start):
        return False
    is_in_strip = bool(page.strip and page.strip.start <= link.start <= page.strip.end)
    is_following = page.current is not None and called_number(link.handler) == page.current + 1
    return _GRID_NEXT in link.handler or (is_in_strip and is_following)


def _more_numbers(page: ListPage) -> Box | None:
    """At the end of the numbers that a grid shows, "..." opens the next of them."""
    strip, outline = page.strip, page.outline
    if not strip or not strip.numbers or strip.current != max(strip.numbers):
        return None
    place = strip.numbers[max(strip.numbers)].end
    return outline.owners[place].link if place < strip.end and outline.texts[place] in _ELLIPSES else None
