"""The region and the year that a service's layer is about."""

from caifeng.records import Box, Evidence, MapLayer, MapService
from caifeng.text.places import Gazetteer, Place

_LONGEST_TITLE = 200  # a longer one is an abstract or a citation, whose places and years are its publisher's
_CITY_SLACK = 1  # degrees between a city's centre and a layer of some part of it
_REGION_SLACK = 25  # a region's position is only a point somewhere within it


def layer_region(layer: MapLayer, service: MapService, places: Gazetteer) -> tuple[str, Evidence] | None:
    """By name alone, since a box takes in its region's neighbours. The box only rules out a namesake."""
    texts = {
        "title": _title(layer),
        "keywords": ", ".join(layer.keywords),
        "service": service.title or "",
    }
    outer = places.find(texts["service"])
    context = [outer.place.code] if outer and outer.place else []
    for where, text in texts.items():
        mention = places.find(text, context)
        if mention and mention.place and _may_show(layer.bbox, mention.place, is_borrowed=where == "service"):
            return mention.place.code, Evidence("region", mention.text, "place_name", where)
    return None


def layer_year(layer: MapLayer) -> tuple[int, Evidence] | None:
    from caifeng.extract.maps.details import year_in  # most crawls never need its patterns compiled

    found = year_in(_title(layer))
    # A layer's title may well end in a depth or a sheet's number.
    return (found.value, Evidence("year", found.text, found.rule, "title")) if found and found.value >= 1800 else None


def _title(layer: MapLayer) -> str:
    title = layer.title or layer.name
    return title.replace("_", " ") if len(title) <= _LONGEST_TITLE else ""


def _may_show(box: Box | None, place: Place, is_borrowed: bool) -> bool:
    if box is None or place.position is None:
        return True
    if is_borrowed and box.east - box.west > 180:  # a city's service has a map of the world to lie under the rest
        return False
    latitude, longitude = place.position
    slack = _CITY_SLACK if place.is_city else _REGION_SLACK if place.code.isalnum() else _REGION_SLACK / 3
    return any(
        part.south - slack <= latitude <= part.north + slack
        and any(part.west - slack <= longitude + turn <= part.east + slack for turn in (-360, 0, 360))
        for part in box.parts()
    )
