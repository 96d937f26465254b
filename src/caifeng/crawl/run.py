"""One run: take the frontier's next entry, have it handled, and commit what came of it."""

import asyncio
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from caifeng.crawl import template
from caifeng.crawl.browser import Browser
from caifeng.crawl.columns import Columns
from caifeng.crawl.failures import Failures
from caifeng.crawl.fetcher import Download, Fetcher
from caifeng.crawl.frontier import Entry, HostMemory
from caifeng.crawl.keeper import Keeper
from caifeng.crawl.options import RUNS_A_PROCESS, Settings
from caifeng.crawl.pace import Pace
from caifeng.crawl.pages import Pages
from caifeng.crawl.plan import set_out
from caifeng.crawl.quick import remember_columns
from caifeng.crawl.reasons import (
    as_it_matters,
    leaves_incomplete,
)
from caifeng.crawl.scope import reason_to_skip
from caifeng.crawl.traps import Barren
from caifeng.crawl.work import Work
from caifeng.records import Note, Problem

_BATCH_PAGES = 100
_BATCH_BYTES = 8 * 1024 * 1024
_BATCH_SECONDS = 1.0

logger = logging.getLogger(__name__)


class Shared:
    """What the runs of one process have in common."""

    def __init__(self, download: Download, settings: Settings, hosts: HostMemory) -> None:
        self.settings = settings
        self.room = asyncio.Semaphore(RUNS_A_PROCESS)
        self._download = download
        self._hosts = hosts
        self._pace = Pace(hosts, settings.limits)
        self._browser = Browser(settings)

    async def __aenter__(self) -> Self:
        # Names are looked up in the loop's threads, of which there are few: dead names would time the live ones out.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(RUNS_A_PROCESS))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._browser.close()

    async def run(self, work: Work) -> tuple[list[Note], list[Note]]:
        """Returns why the run stopped early, if it did, and what its report must mention. Cancelling stops it."""
        fetcher = Fetcher(work.target, work.options, self.settings, self._download, self._pace, self._hosts)
        run = _Run(work, fetcher, self._browser)
        try:
            stop = await run.go()
        except asyncio.CancelledError:
            stop = [Note("run.interrupted")]
            await run.stop()
        finally:
            await fetcher.close()
        notes = run.notes + [Note("run.robots_exempt", {"host": host}) for host in sorted(fetcher.robots.exempted)]
        return stop, [*notes, Note("run.certificate_accepted")] if work.options.accept_certificate else notes


class _Run:
    def __init__(self, work: Work, fetcher: Fetcher, browser: Browser) -> None:
        self._work = work
        self._agenda = work.agenda
        set_out(work)
        self._keeper = Keeper(work)
        self._columns = Columns(work)
        self._pages = Pages(work, fetcher, browser, self._keeper, self._columns)
        self._failures = Failures(work, self._keeper, self._columns)
        self.notes: list[Note] = []
        self._barren = Barren(work.limits)
        self._fetched = 0
        self._in_hand: Entry | None = None
        self._committed = time.monotonic()

    async def go(self) -> list[Note]:
        """Read until nothing waits. Returns why it stopped sooner, if it did."""
        stop = await self._read_waiting()
        if await self._learn_template(is_ending=True):
            stop = await self._read_waiting()
        if not stop and not self._work.options.only:
            self.notes += await self._pages.watch.review()
            stop = await self._read_waiting()
        if not (stop or self._work.options.is_recheck_alone or self._work.chosen):
            self._drop_unlisted_items()
        remember_columns(self._work)
        await self._commit()
        return stop

    async def stop(self) -> None:
        """After `go` is cancelled: keep what was read, and leave the page in hand waiting."""
        if self._in_hand:
            self._agenda.queue(self._in_hand)
        await self._commit()

    def _drop_unlisted_items(self) -> None:
        """Rows move between a list's pages, so a page that the list no longer has would double them."""
        entries = self._agenda.entries.values()
        if not any(
            entry.in_run and entry.state == "failed" and leaves_incomplete(entry.reason)
            for entry in entries
            if entry.reason
        ):
            for entry in entries:
                if entry.items and not entry.in_run and entry.link.role in ("next", "page"):
                    self._keeper.drop(entry)

    async def _commit(self) -> None:
        self._committed = time.monotonic()
        await self._work.frontier.commit(self._agenda.take_batch())

    async def _read_waiting(self) -> list[Note]:
        for entry in self._agenda:
            if entry.reread or not self._pass_over(entry):
                if not entry.reread and (stop := self._reason_to_stop()):
                    self._agenda.queue(entry)
                    return stop
                await self._handle(entry)
            await self._learn_template(is_ending=False)
            if self._batch_is_due():
                await self._commit()
        return []

    async def _learn_template(self, is_ending: bool) -> bool:
        if is_due := template.is_due(self._work, self._keeper.article_count, is_ending):
            await template.learn(self._work, self._keeper.article_count)
        return is_due

    def _batch_is_due(self) -> bool:
        contents = self._agenda.batch.contents
        is_full = len(contents) >= _BATCH_PAGES or sum(map(len, contents.values())) >= _BATCH_BYTES
        return is_full or bool(self._failures) or time.monotonic() - self._committed >= _BATCH_SECONDS

    def _reason_to_stop(self) -> list[Note]:
        limits, options = self._work.limits, self._work.options
        if stop := self._failures.reason_to_stop():
            return stop
        if options.max_pages is not None and not options.rechecks_recent and self._fetched >= options.max_pages:
            return [Note("run.max_pages", {"count": options.max_pages})]
        if self._fetched >= limits.pages_per_run:
            return [Note("limit.reached", {"name": "pages_per_run", "value": limits.pages_per_run})]
        return []

    def _pass_over(self, entry: Entry) -> bool:
        """Settle an entry that needs no request."""
        work, link = self._work, entry.link
        if reason := reason_to_skip(link, work.options, work.limits):
            self._agenda.settle(entry, "skipped", reason)
        elif self._barren.is_spent(link) and not (entry.has_records or entry.facts.get("rows")):
            self._agenda.settle(entry, "skipped", Note("page.barren"))
        elif link.is_carried and entry.address and not entry.is_expired:
            entry.reread = True
        elif not work.may_fetch(link, link.url):
            self._keeper.keep_row(entry, link.url)
            self._agenda.settle(entry, "skipped", Note("page.outside"))
        return entry.state != "waiting"

    async def _handle(self, entry: Entry) -> None:
        self._in_hand, is_fetch = entry, not entry.reread
        self._fetched += is_fetch and entry.link.role != "index"
        before = self._keeper.article_count, self._columns.row_count
        try:
            await self._pages.handle(entry)
            if is_fetch:
                entry.has_failed = False
                self._failures.clear()
                has_grown = before != (self._keeper.article_count, self._columns.row_count)
                self._barren.note(entry.link, has_grown or entry.has_records or entry.held_back)
        except Problem as problem:
            self._failures.add(entry, as_it_matters(problem.note, entry, bool(self._work.target.headers)))
        except Exception as error:  # one page that trips an extractor must not stop the rest
            logger.exception("Could not read %s", entry.link.url)
            self._failures.add(entry, Note("page.internal", {"detail": type(error).__name__}))
        self._in_hand, entry.reread = None, False
        if not is_fetch:
            await asyncio.sleep(0)  # nothing else has let the other runs have a turn
