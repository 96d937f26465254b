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


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    peak_megabytes: float  # of resident memory, summed over the processes
    lines: list[dict[str, Any]]  # of the `out.jsonl` that it wrote


def measure(*arguments: str) -> Cost:
    """Run Python with these arguments in an empty folder, which is also caifeng's data folder."""
    with TemporaryDirectory() as folder:
        env = os.environ | {"CAIFENG_HOME": folder, "no_proxy": "127.0.0.1"}
        process = psutil.Popen(
            [sys.executable, *arguments], cwd=folder, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        cpu: dict[int, float] = {}
        peak = 0
        while process.poll() is None:
            memory = 0
            with suppress(psutil.Error):
                for member in (process, *process.children(recursive=True)):
                    cpu[member.pid] = sum(member.cpu_times()[:2])
                    memory += member.memory_info().rss
            peak = max(peak, memory)
            time.sleep(0.05)
        lines = Path(folder, "out.jsonl").read_text("utf-8").splitlines()
    return Cost(sum(cpu.values()), peak / 1e6, [json.loads(line) for line in lines])


def crawl(url: str) -> Cost:
    return measure("-m", "caifeng", "crawl", url, "--delay", "0", "-o", "out.jsonl")
