"""Dates and text as the database holds them."""

import re
from datetime import date, datetime
from typing import Any

_DATE_FIELDS = ("start", "end", "signup_deadline", "signed", "since")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """JSON and documents can hold a NUL or half a surrogate pair, which would fail a whole batch. Lengths are kept."""
    return _UNSTORABLE.sub("\ufffd", text)


def parse_moment(text: str | None) -> date | None:
    """A date with no time stays a date."""
    if not text:
        return None
    return datetime.fromisoformat(text) if "T" in text else date.fromisoformat(text)


def to_json(values: dict[str, Any]) -> dict[str, Any]:
    data: dict[str, Any] = {
        name: value.isoformat() if isinstance(value, date) else value for name, value in values.items()
    }
    if "values" in data:  # an item's: any of them may be a date, and not every database keeps an object's order
        data["values"] = [
            [name, {"date": v.isoformat()} if isinstance(v, date) else v] for name, v in data["values"].items()
        ]
    return data


def from_json(data: dict[str, Any]) -> dict[str, Any]:
    values = {name: parse_moment(value) if name in _DATE_FIELDS else value for name, value in data.items()}
    if "values" in data:
        values["values"] = {name: parse_moment(v["date"]) if isinstance(v, dict) else v for name, v in data["values"]}
    return values
