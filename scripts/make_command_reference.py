"""Write docs/commands.md from the commands' own help: python scripts/make_command_reference.py [FILE]"""

import os
import sys
from collections.abc import Iterable, Iterator
from enum import EnumType
from pathlib import Path
from typing import Any, get_args, get_type_hints

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
OPENING = """# Commands

`caifeng COMMAND --help` says the same in the system's language, and `python -m caifeng` is the same as `caifeng`. Every
command takes `--lang zh` or `--lang en`. `scripts/make_command_reference.py` writes this page.

| Exit code | Meaning |
|---|---|
| 0 | Done. For `crawl`, every run was complete |
| 1 | Something was left undone or found amiss. `crawl` still writes its file |
| 2 | Bad usage or input, or a store that can't be used. The message says what to do |
"""
FILTERS = (
    "## Filters\n\nThese choose records, for every command that names them. [More on filters](search.md#filters).\n"
)


def reference() -> str:
    os.environ["CAIFENG_LANG"] = "en"  # help is worded as it is imported
    import typer

    from caifeng.cli import app
    from caifeng.messages import say

    commands = dict(leaves(typer.main.get_command(app), ""))
    panel = say("analysis_help.panel_filter", "en")
    filters = [option for option in commands["export"].params if option.rich_help_panel == panel]
    sections = [section(name, command, panel) for name, command in commands.items()]
    return "\n".join([OPENING, *sections, FILTERS, table(commands["export"], filters)])


def leaves(command: Any, name: str) -> Iterator[tuple[str, Any]]:
    if not hasattr(command, "commands"):
        yield name.strip(), command
    for word, inner in getattr(command, "commands", {}).items():
        yield from leaves(inner, f"{name} {word}")


def section(name: str, command: Any, filter_panel: str) -> str:
    shown = [each for each in command.params if not each.hidden and each.opts != ["--lang"]]
    own = [each for each in shown if each.rich_help_panel != filter_panel]
    filtered = " It takes the [filters](#filters)." * (len(own) < len(shown))
    return "\n".join([f"## {name}\n\n{escaped(command.help)}{filtered}\n", *([table(command, own)] if own else [])])


def table(command: Any, parameters: Iterable[Any]) -> str:
    arguments_first = sorted(parameters, key=lambda each: each.param_type_name != "argument")
    types = get_type_hints(command.callback)
    rows = [f"| `{spelling(each, types.get(each.name))}` | {meaning(each)} |\n" for each in arguments_first]
    return "| Give | Meaning |\n|---|---|\n" + "".join(rows)


def spelling(parameter: Any, kind: Any) -> str:
    choices = [choice for part in (kind, *get_args(kind)) if isinstance(part, EnumType) for choice in part]
    value = ("|".join(choices) or parameter.metavar or parameter.name.upper()).replace("|", r"\|")
    if parameter.param_type_name == "argument":
        return value.removesuffix("...") + "..." * (parameter.nargs != 1)
    return ", ".join(parameter.opts) + f" {value}" * (not parameter.is_flag)


def meaning(parameter: Any) -> str:
    return escaped(parameter.help or "") + " Required." * parameter.required


def escaped(text: str) -> str:
    return " ".join(text.split()).translate({ord(mark): f"\\{mark}" for mark in "|*<"})


if __name__ == "__main__":
    (Path(sys.argv[1]) if sys.argv[1:] else PAGE).write_text(reference(), "utf-8", newline="\n")
