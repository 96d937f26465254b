"""A run's view of the frontier: what is known, what to read next, and what has changed since the last commit."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count

from caifeng.crawl.frontier import Batch, Entry, Link, State
from caifeng.crawl.order import place
from caifeng.records import Note

# Of two links to one page, the one that says more about it is kept.
_ROLES = (
    "link",
    "hit",
    "menu",
    "frame",
    "page",
    "index",
    "attachment",
    "teaser",
    "next",
    "edition",
    "row",
    "part",
    "start",
    "map",
    "service",
)
_STRENGTH = {role: rank for rank, role in enumerate(_ROLES)}
_UNDATED = ("link", "index")  # such a link's date is only a sitemap's word on its last change
_OUTSIDE = Note("page.outside")
FINAL_KINDS = ("article", "file", "part", "edition", "redirect")  # read once; any other, in every run


class Agenda:
    def __init__(self, entries: Iterable[Entry], strategy: str = "") -> None:
        self._strategy = strategy
        self.entries = {entry.key: entry for entry in entries}
        self.batch = Batch()
        self._queue: list[tuple[float, float, str]] = []
        self._queued: set[str] = set()
        self._serial = count()
        self._resumed = datetime.now(UTC)
        self.resting: set[str] = set()  # a link to one of these is no reason to fetch it
        self._put_off: set[str] = set()
        self._met = sum(entry.in_run for entry in self.entries.values())

    def offer(self, link: Link) -> Entry:
        key = link.key
        entry = self.entries.get(key)
        if entry is None:
            self.entries[key] = entry = Entry(key, link, in_run=False)
            self.queue(entry)
        elif entry.kind in FINAL_KINDS and key not in self._queued and entry.state != "failed":
            self._meet_again(entry, link)
        elif not entry.in_run and key in self.resting and _STRENGTH[link.role] <= _STRENGTH[entry.link.role]:
            self.carry(entry)
        elif not entry.in_run:
            entry.link = link
            self.queue(entry)
        elif key in self._queued or _may_come_within_reach(entry):
            self._strengthen(entry, link)
        elif link.role in ("row", "part") and entry.kind == "other" and entry.link.role != link.role:
            entry.link = link
            self.reread(entry)
        elif link.role == "row" and entry.link.role != "row" and entry.reason == _OUTSIDE:
            entry.link = link  # only a row is worth a record of a page that isn't read
            self.queue(entry)
        return entry

    def refresh(self, link: Link) -> None:
        """Read a list's page again if that was before a break in this run: new rows have pushed others onto it."""
        entry = self.entries.get(link.key)
        if entry and entry.state != "waiting" and entry.fetched and entry.fetched < self._resumed:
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
            date=link.date if best.role in _UNDATED else best.date,
            step=link.step or best.step,
        )
        if (
            entry.link != known or entry.kind
        ) and not entry.has_failed:  # a page of an earlier run moves up once this run finds it too
            self.queue(entry)

    def carry(self, entry: Entry) -> None:
        """Take an entry into this run as an earlier one left it."""
        self.settle(entry, "unchanged" if entry.state == "stored" else entry.state, entry.reason)

    def queue(self, entry: Entry, last: bool = False) -> None:
        self.settle(entry, "waiting")
        self._queued.add(entry.key)
        last = last or (entry.link.column in self._put_off and bool(entry.link.column))
        heapq.heappush(self._queue, (*place(entry, next(self._serial), self._strategy, last), entry.key))

    def reread(self, entry: Entry) -> None:
        """From the archive, or from the site if there is no copy."""
        has_copy = bool(entry.address) and not entry.is_expired
        entry.reread = entry.reread or (has_copy and entry.key not in self._queued)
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


def _may_come_within_reach(entry: Entry) -> bool:
    code = entry.reason and entry.reason.code
    return code == "page.too_deep" or (code == "page.too_old" and entry.link.role in _UNDATED)
