"""The log file, which the workers and every collecting process append to."""

import logging
import os
import shutil
import time
from pathlib import Path

from caifeng.limits import MIB
from caifeng.store.location import home

LOG_BYTES = 5 * MIB

_QUIET_SECONDS = 600


class _Unrepeated(logging.Filter):
    """A fault that lasts is met every second by every thread, and would push all else out of the log."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[tuple[str, type[BaseException] | None]] = set()
        self._since = time.monotonic()

    def filter(self, record: logging.LogRecord) -> bool:
        if time.monotonic() - self._since > _QUIET_SECONDS:
            self._said, self._since = set(), time.monotonic()
        line = record.getMessage(), record.exc_info[0] if record.exc_info else None
        is_new = line not in self._said
        self._said.add(line)
        return is_new


def log_path() -> Path:
    return home() / "caifeng.log"


def log_to_file() -> None:
    handler = logging.FileHandler(log_path(), encoding="utf-8", errors="backslashreplace")
    handler.setLevel(logging.WARNING)
    handler.addFilter(_Unrepeated())
    logging.raiseExceptions = False  # on a full disk, each line would go to the terminal with a traceback
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(name)s: %(message)s")


def trim_log() -> None:
    """A full log replaces the one before it. It is copied and emptied, not renamed, because others hold it open."""
    path = log_path()
    if path.exists() and path.stat().st_size > LOG_BYTES:
        shutil.copyfile(path, path.with_suffix(".log.1"))
        os.truncate(path, 0)
