"""Templates filled with escaping, and article text turned into HTML."""

from collections.abc import Iterable
from html import escape
from itertools import groupby
from string import Formatter
from typing import Any


class Markup(str):
    """Text that is already HTML."""


class _EscapingFormatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return value if isinstance(value, Markup) else escape(format(value, format_spec))


def fill(template: str, /, **values: Any) -> Markup:
    """`str.format`, with every value escaped unless it is `Markup`."""
    return Markup(_EscapingFormatter().format(template, **values))


def joined(parts: Iterable[Markup]) -> Markup:
    return Markup("\n".join(parts))


def body_html(text: str, paragraph: str) -> Markup:
    blocks: list[Markup] = []
    for is_table, group in groupby(text.splitlines(), key=lambda line: line.startswith("|")):
        lines = list(group)
        blocks += [_table(lines)] if is_table else [fill(paragraph, text=line) for line in lines]
    return joined(blocks)


def _table(lines: Iterable[str]) -> Markup:
    rows = joined(fill("<tr>{cells}</tr>", cells=_cells(line)) for line in lines)
    return fill('<table border="1" cellspacing="0" cellpadding="6">{rows}</table>', rows=rows)


def _cells(line: str) -> Markup:
    return joined(fill("<td>{text}</td>", text=cell.strip()) for cell in line.strip("|").split("|"))
