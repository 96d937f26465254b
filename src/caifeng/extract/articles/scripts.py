"""Values that a page keeps in its scripts, read without running them."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from caifeng.extract.dates import find_dates
from caifeng.extract.page import ParsedPage

_LONGEST_WRITER = 1500
_STRING = r"""(?:'[^'\n]*+'|"[^"\n]*+")"""
_ASSIGNMENT = re.compile(rf"\b(\w++)\s*+=\s*+({_STRING})")
_WRITE = re.compile(rf"""document\.write(?:ln)?\s*\(((?:{_STRING}|[^'"()])*+)\)""")
_TERM = re.compile(rf"{_STRING}|[^\s+]+")
_COMMENT = re.compile(r"(?m)^[ \t]*+//.*")
_CODE = re.compile(r"<(?:script|style)", re.I)
_TAG = re.compile(r"<[^<>]*>")


def written_text(script: str) -> str:
    """The text that a short script of constants hands to `document.write`."""
    if len(script) > _LONGEST_WRITER or "document.write" not in script or "Date()" in script:
        return ""
    script = _COMMENT.sub("", script)
    constants = dict(reversed(_ASSIGNMENT.findall(script)))
    written = [text for arguments in _WRITE.findall(script) if (text := _joined(arguments, constants))]
    if written:
        # Several calls are usually the branches of an `if`, of which the first is the filled one.
        return "" if _CODE.search(written[0]) else html.unescape(_TAG.sub(" ", written[0]))
    # A date passed through a formatting function is still that date.
    dates = list(find_dates(script))
    return script[dates[0].start : dates[0].end] if len(dates) == 1 and "://" not in script else ""


def _joined(arguments: str, constants: dict[str, str]) -> str:
    """Empty when a variable is unknown or empty: templates guard such calls with `if (x != '')`."""
    values = [term[1:-1] if term[0] in "'\"" else constants.get(term, "")[1:-1] for term in _TERM.findall(arguments)]
    return "".join(values) if all(values) and "\\" not in arguments else ""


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
