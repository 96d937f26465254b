"""A service's reply, whatever its standard, as layers."""

import codecs
import json
import re
from contextlib import suppress

from caifeng.extract.maps.arcgis import read_arcgis
from caifeng.extract.maps.elements import parse
from caifeng.extract.maps.ogc import read_capabilities
from caifeng.extract.page import decode
from caifeng.limits import DEFAULTS, Limits
from caifeng.records import MapService, Problem

_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding=["']([\w-]+)""")
_WIDE = {codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16", b"<\0": "utf-16-le", b"\0<": "utf-16-be"}


def read_service(document: bytes | str, url: str | None = None, limits: Limits = DEFAULTS) -> MapService:
    """Raises `Problem` for an error report, a broken document, or a reply that describes no service."""
    text = (document if isinstance(document, str) else _decoded(document)).lstrip("\ufeff")
    if not text.lstrip().startswith("{"):
        return read_capabilities(parse(text, limits))
    too_deep = Problem("limit.reached", name="data_depth", value=limits.data_depth)
    try:
        reply = json.loads(text, strict=False)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise Problem("map_service.broken", line=getattr(error, "lineno", 1)) from None
    if _nests_deeper(reply, limits.data_depth):
        raise too_deep
    return read_arcgis(reply, url or "")


def _decoded(document: bytes) -> str:
    """UTF-8 comes before the declaration, which is often a template's, and that before a guess."""
    declared = _DECLARED.match(document)
    for encoding in (_WIDE.get(document[:2], "utf-8"), declared[1].decode() if declared else "utf-8"):
        with suppress(UnicodeError, LookupError):
            return document.decode(encoding)
    return decode(document)


def _nests_deeper(value: object, limit: int) -> bool:
    level = [value]
    for _ in range(limit):
        members = (each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list))
        if not (level := [each for group in members for each in group if isinstance(each, dict | list)]):
            return False
    return True
