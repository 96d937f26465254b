"""SQLite, with FTS5."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from django.db import OperationalError, connection
from filelock import BaseFileLock, FileLock

from caifeng.store.dialects.dialect import Dialect, run

if TYPE_CHECKING:
    from caifeng.text.search import Query

_INSTRUCTIONS = 200  # between looks at the clock


class Sqlite(Dialect):
    finding = "store_tokens MATCH %s"
    clearing = "INSERT INTO store_tokens (store_tokens) VALUES ('delete-all')"

    def worded(self, tokens: Query) -> str:
        from caifeng.text.search import spelled

        return spelled(tokens, lambda term: f'"{term.text}"' + "*" * term.open_end, " AND ".join, " OR ".join)

    def listing(self) -> str:
        """An index with no content can be read only through its vocabulary."""
        run("CREATE VIRTUAL TABLE IF NOT EXISTS temp.listed USING fts5vocab(main, store_tokens, instance)")
        return "SELECT DISTINCT doc FROM temp.listed"

    def lock(self, name: str) -> BaseFileLock:
        return FileLock(Path(connection.settings_dict["NAME"]).with_name(f"{name}.lock"))

    @contextmanager
    def time_limit(self, seconds: float) -> Iterator[None]:
        deadline = time.monotonic() + seconds
        connection.ensure_connection()
        connection.connection.set_progress_handler(lambda: time.monotonic() >= deadline, _INSTRUCTIONS)
        try:
            yield
        except OperationalError as error:
            if str(error) != "interrupted":
                raise
            raise TimeoutError from error
        finally:
            connection.connection.set_progress_handler(None, 0)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        run("BEGIN DEFERRED")  # `atomic` would take the write lock
        try:
            yield
        finally:
            run("ROLLBACK")


DIALECT = Sqlite()
