"""PostgreSQL, with a `tsvector` under GIN. The tokens come ready-made, so no parser or extension is used."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TYPE_CHECKING

from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction

from caifeng.store.dialects.dialect import Dialect, run

if TYPE_CHECKING:
    from caifeng.text.search import Query

_VECTOR_BYTES = 900_000  # it refuses a megabyte
_ANYTHING = "_"  # stands for the tokens of a text with too many, which is then a candidate for every search
_CANCELLED = "57014"


class Postgresql(Dialect):
    finding = "tokens @@ %s::tsquery"
    adding = "INSERT INTO store_tokens (rowid, tokens) VALUES (%s, %s::tsvector)"

    def indexed(self, tokens: list[str]) -> str:
        return text if len((text := " ".join(tokens)).encode()) < _VECTOR_BYTES else _ANYTHING

    def worded(self, tokens: Query) -> str:
        from caifeng.text.search import spelled

        return f"{_ANYTHING} | " + spelled(tokens, lambda t: t.text + ":*" * t.open_end, " & ".join, " | ".join)

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        run("SELECT pg_advisory_lock(hashtext(%s))", [f"caifeng {name}"])
        try:
            yield
        finally:
            _undo("SELECT pg_advisory_unlock(hashtext(%s))", [f"caifeng {name}"])

    def end_idle_transactions(self, seconds: float) -> None:
        run(f"SET idle_in_transaction_session_timeout = {math.ceil(seconds * 1000)}")

    def ended_if_idle(self, seconds: float) -> AbstractContextManager[None]:
        return _setting("idle_session_timeout", math.ceil(seconds * 1000))

    @contextmanager
    def time_limit(self, seconds: float) -> Iterator[None]:
        with _setting("statement_timeout", max(math.ceil(seconds * 1000), 1)):
            try:
                yield
            except OperationalError as error:
                if getattr(error.__cause__, "sqlstate", None) != _CANCELLED:
                    raise
                raise TimeoutError from error

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with transaction.atomic():
            run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


@contextmanager
def _setting(name: str, value: int) -> Iterator[None]:
    run(f"SET {name} = {value}")
    try:
        yield
    finally:
        _undo(f"RESET {name}")


def _undo(sql: str, values: list[str] | None = None) -> None:
    """If even this fails, the transaction or the connection is ending, which undoes it too."""
    with suppress(InterfaceError):
        try:
            run(sql, values)
        except DatabaseError:
            if not connection.in_atomic_block:
                connection.close()


DIALECT = Postgresql()
