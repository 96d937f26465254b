"""A collecting process's work: take runs by lease, and see each to an end."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from django.db.models import Max
from django.utils import timezone

from caifeng.crawl.options import RUNS_A_PROCESS, Settings
from caifeng.crawl.run import Shared
from caifeng.crawl.work import Work
from caifeng.records import Note, Problem
from caifeng.store.children import is_busy
from caifeng.store.collecting import office_settings
from caifeng.store.dispatch import take_next
from caifeng.store.frontier import StoreLost, TableFrontier, in_database, in_thread
from caifeng.store.leases import Lease, LeaseLost, claim
from caifeng.store.models import Run
from caifeng.store.pages import load_entries
from caifeng.store.prober import Prober
from caifeng.store.runs import INTERRUPTED, finish_run, leave_run, options_of
from caifeng.store.sources import target_of

_LOOK_SECONDS = 0.25
_BUSY_RUNS = 8  # with no delay, so many fill a core, and more would only hold memory
_STALL_LEASES = 60  # an hour: far longer than the slowest page and the longest wait for a host

logger = logging.getLogger(__name__)
Ending = tuple[list[Note], list[Note]]


@dataclass(slots=True)
class _Hosted:
    lease: Lease
    is_busy: bool
    reading: asyncio.Task[Ending] = field(init=False)
    is_stalled: bool = False
    counts: tuple[int, int] = (0, 0)
    moved: float = field(default_factory=time.monotonic)

    def interrupt(self) -> None:
        if not self.reading.cancelling():  # a second time would break into its last commit
            self.reading.cancel()


class Collector:
    """Once `closing` is set, every run commits what it has read and is left."""

    def __init__(self, shared: Shared, closing: asyncio.Event) -> None:
        self.errors: list[Exception] = []
        self._shared = shared
        self._closing = closing
        self._seconds = shared.settings.limits.lease_seconds
        self._hosted: dict[int, _Hosted] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._renewed = time.monotonic()

    async def collect(self, run_ids: Sequence[int]) -> None:
        """A command's runs, until they have ended."""
        unclaimed = list(run_ids)
        try:
            while (unclaimed or self._hosted) and not self._closing.is_set():
                unclaimed = [run_id for run_id in unclaimed if not await self._take(run_id)]
                await self._look_after()
        finally:
            await self._close()

    async def serve(self) -> None:
        """Queued runs and probes, as they come."""
        prober = Prober(self._shared)
        try:
            while not self._closing.is_set():
                await prober.take_queued()
                await self._take_queued()
                await self._look_after()
        finally:
            await asyncio.gather(self._close(), prober.close())

    async def _take(self, run_id: int) -> bool:
        """Returns False if the run must be asked for again."""
        try:
            lease = await in_database(claim, run_id, self._seconds) if self._has_room() else None
        except LeaseLost:
            return True
        if lease:
            await self._host(lease)
        return lease is not None

    async def _take_queued(self) -> None:
        while self._has_room() and (lease := await in_database(take_next, list(self._hosted), self._seconds)):
            with suppress(Problem):  # a word file that has gone bad leaves the last good settings in force
                self._shared.settings = await in_database(office_settings)
            await self._host(lease)
            if any(hosted.is_busy for hosted in self._hosted.values()):
                return  # an idler process may take the next

    def _has_room(self) -> bool:
        return len(self._hosted) < RUNS_A_PROCESS and sum(each.is_busy for each in self._hosted.values()) < _BUSY_RUNS

    async def _host(self, lease: Lease) -> None:
        hosted = self._hosted[lease.run_id] = _Hosted(lease, await in_database(_is_busy, lease))
        hosted.reading = asyncio.create_task(self._read(hosted))
        self._tasks.add(task := asyncio.create_task(self._see_through(hosted)))
        task.add_done_callback(self._tasks.discard)

    async def _read(self, hosted: _Hosted) -> Ending:
        work, rest = await in_database(_load, hosted.lease, self._shared.settings)
        await asyncio.sleep(rest)
        return await self._shared.run(work)

    async def _see_through(self, hosted: _Hosted) -> None:
        try:
            await self._end(hosted)
        except LeaseLost:
            pass
        except StoreLost as error:
            await self._abandon(hosted.lease, error)
        except Exception as error:  # one run must not take the others with it
            await self._fail(hosted.lease, error)
        finally:
            del self._hosted[hosted.lease.run_id]

    async def _end(self, hosted: _Hosted) -> None:
        await asyncio.wait([hosted.reading])
        stop, notes = ([INTERRUPTED], []) if hosted.reading.cancelled() else hosted.reading.result()
        if hosted.is_stalled:
            minutes = round(self._seconds * _STALL_LEASES / 60)
            await in_database(_fail, hosted.lease, Note("worker.stalled", {"minutes": minutes}))
        else:
            await in_database(leave_run, hosted.lease, stop, notes)

    async def _fail(self, lease: Lease, error: Exception) -> None:
        logger.error("Run %s broke off", lease.run_id, exc_info=error)
        self.errors.append(error)
        with suppress(Exception):  # if even this can't be written, the lease runs out
            await in_database(_fail, lease, _note_on(error))

    async def _abandon(self, lease: Lease, error: StoreLost) -> None:
        """After an outage the run is taken up again by itself. A full disk needs someone to be told."""
        self.errors.append(error)
        if error.note.code == "store.disk_full":
            with suppress(Exception):
                await in_thread(_fail, lease, error.note)

    async def _look_after(self) -> None:
        """Wait a moment, and then stop the runs that must stop and renew the others' leases."""
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=_LOOK_SECONDS)
        else:
            await asyncio.sleep(_LOOK_SECONDS)
        if not (hosted := list(self._hosted.values())):
            return
        leases = [each.lease for each in hosted]
        wanted = await in_database(_counts_of_wanted, leases)
        for each in hosted:
            self._check(each, wanted.get(each.lease.run_id))
        if time.monotonic() - self._renewed >= self._seconds / 6:
            self._renewed = time.monotonic()
            await in_database(_renew, leases)

    def _check(self, hosted: _Hosted, counts: tuple[int, int] | None) -> None:
        if counts is None:
            hosted.interrupt()
        elif counts != hosted.counts:
            hosted.counts, hosted.moved = counts, time.monotonic()
        elif time.monotonic() - hosted.moved > self._seconds * _STALL_LEASES:
            hosted.is_stalled = True
            hosted.interrupt()

    async def _close(self) -> None:
        for hosted in self._hosted.values():
            hosted.interrupt()
        await asyncio.gather(*self._tasks)


