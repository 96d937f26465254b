"""The office's table of places, and a map's place in it."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction

from caifeng.records import Problem
from caifeng.store.models import Record
from caifeng.store.models.maps import Footprint
from caifeng.store.preferences import preference, set_preference
from caifeng.store.values import storable
from caifeng.text.places import WORLD, Gazetteer, Place, gazetteer

_MOST_CHANGES = 200_000  # characters


def place_changes() -> str:
    return str(preference("places", ""))


def office_places() -> Gazetteer:
    return gazetteer(place_changes())


@transaction.atomic
def change_places(changes: str) -> None:
    """Raises `Problem`, and changes nothing, for a line that can't be followed."""
    if len(changes) > _MOST_CHANGES:
        raise Problem("place.too_long", most=_MOST_CHANGES)
    gazetteer(changes := storable(changes).replace("\r\n", "\n"))
    set_preference("places", changes)
    Footprint.objects.all().delete()
    Record.objects.filter(kind="map").update(is_pending=True)  # search knows a map by its regions' names


def find_places(name: str, places: Gazetteer) -> list[Place]:
    if not (found := places.named(name.strip())):
        raise Problem("map.no_such_region", name=name)
    return found


def place_of(fields: Mapping[str, Any], corrections: Mapping[str, Any] | None, places: Gazetteer) -> Place | None:
    """A user corrects the name, which counts if it means one place."""
    if "region" not in (corrections or ()):
        return places.get(fields.get("region_code") or "")
    named = places.named(fields.get("region") or "")
    return named[0] if len(named) == 1 else None


def regions_of(place: Place | None, places: Gazetteer) -> list[Place]:
    """The place and those above it, the nearest first. That it is in the world goes without saying."""
    regions = [each for each in places.lineage(place.code) if each.code != WORLD or each == place] if place else []
    return sorted(regions, key=lambda each: -len(places.lineage(each.code)))


def place_values(row: Record, places: Gazetteer) -> dict[str, Any]:
    """What an export adds to a map's own fields."""
    place = place_of(row.fields, row.corrections, places)
    regions = regions_of(place, places)
    return {
        "region_code": place and place.code,
        "regions": {"zh": [each.zh for each in regions], "en": [each.en for each in regions]} if regions else None,
        "position": list(reversed(place.position)) if place and place.position else None,
    }


def words_of_map(fields: Mapping[str, Any], corrections: Mapping[str, Any] | None, places: Gazetteer) -> str:
    """What a map is found by, beside its title and description."""
    regions = regions_of(place_of(fields, corrections, places), places)
    names = [*(each.zh for each in regions), *(each.en for each in regions), fields.get("region")]
    own = [*fields.get("keywords", ()), *map(fields.get, ("publisher", "year", "name", "format", "service"))]
    return storable(" · ".join(dict.fromkeys(str(word) for word in (*names, *own) if word)))
