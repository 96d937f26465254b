"""Articles that their site has taken down. The record stays, with a flag."""

from caifeng.crawl.frontier import Entry
from caifeng.crawl.keeper import Keeper
from caifeng.crawl.rereading import keep_again
from caifeng.crawl.visit import Visitor
from caifeng.crawl.work import Work
from caifeng.records import Note, Problem
from caifeng.urls import page_key


class Withdrawals:
    def __init__(self, work: Work, visitor: Visitor, keeper: Keeper) -> None:
        self._work = work
        self._visitor = visitor
        self._keeper = keeper
        self._is_site_up = False

    async def explain(self, entry: Entry, reason: Note) -> Note:
        """The reason for a failed fetch, which becomes `page.withdrawn` if a held article is gone."""
        is_gone = reason.values.get("status") in (404, 410) or reason.values.get("is_deleted")
        # A page that is held back has a redesign in its archive, from which no good record would come.
        if not (is_gone and entry.is_recheckable) or entry.held_back or entry.link.role == "start":
            return reason
        if not entry.withdrawn:
            if fault := await self._fault_of_site():
                return fault
            entry.withdrawn = True
            if entry.is_expired:
                self._work.agenda.batch.withdrawn.append(entry.key)
            else:
                await keep_again(self._work, self._keeper, entry)
        return Note("page.withdrawn")

    async def _fault_of_site(self) -> Note | None:
        """A site that has moved or broken answers 404 to everything, and has withdrawn nothing."""
        start = self._work.agenda.entries[page_key(self._work.target.url)]
        if not (self._is_site_up or self._work.is_fresh(start)):
            try:
                await self._visitor.open(Entry("", start.link), self._visitor.page_call(start.link.url), lambda _: True)
            except Problem as problem:
                return Note("page.site_down") if problem.note.code == "page.dead" else problem.note
        self._is_site_up = True
        return None
