"""Starting collecting processes and waiting for them."""

import json
import math
import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from django.db import Error, connection
from django.utils import timezone

from caifeng.crawl.options import RUNS_A_PROCESS
from caifeng.records import Note
from caifeng.store.faults import fault_of
from caifeng.store.location import home
from caifeng.store.log import log_path, trim_log
from caifeng.store.models import Run
from caifeng.store.runs import options_of
from caifeng.store.workers import BEAT_SECONDS, beat

_BUSY_DELAY = 0.05  # seconds; under this a run keeps a core busy
_TICK_SECONDS = 0.5


def collect(runs: Sequence[Run], tick: Callable[[], None]) -> list[Note]:
    """Returns when every run has ended or Ctrl-C has stopped them, with what broke if anything did."""
    trim_log()
    children = [start_child(share) for share in _shares(runs)]
    beaten = time.monotonic()
    try:
        for child in children:
            while child.poll() is None:
                with _sparing_faults():
                    tick()
                    if time.monotonic() - beaten > BEAT_SECONDS:
                        beaten = time.monotonic()
                        beat(timezone.now(), ())
                with suppress(subprocess.TimeoutExpired):
                    child.wait(_TICK_SECONDS)
    except KeyboardInterrupt:
        pass
    for child in children:
        assert child.stdin
        child.stdin.close()
    faults = [fault for child in children if (fault := _fault(child))]
    if not connection.in_atomic_block:
        connection.close()  # the server may have restarted meanwhile
    return faults


@contextmanager
def _sparing_faults() -> Iterator[None]:
    """It is for the children to wait for the database, or to say what is wrong with it."""
    try:
        yield
    except Error as error:
        if not fault_of(error):
            raise
        connection.close()


def _shares(runs: Sequence[Run]) -> list[list[Run]]:
    """At most one process a core, with all the runs of a site in the same one, and higher priorities first."""
    by_site: dict[str, list[Run]] = defaultdict(list)
    for run in sorted(runs, key=lambda run: -run.source.priority):
        by_site[run.site].append(run)
    count = processes_for(len(by_site), (options_of(run).delay for run in runs))
    sites = list(by_site.values())
    return [[run for site in sites[index::count] for run in site] for index in range(count)]


def processes_for(sites: int, delays: Iterable[float | None]) -> int:
    wanted = sites if any(map(is_busy, delays)) else math.ceil(sites / RUNS_A_PROCESS)
    return min(wanted, os.cpu_count() or 1)


def is_busy(delay: float | None) -> bool:
    return delay is not None and delay < _BUSY_DELAY


def start_child(runs: Sequence[Run] = ()) -> subprocess.Popen[bytes]:
    """Given no runs, it takes queued ones until its standard input is closed."""
    with log_path().open("ab") as log:
        command = [sys.executable, "-P", "-m", "caifeng.store.child"]
        child = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE if runs else log, stderr=log, bufsize=0
        )
    assert child.stdin
    child.stdin.write(" ".join(str(run.pk) for run in runs).encode() + b"\n")
    return child


def _fault(child: subprocess.Popen[bytes]) -> Note | None:
    assert child.stdout
    with child:
        said = child.stdout.read().decode(errors="replace").strip()
    if not said and child.returncode == 0:
        return None
    with suppress(ValueError, TypeError):
        return Note(**json.loads(said))
    return Note("store.crashed", {"detail": said or f"exit {child.returncode}", "place": str(home())})
