"""The queue of one-off jobs. `@huey.task()` makes a function one, and calling that queues it for a worker."""

import sqlite3

from django.db import connection
from huey import Huey
from huey.storage import SqliteStorage

from caifeng.store.database import home


class _HomeStorage(SqliteStorage):  # type: ignore[misc]
    """Opens its file on first use: when this module is imported, the data folder may not be chosen or made yet."""

    filename: str
    _conn: sqlite3.Connection | None

    @property
    def conn(self) -> sqlite3.Connection:
        path = str(home() / "jobs.sqlite3")
        if self._conn is None or self.filename != path:
            self.filename = path
            self._conn = self._create_connection()
            self._conn.executescript(";".join(self.ddl))
        return self._conn


huey = Huey("caifeng", results=False, storage_class=_HomeStorage, create_tables=False, timeout=30)


@huey.post_execute()  # type: ignore[untyped-decorator]
def _close_connection(*_: object) -> None:
    """A server drops a connection that lies idle between jobs."""
    if not huey.immediate:
        connection.close()
