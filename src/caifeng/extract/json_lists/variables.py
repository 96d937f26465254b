"""A page's inline scripts, and what their variables hold when it first loads."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from caifeng.extract.json_lists.javascript import (
    UNKNOWN,
    Group,
    Token,
    evaluate,
    expression_at,
    positions,
    split,
    stringified,
    tokenize,
)
from caifeng.extract.json_lists.keys import has_role
from caifeng.extract.page import ParsedPage
from caifeng.records import Problem

_LONGEST_VALUE = 500
_LONGEST_SCRIPT = 200_000  # characters; more is a bundled library


def inline_scripts(page: ParsedPage) -> list[str]:
    kinds = ((script, (script.attrs.get("type") or "javascript").lower()) for script in page.declared("script"))
    return [script.text() for script, kind in kinds if "javascript" in kind or kind == "module"]


def _tokenized(page: ParsedPage) -> list[list[Token]]:
    scripts = []
    for script in inline_scripts(page):
        with suppress(Problem):
            scripts.append(tokenize(script) if len(script) <= _LONGEST_SCRIPT else [])
    return scripts


class Scope:
    """One scope for the whole page, in which a name keeps its first value."""

    def __init__(self, page: ParsedPage) -> None:
        self.scripts = scripts = _tokenized(page)
        inputs = page.tree.css("input[id]") if scripts else []
        self.values: dict[str, Any] = {f"#{node.id}": node.attrs.get("value") or "" for node in inputs}
        self._objects: dict[str, dict[str, Any]] = {}
        for name, tokens in (*_arguments(scripts), *_assignments(scripts)):
            self._assign(name.removeprefix("window.").removeprefix("this."), evaluate(tokens, self.values))

    def resolved(self, value: Any) -> Any:
        """The object that a variable names. They are kept out of `values` so that none can contain another."""
        name = UNKNOWN.fullmatch(value) if isinstance(value, str) else None
        if name is None or (found := self._objects.get(name[1].removeprefix("JSON."))) is None:
            return value
        return stringified(found) if name[1].startswith("JSON.") else found

    def _assign(self, name: str, value: Any) -> None:
        if isinstance(value, dict):
            self._objects.setdefault(name, value)
            for key, member in value.items():
                self._assign(f"{name}.{key}", member)
        elif _is_telling(value) and not _is_counter(name, value):
            self.values.setdefault(name, value)


def _is_telling(value: Any) -> bool:
    """A short value, unless all it says is that it equals another unknown variable."""
    alias = UNKNOWN.fullmatch(str(value))
    return isinstance(value, str | int) and len(str(value)) <= _LONGEST_VALUE and (not alias or "." in alias[1])


def _is_counter(name: str, value: Any) -> bool:
    """A page counter is left unknown, which marks its place in an address, unless it starts at 0."""
    return has_role(name.rpartition(".")[2], "page") and str(value) != "0"


def _assignments(scripts: list[list[Token]]) -> Iterator[tuple[str, Sequence[Token]]]:
    for script in scripts:
        for token, tokens, index in positions(script):
            if token == "=" and index and isinstance(name := tokens[index - 1], str):
                yield name, expression_at(tokens, index + 1)
            elif token == "data":
                yield from _vue_data(list(tokens[index + 1 : index + 5]))


def _vue_data(tokens: list[Token]) -> Iterator[tuple[str, Sequence[Token]]]:
    """A component's `data`, whose members its methods reach through `this`."""
    match tokens:
        case (
            [":", Group("{") as data, *_]
            | [Group("("), Group("{", ["return", Group("{") as data, *_]), *_]
            | [":", "function", Group("("), Group("{", ["return", Group("{") as data, *_])]
        ):
            for member in split(data.tokens, ","):
                if isinstance(member[0], str) and member[1:2] == [":"] and len(member) == 3:
                    yield member[0], member[2:]


def _arguments(scripts: list[list[Token]]) -> Iterator[tuple[str, Sequence[Token]]]:
    """Each function's parameters, with what its first call gives them."""
    declared: dict[str, Group] = {}
    called: dict[str, Group] = {}
    for script in scripts:
        for token, tokens, index in positions(script):
            match tokens[index + 1 : index + 2]:
                case [Group("(") as group]:
                    (declared if index and tokens[index - 1] == "function" else called).setdefault(token, group)
    for function in (name for name in declared if name in called):
        pairs = zip(split(declared[function].tokens, ","), split(called[function].tokens, ","), strict=False)
        yield from ((name[0], value) for name, value in pairs if isinstance(name[0], str))
