"""Many rows at a time."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from django.db import connection, models

T = TypeVar("T")
M = TypeVar("M", bound=models.Model)


def chunks(items: Sequence[T], size: int = 200) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def in_lock_order(model: type[M], ids: Sequence[int]) -> models.QuerySet[M]:
    """Reading them locks them. Transactions that all lock by id wait for each other, and never deadlock."""
    no_key = connection.features.has_select_for_no_key_update  # rows that refer to them can still be added
    return model._default_manager.select_for_update(no_key=no_key).filter(pk__in=ids).order_by("pk")


def lock_rows(model: type[models.Model], ids: Sequence[int]) -> None:
    if connection.features.has_select_for_update:
        list(in_lock_order(model, ids).values_list("pk"))


def insert(model: type[models.Model], columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """For rows of plain numbers and strings, where `bulk_create` would spend most of its time on model instances."""
    quote = connection.ops.quote_name
    names, places = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
    with connection.cursor() as cursor:
        cursor.executemany(f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({places})", rows)
