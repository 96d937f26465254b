"""What scripts would put into a page, read from their literals without running them."""

import re
from collections import ChainMap
from collections.abc import Mapping
from typing import NamedTuple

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
ACTION = re.compile(rf"""\baction(?:\s*+=|["']\s*+,)\s*+({_SUM})(?!\s*+[+.(\[])""")
_CALL = re.compile(r"(?<![\w$])([\w$]{1,40}+)\(([^()]{0,300}+)\)")
_ARGUMENT = re.compile(rf"\s*+(?:{_STRING}|[^,]++)")
_FUNCTION = re.compile(
    r"(?:function\s++([\w$]{1,40}+)|(?<![\w$])([\w$]{1,40}+)\s*+=\s*+(?:function|(?=\([^()]{0,200}+\)\s*+=>)))"
    r"\s*+\(([^()]{0,200}+)\)"
)
_LOCAL = re.compile(rf"(?<![\w$.])([\w$]{{1,40}}+)\s*+=\s*+({_SUM})\s*+$")
_STATEMENT_END = re.compile(r";|(?<=[\w\"')])\n(?!\s*+\+)")
_BRACE = re.compile(r"[{}]")
_TEMPLATE = re.compile(r"`([^`\"\n]{0,500}+)`")
_PLACEHOLDER = re.compile(r"\$\{([\w$]{1,40}+)\}")
_CONVERSION = re.compile(r"\b(?:encodeURIComponent|encodeURI|escape|parseInt|String)\(([\w$]{1,40}+)\)")
_ADDRESS_ARGUMENT = re.compile(r"""[(,]\s*+["']((?:https?:/|\.{0,2})/[^"'\s]{2,500}|[^"'\s]{1,500}\.s?html?)["']""")
_RECORD_START = re.compile(r"<record>\s*+<!\[CDATA\[")
_ESCAPE = re.compile(r"\\(.)")
_LONGEST_ROW_SCRIPT = 1500
_LONGEST_VALUE = 2000
_LONGEST_FUNCTION = 1500


class Called(NamedTuple):
    body: str
    arguments: dict[str, str]


class Functions:
    """A page's own functions, as far as they only join literals and their arguments."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._defined = {match[1] or match[2]: match for match in _FUNCTION.finditer(source)}
        self._globals = _variables(source) if self._defined else {}
        self._bodies: dict[str, str] = {}

    def called(self, handler: str) -> Called | None:
        """The function that a handler calls, if the page defines it."""
        call = next((call for call in _CALL.finditer(handler) if call[1] in self._defined), None)
        if not call:
            return None
        definition = self._defined[call[1]]
        if call[1] not in self._bodies:
            self._bodies[call[1]] = _plain(
                _block(self._source[definition.end() : definition.end() + _LONGEST_FUNCTION])
            )
        arguments = (argument.strip(" \"'") for argument in _ARGUMENT.findall(call[2]))
        names = map(str.strip, definition[3].split(","))
        return Called(self._bodies[call[1]], dict(zip(names, arguments, strict=False)))

    def called_address(self, handler: str) -> str | None:
        """Where the called function sends the browser."""
        called = self.called(handler)
        return self.built(called, _OPENED) if called else None

    def built(self, called: Called, sink: re.Pattern[str]) -> str | None:
        """The value that a function makes from its arguments and hands to `sink`, whose group is the expression."""
        own = dict(called.arguments)
        variables = ChainMap(own, self._globals)
        # A branch for page 1 may come first; the value that is wanted has an argument in it.
        for statement in _STATEMENT_END.split(called.body):
            found = sink.search(statement)
            if found and not own.keys().isdisjoint(_TERMS.findall(found[1])):
                return evaluate(found[1], variables)
            local = _LOCAL.search(statement)
            if local and local[1] not in called.arguments and (value := evaluate(local[2], variables)):
                own[local[1]] = value
        return None


def _block(source: str) -> str:
    """The source up to the brace that closes its first."""
    depth = 0
    for brace in _BRACE.finditer(source):
        if (depth := depth + (1 if brace[0] == "{" else -1)) <= 0:
            return source[: brace.start()]
    return source


def _plain(body: str) -> str:
    """Template literals as sums, and values without the conversions that leave an id as it is."""
    body = _TEMPLATE.sub(lambda text: '"' + _PLACEHOLDER.sub(r'"+\1+"', text[1]) + '"', body)
    return _CONVERSION.sub(r"\1", body)


def evaluate(expression: str, variables: Mapping[str, str]) -> str | None:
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


def records_markup(store: str) -> str:
    records = "".join(stored_records(store))
    return f"<table>{records}</table>" if records.lstrip().lower().startswith("<tr") else f"<ul>{records}</ul>"


def written_markup(script: str) -> str:
    """The rows, link or date that a script puts in its own place."""
    if "<record>" in script:
        return records_markup(script)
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
