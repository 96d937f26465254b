"""What scripts would put into a page, read from their literals without running them."""

import re

from caifeng.extract.dates import find_dates

_STRING = r"""(?:"(?:[^"\\\n]|\\.){0,2000}+"|'(?:[^'\\\n]|\\.){0,2000}+')"""
_TERM = rf"(?:{_STRING}|[\w$]{{1,40}}+)"
SUM = rf"{_TERM}(?:\s*+\+\s*+{_TERM}){{0,40}}+"
_TERMS = re.compile(_TERM)
_ASSIGNED = re.compile(rf"(?<![\w$.])([\w$]{{1,40}}+)\s*+=\s*+({_STRING})")
_WRITTEN = re.compile(rf"document\.write(?:ln)?\s*+\(\s*+({SUM})\s*+\)")
_OPENED = re.compile(rf"(?:\bopen\s*+\(|location(?:\.href)?\s*+=|location\.(?:assign|replace)\s*+\()\s*+({SUM})")
_ADDRESS_ARGUMENT = re.compile(r"""\(\s*+["']((?:https?:/|\.{0,2})/[^"'\s]{2,500}|[^"'\s]{1,500}\.s?html?)["']""")
_RECORD_START = re.compile(r"<record>\s*+<!\[CDATA\[")
_ESCAPE = re.compile(r"\\(.)")
_LONGEST_ROW_SCRIPT = 1500


def evaluate(expression: str, variables: dict[str, str]) -> str | None:
    """The value of literals and known variables joined by `+`."""
    values = [_unquote(term) if term[0] in "\"'" else variables.get(term) for term in _TERMS.findall(expression)]
    return None if None in values else "".join(filter(None, values))


def opened_address(script: str, variables: dict[str, str] | None = None) -> str | None:
    """Where a script sends the browser."""
    if not (opened := _OPENED.search(script)):
        return None
    return evaluate(opened[1], _variables(script) | (variables or {}))


def clicked_address(handler: str) -> str | None:
    """Where a click handler leads, by itself or through a function that it hands an address."""
    if address := opened_address(handler):
        return address
    argument = _ADDRESS_ARGUMENT.search(handler)
    return argument[1] if argument else None


def stored_records(markup: str) -> list[str]:
    """The rows of a Hanweb `<datastore>`."""
    return [part.partition("]]>")[0] for part in _RECORD_START.split(markup)[1:]]


def written_markup(script: str) -> str:
    """The rows, link or date that a script puts in its own place."""
    if "<record>" in script:
        records = "".join(stored_records(script))
        return f"<table>{records}</table>" if records.lstrip().lower().startswith("<tr") else f"<ul>{records}</ul>"
    if "document.write" not in script or len(script) > _LONGEST_ROW_SCRIPT:
        return ""
    variables = _variables(script)
    written = "".join(evaluate(call, variables) or "" for call in _WRITTEN.findall(script))
    if "href" in written:
        return written
    return next((script[found.start : found.end] for found in find_dates(script)), "")


def _variables(script: str) -> dict[str, str]:
    return {name: _unquote(literal) for name, literal in reversed(_ASSIGNED.findall(script))}


def _unquote(literal: str) -> str:
    return _ESCAPE.sub(r"\1", literal[1:-1])
