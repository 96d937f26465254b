"""What a reader would click for the next page, when that is a script's call and not an address."""

import re
from collections.abc import Iterator

from caifeng.extract.lists.pagers.anchors import is_disabled, next_icons, next_links, numbered_link
from caifeng.extract.lists.pagers.paging import ListPage
from caifeng.extract.outline import Box

_NUMBER = re.compile(r"""[(,=]\s*+["']?(?:Page\$)?(\d{1,6})(?![\w$.])""")
_GRID_NEXT = "Page$Next"


def forward_calls(page: ListPage) -> Iterator[Box]:
    """The enabled controls that call for the next page, the surest first."""
    if not page.rows or (page.strip and page.strip.is_last):
        return
    calling = [link for link in page.outline.links if not link.href and link.handler and not is_disabled(link)]
    if not calling:
        return
    worded = [link for link in next_links(page) if page.is_beside_list(link.start)]
    # A grid's "..." and a pager's bare pictures show what they do only in their calls.
    unworded = [link for link in calling if _asks_for_next(page, link)]
    known = set(calling)
    yield from (link for link in (*worded, numbered_link(page), *unworded, *next_icons(page)) if link and link in known)


def called_number(handler: str) -> int | None:
    number = _NUMBER.search(handler.replace("void(0", ""))
    return int(number[1]) if number else None


def _asks_for_next(page: ListPage, link: Box) -> bool:
    if not page.is_beside_list(link.start):
        return False
    is_in_strip = bool(page.strip and page.strip.start <= link.start <= page.strip.end)
    is_following = page.current is not None and called_number(link.handler) == page.current + 1
    return _GRID_NEXT in link.handler or (is_in_strip and is_following)
