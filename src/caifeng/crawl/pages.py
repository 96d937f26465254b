"""Handling one entry: fetch it as its role needs, and hand what comes to whatever reads that."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from caifeng.crawl.browser import Browser
from caifeng.crawl.columns import Columns, deeper
from caifeng.crawl.fetcher import Fetcher
from caifeng.crawl.files import Files
from caifeng.crawl.follow import Follower
from caifeng.crawl.frontier import Entry, Link
from caifeng.crawl.indexes import Indexes
from caifeng.crawl.keeper import Keeper
from caifeng.crawl.reach import Reach, Sight
from caifeng.crawl.reasons import NOT_CONTENT
from caifeng.crawl.rereading import as_wrapped, read_as_archived
from caifeng.crawl.scope import is_included, is_root, scope_from
from caifeng.crawl.visit import Arrival, Visitor, note_validators
from caifeng.crawl.watch import Watch
from caifeng.crawl.work import Work
from caifeng.crawl.wrapping import Wrapped, wrap
from caifeng.extract.editions import read_sheet
from caifeng.extract.json_lists import detail_page, is_stand_in
from caifeng.extract.links import frames, is_file
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import Reading, read_page
from caifeng.extract.venues import site_name
from caifeng.extract.vocabulary import any_of, load
from caifeng.net.client import Call
from caifeng.records import Note, Problem, Row
from caifeng.text.focus import ON_TOPIC
from caifeng.urls import page_key

_SIGN_IN = re.compile(r"(?i)/(?:login|signin|sso|cas|oauth2?|authserver)\b")
_SITEMAP = re.compile(r"(?i)sitemap|\.xml|\.gz")
_BUSY = re.compile(any_of(load("links")["busy"]), re.I)


class Pages:
    def __init__(self, work: Work, fetcher: Fetcher, browser: Browser, keeper: Keeper, columns: Columns) -> None:
        self._work = work
        self._agenda = work.agenda
        self._keeper = keeper
        self._columns = columns
        self._visitor = Visitor(work, fetcher)
        self._follower = Follower(work, columns)
        self._files = Files(work, keeper)
        self._indexes = Indexes(work, fetcher, columns)
        self._reach = Reach(work, self._visitor, fetcher, browser)
        self.watch = Watch(work, self._visitor)

    async def handle(self, entry: Entry) -> None:
        """Settles the entry, or raises a `page.*` Problem."""
        link = entry.link
        if entry.reread:
            return await self._take(entry, await self._visitor.from_archive(entry))
        entry.fetched = datetime.now(UTC)
        if entry.kind == "file" and (self._work.options.files or entry.facts.get("is_unread")):
            entry.etag = entry.modified = ""  # only its text is archived, so a 304 would leave nothing to save
        if link.step:
            listing = await self._visitor.take_step(link.step)
            entry.kind = "list"
            self._work.settle_unarchived(entry, repr(listing.items).encode(errors="replace"))
            self._columns.turn(entry, listing)
        elif link.detail:
            await self._take(entry, await self._detail(link, link.detail))
        elif is_stand_in(link.url):
            raise Problem("page.no_address")
        else:
            await self._take(entry, await self._visitor.open(entry, self._call(link), partial(self._may_follow, entry)))
        return None

    def _call(self, link: Link) -> Call:
        if link.role == "attachment" or (link.row and is_file(link.url)):
            return self._files.call(link.url)
        if link.role == "index" or (link.role == "start" and _SITEMAP.search(link.url)):
            return self._indexes.call(link.url)
        # A row may lead to a file, and a start or its next page to a feed, with nothing in the address to say so.
        is_open = link.role in ("start", "next") or (link.row and self._work.options.attachments)
        return self._visitor.data_call(link.url) if is_open else self._visitor.page_call(link.url)

    async def _detail(self, link: Link, url: str) -> Arrival:
        reply = await self._visitor.read(self._visitor.data_call(url))
        html = detail_page(reply.body, Row(link.url, link.label, link.date), self._work.target.zone, self._work.limits)
        if html is None:
            raise self._visitor.wall(reply) or Problem("page.error_page")
        return Arrival(link.url, html.encode(errors="replace"), self._work.parse(html, link.url))

    def _may_follow(self, entry: Entry, url: str) -> bool:
        if entry.link.role == "start":
            return True
        known = self._agenda.entries.get(page_key(url))
        is_in_hand = known is not None and known is not entry and bool(known.kind or known.state == "waiting")
        return self._work.may_fetch(entry.link, url) and not is_in_hand

    async def _take(self, entry: Entry, arrival: Arrival) -> None:
        link = entry.link
        if (
            (link.row or link.parent)
            and is_root(arrival.url)
            and not is_root(link.url)
            and self._work.is_on_site(arrival.url)
        ):
            raise Problem("page.error_page")  # many sites send a missing page to their home page
        if not arrival.followed:
            self._pass_on(entry, arrival.url)
        elif link.role == "index" or (link.role == "next" and not arrival.page):
            self._indexes.take(entry, arrival)
        elif link.role == "start" and self._indexes.take_start(entry, arrival):
            pass
        elif arrival.page:
            await self._take_page(entry, arrival, arrival.page)
        elif link.role == "start":
            raise Problem("page.not_a_page")
        else:
            await self._files.take(entry, arrival)

    def _pass_on(self, entry: Entry, url: str) -> None:
        known = self._agenda.entries.get(page_key(url))
        if entry.link.role == "row" and known and known.kind in ("home", "list") and entry.link.date:
            raise Problem("page.error_page")  # sent back to its list
        if not self._work.may_fetch(entry.link, url) and _SIGN_IN.search(url):
            raise Problem("page.login")
        if self._work.may_fetch(entry.link, url):
            entry.kind = "redirect" if entry.link.role == "row" and not entry.fingerprint else entry.kind
            self._agenda.settle(entry, "skipped", Note("page.redirected"))
            entry.facts = {"same_as": page_key(url)}
            self._work.offer([replace(entry.link, url=url)])
        else:
            self._keeper.keep_row(entry, url)
            self._agenda.settle(entry, "skipped", Note("page.outside"))

    async def _take_page(self, entry: Entry, arrival: Arrival, page: ParsedPage) -> None:
        link = entry.link
        if sheet := read_sheet(page):
            self._store(entry, Sight(arrival, page, Reading("list")), "edition")
            return self._columns.turn_sheet(entry, sheet)
        is_home = is_root(arrival.url) or (link.role == "start" and is_root(link.url))
        sight = Sight(arrival, page, self._read(entry, page, is_home))
        if link.role in ("part", "attachment"):
            return self._take_part(entry, sight)
        wrapped = wrap(self._work.wrappers, page)
        sight = replace(sight, reading=as_wrapped(entry, page, sight.reading, wrapped))
        if not entry.reread and (wrapped.has_rows or not wrapped.items):
            sight = await self._reach.complete(entry, sight, is_home, has_rows=wrapped.has_rows)
            if sight.page is not page:
                wrapped = wrap(self._work.wrappers, sight.page)
                sight = replace(sight, reading=as_wrapped(entry, sight.page, sight.reading, wrapped))
        had_rows = bool(entry.facts.get("rows")) and link.role not in ("next", "page")
        await self._keep(entry, sight, wrapped)
        if sight.shortfall and (sight.reading.kind != "shell" or link.role != "link"):
            self._fall_short(entry, sight.shortfall)
        elif not (entry.items or entry.held_back or frames(page)):
            _raise_if_empty(entry, sight.reading, had_rows)
        return None

    def _read(self, entry: Entry, page: ParsedPage, is_home: bool) -> Reading:
        link, template = entry.link, self._work.site.template
        if entry.reread or link.detail:
            return read_as_archived(entry, page, template)
        reading = read_page(page, link.row, template, is_home)
        if reading.kind in NOT_CONTENT:
            is_busy = reading.kind == "error" and _BUSY.search(page.tree.text())
            raise Problem("page.busy" if is_busy else NOT_CONTENT[reading.kind])
        return reading

    def _take_part(self, entry: Entry, sight: Sight) -> None:
        if entry.link.role == "attachment":
            raise Problem("page.error_page")  # a page where a file should be
        self._keeper.forget(entry)
        if self._store(entry, sight, "part") and (parent := self._agenda.entries.get(entry.link.parent)):
            self._agenda.reread(parent)

    async def _keep(self, entry: Entry, sight: Sight, wrapped: Wrapped) -> None:
        reading = sight.reading
        if reading.kind in NOT_CONTENT:
            raise Problem(NOT_CONTENT[reading.kind])
        if (
            entry.fingerprint
            and reading.kind != "article"
            and not (wrapped.items or (entry.link.role == "menu" and reading.listing))
        ):
            reason = sight.shortfall or Note("page.error_page")
            raise Problem(reason.code, **reason.values)  # whatever it is now, it doesn't replace a good record
        self._store(entry, sight, reading.kind)
        if left_out := self._left_out(entry, reading):
            self._agenda.settle(entry, "skipped", left_out)
        elif not self.watch.holds_back(entry, reading.article if reading.kind == "article" else None, wrapped):
            await self._keeper.keep_page(entry, sight.page, reading, wrapped)
        if not (entry.reason and entry.reason.code == "page.barren"):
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
        if site.scope.folder == "/" and not self._work.options.only:
            self._indexes.look_for(entry, sight.page)

    def _fall_short(self, entry: Entry, reason: Note) -> None:
        if entry.facts.get("rows"):
            entry.facts |= {"cut": True, "why": [reason.code, reason.values]}
        else:
            raise Problem(reason.code, **reason.values)


def _raise_if_empty(entry: Entry, reading: Reading, had_rows: bool) -> None:
    """A row that leads to nothing, and a column that has lost its rows, must show in the report."""
    if entry.link.role == "row" and entry.kind == "other" and (entry.link.date or not reading.article):
        raise Problem("page.no_article" if entry.link.date else "page.blank")
    if had_rows and not (entry.facts.get("rows") or reading.rows or (reading.listing and reading.listing.step)):
        raise Problem("page.emptied")
