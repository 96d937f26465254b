"""A listed map or a service's layer as a record."""

import re
from dataclasses import asdict, astuple
from typing import Any

from caifeng.extract.maps.layers import layer_region, layer_year
from caifeng.records import Evidence, ListedMap, MapLayer, MapService, Record
from caifeng.text.places import Gazetteer

DEAD = "dead_link"

Description = dict[str, Any]  # what one page says of one file, as plain JSON

_STATED = ("year", "scale", "publisher", "format", "size", "thumbnail")


def description(found: ListedMap, page: str, heading: str) -> Description:
    evidence = [list(astuple(each)) for each in found.evidence]
    return asdict(found) | {"evidence": evidence, "listed_on": page, "column": heading}


def fullest(descriptions: dict[str, Description]) -> Description:
    """The same one whichever page was read first."""
    return descriptions[max(descriptions, key=lambda key: (len(descriptions[key]["evidence"]), key))]


def file_record(about: Description, places: Gazetteer, flags: list[str]) -> Record:
    evidence = [Evidence(*each) for each in about["evidence"]]
    values = _region(about["region"], evidence, places) | {name: about[name] for name in (*_STATED, "listed_on")}
    body = about["description"] or ""
    return Record("map", about["url"], about["title"], None, body, values, flags, evidence, column=about["column"])


def layer_record(layer: MapLayer, service: MapService, url: str, places: Gazetteer, flags: list[str]) -> Record:
    code, found = layer_region(layer, service, places) or (None, None)
    year, dated = layer_year(layer) or (None, None)
    evidence = [each for each in (found, dated) if each]
    values = _region(code, evidence, places) | {
        "year": year,
        "name": layer.name,
        "service": service.service,
        "version": service.version,
        "publisher": service.publisher,
        "keywords": layer.keywords,
        "rights": layer.rights,
        "formats": layer.formats,
        "crs": layer.crs,
        "bbox": list(layer.bbox) if layer.bbox else None,
    }
    title, body, url = layer.title or layer.name, layer.abstract or "", re.sub(r"[?&]f=json$", "", url)
    return Record("map", url, title, None, body, values, flags, evidence, column=service.title or "")


def _region(code: str | None, evidence: list[Evidence], places: Gazetteer) -> dict[str, Any]:
    """Its name is in the language in which the site names it."""
    if not (place := places.get(code or "")):
        return {"region": None, "region_code": None}
    is_chinese = any(letter >= "\u3400" for each in evidence if each.field == "region" for letter in each.text)
    return {"region": place.zh if is_chinese else place.en, "region_code": place.code}
