"""A run's view of the frontier: what is known, what to read next, and what has changed since the last commit."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count

from caifeng.crawl.frontier import Batch, Entry, Link, State
from caifeng.crawl.options import Options
from caifeng.crawl.order import place
from caifeng.crawl.reasons import may_change
from caifeng.extract.links import is_column_name
from caifeng.records import Note
from caifeng.urls import page_key

# Of two links to one page, the one that says more about it is kept.
_ROLES = ("link", "menu", "frame", "page", "index", "attachment", "teaser", "next", "edition", "row", "part", "start")
_STRENGTH = {role: rank for rank, role in enumerate(_ROLES)}
_STALE = timedelta(hours=1)
FINAL_KINDS = ("article", "file", "part", "edition", "redirect")  # read once; any other, in every run


class Agenda:
    def __init__(self, entries: Iterable[Entry], strategy: str = "") -> None:
        self._strategy = strategy
        self.entries = {entry.key: entry for entry in entries}
        self.batch = Batch()
        self._queue: list[tuple[float, float, str]] = []
        self._queued: set[str] = set()
        self._serial = count()
        self._resumed: datetime | None = None
        self._put_off: set[str] = set()
        self._met = sum(entry.in_run for entry in self.entries.values())

    def resume(self, start: Link, options: Options, now: datetime) -> None:
        """Queue the start, whatever earlier runs left undone, and the pages that may have changed since."""
        self._resumed = now
        for entry in self.entries.values():
            if entry.state == "waiting":
                self.queue(entry, last=entry.has_failed)
            elif may_change(entry.reason) or _is_due(entry, options, now):
                # Last, or a few pages that always fail would end every run before it got anywhere.
                self.queue(entry, last=True)
        self.offer(start)

    def offer(self, link: Link) -> Entry:
        key = link.key
        entry = self.entries.get(key)
        if entry is None:
            self.entries[key] = entry = Entry(key, link, in_run=False)
            self.queue(entry)
        elif entry.kind in FINAL_KINDS and key not in self._queued and entry.state != "failed":
            self._meet_again(entry, link)
        elif not entry.in_run:
            entry.link = link
            self.queue(entry)
        elif key in self._queued or (entry.reason and entry.reason.code == "page.too_deep"):
            self._strengthen(entry, link)
        elif link.role in ("row", "part") and entry.kind == "other" and entry.link.role != link.role:
            entry.link = link
            self.reread(entry)
        return entry

    def refresh(self, link: Link) -> None:
        """Read a list's page again if that was before a break in this run: new rows have pushed others onto it."""
        entry = self.entries[link.key]
        if entry.state != "waiting" and entry.fetched and self._resumed and entry.fetched < self._resumed:
            entry.link = link
            self.queue(entry)

    def put_off(self, column: str) -> bool:
        """Read the rest of a column's rows last. Returns whether that is a change."""
        if not column or column in self._put_off:
            return False
        self._put_off.add(column)
        self._queue = [item for item in self._queue if self.entries[item[2]].link.column != column]
        heapq.heapify(self._queue)
        for key in [key for key in self._queued if self.entries[key].link.column == column]:
            self.queue(self.entries[key])
        return True

    def _meet_again(self, entry: Entry, link: Link) -> None:
        """A known article is left alone, unless a row says something new about it."""
        known = entry.link
        if link.role in ("row", "part") and _STRENGTH[link.role] > _STRENGTH[known.role] and entry.kind != "edition":
            entry.link = link
            self.reread(entry)
        elif entry.in_run:
            return
        elif link.role == "start" or (link.role == "row" and link.column == known.column and link.row != known.row):
            entry.link = link
            self.queue(entry)
        else:
            self.settle(entry, "skipped" if entry.state == "skipped" else "unchanged", entry.reason)

    def _strengthen(self, entry: Entry, link: Link) -> None:
        known = entry.link
        best = link if _STRENGTH[link.role] > _STRENGTH[known.role] or link.role == "start" else known
        entry.link = replace(
            best,
            depth=min(link.depth, known.depth),
            hops=min(link.hops, known.hops),
            score=max(link.score, known.score),
        )
        if (
            entry.link != known or entry.kind
        ) and not entry.has_failed:  # a page of an earlier run moves up once this run finds it too
            self.queue(entry)

    def queue(self, entry: Entry, last: bool = False) -> None:
        self.settle(entry, "waiting")
        self._queued.add(entry.key)
        last = last or (entry.link.column in self._put_off and bool(entry.link.column))
        heapq.heappush(self._queue, (*place(entry, next(self._serial), self._strategy, last), entry.key))

    def reread(self, entry: Entry) -> None:
        entry.reread = entry.reread or (bool(entry.address) and entry.key not in self._queued)
        self.queue(entry)

    def settle(self, entry: Entry, state: State, reason: Note | None = None) -> None:
        self._met += not entry.in_run
        entry.state, entry.reason, entry.in_run = state, reason, True
        self._queued.discard(entry.key)
        self.batch.entries[entry.key] = entry

    def __iter__(self) -> Iterator[Entry]:
        """Waiting entries, best first. Each stays waiting until it is settled."""
        while self._queue:
            key = heapq.heappop(self._queue)[2]
            if key in self._queued:
                yield self.entries[key]

    def take_batch(self) -> Batch:
        batch, self.batch = self.batch, Batch()
        batch.waiting = len(self._queued)
        batch.done = self._met - batch.waiting
        return batch


def _is_due(entry: Entry, options: Options, now: datetime) -> bool:
    link = entry.link
    if entry.kind == "article" and _may_move_on(entry) and not entry.in_run and entry.state != "failed":
        return True
    if entry.state not in ("stored", "unchanged") or link.is_carried:
        return False
    if entry.kind == "file" and _is_wanted_anew(entry, options):
        return True
    if entry.kind in FINAL_KINDS:
        return not entry.in_run and (options.recheck or _may_move_on(entry))
    is_first_page = link.role not in ("next", "page")
    if not entry.in_run:
        return is_first_page  # a later page's address may move, so it is found afresh
    # The run was broken off. Under a cap, reading every column's first page each time might never let it end.
    is_stale = entry.fetched is not None and now - entry.fetched > _STALE
    return is_stale or (is_first_page and entry.kind in ("home", "list") and options.max_pages is None)


def _may_move_on(entry: Entry) -> bool:
    """A menu's address may show a column's only article, or lead to the latest one or the latest edition."""
    link = entry.link
    return link.role == "menu" and (
        entry.kind == "edition" or is_column_name(link.label) or page_key(entry.address) != entry.key
    )


def _is_wanted_anew(entry: Entry, options: Options) -> bool:
    is_unsaved = bool(options.files) and not entry.facts.get("saved", "").startswith(options.files)
    return is_unsaved or (options.attachments and entry.facts.get("is_unread", False))
