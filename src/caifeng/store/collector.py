"""A collecting process's work: take each of its runs by lease, and see it to an end."""

import asyncio
import logging
from contextlib import suppress

from caifeng.crawl.fetcher import Download, Fetcher
from caifeng.crawl.frontier import Entry
from caifeng.crawl.options import Settings
from caifeng.crawl.pace import Pace
from caifeng.crawl.run import Run as Crawl
from caifeng.crawl.site import Site
from caifeng.records import Note
from caifeng.store.frontier import HostTable, TableFrontier, in_database
from caifeng.store.leases import Lease, LeaseLost, claim
from caifeng.store.models import Run
from caifeng.store.pages import load_entries
from caifeng.store.runs import finish_run, options_of

ROOM = 100  # runs at once: a polite run is nearly idle
_CLAIM_AGAIN_SECONDS = 0.25

logger = logging.getLogger(__name__)


class Collector:
    def __init__(self, download: Download, settings: Settings) -> None:
        self._download = download
        self._settings = settings
        self._hosts = HostTable()
        self._pace = Pace(self._hosts, settings.limits)
        self._room = asyncio.Semaphore(ROOM)

    async def collect(self, run_id: int) -> None:
        """Cancelling this commits what was read and marks the run interrupted."""
        async with self._room:
            with suppress(LeaseLost):
                while not (lease := await in_database(claim, run_id, self._settings.limits.lease_seconds)):
                    await asyncio.sleep(_CLAIM_AGAIN_SECONDS)
                await self._hold(lease)

    async def _hold(self, lease: Lease) -> None:
        run, entries = await in_database(_load, lease.run_id)
        source, options = run.source, options_of(run)
        fetcher = Fetcher(source.url, options, self._settings, self._download, self._pace, self._hosts)
        site = Site.from_data(source.learned, source.name)
        crawl = Crawl(source.url, options, entries, site, TableFrontier(lease, source.pk), fetcher, self._settings)
        heartbeat = asyncio.create_task(_keep_alive(lease))
        try:
            stop = await crawl.go()
        except asyncio.CancelledError:
            stop = [Note("run.interrupted")]
            await crawl.commit()
        finally:
            heartbeat.cancel()
            await fetcher.close()
        notes = [Note("run.robots_exempt", {"host": host}) for host in sorted(fetcher.robots.exempted)]
        if options.accept_certificate:
            notes.append(Note("run.certificate_accepted"))
        await in_database(finish_run, lease, stop, notes)


async def _keep_alive(lease: Lease) -> None:
    """Through a slow page or a long pause, when no batch renews the lease."""
    with suppress(LeaseLost):  # the run's own next write finds that out
        while True:
            await asyncio.sleep(lease.seconds / 6)
            await in_database(lease.renew)


def _load(run_id: int) -> tuple[Run, list[Entry]]:
    run = Run.objects.select_related("source").get(pk=run_id)
    return run, list(load_entries(run.source_id, run_id))
