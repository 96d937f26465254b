"""A reply's bytes as plain data, whatever it is wrapped in."""

import json
import re
from collections.abc import Iterator
from typing import Any

from caifeng.extract.json_lists.javascript import literal
from caifeng.extract.page import decode
from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Problem

Path = tuple[str, ...]
EACH = "*"  # in a path, any member of an array

# JSONP, an assignment, or a guard against being run as a script.
_WRAPPER = re.compile(r"(?:/\*\*/)?(?:\)\]\}',?|while ?\(1\);|for ?\(;;\);|[\w$.\s&='\";]{0,200}?[(=])?\s*+(?=[\[{])")
_INNER_JSON = re.compile(r'\{\s*+"|\[\s*+[{"\]]')
_SURROGATE = re.compile("[\ud800-\udfff]")
_DECODER = json.JSONDecoder(strict=False)


def text_of(content: bytes) -> str:
    return decode(content).lstrip("\ufeff \t\r\n")


def read_data(content: bytes, limits: Limits = DEFAULTS) -> Any:
    """The reply's data, or None if it isn't JSON."""
    text = text_of(content)
    wrapper = _WRAPPER.match(text)
    if not wrapper and not text.startswith('"'):
        return None
    text = text[wrapper.end() :] if wrapper else text
    data = decoded(text, limits)
    return unpacked(literal(text, limits) if data is None else data, limits)


def decoded(text: str, limits: Limits = DEFAULTS) -> Any:
    """The JSON value that the text starts with, or None."""
    try:
        return _DECODER.raw_decode(text)[0]
    except ValueError:
        return None
    except RecursionError:
        raise _too_deep(limits) from None


def unpacked(data: Any, limits: Limits = DEFAULTS, depth: int = 1) -> Any:
    """The data with JSON inside its strings opened, and its nesting checked so that it is safe to recurse over."""
    if isinstance(data, str):
        inner = decoded(data, limits) if _INNER_JSON.match(data) and data.rstrip().endswith(("}", "]")) else None
        # A title cut in the middle of an emoji leaves half of it, which can't be stored.
        return _SURROGATE.sub("", data) if inner is None else unpacked(inner, limits, depth)
    if not isinstance(data, dict | list):
        return data
    if depth > limits.data_depth:
        raise _too_deep(limits)
    if isinstance(data, list):
        return [unpacked(value, limits, depth + 1) for value in data]
    return {key: unpacked(value, limits, depth + 1) for key, value in data.items()}


def containers(data: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Every object and array, the outer before the inner."""
    if isinstance(data, dict) and data and all(key.isdecimal() for key in data):
        data = list(data.values())  # how PHP writes an array with gaps
    if isinstance(data, dict):
        members = list(data.items())
    elif isinstance(data, list):
        members = [(EACH, value) for value in data]
    else:
        return
    yield path, data
    for key, value in members:
        if isinstance(value, dict | list):
            yield from containers(value, (*path, key))


def holder_of(path: Path) -> str:
    """The last key of a path, past any arrays."""
    return next((key for key in reversed(path) if key != EACH), "")


def _too_deep(limits: Limits) -> Problem:
    return Problem("page.limit", name="data_depth", value=limits.data_depth)
