"""SQLite's full-text index over `SearchText`. It keeps only which rows have each token."""

from typing import Any

from django.db import migrations

# The tokens come ready-made, and the ascii tokenizer splits them only at spaces.
CREATE = "CREATE VIRTUAL TABLE store_tokens USING fts5(tokens, content='', columnsize=0, detail=none, tokenize=ascii)"


def create(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor == "sqlite":
        schema_editor.execute(CREATE)


class Migration(migrations.Migration):
    dependencies = [("store", "0001_initial")]
    operations = [migrations.RunPython(create)]
