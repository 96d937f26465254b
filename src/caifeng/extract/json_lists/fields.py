"""One JSON object's values, looked up by what they mean."""

import html
import re
from collections.abc import Iterator
from datetime import date
from typing import Any

from caifeng.extract.json_lists.javascript import is_unknown
from caifeng.extract.json_lists.keys import WORDS, is_beside_article, plain, ranked
from caifeng.extract.json_lists.times import read_time

_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z\d]*+(?:\s[^<>]*+)?/?>")
_NOTHING = frozenset({"", "null", "undefined", "None"})
_DEEPEST = 3
_WIDEST_WRAPPER = 3


def one_line(value: Any) -> str:
    """Text without the markup that highlights a search's words."""
    return " ".join(html.unescape(_TAG.sub("", str(value))).split())


class Fields:
    def __init__(self, item: dict[str, Any] | list[Any]) -> None:
        self.item = item if isinstance(item, dict) else {str(index): value for index, value in enumerate(item)}
        self.values: dict[str, Any] = {}  # the filled ones, a nested key written as `author.name`
        for key, value in _flattened(self.item):
            self.values.setdefault(key, value)

    def keys(self, role: str) -> list[str]:
        return ranked(self.values, role)

    def texts(self, role: str) -> Iterator[str]:
        return (value for key in self.keys(role) if isinstance(value := self.values[key], str))

    def line(self, role: str) -> str | None:
        """The likeliest value in words: a number under such a key is a reference to another table."""
        return next((line for line in map(one_line, self.texts(role)) if line and not line.isdecimal()), None)

    def time(self, role: str, zone: str) -> date | None:
        return next(filter(None, (read_time(self.values[key], zone) for key in self.keys(role))), None)

    @property
    def is_event(self) -> bool:
        return bool(self.keys("start") or (self.line("place") and (self.keys("opens") or self.keys("dated"))))

    def published(self, zone: str) -> date | None:
        roles = ("published", "created") if self.is_event else ("published", "dated", "created")
        return next(filter(None, (self.time(role, zone) for role in roles)), None)


def _flattened(item: dict[str, Any], prefix: str = "", depth: int = 1) -> Iterator[tuple[str, Any]]:
    """An object's own values come before those nested in it."""
    for key, value in item.items():
        if _is_filled(value := _unwrapped(value)):
            yield prefix + key, value
    for key, value in item.items():
        if isinstance(value, dict) and depth <= _DEEPEST and not is_beside_article(key):
            yield from _flattened(value, prefix if key in WORDS["row_wrappers"] else f"{prefix}{key}.", depth + 1)


def _unwrapped(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    keys = [key for sign, key in WORDS["zoned"].items() if sign in value]
    keys += [key for key in value if plain(key) in WORDS["value_wrappers"] and len(value) <= _WIDEST_WRAPPER]
    return value.get(keys[0]) if keys else value


def _is_filled(value: Any) -> bool:
    if isinstance(value, str):
        return value.strip() not in _NOTHING and not is_unknown(value)
    if isinstance(value, list):
        return bool(value) and all(isinstance(part, int) for part in value)
    return isinstance(value, int | float) and not isinstance(value, bool)
