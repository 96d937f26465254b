"""MySQL and MariaDB, with InnoDB's FULLTEXT."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import TYPE_CHECKING

from django.db import Error, OperationalError, connection, transaction

from caifeng.store.dialects.dialect import Dialect, run

if TYPE_CHECKING:
    from caifeng.text.search import Query

_LONGEST_TOKEN = 83
_TIMED_OUT = (1969, 3024)  # MariaDB's number, and MySQL's
_LOCK = "MD5(CONCAT(DATABASE(), %s))"  # a lock's name is the whole server's, and has at most 64 characters


class Mysql(Dialect):
    finding = "MATCH (tokens) AGAINST (%s IN BOOLEAN MODE)"

    def indexed(self, tokens: list[str]) -> str:
        return " ".join(map(_coded, tokens))

    def worded(self, tokens: Query) -> str:
        from caifeng.text.search import spelled

        return spelled(tokens, lambda term: _coded(term.text) + "*" * term.open_end, _all_of, " ".join)

    def prepare_new(self) -> None:
        """The usual collations take two names that differ in case, accents or emoji for one."""
        run("ALTER DATABASE CHARACTER SET utf8mb4 COLLATE utf8mb4_bin")

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        while run(f"SELECT GET_LOCK({_LOCK}, 60)", [name]) != [(1,)]:
            pass
        try:
            yield
        finally:
            with suppress(Error):  # a lost connection has freed it
                run(f"SELECT RELEASE_LOCK({_LOCK})", [name])

    def end_idle_transactions(self, seconds: float) -> None:
        if getattr(connection, "mysql_is_mariadb", False):  # MySQL has no such setting
            run(f"SET SESSION idle_transaction_timeout = {math.ceil(seconds)}")

    def ended_if_idle(self, seconds: float) -> AbstractContextManager[None]:
        return _setting("wait_timeout", math.ceil(seconds))

    @contextmanager
    def time_limit(self, seconds: float) -> Iterator[None]:
        milliseconds = max(math.ceil(seconds * 1000), 1)
        is_mariadb = getattr(connection, "mysql_is_mariadb", False)
        name, value = (
            ("max_statement_time", milliseconds / 1000) if is_mariadb else ("max_execution_time", milliseconds)
        )
        with _setting(name, value):
            try:
                yield
            except OperationalError as error:
                if error.args[0] not in _TIMED_OUT:
                    raise
                raise TimeoutError from error

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        with transaction.atomic():
            yield


@contextmanager
def _setting(name: str, value: float) -> Iterator[None]:
    run(f"SET SESSION {name} = {value}")
    try:
        yield
    finally:
        with suppress(Error):
            run(f"SET SESSION {name} = DEFAULT")


def _coded(token: str) -> str:
    """In hex, no token is too short, a stop word, or split by the server's own idea of a word."""
    return f"x{token.encode().hex()}"[:_LONGEST_TOKEN]


def _all_of(parts: Iterable[str]) -> str:
    return " ".join(f"+{part}" for part in parts)


DIALECT = Mysql()
