"""One run: take the frontier's next entry, read it, and commit what it brought."""

import logging
import time
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from caifeng.crawl.agenda import Agenda
from caifeng.crawl.fetcher import Fetcher
from caifeng.crawl.follow import Follower
from caifeng.crawl.frontier import Entry, Frontier, Link
from caifeng.crawl.harvest import Harvester, row_record
from caifeng.crawl.options import Options, Settings
from caifeng.crawl.reasons import BEYOND_REACH, NOT_CONTENT, UNREMARKABLE
from caifeng.crawl.scope import is_included, is_root, reason_to_skip, scope_from
from caifeng.crawl.site import FEWEST_TEMPLATE_ARTICLES, TEMPLATE_ARTICLES, TEMPLATE_OTHERS, Site
from caifeng.crawl.visit import Arrival, Visitor, query_encoding
from caifeng.extract.articles import learn_template
from caifeng.extract.events import load_event_words
from caifeng.extract.links import with_encoded_query
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import Reading, read_page
from caifeng.extract.venues import site_name
from caifeng.records import Note, Problem
from caifeng.urls import digest, page_key

_BATCH_PAGES = 100
_BATCH_BYTES = 8 * 1024 * 1024
_BATCH_SECONDS = 1.0

logger = logging.getLogger(__name__)


