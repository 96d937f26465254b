"""What every pager is given, and what it answers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from caifeng.extract.lists import addresses
from caifeng.extract.lists.pagers.strips import Strip
from caifeng.extract.outline import Box, Outline

_PAGE_ARGUMENT = re.compile(r"""\(\s*+["']?(\d{1,6})["']?\s*+\)""")


@dataclass(frozen=True, slots=True)
class Paging:
    next: str | None = None
    has_more: bool | None = None  # None when this pager can't tell
    page_count: int | None = None
    total: int | None = None


@dataclass(frozen=True)
class ListPage:
    outline: Outline
    strips: Sequence[Strip]
    list_end: int  # the place among the outline's texts where the main list ends
    row_count: int

    @cached_property
    def strip(self) -> Strip | None:
        """The pager nearest the end of the main list."""
        return min(self.strips, key=lambda strip: self.distance(strip.start), default=None)

    @cached_property
    def is_first(self) -> bool:
        """Whether nothing suggests that this is a later page."""
        return not addresses.is_paged(self.outline.page.url or "") and not (self.strip and self.strip.goes_back)

    def distance(self, place: int) -> tuple[bool, int]:
        return place < self.list_end, abs(place - self.list_end)

    def goes_nowhere(self, link: Box) -> bool:
        """Whether a link calls for a page that the pager has already reached."""
        call = _PAGE_ARGUMENT.search(link.handler.replace("void(", ""))
        current = (self.strip.current if self.strip else None) or 1
        is_at_end = not self.strip or current >= max(self.strip.numbers, default=0)
        return bool(call and int(call[1]) <= current and is_at_end)

    def leading_to(self, href: str | None) -> Paging | None:
        """The answer for a link said to be next. On a last page it often leads to this page, or back to the first."""
        page = self.outline.page
        address = page.resolve(href) if href else None
        if not address or addresses.is_same_page(address, page.url or "?"):
            return None
        if self.strip and (self.strip.is_last or href in self.strip.earlier_hrefs):
            return None
        return Paging(address, True)


Pager = Callable[[ListPage], Paging | None]
