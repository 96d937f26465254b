"""A worker's collecting processes: one always stands ready, and there are never more than cores."""

import logging
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

from caifeng.store.children import processes_for, start_child
from caifeng.store.collecting import Collecting, saved_collecting
from caifeng.store.dispatch import abandoned_runs, recover, workers_runs
from caifeng.store.probes import is_probing
from caifeng.store.processes import process_name

_IDLE_SECONDS = 30
_CLOSING_SECONDS = 20
_SHORT_LIFE_SECONDS = 5

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class _Child:
    process: subprocess.Popen[bytes]
    name: str
    born: float = field(default_factory=time.monotonic)


class Pool:
    def __init__(self, most: int | None = None) -> None:
        self._most = most
        self._children: list[_Child] = []
        self._last_work: float | None = None
        self._not_before = 0.0
        self._collecting: Collecting | None = None

    def tend(self) -> None:
        self._follow_the_admin()
        self._bury_dead()
        abandoned = abandoned_runs()
        self._kill_hung(self._paused({run.holder for run in abandoned}))  # first: it may hold SQLite's one lock
        self._kill_hung(recover(abandoned))
        runs = list(workers_runs().values_list("site", "options"))
        if runs or is_probing():
            self._last_work = time.monotonic()
        elif self._last_work and time.monotonic() - self._last_work > _IDLE_SECONDS:
            self.close()  # which gives back the memory of a large run
        wanted = processes_for(len({site for site, _ in runs}), (options.get("delay") for _, options in runs))
        wanted = max(min(wanted, self._most or wanted), 1)
        while len(self._children) < wanted and time.monotonic() >= self._not_before:
            process = start_child()
            self._children.append(_Child(process, process_name(process.pid)))

    def close(self) -> None:
        """Their runs commit what they have read and go back to the queue."""
        processes = [child.process for child in self._children]
        self._children, self._last_work = [], None
        for process in processes:
            assert process.stdin
            process.stdin.close()
        for process in processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_CLOSING_SECONDS)
            _kill(process)

    def _follow_the_admin(self) -> None:
        """A process reads its settings as it starts. A host struck off the allow-list must close to runs under way."""
        if (collecting := saved_collecting()) != self._collecting:
            self._collecting = collecting
            self.close()

    def _bury_dead(self) -> None:
        for child in [child for child in self._children if child.process.poll() is not None]:
            logger.warning("Collecting process %s ended with %s", child.process.pid, child.process.returncode)
            self._children.remove(child)
            _kill(child.process)
            self._not_before = child.born + _SHORT_LIFE_SECONDS  # one that can't start must not spin

    def _paused(self, holders: set[str]) -> set[str]:
        return {child.name for child in self._children if child.name in holders and _is_paused(child.process)}

    def _kill_hung(self, holders: set[str]) -> None:
        """A process that lets a lease run out does no more work, and would keep its place for ever."""
        for child in self._children:
            if child.name in holders:
                child.process.kill()


def _is_paused(process: subprocess.Popen[bytes]) -> bool:
    with suppress(psutil.Error):
        return psutil.Process(process.pid).status() == psutil.STATUS_STOPPED
    return False


def _kill(process: subprocess.Popen[bytes]) -> None:
    with process:
        process.kill()
