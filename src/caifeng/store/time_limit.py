"""The time that a user's query may take."""

from collections.abc import Iterator
from contextlib import contextmanager

from caifeng.records import Problem
from caifeng.store.collecting import office_limits
from caifeng.store.dialects import dialect


@contextmanager
def time_limit() -> Iterator[None]:
    seconds = office_limits().query_seconds
    try:
        with dialect().time_limit(seconds):
            yield
    except TimeoutError as error:
        raise Problem("search.too_slow", seconds=f"{seconds:g}") from error
