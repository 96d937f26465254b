"""The collecting process: reads a line of run ids, and stops when they are done or its standard input closes."""

import asyncio
import logging
import os
import signal
import sys
from functools import partial
from threading import Thread

from caifeng.crawl.fetcher import Download
from caifeng.crawl.options import Settings
from caifeng.crawl.run import Shared
from caifeng.crawl.spider import with_downloads
from caifeng.store.database import configure, home

logger = logging.getLogger(__name__)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    log = logging.FileHandler(home() / "caifeng.log", encoding="utf-8")
    log.setLevel(logging.WARNING)
    logging.basicConfig(handlers=[log], format="%(asctime)s %(name)s: %(message)s")
    run_ids = [int(word) for word in sys.stdin.readline().split()]
    configure()
    settings = Settings.from_environment(home())
    errors = with_downloads(partial(_collect, run_ids, settings), settings)
    for error in errors:
        logger.error("A run broke off", exc_info=error)
    if errors:
        print(str(errors[0])[:500])  # for the parent to show


async def _collect(run_ids: list[int], settings: Settings, download: Download) -> list[Exception]:
    from caifeng.store.collector import collect
    from caifeng.store.frontier import HostTable

    async with Shared(download, settings, HostTable()) as shared:
        tasks = [asyncio.create_task(collect(run_id, shared)) for run_id in run_ids]
        Thread(target=_stop_when_orphaned, args=(asyncio.get_running_loop(), tasks), daemon=True).start()
        return [end for end in await asyncio.gather(*tasks, return_exceptions=True) if isinstance(end, Exception)]


def _stop_when_orphaned(loop: asyncio.AbstractEventLoop, tasks: list[asyncio.Task[None]]) -> None:
    os.read(sys.stdin.fileno(), 1)  # unbuffered: a thread that holds stdin's lock would abort the exit
    for task in tasks:
        loop.call_soon_threadsafe(task.cancel)


if __name__ == "__main__":
    main()
