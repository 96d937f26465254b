"""What a database's errors mean, and trying again after those that pass."""

import logging
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Literal, ParamSpec, TypeVar

from django.db import Error, IntegrityError, InterfaceError, OperationalError, connection

from caifeng.records import Note
from caifeng.store.database import place

P = ParamSpec("P")
T = TypeVar("T")
Fault = Literal["clash", "outage", "full", "unwritable"]

_TRIES = 6
_RECONNECT_SECONDS = 0.5
# The beginnings of SQLite's names, PostgreSQL's states and MySQL's numbers.
_CODES: dict[Fault, tuple[str, ...]] = {
    "clash": ("40P01", "40001", "#1213", "#1205", "#1020", "#1305"),  # the last, of a savepoint that a deadlock undid
    "outage": (
        *("SQLITE_BUSY", "08", "57P", "25P03", "25006", "53300"),
        *("#1040", "#1053", "#1927", "#2002", "#2003", "#2006", "#2013", "#4031"),
    ),
    "full": ("SQLITE_FULL", "53100", "#1021", "#1114"),
    "unwritable": ("SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN"),
}

logger = logging.getLogger(__name__)


def fault_of(error: BaseException) -> Fault | None:
    if not isinstance(error, Error):
        return None
    if isinstance(error, IntegrityError):  # another transaction has added the same row, or deleted its parent
        return "clash"
    if code := _code_of(error):
        return next((fault for fault, codes in _CODES.items() if code.startswith(codes)), None)
    return "outage" if isinstance(error, OperationalError | InterfaceError) and connection.vendor != "sqlite" else None


def note_on(error: BaseException) -> Note | None:
    """For a fault that the user can put right."""
    fault, detail = fault_of(error), " ".join(str(error).split())[:200]
    if fault in (None, "clash"):
        return None
    if fault == "full":
        return Note("store.disk_full", {"place": place()})
    code = "store.unusable" if connection.vendor == "sqlite" else "store.unreachable"
    return Note(code, {"place": place(), "detail": detail})


def log_fault(error: BaseException) -> None:
    """In the same words wherever it is met, so that the log says it once."""
    trouble = "can't be reached" if fault_of(error) == "outage" else "can't be written; its disk may be full"
    logger.warning("The database %s %s", place(), trouble)


@contextmanager
def logged_as(message: str, *values: object) -> Iterator[None]:
    """For one item of a round, whose error must not hold up the others. A fault of the database does end the round."""
    try:
        yield
    except Exception as error:
        if note_on(error):
            raise
        logger.exception(message, *values)


def despite_clashes(function: Callable[P, T]) -> Callable[P, T]:
    """A server undoes one of two transactions that cross. The function must be safe to repeat."""

    @wraps(function)
    def retrying(*arguments: P.args, **options: P.kwargs) -> T:
        for attempt in range(1, _TRIES):
            try:
                return function(*arguments, **options)
            except Error as error:
                if fault_of(error) != "clash" or connection.in_atomic_block:
                    raise
            time.sleep(random.uniform(0, 0.05 * attempt))
        return function(*arguments, **options)

    return retrying


def despite_outage(function: Callable[[], T], seconds: float) -> T:
    """Waits so long for the database. The function must be safe to repeat: a commit's answer can be what is lost."""
    deadline = None
    while True:
        try:
            return despite_clashes(function)()
        except Error as error:
            if fault_of(error) != "outage" or connection.in_atomic_block:
                raise
            connection.close()
            if deadline is None:
                deadline = time.monotonic() + seconds
            elif time.monotonic() > deadline:
                raise
            else:
                log_fault(error)
                time.sleep(_RECONNECT_SECONDS)


def _code_of(error: Error) -> str:
    cause = error.__cause__
    if connection.vendor == "mysql":
        return f"#{error.args[0]}" if error.args and isinstance(error.args[0], int) and error.args[0] else ""
    return str(getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or "")
