import subprocess
import sys
from contextlib import suppress

import psutil
import pytest


@pytest.fixture
def start_worker(store, caifeng):
    """Starts real workers on the test's store, and leaves no process behind."""
    started = []

    def start(**env):
        command = [sys.executable, "-m", "caifeng", "worker", "--until-stdin-closes"]
        started.append(subprocess.Popen(command, stdin=subprocess.PIPE, env=caifeng.env | env))
        return started[-1]

    yield start
    for worker in started:
        with worker, suppress(psutil.NoSuchProcess):
            children = psutil.Process(worker.pid).children() if worker.poll() is None else []
            for process in (worker, *children):
                process.kill()
