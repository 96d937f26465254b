"""A collecting process's work: take a run by lease, and see it to an end."""

import asyncio
from contextlib import suppress

from caifeng.crawl.agenda import Agenda
from caifeng.crawl.frontier import Entry
from caifeng.crawl.run import Shared
from caifeng.crawl.site import Site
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
    run, entries = await in_database(_load, lease.run_id)
    source, options = run.source, options_of(run)
    site, agenda = Site.from_data(source.learned, source.name), Agenda(entries)
    work = Work(target_of(source), options, shared.settings, site, agenda, TableFrontier(lease, source.pk))
    await in_database(finish_run, lease, *await shared.run(work))


async def _keep_alive(lease: Lease) -> None:
    """Through a slow page or a long pause, when no batch renews the lease."""
    with suppress(LeaseLost):  # the run's own next write finds that out
        while True:
            await asyncio.sleep(lease.seconds / 6)
            await in_database(lease.renew)


def _load(run_id: int) -> tuple[Run, list[Entry]]:
    run = Run.objects.select_related("source").get(pk=run_id)
    return run, list(load_entries(run.source_id, run_id))
