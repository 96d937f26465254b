"""What every pager is given, and what it answers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from caifeng.extract.lists import addresses
from caifeng.extract.lists.pagers.strips import Strip
from caifeng.extract.outline import Box, Outline
from caifeng.records import Row, Step
from caifeng.urls import digest

_PAGE_ARGUMENT = re.compile(r"""\(\s*+["']?(\d{1,6})["']?\s*+\)""")
_PAGE_IN_QUERY = re.compile(r"[?&]page(?:no|num|index)?=(\d{1,6})(?:&|$)", re.I)


@dataclass(frozen=True, slots=True)
class Paging:
    next: str | None = None
    has_more: bool | None = None  # None when this pager can't tell
    page_count: int | None = None
    total: int | None = None
    step: Step | None = None  # when the next page takes more than opening an address
    drops_rows: bool = False  # the step reads the list from its start, and the rows in view are no part of it


@dataclass(frozen=True)
class ListPage:
    outline: Outline
    strips: Sequence[Strip]
    list_end: int  # the place among the outline's texts where the main list ends
    rows: Sequence[Row]
    has_own_rows: bool  # false when the best that it shows is a sidebar or a few stray links

    @property
    def row_count(self) -> int:
        return len(self.rows)

    @cached_property
    def strip(self) -> Strip | None:
        """The pager nearest the end of the main list."""
        return min(self.strips, key=lambda strip: self.distance(strip.start), default=None)

    @cached_property
    def is_first(self) -> bool:
        """Whether nothing suggests that this is a later page."""
        return not addresses.is_paged(self.outline.page.url or "") and not (self.strip and self.strip.goes_back)

    @cached_property
    def current(self) -> int | None:
        stated = self.strip.current if self.strip else None
        may_open = not self.strip or min(self.strip.numbers, default=1) <= 2
        return stated or (1 if may_open and self.is_first else None)

    def is_beside_list(self, place: int) -> bool:
        return 0 <= place - self.list_end <= 6 or bool(self.strip and self.strip.start <= place <= self.strip.end)

    def first_step(self, reader: str, url: str, body: str | None = None, **state: Any) -> Step:
        """It remembers the rows that this page shows."""
        state.setdefault("shown", marks(self.rows))
        base = self.outline.page.url or ""
        headers = {} if body is None else {"Content-Type": "application/x-www-form-urlencoded"}
        return Step(reader, url, base, name=digest(base.encode())[:12], body=body, headers=headers, state=state)

    def from_start(self, reader: str, url: str, body: str | None = None, total: int | None = None) -> Paging:
        """The answer for a call that gives the whole list, whether or not the page shows some of it."""
        step = self.first_step(reader, url, body, total=total, shown=marks(self.rows) if self.has_own_rows else [])
        return Paging(None, True, None, total, step, drops_rows=not self.has_own_rows)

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
        return None if self._is_past_end(address) else Paging(address, True)

    def _is_past_end(self, address: str) -> bool:
        """Some pagers add 1 whatever the page. Being its highest number isn't enough: many show ten at a time."""
        if not (strip := self.strip):
            return False
        number = _PAGE_IN_QUERY.search(address)
        if number and strip.page_count and int(number[1]) > max([strip.page_count, *strip.numbers]):
            return True
        return strip.ends_here or (self.is_first and strip.total == self.row_count > 0 and not strip.numbers)


def marks(rows: Sequence[Row]) -> list[str]:
    """Short stand-ins for rows, by which a step knows a reply that only repeats the one before."""
    return [digest(row.url.encode(errors="replace"))[:8] for row in rows]


def unseen(rows: Sequence[Row], step: Step) -> list[Row]:
    shown = set(step.state.get("shown", ()))
    return [row for row, mark in zip(rows, marks(rows), strict=True) if mark not in shown]


Pager = Callable[[ListPage], Paging | None]
