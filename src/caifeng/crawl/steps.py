"""Taking a pager's step, and what to try when the site doesn't answer it with rows."""

from dataclasses import replace

from caifeng.crawl.columns import Columns
from caifeng.crawl.frontier import Entry
from caifeng.crawl.reach import Reach
from caifeng.crawl.visit import Visitor
from caifeng.crawl.work import Work
from caifeng.extract.lists import read_listing
from caifeng.records import Listing, Problem, Row, Step

# The site took the request for a wrong one. A block or a pause is its answer to any request, and stands.
_MISUNDERSTOOD = ("page.not_a_list", "page.error_page", "page.dead", "page.server_error")


class Steps:
    def __init__(self, work: Work, visitor: Visitor, reach: Reach, columns: Columns) -> None:
        self._work = work
        self._visitor = visitor
        self._reach = reach
        self._columns = columns
        # They were made before this start, in a session that has ended.
        self._inherited = {e.key: e.link.step for e in work.agenda.entries.values() if e.link.step}

    async def take(self, entry: Entry, step: Step) -> Listing:
        try:
            listing = await self._visitor.take_step(step)
        except Problem as problem:
            is_stale = self._is_inherited(entry, step) and problem.note.code in ("page.forbidden", "page.login")
            if (is_stale or problem.note.code in _MISUNDERSTOOD) and (other := await self._afresh(entry, step)):
                return other
            if problem.note.code in _MISUNDERSTOOD and (other := await self._by_browser(entry, step)):
                return other
            raise
        if self._columns.adds_to(entry.link.column, listing):
            return listing
        listing = (await self._afresh(entry, step) if step.reader == "form" else None) or listing
        is_stuck = listing.has_more and not (listing.next or listing.step)
        return (await self._by_browser(entry, step) if is_stuck else None) or listing

    def _is_inherited(self, entry: Entry, step: Step) -> bool:
        return self._inherited.get(entry.key) is step

    async def _afresh(self, entry: Entry, step: Step) -> Listing | None:
        """Walk up to an inherited step from the list's own page, since each reply holds the key to the next."""
        if not self._is_inherited(entry, step):
            return None
        reply = await self._visitor.read(self._visitor.page_call(step.base))
        following = read_listing(self._work.parse(reply.body, reply.url)).step
        rows: list[Row] = []
        while following and following.reader == step.reader and following.number <= step.number:
            listing = await self._visitor.take_step(following)
            if following.number == step.number:
                return replace(listing, items=[*rows, *listing.items])
            # Rows that were published meanwhile have pushed others onto these pages.
            rows += [row for row in listing.items if self._columns.adds_to(entry.link.column, Listing([row]))]
            following = listing.step
        return None

    async def _by_browser(self, entry: Entry, step: Step) -> Listing | None:
        listing = await self._reach.list_by_browser(step.base)
        if listing is None:
            return None
        goes_another_way = listing.step is not None and (listing.step.reader, listing.step.url) != (
            step.reader,
            step.url,
        )
        return listing if goes_another_way or self._columns.adds_to(entry.link.column, listing) else None
