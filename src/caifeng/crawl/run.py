"""One run: take the frontier's next entry, have it handled, and commit what came of it."""

import asyncio
import logging
import time
from datetime import UTC, datetime
from typing import Self

from caifeng.crawl import template
from caifeng.crawl.browser import Browser
from caifeng.crawl.columns import Columns
from caifeng.crawl.fetcher import Download, Fetcher
from caifeng.crawl.frontier import Entry, HostMemory, Link
from caifeng.crawl.keeper import Keeper
from caifeng.crawl.options import RUNS_A_PROCESS, Settings
from caifeng.crawl.pace import Pace
from caifeng.crawl.pages import Pages
from caifeng.crawl.reasons import (
    BEYOND_REACH,
    NEEDS_BROWSER,
    ROW_IS_KEPT,
    UNREMARKABLE,
    as_it_matters,
    leaves_incomplete,
)
from caifeng.crawl.scope import reason_to_skip
from caifeng.crawl.traps import Barren
from caifeng.crawl.work import Work
from caifeng.extract.documents import ocr_available
from caifeng.records import Note, Problem
from caifeng.urls import digest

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
        self._agenda.resume(Link(work.target.url, "start"), work.options, datetime.now(UTC))
        self._keeper = Keeper(work)
        self._columns = Columns(work)
        self._pages = Pages(work, fetcher, browser, self._keeper, self._columns)
        self._apply_choices()
        self.notes: list[Note] = []
        self._barren = Barren(work.limits)
        self._fetched = 0
        self._in_hand: Entry | None = None
        self._start_fault: Note | None = None
        self._failures: list[Note] = []  # in a row
        self._failed_columns: set[str] = set()  # of those
        self._committed = time.monotonic()

    async def go(self) -> list[Note]:
        """Read until nothing waits. Returns why it stopped sooner, if it did."""
        stop = await self._read_waiting()
        if await self._learn_template(is_ending=True):
            stop = await self._read_waiting()
        if not stop and not self._work.options.only:
            self.notes += await self._pages.watch.review()
            stop = await self._read_waiting()
        if not stop:
            self._drop_unlisted_items()
        await self._commit()
        return stop

    async def stop(self) -> None:
        """After `go` is cancelled: keep what was read, and leave the page in hand waiting."""
        if self._in_hand:
            self._agenda.queue(self._in_hand)
        await self._commit()

    def _apply_choices(self) -> None:
        """Known articles that a changed choice of the user's bears on are read again from the archive."""
        target, options, site = self._work.target, self._work.options, self._work.site
        choices = {
            "articles": (target.wrapper_marks, target.focus),
            "files": (options.attachments, options.files, options.attachments and ocr_available()),
        }
        applied = {name: digest(ascii(choice).encode()) for name, choice in choices.items()}
        changed = {name for name in applied if applied[name] != site.applied.get(name)}
        site.applied = applied
        self._work.keep_site()
        for entry in self._agenda.entries.values() if changed else ():
            is_concerned = "articles" in changed or "has_files" in entry.facts
            if is_concerned and entry.kind == "article" and entry.address and entry.state not in ("waiting", "failed"):
                self._agenda.reread(entry)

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
        limits, options, failures = self._work.limits, self._work.options, self._failures
        if failures and failures[-1].code == "page.paused":
            return [failures[-1]]
        if self._start_fault:
            return [self._start_fault]
        challenges = sum(failure.code == "page.challenge" for failure in failures)
        if failures and (len(failures) >= limits.failures_in_a_row or challenges >= limits.challenges_in_a_row):
            return [Note("run.gave_up", {"count": len(failures)}), failures[-1]]
        if options.max_pages is not None and self._fetched >= options.max_pages:
            return [Note("run.max_pages", {"count": options.max_pages})]
        if self._fetched >= limits.pages_per_run:
            return [Note("limit.reached", {"name": "pages_per_run", "value": limits.pages_per_run})]
        return []

    def _pass_over(self, entry: Entry) -> bool:
        """Settle an entry that needs no request."""
        work, link = self._work, entry.link
        if reason := reason_to_skip(link, work.options, work.limits):
            self._agenda.settle(entry, "skipped", reason)
        elif self._barren.is_spent(link) and not (entry.items or entry.facts.get("rows") or entry.fingerprint):
            self._agenda.settle(entry, "skipped", Note("page.barren"))
        elif link.is_carried and entry.address:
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
                self._failed_columns.clear()
                has_grown = before != (self._keeper.article_count, self._columns.row_count)
                self._barren.note(entry.link, has_grown or bool(entry.items or entry.fingerprint or entry.held_back))
        except Problem as problem:
            self._miss(entry, as_it_matters(problem.note, entry, bool(self._work.target.headers)))
        except Exception as error:  # one page that trips an extractor must not stop the rest
            logger.exception("Could not read %s", entry.link.url)
            self._miss(entry, Note("page.internal", {"detail": type(error).__name__}))
        self._in_hand, entry.reread = None, False
        if not is_fetch:
            await asyncio.sleep(0)  # nothing else has let the other runs have a turn

    def _miss(self, entry: Entry, reason: Note) -> None:
        link = entry.link
        is_own = link.role == "start" or link.step or link.detail or self._work.is_on_site(link.url)
        if reason.code in ROW_IS_KEPT or not is_own:
            self._keeper.keep_row(entry, link.url)
        is_skipped = reason.code in UNREMARKABLE or reason.code == "page.robots"
        self._agenda.settle(entry, "skipped" if is_skipped else "failed", reason)
        if reason.code == "page.no_edition":
            entry.kind = "edition"  # a day that has passed is not asked for again
            self._columns.day_before(link, link.idle)
        if link.role == "start" and reason.code not in NEEDS_BROWSER:
            self._start_fault = reason
        if is_own and not (is_skipped or entry.reread) and reason.code not in BEYOND_REACH | ROW_IS_KEPT:
            self._count_failure(entry, reason)

    def _count_failure(self, entry: Entry, reason: Note) -> None:
        entry.has_failed = True
        self._failures.append(reason)
        self._failed_columns.add(entry.link.column)
        # One closed column, such as a campus's own notices, must not cost the rest of the site.
        is_long = len(self._failures) >= self._work.limits.failures_in_a_row
        if is_long and len(self._failed_columns) == 1 and self._agenda.put_off(entry.link.column):
            del self._failures[1:]
