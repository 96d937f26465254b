"""`caifeng worker`"""

import os
import sys
from enum import StrEnum
from threading import Event, Thread
from typing import Annotated

import typer

from caifeng.cli.common import Lang, terminal
from caifeng.crawl.options import Settings

commands = typer.Typer()


class Only(StrEnum):
    collecting = "collecting"
    analysis = "analysis"


@commands.command(help=terminal.say("worker.help"))
def worker(
    only: Annotated[Only | None, typer.Option(help=terminal.say("worker.help_only"))] = None,
    processes: Annotated[
        int | None, typer.Option(min=1, metavar="N", help=terminal.say("worker.help_processes"))
    ] = None,
    until_stdin_closes: Annotated[bool, typer.Option("--until-stdin-closes", hidden=True)] = False,
    lang: Lang = None,
) -> None:
    from caifeng.store.database import open_store
    from caifeng.store.location import home
    from caifeng.store.log import log_path

    Settings.from_environment(home())  # refuses a bad setting here, where the user sees it
    open_store()
    from caifeng.jobs.worker import work
    from caifeng.store.workers import QUEUES

    stopping = Event()
    if until_stdin_closes:
        Thread(target=_stop_when_orphaned, args=(stopping,), daemon=True).start()
    else:
        terminal.err.print(terminal.say("worker.started", log=str(log_path())), soft_wrap=True)
    work(stopping, [queue for queue in QUEUES if only in (None, queue)], processes)


def _stop_when_orphaned(stopping: Event) -> None:
    while os.read(sys.stdin.fileno(), 1024):  # unbuffered: a thread that holds stdin's lock would abort the exit
        pass
    stopping.set()