class Run:
    def __init__(
        self,
        url: str,
        options: Options,
        entries: list[Entry],
        site: Site,
        frontier: Frontier,
        fetcher: Fetcher,
        settings: Settings,
    ) -> None:
        self._url = url
        self._options = options
        self._limits = settings.limits
        self._site = site
        self._frontier = frontier
        self._agenda = Agenda(entries, self._options.recheck)
        self._agenda.resume(Link(url, "start"), datetime.now(UTC))
        self._visitor = Visitor(fetcher, self._limits, frontier)
        self._follower = Follower(entries, self._options, self._limits)
        self._harvester = Harvester(entries, site, load_event_words(settings.vocabulary))
        self._articles = sum(bool(entry.fingerprint) for entry in entries)
        self._fetched = 0
        self._failures: list[Note] = []  # in a row
        self._committed = time.monotonic()

    async def go(self) -> list[Note]:
        """Read until nothing waits. Returns why it stopped sooner, if it did."""
        stop = await self._read_waiting()
        if self._articles >= max(FEWEST_TEMPLATE_ARTICLES, 2 * self._site.template_articles):
            await self._learn_template()
            stop = await self._read_waiting()
        await self.commit()
        return stop

    async def commit(self) -> None:
        self._committed = time.monotonic()
        await self._frontier.commit(self._agenda.take_batch())

    async def _read_waiting(self) -> list[Note]:
        for entry in self._agenda:
            if entry.reread or not self._pass_over(entry):
                if not entry.reread and (stop := self._reason_to_stop()):
                    self._agenda.queue(entry)
                    return stop
                await self._visit(entry)
            if self._articles >= TEMPLATE_ARTICLES:
                await self._learn_template()
            if self._batch_is_due():
                await self.commit()
        return []

    def _batch_is_due(self) -> bool:
        contents = self._agenda.batch.contents
        full = len(contents) >= _BATCH_PAGES or sum(map(len, contents.values())) >= _BATCH_BYTES
        return full or time.monotonic() - self._committed >= _BATCH_SECONDS

    def _reason_to_stop(self) -> list[Note]:
        limits, failures = self._limits, self._failures
        if failures and (failures[-1].code == "page.paused" or self._site.scope is None):
            return [failures[-1]]
        challenges = sum(failure.code == "page.challenge" for failure in failures)
        if failures and (len(failures) >= limits.failures_in_a_row or challenges >= limits.challenges_in_a_row):
            return [Note("run.gave_up", {"count": len(failures)}), failures[-1]]
        if self._options.max_pages is not None and self._fetched >= self._options.max_pages:
            return [Note("run.max_pages", {"count": self._options.max_pages})]
        if self._fetched >= limits.pages_per_run:
            return [Note("limit.reached", {"name": "pages_per_run", "value": limits.pages_per_run})]
        return []

    def _pass_over(self, entry: Entry) -> bool:
        """Settle an entry that needs no request."""
        if reason := reason_to_skip(entry.link, self._options, self._limits):
            self._agenda.settle(entry, "skipped", reason)
        elif not self._may_fetch(entry.link, entry.link.url):
            self._keep_row(entry, entry.link.url)
            self._agenda.settle(entry, "skipped", Note("page.outside"))
        return entry.state != "waiting"

    def _may_fetch(self, link: Link, url: str) -> bool:
        if link.role == "start" or self._site.scope is None or self._site.scope.on_site(url):
            return True
        return self._options.outside and link.row is not None

    async def _visit(self, entry: Entry) -> None:
        try:
            if entry.reread:
                arrival = await self._visitor.archived(entry)
            else:
                self._fetched += 1
                arrival = await self._visitor.open(entry, partial(self._follows, entry))
            self._take(entry, arrival)
            self._failures.clear()
        except Problem as problem:
            self._miss(entry, problem.note)
        except Exception as error:  # one page that trips an extractor must not stop the rest
            logger.exception("Could not read %s", entry.link.url)
            self._miss(entry, Note("page.internal", {"detail": type(error).__name__}))
        entry.reread = False

    def _follows(self, entry: Entry, url: str) -> bool:
        if entry.link.role == "start":
            return True
        known = self._agenda.entries.get(page_key(url))
        is_in_hand = known is not None and known is not entry and (known.kind or known.state == "waiting")
        return self._may_fetch(entry.link, url) and not is_in_hand

    def _take(self, entry: Entry, arrival: Arrival) -> None:
        link = entry.link
        if link.row and is_root(arrival.url) and not is_root(link.url) and self._is_on_site(arrival.url):
            raise Problem("page.error_page")  # many sites send a missing page to their home page
        if arrival.page:
            self._read(entry, arrival, arrival.page)
        elif arrival.followed:
            self._take_file(entry, arrival.url)
        elif self._may_fetch(link, arrival.url):
            self._agenda.settle(entry, "skipped", Note("page.redirected"))
            entry.facts = {"same_as": page_key(arrival.url)}
            self._agenda.offer(replace(link, url=arrival.url))
        else:
            self._keep_row(entry, arrival.url)
            self._agenda.settle(entry, "skipped", Note("page.outside"))

    def _take_file(self, entry: Entry, url: str) -> None:
        if entry.link.role == "start":
            raise Problem("page.not_a_page")
        entry.kind = "file"
        if self._keep_row(entry, url, is_file=True):
            self._agenda.settle(entry, "stored")
        else:
            self._agenda.settle(entry, "skipped", Note("page.not_a_page"))

    def _read(self, entry: Entry, arrival: Arrival, page: ParsedPage) -> None:
        link = entry.link
        is_home = is_root(arrival.url) or (link.role == "start" and is_root(link.url))
        reading = read_page(page, link.row, self._site.template, is_home)
        if reading.kind in NOT_CONTENT:
            raise Problem(NOT_CONTENT[reading.kind])
        if entry.fingerprint and reading.kind != "article" and not entry.reread:
            raise Problem("page.error_page")  # whatever it is now, it doesn't replace a good record
        if link.role == "start":
            self._meet_site(page, reading)
        unchanged = self._archive(entry, arrival, reading)
        self._harvest(entry, page, reading, unchanged)
        self._follow(entry, arrival, page, reading)
        if reading.kind == "shell" and link.role != "link":
            raise Problem("page.needs_browser")

    def _meet_site(self, page: ParsedPage, reading: Reading) -> None:
        self._site.scope = scope_from(self._url, page, reading.kind)
        self._site.name = site_name(page) or self._site.name
        self._agenda.batch.learned = self._site.to_data()

    def _archive(self, entry: Entry, arrival: Arrival, reading: Reading) -> bool:
        """Returns whether an earlier run had the same bytes."""
        content = digest(arrival.content)
        unchanged = content == entry.digest
        if not unchanged:
            self._agenda.batch.contents[entry.key] = arrival.content
        if not entry.reread:
            entry.fetched = datetime.now(UTC)
        entry.kind, entry.address, entry.digest = reading.kind, arrival.url, content
        entry.etag, entry.modified = arrival.etag, arrival.modified
        return unchanged and not entry.reread

    def _harvest(self, entry: Entry, page: ParsedPage, reading: Reading, unchanged: bool) -> None:
        if reading.kind == "article" and not (entry.fingerprint or is_included(entry.link, self._options)):
            self._agenda.settle(entry, "skipped", Note("page.not_included"))
            return
        self._articles -= bool(entry.fingerprint)
        self._agenda.batch.records[entry.key] = self._harvester.records(entry, page, reading)
        self._articles += bool(entry.fingerprint)
        if original := self._agenda.entries.get(entry.facts.get("same_as", "")):
            self._agenda.settle(entry, "skipped", Note("page.duplicate"))
            self._agenda.offer(replace(entry.link, url=original.link.url))  # it may bring the row that the first lacked
        else:
            self._agenda.settle(entry, "unchanged" if unchanged else "stored")

    def _follow(self, entry: Entry, arrival: Arrival, page: ParsedPage, reading: Reading) -> None:
        assert self._site.scope
        for link in self._follower.links(entry, page, reading, self._site.scope):
            if not link.url.partition("?")[2].isascii():
                link = replace(link, url=with_encoded_query(link.url, query_encoding(arrival.content)))
            self._agenda.offer(link)

    def _miss(self, entry: Entry, reason: Note) -> None:
        link = entry.link
        on_site = link.role == "start" or self._is_on_site(link.url)
        if reason.code == "page.login" and link.role in ("menu", "link"):
            reason = Note("page.members_only")  # most sites have a login page, and it is no wall
        if reason.code == "page.robots" or not on_site:
            self._keep_row(entry, link.url)
        skipped = reason.code in UNREMARKABLE or reason.code == "page.robots"
        self._agenda.settle(entry, "skipped" if skipped else "failed", reason)
        if on_site and not skipped and reason.code not in BEYOND_REACH and reason.code != "page.needs_browser":
            self._failures.append(reason)

    def _keep_row(self, entry: Entry, url: str, is_file: bool = False) -> bool:
        link = entry.link
        if entry.fingerprint or not (link.role == "row" or (link.role == "teaser" and link.date)):
            return False
        self._agenda.batch.records[entry.key] = [row_record(link, url, is_file)]
        entry.facts = {"row_kept": True}
        return True

    def _is_on_site(self, url: str) -> bool:
        return self._site.scope is not None and self._site.scope.on_site(url)

    async def _learn_template(self) -> None:
        """Learn what repeats on the site's pages, and read again the articles that were read without knowing."""
        if self._site.template_articles >= TEMPLATE_ARTICLES:
            return
        await self.commit()
        own = [entry for entry in self._agenda.entries.values() if entry.address and self._is_on_site(entry.address)]
        articles = [entry for entry in own if entry.fingerprint]
        others = [entry for entry in own if entry.kind in ("home", "list")]
        samples = [
            [arrival.page for entry in entries if (arrival := await self._visitor.archived(entry)).page]
            for entries in (articles[:TEMPLATE_ARTICLES], others[:TEMPLATE_OTHERS])
        ]
        self._site.template = learn_template(*samples)
        self._site.template_articles = self._articles
        self._agenda.batch.learned = self._site.to_data()
        for entry in articles:
            if entry.state in ("stored", "unchanged"):
                self._agenda.reread(entry)
