"""What comes of an HTML page once it is in hand: its reading, its records, its place in the archive, its links."""

import re
from dataclasses import replace

from caifeng.crawl.columns import Columns, deeper
from caifeng.crawl.follow import Follower
from caifeng.crawl.frontier import Entry
from caifeng.crawl.indexes import Indexes
from caifeng.crawl.keeper import Keeper
from caifeng.crawl.maps.shelf import Onward, shelve, sift
from caifeng.crawl.reach import Reach, Sight
from caifeng.crawl.reasons import NOT_CONTENT
from caifeng.crawl.rereading import as_wrapped, read_as_archived
from caifeng.crawl.scope import is_included, is_root, scope_from
from caifeng.crawl.searching import reason_to_leave_out
from caifeng.crawl.visit import Arrival, note_validators
from caifeng.crawl.watch import Watch
from caifeng.crawl.work import Work
from caifeng.crawl.wrapping import Wrapped, wrap
from caifeng.extract.editions import read_sheet
from caifeng.extract.kinds.walls import says_deleted
from caifeng.extract.links import frames
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import Reading, read_page
from caifeng.extract.venues import site_name
from caifeng.extract.vocabulary import any_of, load
from caifeng.records import ListedMap, Note, Problem
from caifeng.text.focus import ON_TOPIC

_BUSY = re.compile(any_of(load("links")["busy"]), re.I)


