"""Dublin Core: each map as an `oai_dc` record, for a library's catalogue."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from caifeng.messages import Language, say
from caifeng.records import Box, Record
from caifeng.tables.export.collection import Collection
from caifeng.tables.export.fields import worded

_OAI, _DC = "http://www.openarchives.org/OAI/2.0/oai_dc/", "http://purl.org/dc/elements/1.1/"
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_DATA = ("GeoTIFF", "Shapefile", "GeoJSON", "KML", "KMZ", "GeoPackage")


def write(path: Path, collection: Collection, language: Language) -> None:
    with path.open("wb") as file:
        file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<records>\n')
        for record in collection.records:
            if record.kind == "map":
                file.write(etree.tostring(_element(record, language), encoding="utf-8", pretty_print=True))
        file.write(b"</records>\n")


def _element(record: Record, language: Language) -> etree._Element:
    element = etree.Element(f"{{{_OAI}}}dc", nsmap={"oai_dc": _OAI, "dc": _DC})
    for name, values in _statements(record, language).items():
        for value in filter(None, values):
            etree.SubElement(element, f"{{{_DC}}}{name}").text = _NOT_XML.sub("", str(value))
    return element


def _statements(record: Record, language: Language) -> dict[str, list[Any]]:
    get = record.fields.get
    scale = get("scale") and say("map.scale_statement", language, scale=f"{get('scale'):,}")
    layer = get("name") and say("map.layer_statement", language, service=get("service"), name=get("name"))
    return {
        "title": [record.title],
        "subject": get("keywords") or [],
        "description": [record.body, scale, layer, *(worded("flag", flag, language) for flag in record.flags)],
        "publisher": [get("publisher")],
        "date": [get("year")],
        "type": ["Service" if get("service") else "Dataset" if get("format") in _DATA else "StillImage"],
        "format": [get("format"), *(get("formats") or ()), get("size") and f"{get('size')} bytes"],
        "identifier": [record.url],
        "source": [get("listed_on")],
        "coverage": list(_coverage(record, language)),
        "rights": [get("rights")],
    }


def _coverage(record: Record, language: Language) -> Iterator[str | None]:
    """Names, and then a box as the DCMI Box scheme writes it."""
    regions = record.fields.get("regions")
    yield from regions[language] if regions else [record.fields.get("region")]
    if box := record.fields.get("bbox"):
        parts = Box(*box).parts()
        (west, south, _, _), (_, _, east, north) = parts[0], parts[-1]
        yield f"northlimit={north}; eastlimit={east}; southlimit={south}; westlimit={west}"
