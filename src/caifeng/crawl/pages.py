"""Handling one entry: fetch it as its role needs, and hand what comes to whatever reads that."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from caifeng.crawl.browser import Browser
from caifeng.crawl.columns import Columns
from caifeng.crawl.fetcher import Fetcher
from caifeng.crawl.files import Files
from caifeng.crawl.frontier import Entry, Link
from caifeng.crawl.indexes import Indexes
from caifeng.crawl.intake import Intake
from caifeng.crawl.keeper import Keeper
from caifeng.crawl.maps.files import MapFiles
from caifeng.crawl.maps.services import Services
from caifeng.crawl.reach import Reach
from caifeng.crawl.scope import is_excluded, is_root
from caifeng.crawl.searching import Searcher
from caifeng.crawl.steps import Steps
from caifeng.crawl.visit import Arrival, Visitor
from caifeng.crawl.watch import Watch
from caifeng.crawl.withdrawal import Withdrawals
from caifeng.crawl.work import Work
from caifeng.extract.json_lists import detail_page, is_stand_in
from caifeng.extract.links import is_file
from caifeng.net.client import Call
from caifeng.records import Note, Problem, Row
from caifeng.urls import page_key

_SIGN_IN = re.compile(r"(?i)/(?:login|signin|sso|cas|oauth2?|authserver)\b")
_SITEMAP = re.compile(r"(?i)sitemap|\.xml|\.gz")


class Pages:
    def __init__(self, work: Work, fetcher: Fetcher, browser: Browser, keeper: Keeper, columns: Columns) -> None:
        self._work = work
        self._agenda = work.agenda
        self._keeper = keeper
        self._columns = columns
        self._visitor = Visitor(work, fetcher)
        self._files = Files(work, keeper)
        self._map_files = MapFiles(work, fetcher, self._visitor, self._files)
        self._services = Services(work, self._visitor)
        self._indexes = Indexes(work, fetcher, columns)
        reach = Reach(work, self._visitor, fetcher, browser)
        self._withdrawals = Withdrawals(work, self._visitor, keeper)
        self._steps = Steps(work, self._visitor, reach, columns)
        self._searcher = Searcher(work, work.search, fetcher) if work.search else None
        self.watch = Watch(work, self._visitor)
        self._intake = Intake(work, keeper, columns, self._indexes, reach, self.watch)

    async def handle(self, entry: Entry) -> None:
        """Settles the entry, or raises a `page.*` Problem."""
        if entry.reread:
            return await self._take(entry, await self._visitor.from_archive(entry))
        if self._searcher and entry.link.role in ("start", "next"):
            return await self._searcher.take(entry)
        try:
            return await self._fetch(entry)
        except Problem as problem:
            if problem.note.values.get("status") == 400 and self._services.ask_properly(entry):
                return None
            reason = await self._withdrawals.explain(entry, problem.note)
            raise Problem(reason.code, **reason.values) from problem

    async def _fetch(self, entry: Entry) -> None:
        link = entry.link
        entry.fetched = datetime.now(UTC)
        if entry.kind == "file" and (self._work.options.files or entry.facts.get("is_unread")):
            entry.etag = entry.modified = ""  # only its text is archived, so a 304 would leave nothing to save
        if link.step:
            listing = await self._steps.take(entry, link.step)
            entry.kind = "list"
            self._work.settle_unarchived(entry, repr(listing.items).encode(errors="replace"))
            self._columns.turn(entry, listing)
        elif link.detail:
            await self._take(entry, await self._detail(link, link.detail))
        elif is_stand_in(link.url):
            raise Problem("page.no_address")
        elif link.role == "map":
            await self._map_files.visit(entry)
        elif link.role == "service":
            await self._services.read(entry)
        elif not self._services.stand_in_for(entry):
            await self._take(entry, await self._visitor.open(entry, self._call(link), partial(self._may_follow, entry)))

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
        return self._work.may_fetch(entry.link, url) and not (is_in_hand or self._leads_to_excluded(entry, url))

    def _leads_to_excluded(self, entry: Entry, url: str) -> bool:
        return is_excluded(replace(entry.link, url=url), self._work.options)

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
        elif self._services.take(entry, arrival) or (link.role == "start" and self._indexes.take_start(entry, arrival)):
            pass
        elif arrival.page:
            await self._intake.take(entry, arrival, arrival.page)
        elif link.role == "start":
            raise Problem("page.not_a_page")
        else:
            await self._files.take(entry, arrival)

    def _pass_on(self, entry: Entry, url: str) -> None:
        known = self._agenda.entries.get(page_key(url))
        if entry.link.role == "row" and known and known.kind in ("home", "list") and entry.link.date:
            raise Problem("page.error_page")  # sent back to its list
        may_fetch, is_unwanted = self._work.may_fetch(entry.link, url), self._leads_to_excluded(entry, url)
        if (is_unwanted or not may_fetch) and _SIGN_IN.search(url):
            raise Problem("page.login")
        if is_unwanted:
            self._agenda.settle(entry, "skipped", Note("page.excluded"))
        elif may_fetch:
            entry.kind = "redirect" if entry.link.role == "row" and not entry.fingerprint else entry.kind
            self._agenda.settle(entry, "skipped", Note("page.redirected"))
            entry.facts = {"same_as": page_key(url)}
            self._work.offer([replace(entry.link, url=url)])
        else:
            self._keeper.keep_row(entry, url)
            self._agenda.settle(entry, "skipped", Note("page.outside"))
