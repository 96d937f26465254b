"""One CSV file for records of every kind, which Excel opens with a double click."""

import csv
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryFile

from caifeng.messages import Language, say
from caifeng.records import KINDS, Record
from caifeng.tables.export.collection import Collection
from caifeng.tables.export.fields import (
    ANALYSIS_FIELDS,
    Field,
    detail_headings,
    fields_of,
    is_analysed,
    item_values,
    shown,
    worded,
)
from caifeng.tables.export.text import as_text

_FIELDS = (
    *dict.fromkeys(field for kind in KINDS for field in fields_of(kind) if field not in ANALYSIS_FIELDS),
    *ANALYSIS_FIELDS,
)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")  # a CR has become an LF by the time this is checked


def write(path: Path, collection: Collection, language: Language) -> None:
    """Only the kinds that occur get columns, so the rows wait in a file until all have been seen."""
    with TemporaryFile("w+", encoding="ascii", dir=path.parent) as waiting:
        shapes = set()
        for record in collection.records:
            shapes.add((record.kind, is_analysed(record)))
            print(json.dumps(list(map(cell, _row(record, collection, language)))), file=waiting)
        used = {field for shape in shapes or [("news", False)] for field in fields_of(*shape)}
        waiting.seek(0)
        unused = {column for column, field in enumerate(_FIELDS, 1) if field not in used}
        rows = ([cell for at, cell in enumerate(json.loads(line)) if at not in unused] for line in waiting)
        _write_rows(path, _headings([field for field in _FIELDS if field in used], collection, language), rows)


def _headings(fields: Sequence[Field], collection: Collection, language: Language) -> list[str]:
    headings = [say("field.kind", language), *(say(f"field.{field.name}", language) for field in fields)]
    headings += [
        say("sheet.from_wrapper", language, name=name) if name in headings else name for name in collection.item_names
    ]
    return headings + detail_headings(collection.detail_names, headings, language)


def _write_rows(path: Path, headings: list[str], rows: Iterable[list[str]]) -> None:
    # Without the byte-order mark, Excel reads the file in the system's own encoding.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(cell, headings))
        writer.writerows(rows)


def _row(record: Record, collection: Collection, language: Language) -> list[object]:
    return [
        worded("kind", record.kind, language),
        *(shown(record, field, language) if record.kind in field.kinds else None for field in _FIELDS),
        *map(item_values(record, language).get, collection.item_names),
        *map(record.details.get, collection.detail_names),
    ]


def cell(value: object) -> str:
    text = as_text(value)
    return f"'{text}" if isinstance(value, str) and text.startswith(_FORMULA_STARTS) else text
