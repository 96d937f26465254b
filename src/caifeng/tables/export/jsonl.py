"""JSON Lines: every value exactly as it was collected, for programs."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import Any

from caifeng.messages import Language
from caifeng.records import Evidence, Record
from caifeng.tables.export.collection import Collection
from caifeng.tables.export.fields import RECORD_ATTRIBUTES, fields_of

_FIRST = ("kind", "url", "title", "published", "body")
_LAST = ("source", "group", "column", "details", "flags", "collected", "evidence")
_EVIDENCE = tuple(part.name for part in fields(Evidence))
_LINE_SEPARATORS = "\x85\u2028\u2029"  # legal in JSON, but many readers split lines at them


def write(path: Path, collection: Collection, language: Language) -> None:
    write_lines(path, map(record_json, collection.records))


def write_lines(path: Path, lines: Iterable[dict[str, Any]]) -> None:
    # `backslashreplace` spells half a surrogate pair just as JSON does.
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        for line in lines:
            text = json.dumps(line, ensure_ascii=False)
            for separator in _LINE_SEPARATORS:
                text = text.replace(separator, f"\\u{ord(separator):04x}")
            file.write(text + "\n")


def record_json(record: Record) -> dict[str, Any]:
    """The record as plain values, with its kind's attributes at the top level."""
    line = {name: getattr(record, name) for name in _FIRST}
    line |= _attributes(record)
    line |= {name: getattr(record, name) for name in _LAST}
    # An item's fields stand at the top level too, but for a name that the line uses for something else.
    line |= {name: value for name, value in record.fields.get("values", {}).items() if name not in line}
    return {name: plain(value) for name, value in line.items()}


def _attributes(record: Record) -> dict[str, Any]:
    known = fields_of(record.kind)
    values: dict[str, Any] = dict.fromkeys(field.name for field in known) | record.fields
    values |= {field.name: values[field.name] or [] for field in known if field.many}
    if derived := [field.name for field in known if field.derived]:
        values["derived"] = derived
    return {name: value for name, value in values.items() if name not in RECORD_ATTRIBUTES}


def plain(value: Any) -> Any:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Evidence):
        return {name: plain(getattr(value, name)) for name in _EVIDENCE}
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value
