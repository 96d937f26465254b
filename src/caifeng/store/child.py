"""The collecting process. It reads a line of run ids, and stops when they are done or its standard input closes.

Given an empty line, it takes queued runs instead, for as long as its standard input stays open.
"""

import asyncio
import gc
import json
import os
import signal
import sys
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from threading import Thread

from caifeng.crawl.fetcher import Download
from caifeng.crawl.options import Settings
from caifeng.crawl.run import Shared
from caifeng.crawl.spider import with_downloads
from caifeng.limits import DEFAULTS
from caifeng.records import Note, Problem
from caifeng.store.database import configure
from caifeng.store.faults import despite_outage
from caifeng.store.location import home
from caifeng.store.log import log_to_file
from caifeng.store.silence import limit_silence

_ALLOCATIONS = 5000  # between garbage collections; at Python's 700 they take a twelfth of a crawl


def main() -> None:
    gc.set_threshold(_ALLOCATIONS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    log_to_file()
    run_ids = [int(word) for word in sys.stdin.readline().split()]
    configure()
    from caifeng.store.collecting import office_settings
    from caifeng.store.frontier import give_up_after

    settings = despite_outage(office_settings, DEFAULTS.lease_seconds)
    give_up_after(settings.limits.lease_seconds)
    limit_silence(settings.limits)
    errors = with_downloads(partial(_collect, run_ids, settings), settings)
    if errors and run_ids:
        print(json.dumps(asdict(_explained(errors[0])), default=str))  # for the parent to show


def _explained(error: Exception) -> Note:
    crashed = Note("store.crashed", {"detail": str(error)[:500], "place": str(home())})
    return error.note if isinstance(error, Problem) else crashed


async def _collect(run_ids: list[int], settings: Settings, download: Download) -> list[Exception]:
    from caifeng.store.collector import Collector
    from caifeng.store.frontier import HostTable, StoreLost

    gc.freeze()  # what has been imported stays, so no collection need look at it again
    closing = asyncio.Event()
    Thread(target=_close_when_orphaned, args=(asyncio.get_running_loop(), closing), daemon=True).start()
    async with Shared(download, settings, HostTable()) as shared:
        collector = Collector(shared, closing)
        try:
            await (collector.collect(run_ids) if run_ids else collector.serve())
        except Exception as error:  # of the database, since each run's own are caught
            if not (run_ids or isinstance(error, StoreLost)):
                raise
            return [*collector.errors, error]
    return collector.errors


def _close_when_orphaned(loop: asyncio.AbstractEventLoop, closing: asyncio.Event) -> None:
    os.read(sys.stdin.fileno(), 1)  # unbuffered: a thread that holds stdin's lock would abort the exit
    with suppress(RuntimeError):  # the loop has ended already
        loop.call_soon_threadsafe(closing.set)


if __name__ == "__main__":
    main()
