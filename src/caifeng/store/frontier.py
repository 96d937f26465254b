"""The crawler's protocols, served from one database thread so that the event loop never waits on a query."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar, TypeVarTuple

from django.db import Error

from caifeng.crawl.frontier import Batch, Pause
from caifeng.limits import DEFAULTS
from caifeng.records import Note, Problem
from caifeng.store import hosts
from caifeng.store.faults import despite_outage, log_fault, note_on
from caifeng.store.leases import Lease, LeaseLost
from caifeng.store.pages import archived_content
from caifeng.store.runs import commit_batch

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_THREAD = ThreadPoolExecutor(1, "database")

logger = logging.getLogger(__name__)


class StoreLost(Problem):
    """The database has stayed out of reach, or can't be written."""

    def __init__(self, note: Note) -> None:
        super().__init__(note.code, **note.values)


@dataclass(slots=True)
class _Contact:
    patience: float = DEFAULTS.lease_seconds
    is_loss_final: bool = False
    lost: Note | None = None

    def call(self, function: Callable[[], T]) -> T:
        if self.lost:
            raise StoreLost(self.lost)
        try:
            return despite_outage(function, self.patience)
        except Error as error:
            if (note := note_on(error)) is None:
                raise
            log_fault(error)
            self.lost = note if self.is_loss_final else None
            raise StoreLost(note) from error


_contact = _Contact()


def give_up_after(seconds: float) -> None:
    """For a process that can be replaced: once it has lost the store it saves no more, so no page takes the blame."""
    _contact.patience, _contact.is_loss_final = seconds, True


async def in_database(function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """The function may be called again, after a deadlock or a lost connection."""
    return await in_thread(_contact.call, partial(function, *arguments))


async def in_thread(function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    """One try, even if the store is lost."""
    job = asyncio.get_running_loop().run_in_executor(_THREAD, function, *arguments)
    try:
        return await asyncio.shield(job)  # a batch that was taken must be written even if its run is stopped meanwhile
    except asyncio.CancelledError:
        job.add_done_callback(_log_unheard)
        raise


def _log_unheard(job: asyncio.Future[T]) -> None:
    if (error := job.exception()) and not isinstance(error, StoreLost | LeaseLost):
        logger.error("A stopped run's last write failed", exc_info=error)


@dataclass(frozen=True, slots=True)
class TableFrontier:
    lease: Lease
    source_id: int

    async def commit(self, batch: Batch) -> None:
        await in_database(commit_batch, self.lease, self.source_id, batch)

    async def archived(self, key: str) -> bytes:
        return await in_database(archived_content, self.source_id, key)


class HostTable:
    async def pause_of(self, site: str) -> Pause:
        return await in_database(hosts.pause_of, site)

    async def keep_pause(self, site: str, pause: Pause) -> None:
        await in_database(hosts.keep_pause, site, pause)

    async def take_turn(self, site: str, seconds: float) -> float:
        return await in_database(hosts.take_turn, site, seconds)

    async def end_turn(self, site: str, delay: float) -> None:
        await in_database(hosts.end_turn, site, delay)

    async def robots_of(self, origin: str, max_age: float) -> str | None:
        return await in_database(hosts.robots_of, origin, max_age)

    async def keep_robots(self, origin: str, text: str) -> None:
        await in_database(hosts.keep_robots, origin, text)
