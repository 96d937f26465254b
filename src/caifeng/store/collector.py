"""A collecting process's work: take a run by lease, and see it to an end."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from caifeng.crawl.options import Settings
from caifeng.crawl.run import Shared
from caifeng.crawl.work import Work
from caifeng.store.frontier import TableFrontier, in_database
from caifeng.store.leases import Lease, LeaseLost, claim
from caifeng.store.models import Run
from caifeng.store.pages import load_entries
from caifeng.store.runs import finish_run, options_of
from caifeng.store.sources import target_of

_CLAIM_AGAIN_SECONDS = 0.25


async def collect(run_id: int, shared: Shared) -> None:
    """Cancelling this commits what was read and marks the run interrupted."""
    async with shared.room:
        with suppress(LeaseLost):
            while not (lease := await in_database(claim, run_id, shared.settings.limits.lease_seconds)):
                await asyncio.sleep(_CLAIM_AGAIN_SECONDS)
            heartbeat = asyncio.create_task(_keep_alive(lease))
            try:
                await _hold(lease, shared)
            finally:
                heartbeat.cancel()


async def _hold(lease: Lease, shared: Shared) -> None:
    work = await in_database(_load, lease, shared.settings)
    await in_database(finish_run, lease, *await shared.run(work))


async def _keep_alive(lease: Lease) -> None:
    """Through a slow page or a long pause, when no batch renews the lease."""
    with suppress(LeaseLost):  # the run's own next write finds that out
        while True:
            await asyncio.sleep(lease.seconds / 6)
            await in_database(lease.renew)


def _load(lease: Lease, settings: Settings) -> Work:
    run = Run.objects.select_related("source").get(pk=lease.run_id)
    source, frontier = run.source, TableFrontier(lease, run.source_id)
    work = Work.start(
        target_of(source), options_of(run), settings, frontier, load_entries(source.pk, run.pk), source.learned
    )
    return replace(work, began=run.started)
