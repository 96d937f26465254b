"""What the chosen maps cover: their footprints, and how many lie in each region."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from django.db.models import Count, Min, QuerySet

from caifeng.store.filters import Filter, fetch, select
from caifeng.store.footprints import update_footprints
from caifeng.store.models import Record
from caifeng.store.models.maps import Footprint
from caifeng.text.places import WORLD, Gazetteer, Place

_MOST_SHAPES = 1000

_SHAPE = ("west", "south", "east", "north", "is_box")


@dataclass(frozen=True, slots=True)
class Shape:
    """A box or a point, for all the maps that share it."""

    edges: list[float]  # west, south, east, north; east passes 180 across the antimeridian
    is_box: bool
    region: str
    count: int
    first: int  # one of its records


def shapes_of(wanted: Filter) -> list[Shape]:
    """Those with the most maps, if there are too many to draw."""
    groups = _footprints(wanted).exclude(west=None).values_list(*_SHAPE)
    groups = groups.annotate(code=Min("region"), count=Count("pk"), first=Min("pk")).order_by("-count", "first")
    return [Shape(list(row[:4]), *row[4:]) for row in fetch(groups[:_MOST_SHAPES], wanted)]


def edges_of(ids: Sequence[int]) -> dict[int, list[float]]:
    update_footprints()
    rows = Footprint.objects.filter(pk__in=ids).exclude(west=None).values_list("pk", *_SHAPE[:4])
    return {row[0]: list(row[1:]) for row in rows}


def regions_within(wanted: Filter, above: Place | None, places: Gazetteer) -> list[tuple[Place, int]]:
    """The next step down from a region, or from the world, with the count of maps in each part."""
    counts, parent = Counter[Place](), above.code if above else WORLD
    for code, count in fetch(_footprints(wanted).values_list("region").annotate(Count("pk")), wanted):
        below = (place for place in places.path(code) if parent in [up.code for up in places.lineage(place.code)[1:]])
        counts.update(dict.fromkeys(islice(below, 1), count))
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0].code))


def has_maps() -> bool:
    return Record.objects.filter(kind="map", deleted=None).exists()


def _footprints(wanted: Filter) -> QuerySet[Footprint]:
    update_footprints()
    return Footprint.objects.filter(record__in=select(wanted).values("pk"))
