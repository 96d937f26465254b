"""Starting collecting processes and waiting for them."""

import math
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress

from caifeng.crawl.options import RUNS_A_PROCESS
from caifeng.records import Note
from caifeng.store.database import home
from caifeng.store.models import Run
from caifeng.store.runs import options_of

_BUSY_DELAY = 0.05  # seconds; under this a run keeps a core busy
_TICK_SECONDS = 0.5


def collect(runs: Sequence[Run], tick: Callable[[], None]) -> list[Note]:
    """Returns when every run has ended or Ctrl-C has stopped them, with what broke if anything did."""
    children = [_start(share) for share in _shares(runs)]
    try:
        for child in children:
            while child.poll() is None:
                tick()
                with suppress(subprocess.TimeoutExpired):
                    child.wait(_TICK_SECONDS)
    except KeyboardInterrupt:
        pass
    for child in children:
        assert child.stdin
        child.stdin.close()
    return [fault for child in children if (fault := _fault(child))]


def _shares(runs: Sequence[Run]) -> list[list[Run]]:
    """At most one process a core, with all the runs of a site in the same one, and higher priorities first."""
    by_site: dict[str, list[Run]] = defaultdict(list)
    for run in sorted(runs, key=lambda run: -run.source.priority):
        by_site[run.site].append(run)
    is_busy = any((delay := options_of(run).delay) is not None and delay < _BUSY_DELAY for run in runs)
    wanted = len(by_site) if is_busy else math.ceil(len(by_site) / RUNS_A_PROCESS)
    count = min(wanted, os.cpu_count() or 1)
    sites = list(by_site.values())
    return [[run for site in sites[index::count] for run in site] for index in range(count)]


def _start(runs: list[Run]) -> subprocess.Popen[bytes]:
    with (home() / "caifeng.log").open("ab") as log:
        command = [sys.executable, "-P", "-m", "caifeng.store.child"]
        child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, bufsize=0)
    assert child.stdin
    child.stdin.write(" ".join(str(run.pk) for run in runs).encode() + b"\n")
    return child


def _fault(child: subprocess.Popen[bytes]) -> Note | None:
    assert child.stdout
    with child:
        said = child.stdout.read().decode(errors="replace").strip()
    if not said and child.returncode == 0:
        return None
    code = "store.disk_full" if "disk is full" in said or "No space left" in said else "store.crashed"
    return Note(code, {"detail": said or f"exit {child.returncode}", "place": str(home())})
