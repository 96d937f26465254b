"""XML read without its DTD, and by local names, since servers disagree about namespaces."""

import re
from collections.abc import Iterable

from lxml import etree

from caifeng.extract.ampersands import escape_bare_ampersands
from caifeng.limits import Limits
from caifeng.records import Problem

Element = etree._Element

_QUOTED = r""""[^"]*+"|'[^']*+'"""
_PROLOG = re.compile(
    rf"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:{_QUOTED}|[^\[>\"']++)*+"
    rf"(?:\[(?:<!--.*?-->|{_QUOTED}|[^\]\"'<]++|<(?!!--))*+\]\s*+)?>)*+",
    re.S,
)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def parse(markup: str, limits: Limits) -> Element:
    """The root element. The DOCTYPE never reaches the parser, so a reference to an entity stays as text."""
    prolog = match[0] if (match := _PROLOG.match(markup)) else ""
    body = markup[len(prolog) :]
    if not re.match(r"<(?!html\b)\w", body, re.I):
        raise Problem("map_service.unknown")
    body = escape_bare_ampersands(_CONTROL.sub(" ", body))
    # Recovery is for prefixes that only the DTD declared; half a document would look like layers removed.
    parser = etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True, remove_pis=True)
    root: Element | None = etree.fromstring(body.encode(errors="replace"), parser)
    if root is not None:
        _check_depth(root, limits.data_depth)
    faults = [error.line for error in parser.error_log if error.level_name == "FATAL"]
    if faults or root is None:
        raise Problem("map_service.broken", line=prolog.count("\n") + min(faults, default=1))
    return root


def _check_depth(root: Element, limit: int) -> None:
    level = [root]
    for _ in range(limit):
        if not (level := [child for element in level for child in element]):
            return
    raise Problem("limit.reached", name="data_depth", value=limit)


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2].rpartition(":")[2].lower()


def find(element: Element, *paths: str) -> list[Element]:
    """The elements at each of these paths of lower-case local names."""
    found = []
    for path in paths:
        level = [element]
        for name in path.split("/"):
            level = [child for parent in level for child in parent if name in ("*", name_of(child))]
        found += level
    return found


def content(element: Element) -> str:
    return " ".join("".join(map(str, element.itertext())).split())


def texts(element: Element, *paths: str) -> list[str]:
    return distinct(map(content, find(element, *paths)))


def text(element: Element, *paths: str) -> str | None:
    return next(iter(texts(element, *paths)), None)


def distinct(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, values))))
