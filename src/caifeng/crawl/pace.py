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
    async def turn(self, site: str, delay: float) -> AsyncIterator[None]:
        host = self._hosts.get(site) or self._hosts.setdefault(site, _Host())
        async with host.lock:
            host.pause = host.pause or await self._memory.pause_of(site)
            wait = max(host.pause.until - time.time(), host.last_reply + delay - time.monotonic())
            if wait > self._limits.wait_seconds:
                until = datetime.fromtimestamp(
                    time.time() + min(wait, self._limits.asked_pause_seconds), UTC
                ).astimezone()
                raise Problem("page.paused", site=site, until=f"{until:%Y-%m-%d %H:%M}")
            if wait > 0:
                await asyncio.sleep(wait)
            try:
                yield
            finally:
                host.last_reply = time.monotonic()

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
