"""A page's main list: its rows, its name and its next page."""

from functools import cached_property

from caifeng.extract.lists.blocks import Block, find_blocks, with_pinned
from caifeng.extract.lists.columns import find_column
from caifeng.extract.lists.pagers import find_paging
from caifeng.extract.lists.pagers.paging import ListPage
from caifeng.extract.lists.pagers.strips import Strip, find_strips
from caifeng.extract.lists.rows import resolved
from caifeng.extract.lists.vacancy import without_strays
from caifeng.extract.outline import Outline, Zone
from caifeng.extract.page import ParsedPage
from caifeng.records import Listing, Row

__all__ = ["PageLists", "read_listing"]


def read_listing(page: ParsedPage) -> Listing:
    return PageLists(Outline(page)).listing


class PageLists:
    """The lists on one page, each question about them answered when it is first asked."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline

    @cached_property
    def strips(self) -> list[Strip]:
        return find_strips(self.outline)

    @cached_property
    def blocks(self) -> list[Block]:
        return find_blocks(self.outline, self.strips)

    @cached_property
    def main(self) -> Block | None:
        """The page's own list. An empty column has none, whatever its sidebar shows."""
        blocks = without_strays(self.outline, self.blocks, self.strips)
        best = next(iter(blocks), None)
        if best and best.is_aside:
            own = next((block for block in blocks if not block.is_aside and block.dated > 0.5), None)
            # Some pagers keep the rows hidden until a script has dealt them out.
            is_waiting = best.follows_trail and best.slots[0].link.zone is Zone.HIDDEN
            return own or (best if is_waiting or not self.outline.trail else None)
        return best

    @cached_property
    def listing(self) -> Listing:
        main = self.main
        items = resolved(self.outline, with_pinned(self.outline, main, self.blocks)) if main else []
        is_own = main is not None and self._is_surely_own(main)
        paging = find_paging(ListPage(self.outline, self.strips, main.end if main else 0, items, is_own))
        if paging.drops_rows:
            main, items = None, []
        column = find_column(self.outline, main.start if main else None)
        return Listing(
            items=items,
            next=paging.next,
            step=paging.step,
            has_more=bool(paging.has_more),
            column=column,
            page_count=paging.page_count,
            total=paging.total,
        )

    @cached_property
    def rows(self) -> list[Row]:
        """The rows of every list, the main one's first."""
        known = {row.url for row in self.listing.items}
        others = resolved(self.outline, [row for block in self.blocks if block is not self.main for row in block.rows])
        return [*self.listing.items, *(row for row in others if row.url not in known)]

    def _is_surely_own(self, main: Block) -> bool:
        is_above_trail = bool(self.outline.trail and main.end <= self.outline.trail.start)
        return main.is_paged or (not main.is_aside and not is_above_trail and (main.follows_trail or main.dated > 0.5))
