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
    return {name: value.isoformat() if isinstance(value, date) else value for name, value in values.items()}


def from_json(values: dict[str, Any]) -> dict[str, Any]:
    return {name: parse_moment(value) if name in _DATE_FIELDS else value for name, value in values.items()}
