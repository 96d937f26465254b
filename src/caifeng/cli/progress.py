"""Live progress for each site: redrawn in a terminal, and a line now and then in a log."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table

from caifeng.cli.common import printable, terminal
from caifeng.store.models import Run
from caifeng.store.progress import Progress, progress_of

_LOG_SECONDS = 10


@contextmanager
def live_progress(runs: Sequence[Run]) -> Iterator[Callable[[], None]]:
    """Yields the function that refreshes it."""
    terminal.err.print(terminal.say("cli.starting", count=len(runs)), soft_wrap=True)
    if not terminal.err.is_terminal:
        yield _logger(runs)
        return
    with Live(console=terminal.err, auto_refresh=False, transient=True) as live:
        yield lambda: live.update(_table(progress_of(runs)), refresh=True)


def _logger(runs: Sequence[Run]) -> Callable[[], None]:
    due = time.monotonic() + _LOG_SECONDS

    def log() -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _LOG_SECONDS
            for site in progress_of(runs):
                if not site.is_finished:
                    terminal.err.print(f"{printable(site.name)}: {_state(site)}", soft_wrap=True)

    return log


def _table(sites: list[Progress]) -> Table:
    finished = sum(site.is_finished for site in sites)
    table = Table.grid(padding=(0, 2))
    table.caption, table.caption_justify = terminal.say("cli.sites_done", done=finished, count=len(sites)), "left"
    table.add_column(no_wrap=True, max_width=32)
    for site in sorted(sites, key=lambda site: site.is_finished)[: max(terminal.err.height - 3, 1)]:
        bar = ProgressBar(total=max(site.done + site.waiting, 1), completed=site.done, width=16)
        table.add_row(printable(site.name), bar, _state(site))
    return table


def _state(site: Progress) -> str:
    if site.paused_until and not site.is_finished:
        return terminal.say("cli.site_paused", until=f"{site.paused_until.astimezone():%H:%M:%S}")
    return terminal.say("cli.site_progress", done=site.done, waiting=site.waiting)
