"""Watching each wrapper's fields, and the automatic ones, and mending them after a redesign.

A page whose values have changed is held back until the run has read everything. Then either the fields look as they
usually do, or the wrapper is relearned from pages whose values are known, or the page's old records stay.
"""

from caifeng.crawl.frontier import Entry
from caifeng.crawl.visit import Visitor
from caifeng.crawl.watch.fields import FieldCheck, filled_fields, usual_of
from caifeng.crawl.watch.mending import mend
from caifeng.crawl.work import Work
from caifeng.crawl.wrapping import AUTOMATIC, Wrapped
from caifeng.records import Article, Note, Problem

__all__ = ["Watch"]


class Watch:
    def __init__(self, work: Work, visitor: Visitor) -> None:
        self._work = work
        self._visitor = visitor
        self._cleared: set[str] = set()
        self._failed: set[str] = set()

    def holds_back(self, entry: Entry, article: Article | None, wrapped: Wrapped) -> bool:
        """Whether the page's records must wait for the review. After it, raises for those that stay as they were."""
        wrappers, digests = self._work.wrappers, wrapped.digests
        filled = filled_fields(article and wrapped.article(article))
        changed = {name for name in wrappers if name and digests.get(name) != entry.items.get(name)}
        if (entry.held_back or not entry.reread) and set(entry.filled) - set(filled):
            changed.add(AUTOMATIC)
        doubted = {name for name in changed if usual_of(self._work, name)}
        entry.held_back = bool(doubted)
        if doubted & self._failed:
            raise Problem("page.redesigned")
        if any(name and name not in digests and not wrappers[name].rows for name in doubted & self._cleared):
            raise Problem("page.error_page")  # the wrapper is sound, so it is this page that has lost its item
        entry.held_back = bool(doubted - self._cleared)
        if not entry.held_back:
            entry.filled = filled
        return entry.held_back

    async def review(self) -> list[Note]:
        """Queues the pages to read again, and returns what the report must say."""
        notes = []
        for name in (*filter(None, self._work.wrappers), AUTOMATIC):
            if self._work.search:  # pages of many sites have no usual look
                self._cleared.add(name)
            else:
                notes += await self._review(await FieldCheck.of_run(self._work, name))
        self._work.keep_site()
        for entry in self._work.agenda.entries.values():
            if entry.held_back and entry.state in ("stored", "unchanged"):
                self._work.agenda.reread(entry)
        return notes

    async def _review(self, check: FieldCheck) -> list[Note]:
        name, notes = check.name, []
        if broken := check.broken():
            is_mended, told = await mend(check, [note.values["field"] for note in broken], self._visitor)
            notes = [Note("run.wrapper_broke", {"name": name}) if name else Note("run.fields_broke"), *broken, *told]
            # A new column may simply lack a field: with no good record at stake, that is told once.
            if not is_mended and (name or any(entry.held_back for entry in check.expected)):
                self._failed.add(name)
                return notes
        self._cleared.add(name)
        check.keep_as_usual(is_new_start=bool(broken))
        return notes
