"""A "load more" button that carries the address of the rows which it appends."""

import re
from dataclasses import replace

from caifeng.extract.lists.pagers.anchors import is_disabled
from caifeng.extract.lists.pagers.paging import ListPage, Paging
from caifeng.extract.outline import Box, Outline
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("pagers")
_MORE = re.compile(rf"\W*+{any_of(_WORDS['more'])}\W*+", re.I)
_ATTRIBUTES: list[str] = _WORDS["more_attributes"]


def stated_call(page: ListPage) -> Paging | None:
    address = more_address(page.outline, page.list_end) if page.rows else None
    if not address:
        return None
    step = page.first_step("fragment", address)
    return Paging(has_more=True, step=replace(step, headers={"X-Requested-With": "XMLHttpRequest"}))


def more_address(outline: Outline, list_end: int) -> str | None:
    places = range(list_end, min(list_end + 4, len(outline.texts)))
    buttons = (outline.owners[place] for place in places if _MORE.fullmatch(outline.texts[place]))
    hrefs = (_stated(box) for button in buttons if not is_disabled(button) for box in button.lineage(3))
    href = next(filter(None, hrefs), None)
    return outline.page.resolve(href) if href else None


def _stated(box: Box) -> str | None:
    if box.href and box.href == box.get("href"):
        return None  # a plain link, for readers without scripts
    # With no number in it, a script has yet to add the page's.
    return next((href for href in map(box.get, _ATTRIBUTES) if any(map(str.isdecimal, href)) and "{" not in href), None)
