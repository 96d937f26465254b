"""One CSV file for records of every kind, which Excel opens with a double click."""

import csv
from pathlib import Path

from caifeng.messages import Language, say
from caifeng.records import KINDS, Record
from caifeng.tables.export.collection import Collection
from caifeng.tables.export.fields import detail_headings, fields_of, item_values, shown, worded
from caifeng.tables.export.text import as_text

_FIELDS = tuple(dict.fromkeys(field for kind in KINDS for field in fields_of(kind)))
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")  # a CR has become an LF by the time this is checked


def write(path: Path, collection: Collection, language: Language) -> None:
    headings = [say("field.kind", language), *(say(f"field.{field.name}", language) for field in _FIELDS)]
    headings += [
        say("sheet.from_wrapper", language, name=name) if name in headings else name for name in collection.item_names
    ]
    headings += detail_headings(collection.detail_names, headings, language)
    # Without the byte-order mark, Excel reads the file in the system's own encoding.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, headings))
        for record in collection.records:
            writer.writerow(map(_cell, _row(record, collection, language)))


def _row(record: Record, collection: Collection, language: Language) -> list[object]:
    return [
        worded("kind", record.kind, language),
        *(shown(record, field, language) if record.kind in field.kinds else None for field in _FIELDS),
        *map(item_values(record, language).get, collection.item_names),
        *map(record.details.get, collection.detail_names),
    ]


def _cell(value: object) -> str:
    text = as_text(value)
    return f"'{text}" if isinstance(value, str) and text.startswith(_FORMULA_STARTS) else text
