"""One request at a time to each host, spaced out, and none while it has asked us to wait."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from caifeng.crawl.frontier import HostMemory, Pause
from caifeng.limits import Limits
from caifeng.records import Problem


@dataclass(slots=True)
class _Host:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    pause: Pause | None = None  # None until read from memory
    last_reply: float = -float("inf")


class Pace:
    """Shared by all the runs of a process."""

    def __init__(self, memory: HostMemory, limits: Limits) -> None:
        self._memory = memory
        self._limits = limits
        self._hosts: dict[str, _Host] = {}

    @asynccontextmanager
    async def turn(self, site: str, delay: float, seconds: float) -> AsyncIterator[None]:
        """`seconds` is the longest that the request may take. With no delay there is no pace for others to keep."""
        host = self._hosts.get(site) or self._hosts.setdefault(site, _Host())
        async with host.lock:
            host.pause = host.pause or await self._memory.pause_of(site)
            await self._wait(site, max(host.pause.until - time.time(), host.last_reply + delay - time.monotonic()))
            if delay:
                await self._take_from_others(site, host, seconds + delay)
            try:
                yield
            finally:
                host.last_reply = time.monotonic()
                if delay:
                    await self._memory.end_turn(site, delay)

    async def _take_from_others(self, site: str, host: _Host, seconds: float) -> None:
        while True:
            if wait := await self._memory.take_turn(site, seconds):
                await self._wait(site, wait)
                continue
            host.pause = await self._memory.pause_of(site)  # another process may have been told to wait
            if (wait := host.pause.until - time.time()) <= 0:
                return
            await self._memory.end_turn(site, 0)
            await self._wait(site, wait)

    async def _wait(self, site: str, seconds: float) -> None:
        if seconds > self._limits.wait_seconds:
            until = datetime.fromtimestamp(time.time() + min(seconds, self._limits.asked_pause_seconds), UTC)
            raise Problem("page.paused", site=site, until=f"{until.astimezone():%Y-%m-%d %H:%M}")
        if seconds > 0:
            await asyncio.sleep(seconds)

    async def heed(self, site: str, status: int, retry_after: str) -> None:
        """Start a pause on 429 or 503; any other answer ends the doubling. Called during the host's turn."""
        host = self._hosts[site]
        strikes = host.pause.strikes if host.pause else 0
        if status in (429, 503):
            host.pause = Pause(time.time() + pause_seconds(retry_after, strikes, self._limits), strikes + 1)
        elif strikes:
            host.pause = Pause()
        else:
            return
        await self._memory.keep_pause(site, host.pause)


def pause_seconds(retry_after: str, strikes: int, limits: Limits) -> float:
    try:
        asked = float(retry_after) if retry_after.strip().isdecimal() else _seconds_until(retry_after)
    except ValueError:
        return min(limits.first_pause_seconds * 2.0 ** min(strikes, 30), limits.doubled_pause_seconds)
    return min(max(asked, 0), limits.asked_pause_seconds)


def _seconds_until(http_date: str) -> float:
    moment = parsedate_to_datetime(http_date)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time.time()
