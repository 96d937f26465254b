"""The full-text index over `SearchText`. It keeps only which rows have each token."""

from typing import Any

from django.db import migrations

CREATE = {
    # The tokens come ready-made, and the ascii tokenizer splits them only at spaces.
    "sqlite": [
        "CREATE VIRTUAL TABLE store_tokens USING fts5(tokens, content='', columnsize=0, detail=none, tokenize=ascii)"
    ],
    "postgresql": [
        "CREATE TABLE store_tokens (rowid bigint PRIMARY KEY, tokens tsvector NOT NULL)",
        "CREATE INDEX store_tokens_gin ON store_tokens USING gin (tokens)",
    ],
    "mysql": [
        "CREATE TABLE store_tokens (rowid bigint PRIMARY KEY, tokens longtext CHARACTER SET ascii, FULLTEXT (tokens))"
    ],
}


def create(apps: Any, schema_editor: Any) -> None:
    for sql in CREATE[schema_editor.connection.vendor]:
        schema_editor.execute(sql)


class Migration(migrations.Migration):
    dependencies = [("store", "0001_initial")]
    operations = [migrations.RunPython(create, atomic=False)]
