"""Tables as lines of JSON, the same from every database."""

import json
from base64 import b64encode
from collections.abc import Collection, Iterable, Iterator
from datetime import date, time
from typing import Any

from django.apps import apps
from django.db import connection, models

from caifeng.store.bulk import insert
from caifeng.store.database import known_migrations
from caifeng.store.values import storable

Table = type[models.Model]

_REBUILT = ("store_searchtext",)  # the index is each database's own
_ROWS = 200
_BATCH_BYTES = 4_000_000


def tables(migrations: Collection[str]) -> dict[str, Table]:
    """As they are after these migrations."""
    registry = apps
    if set(migrations) != known_migrations():
        from django.db.migrations.loader import MigrationLoader

        loader = MigrationLoader(None)
        others = [node for node in loader.graph.leaf_nodes() if node[0] != "store"]
        registry = loader.project_state([("store", max(migrations)), *others]).apps
    found = {model._meta.db_table: model for model in registry.get_models(include_auto_created=True)}
    return {name: model for name, model in sorted(found.items()) if name not in _REBUILT}


def lines_of(table: Table) -> Iterator[bytes]:
    """The columns' names, and then each row."""
    fields = table._meta.concrete_fields
    yield _line([field.column for field in fields])
    rows = table._base_manager.order_by("pk").values_list("pk", *(field.attname for field in fields))
    batch = list(rows[:_ROWS])
    while batch:
        yield from (_line(row[1:]) for row in batch)
        batch = list(rows.filter(pk__gt=batch[-1][0])[:_ROWS])


def _line(values: Iterable[Any]) -> bytes:
    return storable(json.dumps(list(values), ensure_ascii=False, default=_plain)).encode() + b"\n"


def _plain(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return b64encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def load(table: Table, lines: Iterator[bytes]) -> None:
    """Past the models' own saving, which would stamp each row with today's time."""
    columns = json.loads(next(lines))
    by_column = {field.column: field for field in table._meta.concrete_fields}
    fields = [by_column[name] for name in columns]
    batch, size = [], 0
    for line in lines:
        batch.append([_stored(field, value) for field, value in zip(fields, json.loads(line), strict=True)])
        if (size := size + len(line)) >= _BATCH_BYTES:
            insert(table, columns, batch)
            batch, size = [], 0
    if batch:
        insert(table, columns, batch)


def _stored(field: "models.Field[Any, Any]", value: Any) -> Any:
    if isinstance(field, models.JSONField) and not (value is None and field.null):
        return connection.ops.adapt_json_value(_storable(value), None)
    value = field.to_python(_storable(value))
    return field.get_db_prep_save(bytes(value) if isinstance(value, memoryview) else value, connection)


def _storable(value: Any) -> Any:
    """SQLite holds a NUL that PostgreSQL refuses."""
    if isinstance(value, dict):
        return {storable(name): _storable(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_storable, value))
    return storable(value) if isinstance(value, str) else value
