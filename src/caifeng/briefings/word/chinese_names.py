"""Placeholders in Chinese, such as {{标题}} and {{条目开始}}, for an office that knows neither English nor Jinja."""

import tomllib
from importlib.resources import files

_NAMES = tomllib.loads(files(__package__).joinpath("chinese_names.toml").read_text("utf-8"))
VALUES: dict[str, str] = _NAMES["values"]
BLOCKS: dict[str, str] = _NAMES["blocks"]


def statement_of(name: str, earlier: list[str]) -> str:
    """Among the statements of the `earlier` tags, an open loop over sections makes the items that section's."""
    opened: list[str] = []
    for statement in earlier:
        if statement.startswith("for "):
            opened.append(statement)
        elif statement == "endfor" and opened:
            opened.pop()
    is_in_section = any(statement.startswith("for section ") for statement in opened)
    return BLOCKS[name].replace(" items", " section.items") if is_in_section else BLOCKS[name]
