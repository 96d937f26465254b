"""Reading a wrapper file. Every fault is refused with its place."""

import math
import re
import tomllib
from collections.abc import Callable, Mapping
from typing import Any

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from caifeng.limits import Limits
from caifeng.records import Problem
from caifeng.wrappers import patterns
from caifeng.wrappers.fields import Field, Scores
from caifeng.wrappers.rules import LOCATORS, Rule
from caifeng.wrappers.saving import VERSION
from caifeng.wrappers.values import TYPES
from caifeng.wrappers.wrapper import Wrapper

Check = Callable[[Any], bool]


def _text(value: Any) -> bool:
    return isinstance(value, str) and value != ""


def _count(value: Any) -> bool:
    return type(value) is int and 0 < abs(value) < 10**6


def _table(value: Any) -> bool:
    return isinstance(value, dict)


def _list_of(check: Check) -> Check:
    return lambda value: isinstance(value, list) and all(map(check, value))


_RULE: dict[str, Check] = {
    **dict.fromkeys((*LOCATORS, "tag", "attribute", "after", "before", "regex"), _text),
    "text": _count,
    "nth": _count,
    "weight": lambda value: type(value) in (int, float) and 0 < value < math.inf,
}
_FIELD: dict[str, Check] = {
    "type": lambda value: value in TYPES,
    "regex": _text,
    "optional": lambda value: isinstance(value, bool),
    "scores": _table,
    "rules": _list_of(_table),
}
_SCORES: dict[str, Check] = dict.fromkeys(("precision", "recall", "fill"), lambda value: type(value) in (int, float))
_FILE: dict[str, Check] = {
    "version": lambda value: _count(value) and value > 0,
    "name": _text,
    "url": _text,
    "marks": _list_of(_text),
    "rows": _table,
    "fields": _table,
}


def load(text: str, limits: Limits) -> Wrapper:
    data = _parse(text, limits)
    _check(data, _FILE, "")
    if not data.get("fields"):
        raise Problem("wrapper.no_fields")
    _check_regex(data.get("url"), "url")
    for mark in data.get("marks", ()):
        _check_css(mark, "marks")
    fields = tuple(_field(name, table) for name, table in data["fields"].items())
    rows = _rows(data["rows"]) if "rows" in data else None
    return Wrapper(fields, rows, data.get("name"), data.get("url"), tuple(data.get("marks", ())), limits=limits)


def _parse(text: str, limits: Limits) -> dict[str, Any]:
    # tomllib takes quadratic time over a dotted key.
    if re.search(rf"""(?:\.[ \t]*+(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+){{{limits.data_depth}}}""", text):
        raise Problem("wrapper.too_deep", value=limits.data_depth)
    try:
        data = tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:  # an overlong number is no TOMLDecodeError
        raise _syntax_fault(text.removeprefix("\ufeff"), str(error)) from None
    # Before any other check: a newer file may have keys that this version doesn't know.
    if type(version := data.get("version")) is int and version > VERSION:
        raise Problem("wrapper.newer_version", version=version, supported=VERSION)
    return data


def _syntax_fault(text: str, detail: str) -> Problem:
    """An input method's quotes, a pasted no-break space and an unquoted Chinese name all look right to the eye."""
    if place := re.search(r"line (\d+), column (\d+)", detail):
        line, column = map(int, place.groups())
        if not (character := text.split("\n")[line - 1][column - 1 : column]).isascii():
            code = "wrapper.unquoted" if character.isalnum() else "wrapper.odd_character"
            return Problem(code, line=line, position=column, character=character, number=f"U+{ord(character):04X}")
    return Problem("wrapper.bad_toml", detail=detail)


def _check(table: Mapping[str, Any], allowed: Mapping[str, Check], place: str) -> None:
    for key, value in table.items():
        where = f"{place}.{key}".removeprefix(".")
        if key not in allowed:
            raise Problem("wrapper.unknown_key", place=where, known=", ".join(allowed))
        if not allowed[key](value):
            code = "wrapper.bad_type" if key == "type" else "wrapper.bad_value"
            raise Problem(code, place=where, value=str(value))


def _field(name: str, table: Any) -> Field:
    place = f"fields.{name}"
    _check({name: table}, {name: _table}, "fields")
    _check(table, _FIELD if "rules" in table else _RULE | _FIELD, place)
    _check(table.get("scores", {}), _SCORES, f"{place}.scores")
    _check_regex(table.get("regex"), place)
    listed = tuple(_rule(rule, f"{place}.rules[{n}]") for n, rule in enumerate(table.get("rules", ()), 1))
    rules = listed or (_rule({key: value for key, value in table.items() if key not in _FIELD}, place),)
    settings = {key: table[key] for key in ("type", "regex", "optional") if key in table}
    return Field(name, rules, scores=Scores(**table.get("scores", {})), **settings)


def _rows(table: Mapping[str, Any]) -> Rule:
    _check(table, {"css": _text, "xpath": _text}, "rows")
    return _rule(table, "rows")


def _rule(table: Mapping[str, Any], place: str) -> Rule:
    _check(table, _RULE, place)
    if sum(key in table for key in LOCATORS) != 1:
        raise Problem("wrapper.one_locator", place=place)
    rule = Rule(**table)
    if rule.css:
        _check_css(rule.css, place)
    if rule.xpath:
        _check_xpath(rule.xpath, place)
    _check_regex(rule.regex, place)
    return rule


def _check_regex(pattern: str | None, place: str) -> None:
    if pattern and (offset := patterns.fault_in(pattern)) is not None:
        raise _fault("wrapper.bad_regex", place, pattern, offset)


def _check_css(css: str, place: str) -> None:
    if not _is_css(css):
        raise _fault("wrapper.bad_css", place, css, _sound_length(css, _is_css))


def _check_xpath(path: str, place: str) -> None:
    from caifeng.wrappers import xpath

    if (offset := xpath.foreign_name(path)) is not None:
        raise _fault("wrapper.xpath_function", place, path, offset)
    if not xpath.is_valid(path):
        raise _fault("wrapper.bad_xpath", place, path, _sound_length(path, xpath.is_valid))


def _is_css(css: str) -> bool:
    try:
        LexborHTMLParser("").css(css)
    except SelectolaxError:
        return False
    return True


def _sound_length(selector: str, is_valid: Callable[[str], bool]) -> int:
    # lexbor doesn't say where it stopped, so the fault is put after the longest start that is valid.
    return next((end for end in range(min(len(selector) - 1, 500), 0, -1) if is_valid(selector[:end])), 0)


def _fault(code: str, place: str, text: str, offset: int) -> Problem:
    return Problem(code, place=place, text=text, position=offset + 1)
