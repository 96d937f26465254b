"""The time that a user's query may take."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import OperationalError, connection

from caifeng.records import Problem
from caifeng.store.collecting import office_limits

_INSTRUCTIONS = 200  # of SQLite's, between looks at the clock


@contextmanager
def time_limit() -> Iterator[None]:
    """Stop a query that runs too long. Only SQLite is stopped; a database server has its own statement timeout."""
    if connection.vendor != "sqlite":
        yield
        return
    seconds = office_limits().query_seconds
    deadline = time.monotonic() + seconds
    connection.ensure_connection()
    connection.connection.set_progress_handler(lambda: time.monotonic() >= deadline, _INSTRUCTIONS)
    try:
        yield
    except OperationalError as error:
        if str(error) != "interrupted":
            raise
        raise Problem("search.too_slow", seconds=f"{seconds:g}") from error
    finally:
        connection.connection.set_progress_handler(None, 0)
