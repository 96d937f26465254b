"""What differs between SQLite, PostgreSQL and MySQL or MariaDB."""

from functools import cache
from importlib import import_module

from django.db import connection

from caifeng.store.dialects.dialect import Dialect


def dialect() -> Dialect:
    return _dialect_of(connection.vendor)


@cache
def _dialect_of(vendor: str) -> Dialect:
    found: Dialect = import_module(f"{__name__}.{vendor}").DIALECT
    return found
