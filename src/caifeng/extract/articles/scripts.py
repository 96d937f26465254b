"""Values that a page keeps in its scripts, read without running them."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from caifeng.extract.dates import find_dates
from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import any_of, load

_LONGEST_WRITER = 1500
STRING = r"""(?:'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+")"""
_ASSIGNMENT = re.compile(rf"\b(\w++)\s*+=\s*+({STRING})")
_WRITE = re.compile(rf"""document\.write(?:ln)?\s*\(((?:{STRING}|[^'"()])*+)\)""")
_TERM = re.compile(rf"{STRING}|[^\s+]+")
_COMMENT = re.compile(r"(?m)^[ \t]*+//.*")
_CODE = re.compile(r"<(?:script|style)", re.I)
_TAG = re.compile(r"<[^<>]*>")
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|(.))")
_CONTROLS = {"n": "\n", "r": "", "t": " "}
_KEYS = load("byline")["script"]
_SCRIPT_DATE = re.compile(rf"""{any_of(_KEYS["published"])}["']?\s?[=:]\s?["']?(\d[\d\-/.: T+Z年月日]{{7,29}})""")
_STATE = re.compile(r"""\A\s*+(?=\{)|=\s?(?=\{\s*+")""")
_BODY_KEY = re.compile(f'"{any_of(_KEYS["body"])}"')
_MOST_STATES = 4
_SHORTEST_BODY = 60


def written_text(script: str) -> str:
    """The text that a short script of constants hands to `document.write`."""
    if len(script) > _LONGEST_WRITER or "document.write" not in script or "Date()" in script:
        return ""
    script = _COMMENT.sub("", script)
    constants = dict(reversed(_ASSIGNMENT.findall(script)))
    # Several calls are usually the branches of an `if`, of which the one with a variable is the filled one.
    calls = sorted(_WRITE.findall(script), key=lambda arguments: constants.keys().isdisjoint(_TERM.findall(arguments)))
    if written := [text for arguments in calls if (text := _joined(arguments, constants))]:
        return "" if _CODE.search(written[0]) else html.unescape(_TAG.sub(" ", written[0]))
    # A date passed through a formatting function is still that date.
    dates = list(find_dates(script))
    return script[dates[0].start : dates[0].end] if len(dates) == 1 and "://" not in script else ""


def _joined(arguments: str, constants: dict[str, str]) -> str:
    """Empty when a variable is unknown or empty: templates guard such calls with `if (x != '')`."""
    values = [unquoted(term if term[0] in "'\"" else constants.get(term, "")) for term in _TERM.findall(arguments)]
    return "".join(values) if all(values) else ""


def unquoted(literal: str) -> str:
    """The value of a JavaScript string."""

    def character(escape: re.Match[str]) -> str:
        return _CONTROLS.get(escape[3], escape[3]) if escape[3] else chr(int(escape[1] or escape[2], 16))

    return _whole(_ESCAPE.sub(character, literal[1:-1])) if "\\" in literal else literal[1:-1]


def _whole(text: str) -> str:
    """Escapes spell an emoji as two halves, and a half on its own cannot be stored."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def scripted_date(page: ParsedPage) -> str:
    """The one publication time that the page's scripts name. Several are those of a list."""
    stated = {text for script in page.declared("script") for text in _SCRIPT_DATE.findall(script.text())}
    return stated.pop().strip() if len(stated) == 1 else ""


def scripted_article(page: ParsedPage) -> dict[str, str]:
    """The title, body and credit of the one article in the JSON that a page is drawn from, if it has just one."""
    scripts = [text for script in page.declared("script") if _BODY_KEY.search(text := script.text())]
    records = (_fields(item) for script in scripts for item in _nested_objects(script))
    found = {record["body"]: record for record in records if "title" in record and _has_body(record)}
    return found.popitem()[1] if len(found) == 1 else {}


def _fields(item: dict[str, Any]) -> dict[str, str]:
    named = ((field, item.get(key)) for field in ("title", "body", "credit") for key in reversed(_KEYS[field]))
    return {field: _whole(value) for field, value in named if isinstance(value, str) and value.strip()}


def _has_body(record: dict[str, str]) -> bool:
    return len(record.get("body", "")) >= _SHORTEST_BODY


def _nested_objects(script: str) -> Iterator[dict[str, Any]]:
    waiting: list[Any] = []
    for opening in islice(_STATE.finditer(script), _MOST_STATES):
        with suppress(ValueError, RecursionError):
            waiting.append(json.JSONDecoder(strict=False).raw_decode(script, opening.end())[0])
    while waiting:
        if isinstance(value := waiting.pop(), dict):
            yield value
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value


def linked_data(page: ParsedPage) -> dict[str, Any]:
    """The JSON-LD object that describes the article, or else the page."""
    scripts = [script for script in page.declared("script") if script.attrs.get("type") == "application/ld+json"]
    dated = [item for script in scripts for item in _objects(script.text()) if "datePublished" in item]
    return next((item for item in dated if "headline" in item), dated[0] if dated else {})


def _objects(text: str) -> Iterator[dict[str, Any]]:
    try:
        data = json.loads(text, strict=False) if "datePublished" in text else None
    except (ValueError, RecursionError):
        return
    if isinstance(data, dict):
        data = data.get("@graph", [data])
    if isinstance(data, list):
        yield from (item for item in data if isinstance(item, dict))
