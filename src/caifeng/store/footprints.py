"""Keeping maps' footprints up to date, and choosing maps by them."""

from functools import reduce
from operator import or_

from django.db import transaction
from django.db.models import F, Q, QuerySet

from caifeng.records import Box
from caifeng.store.bulk import chunks
from caifeng.store.models import Record
from caifeng.store.models.maps import Footprint
from caifeng.store.places import find_places, office_places, place_of
from caifeng.text.map_filter import MapFilter
from caifeng.text.places import Gazetteer


def maps_among(rows: QuerySet[Record], wanted: MapFilter) -> QuerySet[Record]:
    if not wanted:
        return rows
    update_footprints()
    ends = {"year": wanted.years, "scale": wanted.scales}
    kept = Q(*((f"{name}__range", span) for name, span in ends.items() if span))
    if wanted.box:
        kept &= _touching(wanted.box)
    if wanted.regions:
        places = office_places()
        named = (place for name in wanted.regions for place in find_places(name, places))
        kept &= Q(region__in={code for place in named for code in places.within(place.code)})
    return rows.filter(pk__in=Footprint.objects.filter(kept).values("record"))


def _touching(box: Box) -> Q:
    west, south, east, north = _unwrapped(box)
    turns = (Q(west__lte=east + turn, east__gte=west + turn) for turn in (-360, 0, 360))
    return Q(south__lte=north, north__gte=south) & reduce(or_, turns)


def _unwrapped(box: Box) -> Box:
    first, *beyond = box.parts()
    return first._replace(east=beyond[0].east + 360) if beyond else first


def update_footprints() -> None:
    """A crawl and a correction only change the record."""
    stale = Record.objects.filter(Q(footprint=None) | ~Q(footprint__as_of=F("updated")), kind="map")
    for ids in chunks(list(stale.values_list("id", flat=True))):
        with transaction.atomic():
            places, rows = office_places(), Record.objects.filter(pk__in=ids).only("fields", "corrections", "updated")
            Footprint.objects.filter(pk__in=ids).delete()
            Footprint.objects.bulk_create([_footprint(row, places) for row in rows], ignore_conflicts=True)


def _footprint(row: Record, places: Gazetteer) -> Footprint:
    values, place = row.fields, place_of(row.fields, row.corrections, places)
    found = Footprint(record=row, as_of=row.updated, year=values.get("year"), scale=values.get("scale"))
    found.region = place.code[:200] if place else ""
    if values.get("bbox"):
        (found.west, found.south, found.east, found.north), found.is_box = _unwrapped(Box(*values["bbox"])), True
    elif place and place.position:
        found.south, found.west = found.north, found.east = place.position
    return found
