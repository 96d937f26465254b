"""Extents in the systems that need no projection library, as WGS84 boxes. A doubtful one gives no box."""

import math
import re
from collections.abc import Iterable, Sequence

from caifeng.records import Box

# CGCS2000, ETRS89, NAD83, GDA94, GDA2020, JGD2000, JGD2011, SIRGAS 2000, NZGD2000 and RGF93 lie within
# metres of WGS84.
_DEGREES = {4326, 4979, 4490, 4258, 4269, 4283, 7844, 4612, 6668, 4674, 4167, 4171}
_WEB_MERCATOR = {3857, 3785, 900913, 102100, 102113}
_LONGITUDE_FIRST = re.compile(r"CRS:?8[34]$", re.I)
_CODE = re.compile(r"(EPSG|ESRI|OSGEO)\b.*?(?<!\d)(\d{4,6})$", re.I)
_RADIUS = 6378137
_OVERSHOOT = 2  # degrees: a global grid's outer cells are often centred on the edge
_PLACEHOLDERS = {(0, 0, 0, 0), (-1, -1, 0, 0)}  # what servers write for a layer with no data

Corners = Sequence[object]  # lower then upper, as written


def crs_name(crs: str) -> str:
    """One spelling for a system's URN, URL and short name.

    >>> crs_name("urn:ogc:def:crs:EPSG:6.18:3:3857")
    'EPSG:3857'
    """
    if _LONGITUDE_FIRST.search(crs):
        return f"CRS:{crs[-2:]}"
    code = _CODE.search(crs[:200])
    return f"{code[1].upper()}:{code[2]}" if code and "compound" not in crs and "," not in crs else crs


def in_degrees(corners: Corners) -> Box | None:
    if not (numbers := _numbers(corners)) or numbers in _PLACEHOLDERS:
        return None
    west, south, east, north = numbers
    if not -90 - _OVERSHOOT <= south <= north <= 90 + _OVERSHOOT:
        return None
    if max(abs(west), abs(east)) <= 180 + _OVERSHOOT:
        return Box(west, south, east, north)
    # Pacific and climate data count on past 180.
    if max(abs(west), abs(east)) > 360 + _OVERSHOOT or not 0 <= east - west <= 360 + _OVERSHOOT:
        return None
    parts = Box(west, south, east, north).parts()
    return Box(parts[0].west, south, parts[-1].east, north)


def in_system(corners: Corners, crs: str, *, latitude_first: bool = False) -> Box | None:
    """`latitude_first` says that the document keeps EPSG's own axis order for systems in degrees."""
    if _LONGITUDE_FIRST.search(crs):
        return in_degrees(corners)
    numbers, digits = _numbers(corners), crs_name(crs).rpartition(":")[2]
    if not numbers or not (digits.isdecimal() and len(digits) <= 6):
        return None
    a, b, c, d = numbers
    if int(digits) in _DEGREES:
        return in_degrees((b, a, d, c) if latitude_first else numbers)
    return _from_mercator(a, b, c, d) if int(digits) in _WEB_MERCATOR else None


def union(boxes: Iterable[Box | None]) -> Box | None:
    """The narrowest box round them all, which may cross the antimeridian."""
    known = [box for box in boxes if box]
    if len(known) < 2:
        return known[0] if known else None
    parts = sorted(part for box in known for part in box.parts())
    west, east = parts[0].west, max(part.east for part in parts)
    widest_gap, reached = 360 - (east - west), west
    for part in parts:
        if part.west - reached > widest_gap:
            widest_gap, west, east = part.west - reached, part.west, reached
        reached = max(reached, part.east)
    return Box(west, min(part.south for part in parts), east, max(part.north for part in parts))


def _from_mercator(left: float, bottom: float, right: float, top: float) -> Box | None:
    # Figures this small are degrees under the wrong label, not a few metres of the Gulf of Guinea.
    if max(map(abs, (left, bottom, right, top))) <= 360:
        return None
    west, east = (math.degrees(x / _RADIUS) for x in (left, right))
    south, north = (math.degrees(math.asin(math.tanh(y / _RADIUS))) for y in (bottom, top))
    return in_degrees([round(degrees, 6) for degrees in (west, south, east, north)])


def _numbers(corners: Corners) -> tuple[float, ...] | None:
    try:
        # Servers in some locales write a decimal comma.
        numbers = tuple(float(str(corner).replace(",", ".")) for corner in corners)
    except ValueError:
        return None
    return numbers if len(numbers) == 4 and all(map(math.isfinite, numbers)) else None
