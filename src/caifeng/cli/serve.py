"""`caifeng serve`"""

import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import date
from threading import Event, Thread
from typing import Annotated

import typer

from caifeng.cli.common import Lang, terminal
from caifeng.crawl.options import Settings
from caifeng.records import Problem

commands = typer.Typer()

_RESTART_SECONDS = 3


@commands.command(help=terminal.say("serve.help"))
def serve(
    demo: Annotated[bool, typer.Option("--demo", help=terminal.say("serve.help_demo"))] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help=terminal.say("serve.help_port"))] = 8780,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help=terminal.say("serve.help_host"))] = "127.0.0.1",
    proxy: Annotated[str, typer.Option(metavar="ADDRESS", help=terminal.say("serve.help_proxy"))] = "",
    no_worker: Annotated[bool, typer.Option("--no-worker", help=terminal.say("serve.help_no_worker"))] = False,
    lang: Lang = None,
) -> None:
    from caifeng.store.location import home
    from caifeng.web.server import listen

    Settings.from_environment(home())  # refuses a bad setting here, where the user sees it
    try:
        server, port = listen(host, port, proxy)
    except (OSError, ValueError) as error:
        raise Problem("serve.cannot_listen", host=host, port=port, reason=str(error)) from error
    from caifeng.store.log import log_to_file

    log_to_file()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        if demo:
            _fill_with_demo(stack)
        if not no_worker:
            stack.enter_context(_worker())
        _announce(host, port)
        server.run()


def _fill_with_demo(stack: ExitStack) -> None:
    from caifeng.cli.progress import live_progress
    from caifeng.demo.search import demo_search
    from caifeng.demo.sources import demo_sources
    from caifeng.demo.topics import add_demo_topics
    from caifeng.store.analysis import analyse_all
    from caifeng.store.children import collect
    from caifeng.store.queue import options_for
    from caifeng.store.runs import request_run

    sources = [*stack.enter_context(demo_sources(date.today())), stack.enter_context(demo_search())]
    runs = [request_run(source, replace(options_for(source), delay=0, own_host=True)) for source in sources]
    with live_progress(runs) as tick:
        faults = collect(runs, tick)
    for fault in faults:
        terminal.warn(fault)
    add_demo_topics()
    analyse_all()


def _announce(host: str, port: int) -> None:
    from django.conf import settings

    from caifeng.store.accounts import admins
    from caifeng.store.preferences import set_preference

    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    set_preference("listening", address := f"http://{name}:{port}")
    is_new = not admins().exists()
    terminal.out.print(terminal.say("serve.first_run" if is_new else "serve.running"), soft_wrap=True)
    terminal.out.print(f"{address}/setup/?token={settings.SETUP_TOKEN}" if is_new else f"{address}/", soft_wrap=True)


@contextmanager
def _worker() -> Iterator[None]:
    """In a process of its own, so that analysis never holds up a page."""
    stopping = Event()
    keeper = Thread(target=_keep_worker, args=(stopping,))
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


def _keep_worker(stopping: Event) -> None:
    command = [sys.executable, "-P", "-m", "caifeng", "worker", "--until-stdin-closes"]
    while not stopping.is_set():
        with subprocess.Popen(command, stdin=subprocess.PIPE) as worker:
            while not stopping.wait(_RESTART_SECONDS) and worker.poll() is None:
                pass
