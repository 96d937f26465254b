"""The log file, which the workers and every collecting process append to."""

import logging
import os
import shutil
from pathlib import Path

from caifeng.limits import MIB
from caifeng.store.database import home

LOG_BYTES = 5 * MIB


def log_path() -> Path:
    return home() / "caifeng.log"


def log_to_file() -> None:
    handler = logging.FileHandler(log_path(), encoding="utf-8", errors="backslashreplace")
    handler.setLevel(logging.WARNING)
    logging.basicConfig(handlers=[handler], format="%(asctime)s %(name)s: %(message)s")


def trim_log() -> None:
    """A full log replaces the one before it. It is copied and emptied, not renamed, because others hold it open."""
    path = log_path()
    if path.exists() and path.stat().st_size > LOG_BYTES:
        shutil.copyfile(path, path.with_suffix(".log.1"))
        os.truncate(path, 0)
