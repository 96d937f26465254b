"""Which maps are meant, as a user types it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from caifeng.records import Box, Problem

Span = tuple[int, int]  # both ends count

_TO = re.compile(r"\.\.|[-–—~至到]+|to")
_SCALE = re.compile(r"(?:1[:∶/])?(\d{1,3}(?:,\d{3}){1,3}|\d{1,10}(?:\.\d{1,3})?)(万|百万|k|m)?")
_TIMES = {None: 1, "k": 1000, "万": 10**4, "百万": 10**6, "m": 10**6}
_LAST_YEAR = 9999
_LARGEST_DENOMINATOR = 10**16


@dataclass(frozen=True, slots=True)
class MapFilter:
    """With any part given, only maps are kept, and only those that have that value."""

    regions: Sequence[str] = ()  # names or codes, each with all that lies within it
    box: Box | None = None
    years: Span | None = None
    scales: Span | None = None  # denominators

    def __bool__(self) -> bool:
        return bool(self.regions or self.box or self.years or self.scales)

    @classmethod
    def typed(cls, regions: Sequence[str] = (), box: str = "", year: str = "", scale: str = "") -> Self:
        """Raises `Problem` for a part that can't be read.

        >>> MapFilter.typed(year="1900-", scale="1:5万-1:250,000")
        MapFilter(regions=(), box=None, years=(1900, 9999), scales=(50000, 250000))
        """
        return cls(regions, _box(box) if box.strip() else None, _years(year), _scales(scale))


def _box(text: str) -> Box:
    try:
        box = Box(
            *map(float, re.split(r"[,;、\s]+", unicodedata.normalize("NFKC", text).replace("−", "-").strip("[] ")))
        )
    except (TypeError, ValueError):
        raise Problem("map.bad_box", value=text) from None
    if not (-90 <= box.south <= box.north <= 90 and abs(box.west) <= 360 and abs(box.east) <= 360):
        raise Problem("map.bad_box", value=text)
    return box


def _years(text: str) -> Span | None:
    ends = [end.removesuffix("年") for end in _ends(text)]
    if len(ends) > 2 or not all(re.fullmatch(r"(?:\d{3,4})?", end) for end in ends) or (ends and not any(ends)):
        raise Problem("map.bad_year", value=text)
    return _span([int(end) if end else None for end in ends], _LAST_YEAR)


def _scales(text: str) -> Span | None:
    ends = _ends(text)
    found = [_SCALE.fullmatch(end) for end in ends]
    if len(ends) > 2 or sum(map(bool, found)) < sum(map(bool, ends)) or (ends and not any(ends)):
        raise Problem("map.bad_scale", value=text)
    numbers = [round(float(each[1].replace(",", "")) * _TIMES[each[2]]) if each else None for each in found]
    return _span(numbers, _LARGEST_DENOMINATOR)


def _ends(text: str) -> list[str]:
    plain = "".join(unicodedata.normalize("NFKC", text).lower().split())
    return _TO.split(plain) if plain else []


def _span(ends: list[int | None], most: int) -> Span | None:
    """In either order, since a larger scale has the smaller number."""
    if not ends:
        return None
    first, last = ends[0] or 0, most if ends[-1] is None else ends[-1]
    return min(first, last), max(first, last)
