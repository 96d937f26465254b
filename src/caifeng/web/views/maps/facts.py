"""What is shown of one map, in a list and on its record's page."""

from typing import Any

from django.template.defaultfilters import filesizeformat

from caifeng.store.atlas import edges_of
from caifeng.store.models import Record
from caifeng.store.places import office_places, place_of
from caifeng.text.places import Gazetteer, Place
from caifeng.web.words import language, t

_OF_A_LAYER = ("name", "keywords", "formats", "crs")


def name_of(place: Place) -> str:
    return place.zh if language() == "zh" else place.en


def brief_facts(record: Record, places: Gazetteer) -> list[str]:
    get, place = record.fields.get, place_of(record.fields, record.corrections, places)
    facts = (
        name_of(place) if place else get("region"),
        get("year"),
        get("scale") and f"1:{get('scale'):,}",
        get("service") or get("format"),
        get("size") and filesizeformat(get("size")),
    )
    return [str(fact) for fact in facts if fact]


def panel_of(record: Record) -> dict[str, Any]:
    get, places = record.fields.get, office_places()
    own = place_of(record.fields, record.corrections, places)
    edges, box = edges_of([record.pk]).get(record.pk), get("bbox")
    facts = {
        "service": get("service") and f"{get('service')} {get('version') or ''}",
        **{name: ", ".join(value) if isinstance(value := get(name), list) else value for name in _OF_A_LAYER},
        "bbox": box and ", ".join(f"{degrees:g}" for degrees in box),
    }
    return {
        "regions": [(place.code, name_of(place)) for place in places.path(own.code if own else "")],
        "facts": [(t(f"field.{name}"), value) for name, value in facts.items() if value],
        "links": [(t(f"field.{name}"), get(name)) for name in ("listed_on", "thumbnail") if get(name)],
        "drawing": edges and {"shapes": [{"edges": edges, "isBox": bool(box), "count": 1}]},
    }
