"""What the store needs of a database, beyond what Django gives."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, ClassVar

from django.db import connection

if TYPE_CHECKING:
    from caifeng.text.search import Query


class Dialect(ABC):
    """Each keeps the search index in `store_tokens`, whose `rowid` is the id of a `SearchText`."""

    finding: ClassVar[str]  # the condition that a row has the tokens which `worded` gives
    adding: ClassVar[str] = "INSERT INTO store_tokens (rowid, tokens) VALUES (%s, %s)"
    clearing: ClassVar[str] = "DELETE FROM store_tokens"

    def indexed(self, tokens: list[str]) -> str:
        return " ".join(tokens)

    @abstractmethod
    def worded(self, tokens: Query) -> str: ...

    def listing(self) -> str:
        """The query for every id that the index has."""
        return "SELECT rowid FROM store_tokens"

    def prepare_new(self) -> None:  # noqa: B027 (most need nothing)
        """Before the first table is made."""

    @abstractmethod
    def lock(self, name: str) -> AbstractContextManager[Any]:
        """Held by one process at a time, of all that share the database, and freed if that process dies."""

    def end_idle_transactions(self, seconds: float) -> None:  # noqa: B027 (only a server can)
        """Have this connection dropped if it is ever silent for so long within a transaction."""

    def ended_if_idle(self, seconds: float) -> AbstractContextManager[None]:
        """Within it the connection is dropped, and its locks freed, if it is silent for so long."""
        return nullcontext()

    @abstractmethod
    def time_limit(self, seconds: float) -> AbstractContextManager[None]:
        """Raises TimeoutError for a query that runs longer."""

    @abstractmethod
    def snapshot(self) -> AbstractContextManager[None]:
        """Every read within it sees the same moment, and holds up no writer."""


def run(sql: str, values: Sequence[Any] | None = None) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall()) if cursor.description else []