class Intake:
    def __init__(
        self, work: Work, keeper: Keeper, columns: Columns, indexes: Indexes, reach: Reach, watch: Watch
    ) -> None:
        self._work = work
        self._agenda = work.agenda
        self._keeper = keeper
        self._columns = columns
        self._indexes = indexes
        self._reach = reach
        self._watch = watch
        self._follower = Follower(work, columns)
        self._onward = Onward(work)

    async def take(self, entry: Entry, arrival: Arrival, page: ParsedPage) -> None:
        link = entry.link
        if sheet := read_sheet(page):
            self._store(entry, Sight(arrival, page, Reading("list")), "edition")
            is_wanted = not self._work.chosen or self._work.chosen.holds(entry)
            return self._columns.turn_sheet(entry, sheet) if is_wanted else None
        is_home = is_root(arrival.url) or (link.role == "start" and is_root(link.url))
        reading = self._read(entry, page, is_home)
        if reading.listing:
            reading = replace(reading, listing=self._columns.ended(entry, reading.listing))
        sight = Sight(arrival, page, reading)
        if link.role in ("part", "attachment"):
            return self._take_part(entry, sight)
        sight, wrapped, maps = self._sort_out(entry, sight)
        if not (entry.reread or maps) and (wrapped.has_rows or not wrapped.items):
            sight = await self._reach.complete(entry, sight, is_home, has_rows=wrapped.has_rows)
            if sight.page is not page:
                sight, wrapped, maps = self._sort_out(entry, sight)
        had_rows = bool(entry.facts.get("rows")) and link.role not in ("next", "page")
        await self._keep(entry, sight, wrapped, maps)
        if sight.shortfall and (sight.reading.kind != "shell" or link.role != "link"):
            self._fall_short(entry, sight.shortfall)
        elif not (entry.items or maps or entry.held_back or frames(page)):
            _raise_if_empty(entry, sight.reading, had_rows)
        return None

    def _sort_out(self, entry: Entry, sight: Sight) -> tuple[Sight, Wrapped, list[ListedMap]]:
        """What the wrappers read and the maps that it lists change what else the page is."""
        wrapped = wrap(self._work.wrappers, sight.page)
        reading, maps = sift(self._work, entry, sight.page, sight.reading)
        return replace(sight, reading=as_wrapped(entry, sight.page, reading, wrapped)), wrapped, maps

    def _read(self, entry: Entry, page: ParsedPage, is_home: bool) -> Reading:
        link, template = entry.link, self._work.site.template
        if entry.reread or link.detail:
            return read_as_archived(entry, page, template)
        reading = read_page(page, link.row, template, is_home)
        if reading.kind in NOT_CONTENT:
            raise _wall(page, reading)
        return reading

    def _take_part(self, entry: Entry, sight: Sight) -> None:
        if entry.link.role == "attachment":
            raise Problem("page.error_page")  # a page where a file should be
        self._keeper.forget(entry)
        if self._store(entry, sight, "part") and (parent := self._agenda.entries.get(entry.link.parent)):
            self._agenda.reread(parent)

    async def _keep(self, entry: Entry, sight: Sight, wrapped: Wrapped, maps: list[ListedMap]) -> None:
        reading = sight.reading
        if reading.kind in NOT_CONTENT:
            raise _wall(sight.page, reading)
        if (
            entry.fingerprint
            and reading.kind != "article"
            and not (wrapped.items or (entry.link.role == "menu" and reading.listing))
        ):
            reason = sight.shortfall or Note("page.error_page")
            raise Problem(reason.code, **reason.values)  # whatever it is now, it doesn't replace a good record
        if entry.link.role == "menu" and reading.listing:
            entry.filled = []  # a column that showed its only article now has a list, and has lost no field
        entry.withdrawn &= entry.reread
        self._store(entry, sight, reading.kind)
        if left_out := reason_to_leave_out(self._work, entry, sight.page, reading) or self._left_out(entry, reading):
            self._agenda.settle(entry, "skipped", left_out)
        elif not self._watch.holds_back(entry, reading.article if reading.kind == "article" else None, wrapped):
            shelve(self._work, entry, sight.page, maps)
            await self._keeper.keep_page(entry, sight.page, reading, wrapped)
        if self._work.options.is_recheck_alone:
            return
        if not (entry.reason and entry.reason.code == "page.barren"):
            self._onward.follow(entry, sight.page, reading)
            self._follower.follow(entry, sight.page, reading, wrapped.row_marks)
        self._work.offer(replace(deeper(entry), url=row.url, role="menu", label=row.title) for row in sight.menu)

    def _left_out(self, entry: Entry, reading: Reading) -> Note | None:
        """Scores the page for the source's focus. An article that is already held stays."""
        focus, article = self._work.focus, reading.article
        if focus and article:
            entry.score = focus.page(article.title or "", article.body)
        elif focus:
            entry.score = focus.page(
                entry.link.column_name or entry.link.label, "\n".join(row.title for row in reading.rows)
            )
        if reading.kind != "article" or entry.fingerprint:
            return None
        if not is_included(entry.link, self._work.options):
            return Note("page.not_included")
        return Note("page.off_topic") if focus and entry.score < ON_TOPIC else None

    def _store(self, entry: Entry, sight: Sight, kind: str) -> bool:
        """Archive the page and settle its entry. Returns whether anything about it is new."""
        is_new = self._work.archive(entry, sight.arrival.content, sight.arrival.url) or entry.reread
        entry.kind = kind
        note_validators(entry, sight.arrival)
        self._agenda.settle(entry, "stored" if is_new else "unchanged")
        if entry.link.role == "start":
            self._meet_site(entry, sight)
        return is_new

    def _meet_site(self, entry: Entry, sight: Sight) -> None:
        site = self._work.site
        site.scope = scope_from(self._work.target.url, sight.page, entry.kind)
        site.name = site_name(sight.page) or site.name
        self._work.keep_site()
        if self._work.chosen:
            self._work.offer(self._work.chosen.links(entry, sight.page, deeper(entry)))
        elif site.scope.folder == "/" and not self._work.options.only:
            self._indexes.look_for(entry, sight.page)

    def _fall_short(self, entry: Entry, reason: Note) -> None:
        if entry.facts.get("rows"):
            entry.facts |= {"cut": True, "why": [reason.code, reason.values]}
        else:
            raise Problem(reason.code, **reason.values)


def _wall(page: ParsedPage, reading: Reading) -> Problem:
    if reading.kind != "error":
        return Problem(NOT_CONTENT[reading.kind])
    if _BUSY.search(page.tree.text()):
        return Problem("page.busy")
    return Problem("page.error_page", is_deleted=True) if says_deleted(page) else Problem("page.error_page")


def _raise_if_empty(entry: Entry, reading: Reading, had_rows: bool) -> None:
    """A row that leads to nothing, and a column that has lost its rows, must show in the report."""
    if entry.link.role == "row" and entry.kind == "other" and (entry.link.date or not reading.article):
        raise Problem("page.no_article" if entry.link.date else "page.blank")
    if had_rows and not (entry.facts.get("rows") or reading.rows or (reading.listing and reading.listing.step)):
        raise Problem("page.emptied")
