"""The crawler's protocols, served from one database thread so that the event loop never waits on a query."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar, TypeVarTuple

from caifeng.crawl.frontier import Batch, Pause
from caifeng.store import hosts
from caifeng.store.leases import Lease
from caifeng.store.pages import archived_content
from caifeng.store.runs import commit_batch

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_THREAD = ThreadPoolExecutor(1, "database")


async def in_database(function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
    # Shielded: a batch that was taken must be written even if its run is stopped meanwhile.
    return await asyncio.shield(asyncio.get_running_loop().run_in_executor(_THREAD, function, *arguments))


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
