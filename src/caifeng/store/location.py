"""Where the store is: the data folder, and the database that `CAIFENG_DATABASE_URL` may name."""

import os
from importlib import import_module
from pathlib import Path
from typing import Any

import dj_database_url
from platformdirs import user_data_path

from caifeng.records import Problem

_DRIVERS = {"postgresql": "psycopg", "mysql": "pymysql", "sqlite3": "sqlite3"}
_CONNECT_SECONDS = 10
_OPTIONS: dict[str, dict[str, Any]] = {
    "sqlite3": {
        # A transaction that reads and then writes would otherwise fail at once when another process is writing.
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
    },
    "postgresql": {"connect_timeout": _CONNECT_SECONDS},
    # Outside strict mode, a value that doesn't fit is cut without a word.
    "mysql": {"connect_timeout": _CONNECT_SECONDS, "charset": "utf8mb4", "sql_mode": "TRADITIONAL"},
}


def home() -> Path:
    return Path(os.environ.get("CAIFENG_HOME") or user_data_path("caifeng", appauthor=False)).expanduser().absolute()


def database_settings() -> dict[str, Any]:
    url = os.environ.get("CAIFENG_DATABASE_URL", "").strip()
    database: dict[str, Any] = (
        _parsed(url) if url else {"ENGINE": "django.db.backends.sqlite3", "NAME": str(home() / "caifeng.sqlite3")}
    )
    kind = database["ENGINE"].removeprefix("django.db.backends.")
    if kind not in _DRIVERS or not database["NAME"]:
        raise Problem("store.bad_url")
    try:
        driver = import_module(_DRIVERS[kind])
    except ImportError as error:
        raise Problem("store.no_driver", extra=kind) from error
    if kind == "mysql":
        driver.install_as_MySQLdb()
    return database | {"OPTIONS": _OPTIONS[kind] | database.get("OPTIONS", {})}


def _parsed(url: str) -> dict[str, Any]:
    try:
        return dict(dj_database_url.parse(url.replace("mariadb://", "mysql://", 1)))
    except ValueError:
        raise Problem("store.bad_url") from None  # the cause may quote its password
