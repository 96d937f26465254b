"""The progress of analysis, when it is long: redrawn in a terminal, and a line now and then in a log."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from caifeng.cli.common import terminal

_QUIET_SECONDS = 1
_LOG_SECONDS = 10


@contextmanager
def store_with_progress() -> Iterator[None]:
    from caifeng.store.database import open_store

    open_store()
    from caifeng.store.pending import watched

    with closing(_Progress()) as progress, watched(progress.show):
        yield


class _Progress:
    def __init__(self) -> None:
        from rich.live import Live

        self.live = Live(console=terminal.err, auto_refresh=False, transient=True, redirect_stdout=False)
        self.due = time.monotonic() + (_QUIET_SECONDS if terminal.err.is_terminal else _LOG_SECONDS)

    def show(self, step: str, done: int, total: int) -> None:
        line = terminal.say(f"analysis.step_{step}", done=done, total=total)
        if done == total:
            self.close()  # before the command prints anything
        elif terminal.err.is_terminal and (time.monotonic() >= self.due or not done):
            self.live.start()
            self.live.update(line, refresh=True)
        elif time.monotonic() >= self.due:
            self.due = time.monotonic() + _LOG_SECONDS
            terminal.err.print(line, soft_wrap=True)

    def close(self) -> None:
        self.live.stop()
