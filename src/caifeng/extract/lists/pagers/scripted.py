"""Pagers that show another page but give it no address: what only their own scripts can turn."""

import re

from caifeng.extract.lists.pagers.anchors import next_links
from caifeng.extract.lists.pagers.paging import ListPage, Paging
from caifeng.extract.lists.pagers.strips import is_live
from caifeng.extract.vocabulary import any_of, load

_MORE = re.compile(any_of(load("pagers")["more"]), re.I)


def higher_number(page: ListPage) -> Paging | None:
    strip = page.strip
    return Paging(None, max(strip.numbers) > strip.current) if strip and strip.numbers and strip.current else None


def next_button(page: ListPage) -> Paging | None:
    """A live "next page" or "load more" that has no address."""
    outline = page.outline
    beside = [link for link in next_links(page) if page.is_beside_list(link.start)]
    if any(is_live(link) and not link.href for link in beside):
        return Paging(None, True)
    after = range(page.list_end, min(page.list_end + 4, len(outline.texts)))
    return Paging(None, True) if any(_MORE.fullmatch(outline.texts[place].strip(".…+ ")) for place in after) else None
