"""A script's literals and concatenations, evaluated without running anything.

What can't be known stays in the value as a mark that names it: `"/news/" + item.id` is `/news/~~js.item.id~~`.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Problem

UNKNOWN = re.compile(r"~~js\.([\w.]*)~~")
_TOKEN = re.compile(
    r"""//[^\n]*+|/\*.*?(?:\*/|\Z)|<!--
    |(?P<token>"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?
    |`(?:\$\{(?:[^{}`]|`[^`]{0,2000}+`|\{[^{}]{0,200}+\}){0,200}+\}|[^`\\]|\\.)*+`?
    |(?<=[(,=:])/(?:[^/\\\n]|\\.){1,200}+/
    |\d++(?:\.\d++)?|[\w$]++(?:\.[\w$]++)*+|[=!<>+-]=++|=>|\|\||\+\+|\S)""",
    re.S | re.X,
)
_ESCAPE = re.compile(r"\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))", re.S)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "\n": ""}
_INTERPOLATION = re.compile(r"\$\{([^{}`]*+)\}")
_NUMBER = re.compile(r"-?\d{1,30}")
_NAME = re.compile(r"[\w$.]+")
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None, "!0": True, "!1": False}
_CONVERSIONS = frozenset({"encodeURIComponent", "encodeURI", "parseInt", "Number", "String", "JSON.parse", "ref"})
_STATEMENTS = frozenset({";", ",", "=", "var", "let", "const", "function", "if", "for", "return"})
_LONGEST_BUILT = 4000  # characters: variables that are built from each other could otherwise double without end


class Group(NamedTuple):
    """What stands between a pair of brackets."""

    bracket: str
    tokens: list["Token"]


Token = str | Group
Variables = Mapping[str, Any]


def tokenize(script: str, limits: Limits = DEFAULTS) -> list[Token]:
    open_groups: list[list[Token]] = [[]]
    for token in filter(None, _TOKEN.findall(script)):
        if token in ("(", "[", "{"):
            group = Group(token, [])
            open_groups[-1].append(group)
            open_groups.append(group.tokens)
            if len(open_groups) - 1 > limits.data_depth:
                raise Problem("page.limit", name="data_depth", value=limits.data_depth)
        elif token not in (")", "]", "}"):
            open_groups[-1].append(token)
        elif len(open_groups) > 1:
            open_groups.pop()
    return open_groups[0]


def literal(text: str, limits: Limits = DEFAULTS) -> Any:
    """The object or array that the text starts with, or None if it is cut off."""
    is_whole = text.count("{") == text.count("}") and text.count("[") == text.count("]")
    return evaluate(tokenize(text, limits)[:1], {}) if is_whole else None


def positions(tokens: Sequence[Token]) -> Iterator[tuple[str, Sequence[Token], int]]:
    """Every token but the brackets, in the script's order, with its neighbours and its place among them."""
    for index, token in enumerate(tokens):
        if isinstance(token, Group):
            yield from positions(token.tokens)
        else:
            yield token, tokens, index


def expression_at(tokens: Sequence[Token], start: int) -> Sequence[Token]:
    """The tokens up to the end of the statement, which need not have a semicolon."""
    end = start
    while end < len(tokens) and not _ends_expression(tokens[end], tokens[end - 1] if end > start else "+"):
        end += 1
    return tokens[start:end]


def _ends_expression(token: Token, previous: Token) -> bool:
    if isinstance(token, Group):
        return False
    follows_value = isinstance(previous, Group) or (previous != "new" and _is_operand(previous))
    return token in _STATEMENTS or (follows_value and _is_operand(token))


def _is_operand(token: str) -> bool:
    return token[0].isalnum() or token[0] in "$_'\"`"


def split(tokens: Sequence[Token], separator: str) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return [part for part in parts if part]


def unknown(name: str = "") -> str:
    return f"~~js.{name.replace('$', '')}~~"


def is_unknown(value: Any) -> bool:
    return isinstance(value, str) and bool(UNKNOWN.search(value))


def evaluate(tokens: Sequence[Token], variables: Variables) -> Any:
    if len(tokens) == 1:
        return _term(tokens, variables)
    choices = [_sum(choice, variables) for choice in split(tokens, "||")] or [unknown()]
    return next((choice for choice in choices if choice and not is_unknown(choice)), choices[0])


def _sum(tokens: Sequence[Token], variables: Variables) -> Any:
    terms = [_term(term, variables) for term in split(tokens, "+")]
    if len(terms) == 1:
        return terms[0]
    if all(isinstance(term, int) for term in terms):
        return sum(terms)
    return _bounded("".join(str(term) if isinstance(term, str | int) else unknown() for term in terms))


def _term(tokens: Sequence[Token], variables: Variables) -> Any:
    match tokens:
        case [Group("[", inner)]:
            return [evaluate(member, variables) for member in split(inner, ",")]
        case [Group("{", inner)]:
            return dict(_member(member, variables) for member in split(inner, ","))
        case [Group(_, inner)]:
            return evaluate(inner, variables)
        case [str(token)]:
            return _atom(token, variables)
        case ["-" | "!" as sign, str(token)]:
            return _atom(sign + token, variables)
        case ["JSON.stringify", Group("(", inner)]:
            return stringified(evaluate(inner, variables))
        case [str(name), Group("(", inner)] if name in _CONVERSIONS:
            return evaluate(inner, variables)
        case ["$", Group("(", [str(selector)]), ".", "val", Group()]:
            return variables.get(_string(selector), unknown())
        case [str(), Group("["), ".", str(key)]:
            return unknown(f"row.{key}")
    return unknown()


def _member(tokens: Sequence[Token], variables: Variables) -> tuple[str, Any]:
    match tokens:
        case [str(key), ":", *value]:
            return _string(key) if key[0] in "'\"" else key, evaluate(value, variables)
        case [str(name)]:
            return name, _atom(name, variables)
    return "", unknown()


def _atom(token: str, variables: Variables) -> Any:
    if token[0] in "'\"":
        return _string(token)
    if token[0] == "`":
        return _INTERPOLATION.sub(lambda part: str(evaluate(tokenize(part[1]), variables)), _string(token))
    if _NUMBER.fullmatch(token):
        return int(token)
    if token in _CONSTANTS:
        return _CONSTANTS[token]
    name = token.removeprefix("this.").removeprefix("window.")
    return variables.get(name, unknown(name if _NAME.fullmatch(name) else ""))


def _string(token: str) -> str:
    text = _ESCAPE.sub(_unescaped, token[1:-1])
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")  # joins escaped surrogate pairs


def _unescaped(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2]
    return chr(int(code, 16)) if code else _ESCAPED.get(escape[3], escape[3])


def stringified(value: Any) -> str:
    """JSON text. A variable that isn't known here keeps its mark, as `JSON.name`."""
    if isinstance(value, str) and (name := UNKNOWN.fullmatch(value)):
        return unknown(f"JSON.{name[1]}")
    return _bounded(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def _bounded(text: str) -> str:
    return text if len(text) <= _LONGEST_BUILT else unknown()
