"""Dates as JSON columns hold them."""

from datetime import date, datetime
from typing import Any

_DATE_FIELDS = ("start", "end", "signup_deadline", "signed", "since")


def parse_moment(text: str | None) -> date | None:
    """A date with no time stays a date."""
    if not text:
        return None
    return datetime.fromisoformat(text) if "T" in text else date.fromisoformat(text)


def to_json(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value.isoformat() if isinstance(value, date) else value for name, value in values.items()}


def from_json(values: dict[str, Any]) -> dict[str, Any]:
    return {name: parse_moment(value) if name in _DATE_FIELDS else value for name, value in values.items()}
