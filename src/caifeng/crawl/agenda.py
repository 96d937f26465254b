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
from caifeng.records import Note

# Of two links to one page, the one that says more about it is kept.
_ROLES = ("link", "menu", "frame", "page", "index", "attachment", "teaser", "next", "edition", "row", "part", "start")
_STRENGTH = {role: rank for rank, role in enumerate(_ROLES)}
_STALE = timedelta(hours=1)
FINAL_KINDS = ("article", "file", "part", "edition")  # read once; lists and other pages are read in every run


class Agenda:
    def __init__(self, entries: Iterable[Entry], strategy: str = "") -> None:
        self._strategy = strategy
        self.entries = {entry.key: entry for entry in entries}
        self.batch = Batch()
        self._queue: list[tuple[float, float, str]] = []
        self._queued: set[str] = set()
        self._serial = count()
        self._met = sum(entry.in_run for entry in self.entries.values())

    def resume(self, start: Link, options: Options, now: datetime) -> None:
        """Queue the start, whatever earlier runs left undone, and the pages that may have changed since."""
        for entry in self.entries.values():
            if entry.state == "waiting":
                self.queue(entry)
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
        if entry.link != known or entry.kind:  # a page of an earlier run moves up once this run finds it too
            self.queue(entry)

    def queue(self, entry: Entry, last: bool = False) -> None:
        self.settle(entry, "waiting")
        self._queued.add(entry.key)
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
    if entry.state not in ("stored", "unchanged") or entry.link.is_carried:
        return False
    if entry.kind == "file" and options.files and not entry.facts.get("saved", "").startswith(options.files):
        return True
    if entry.in_run:  # a run carried on after a long break
        return entry.kind not in FINAL_KINDS and entry.fetched is not None and now - entry.fetched > _STALE
    if entry.kind in FINAL_KINDS:
        return options.recheck
    return entry.link.role not in ("next", "page")  # a later page's address may move, so it is found afresh
