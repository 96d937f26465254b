"""A wrapper as TOML: a table for each field and a line for each rule."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

import tomli_w

from caifeng.wrappers.fields import Field
from caifeng.wrappers.wrapper import Wrapper

VERSION = 1


def dump(wrapper: Wrapper) -> str:
    head = {"version": VERSION, "name": wrapper.name, "url": wrapper.url, "marks": wrapper.marks}
    text = tomli_w.dumps({key: value for key, value in head.items() if value})
    if wrapper.rows:
        text += f"rows = {_inline(_stated(wrapper.rows))}\n"
    return text + "".join("\n" + "".join(_field(field)) for field in wrapper.fields)


def _field(field: Field) -> Iterator[str]:
    settings = {key: value for key, value in _stated(field).items() if key not in ("name", "rules", "scores")}
    yield tomli_w.dumps({"fields": {field.name: settings}})
    if scores := _stated(field.scores):
        yield f"scores = {_inline(scores)}\n"
    yield "rules = [\n"
    yield from (f"    {_inline(_stated(rule))},\n" for rule in field.rules)
    yield "]\n"


def _stated(value: Any) -> dict[str, Any]:
    """The attributes that differ from their defaults."""
    own = dataclasses.fields(value)
    return {one.name: getattr(value, one.name) for one in own if getattr(value, one.name) != one.default}


def _inline(table: Mapping[str, Any]) -> str:
    return "{ " + ", ".join(tomli_w.dumps({key: value}).strip() for key, value in table.items()) + " }"
