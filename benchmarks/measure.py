"""What a command costs, with all the processes that it starts."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil


class Meter:
    """Follows a process and its children."""

    def __init__(self, process: psutil.Process) -> None:
        self.process = process
        self.peak_megabytes = 0.0  # of resident memory, summed over the processes
        self._cpu: dict[int, float] = {}

    @property
    def cpu_seconds(self) -> float:
        return sum(self._cpu.values())

    def look(self) -> None:
        memory = 0
        with suppress(psutil.Error):
            for member in (self.process, *self.process.children(recursive=True)):
                self._cpu[member.pid] = sum(member.cpu_times()[:2])
                memory += member.memory_info().rss
        self.peak_megabytes = max(self.peak_megabytes, memory / 1e6)


def start(folder: str, *arguments: str, **env: str) -> Meter:
    """Run Python with these arguments in a folder, which is also caifeng's data folder."""
    env = os.environ | {"CAIFENG_HOME": folder, "no_proxy": "127.0.0.1"} | env
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return Meter(psutil.Popen([sys.executable, *arguments], cwd=folder, env=env, **quiet))


def finish(meter: Meter, every: float = 0.05) -> Meter:
    while meter.process.poll() is None:
        meter.look()
        time.sleep(every)
    return meter


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    peak_megabytes: float
    lines: list[dict[str, Any]]  # of the `out.jsonl` that it wrote


def measure(*arguments: str) -> Cost:
    with TemporaryDirectory() as folder:
        meter = finish(start(folder, *arguments))
        lines = Path(folder, "out.jsonl").read_text("utf-8").splitlines()
    return Cost(meter.cpu_seconds, meter.peak_megabytes, [json.loads(line) for line in lines])


def crawl(url: str) -> Cost:
    return measure("-m", "caifeng", "crawl", url, "--delay", "0", "-o", "out.jsonl")
