"""What scripts would put into a page, read from their literals without running them."""

import re

from caifeng.extract.dates import find_dates

_STRING = r"""(?:"(?:[^"\\\n]|\\.){0,2000}+"|'(?:[^'\\\n]|\\.){0,2000}+')"""
_TERM = rf"(?:{_STRING}|[\w$]{{1,40}}+)"
_SUM = rf"{_TERM}(?:\s*+\+\s*+{_TERM}){{0,40}}+"
_TERMS = re.compile(_TERM)
_ASSIGNED = re.compile(rf"(?<![\w$.])([\w$]{{1,40}}+)\s*+=\s*+({_STRING})")
_WRITTEN = re.compile(rf"document\.write(?:ln)?\s*+\(\s*+({_SUM})\s*+\)")
_OPENED = re.compile(
    r"(?:\bopen\s*+\(|location(?:\.href)?\s*+=|location\.(?:assign|replace)\s*+\()"
    rf"\s*+(?:encodeURI\()?({_SUM})(?!\s*+[+.(\[])"
)
_CALL = re.compile(r"([\w$]{1,40}+)\(([^()]{1,300}+)\)")
_FUNCTION = re.compile(r"function\s++([\w$]{1,40}+)\s*+\(([^()]{1,200}+)\)")
_LOCAL = re.compile(rf"([\w$]{{1,40}}+)\s*+=\s*+({_SUM})\s*+$")
_ADDRESS_ARGUMENT = re.compile(r"""[(,]\s*+["']((?:https?:/|\.{0,2})/[^"'\s]{2,500}|[^"'\s]{1,500}\.s?html?)["']""")
_RECORD_START = re.compile(r"<record>\s*+<!\[CDATA\[")
_ESCAPE = re.compile(r"\\(.)")
_LONGEST_ROW_SCRIPT = 1500
_LONGEST_VALUE = 2000
_LONGEST_FUNCTION = 800


class Functions:
    """A page's own functions that only go to an address made of literals and their arguments."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._defined = {match[1]: match for match in _FUNCTION.finditer(source)}

    def called_address(self, handler: str) -> str | None:
        call = _CALL.search(handler)
        if not call or not (definition := self._defined.get(call[1])):
            return None
        arguments = [argument.strip(" \"'") for argument in call[2].split(",")]
        variables = dict(zip(map(str.strip, definition[2].split(",")), arguments, strict=False))
        body = self._source[definition.end() : definition.end() + _LONGEST_FUNCTION].partition("function")[0]
        # A branch for page 1 may come first; the address that is wanted has an argument in it.
        for statement in body.split(";"):
            opened = _OPENED.search(statement)
            if opened and not variables.keys().isdisjoint(_TERMS.findall(opened[1])):
                return evaluate(opened[1], variables)
            if (local := _LOCAL.search(statement)) and (value := evaluate(local[2], variables)):
                variables[local[1]] = value
        return None


def evaluate(expression: str, variables: dict[str, str]) -> str | None:
    """The value of literals and known variables joined by `+`."""
    values = [_unquote(term) if term[0] in "\"'" else variables.get(term) for term in _TERMS.findall(expression)]
    # The cap stops a function that doubles a string line after line.
    return None if None in values or len(value := "".join(filter(None, values))) > _LONGEST_VALUE else value


def opened_address(script: str) -> str | None:
    """Where a script sends the browser."""
    opened = _OPENED.search(script)
    return evaluate(opened[1], _variables(script)) if opened else None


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
    return next((f"{found.value:%Y-%m-%d}" for found in find_dates(script)), "")


def _variables(script: str) -> dict[str, str]:
    return {name: _unquote(literal) for name, literal in reversed(_ASSIGNED.findall(script))}


def _unquote(literal: str) -> str:
    return _ESCAPE.sub(r"\1", literal[1:-1])
