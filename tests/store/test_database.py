import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import database_kit
import pytest


def shape(folder):
    """Each table's columns, references and indexes, whatever their order and their generated names."""
    with closing(sqlite3.connect(folder / "caifeng.sqlite3")) as database:

        def rows(pragma, name):
            return database.execute(f'PRAGMA {pragma}("{name}")').fetchall()

        tables = {
            table: (
                {row[1:] for row in rows("table_info", table)},
                {row[2:] for row in rows("foreign_key_list", table)},
                {(i[2], i[4], *(c[2] for c in rows("index_info", i[1]))) for i in rows("index_list", table)},
            )
            for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        }
        return tables, set(database.execute("SELECT app, name FROM django_migrations"))


@pytest.mark.skipif(bool(database_kit.KIND), reason="reads SQLite's own tables")
@pytest.mark.slow
def test_a_new_store_is_just_what_the_migrations_make(empty_store, tmp_path):
    command = [sys.executable, "-m", "django", "migrate", "--settings", "caifeng.store.settings"]
    subprocess.run(command, env=os.environ | {"CAIFENG_HOME": str(tmp_path)}, check=True, capture_output=True)
    assert "store_tokens" in shape(empty_store)[0]
    assert shape(empty_store) == shape(tmp_path)