def _is_busy(lease: Lease) -> bool:
    options = Run.objects.filter(pk=lease.run_id).values_list("options", flat=True).first() or {}
    return is_busy(options.get("delay"))


def _load(lease: Lease, settings: Settings) -> tuple[Work, float]:
    """Also returns how long the site must yet be left alone: another process may have only just read it."""
    run = Run.objects.select_related("source").filter(pk=lease.run_id).first()
    if run is None:
        raise LeaseLost
    source, options, frontier = run.source, options_of(run), TableFrontier(lease, run.source_id)
    work = Work.start(target_of(source), options, settings, frontier, load_entries(source.pk, run.pk), source.learned)
    touched = Run.objects.filter(site=run.site).aggregate(last=Max("touched"))["last"]
    delay = settings.limits.delay_seconds if options.delay is None else options.delay
    rest = delay - max((timezone.now() - touched).total_seconds(), 0) if touched else 0
    return replace(work, began=run.started), max(rest, 0)


def _counts_of_wanted(leases: list[Lease]) -> dict[int, tuple[int, int]]:
    """Leaves out the runs that are to stop, were deleted, or have passed to another process."""
    numbers = {lease.run_id: lease.number for lease in leases}
    rows = Run.objects.filter(pk__in=numbers, is_stopping=False).values_list("pk", "lease", "done", "waiting")
    return {pk: (done, waiting) for pk, number, done, waiting in rows if numbers[pk] == number}


def _renew(leases: list[Lease]) -> None:
    """Through a slow page or a long pause, when no batch does. One by one, so as never to hold two runs' locks."""
    for lease in leases:
        with suppress(LeaseLost):
            lease.renew()


def _fail(lease: Lease, why: Note) -> None:
    finish_run(lease, [why], [], has_failed=True)


def _note_on(error: Exception) -> Note:
    if isinstance(error, Problem):
        return error.note
    return Note("worker.broke", {"detail": f"{type(error).__name__}: {error}"[:200]})
