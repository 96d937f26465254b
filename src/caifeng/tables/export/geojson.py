"""GeoJSON (RFC 7946): each map as a feature, for QGIS and other GIS programs."""

import json
from pathlib import Path
from typing import Any

from caifeng.messages import Language
from caifeng.records import Box, Record
from caifeng.tables.export.collection import Collection
from caifeng.tables.export.fields import fields_of, shown
from caifeng.tables.export.identity import keyed
from caifeng.tables.export.jsonl import plain

_GEOMETRY = ("bbox", "position")


def write(path: Path, collection: Collection, language: Language) -> None:
    maps = keyed(record for record in collection.records if record.kind == "map")
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        file.write('{"type": "FeatureCollection", "features": [')
        for number, (key, record) in enumerate(maps):
            file.write(f"{',' if number else ''}\n{json.dumps(_feature(key, record, language), ensure_ascii=False)}")
        file.write("\n]}\n")


def _feature(key: str, record: Record, language: Language) -> dict[str, Any]:
    """Its properties are flat, as an attribute table is."""
    fields = (field for field in fields_of("map") if field.name not in _GEOMETRY)
    properties = {field.name: plain(shown(record, field, language)) or None for field in fields}
    return {"type": "Feature", "id": key, **_place(record), "properties": properties}


def _place(record: Record) -> dict[str, Any]:
    """A box that crosses the antimeridian is cut there. A map with no box is its region's point."""
    if not (box := record.fields.get("bbox")):
        position = record.fields.get("position")
        return {"geometry": {"type": "Point", "coordinates": position} if position else None}
    parts = Box(*box).parts()
    polygons = [[[[w, s], [e, s], [e, n], [w, n], [w, s]]] for w, s, e, n in parts]
    kind, coordinates = ("Polygon", polygons[0]) if len(parts) == 1 else ("MultiPolygon", polygons)
    return {"bbox": [*parts[0][:2], *parts[-1][2:]], "geometry": {"type": kind, "coordinates": coordinates}}
