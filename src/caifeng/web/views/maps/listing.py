"""The maps that a filter chooses, beside their footprints."""

import re
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse

from caifeng.records import Problem
from caifeng.store.atlas import Shape, edges_of, has_maps, regions_within, shapes_of
from caifeng.store.filters import Filter
from caifeng.store.models import Record
from caifeng.store.places import office_places
from caifeng.store.search import search
from caifeng.store.tiles import office_tiles
from caifeng.text.places import WORLD, Gazetteer
from caifeng.web.filtering import Filtering
from caifeng.web.middleware import POLICY
from caifeng.web.pages import Request, page_of
from caifeng.web.rows import rows_of
from caifeng.web.views.maps.facts import brief_facts, name_of
from caifeng.web.words import t, worded

_PAGE_SIZE = 20
# By the form of a place's code. Former states and loose regions aren't written on a map of today.
_SORTS = {"area": r"\d+", "land": "[A-Z]{2}", "province": "[A-Z]{2}-[A-Z]+", "city": r"g\d+"}
_TYPED = ("q", "region", "year", "scale", "box")
_FORMATS = ("xlsx", "csv", "geojson", "xml")


def maps(request: Request) -> HttpResponse:
    typed = {name: request.GET.get(name, "") for name in _TYPED}
    try:
        context = _found(request, Filtering(request)) if has_maps() else {"is_empty": True}
    except Problem as problem:
        return render(request, "maps/list.html", {"typed": typed, "fault": worded(problem.note)}, status=400)
    response = render(request, "maps/list.html", context | {"typed": typed})
    if origin := office_tiles().origin:
        response["Content-Security-Policy"] = POLICY.replace("img-src ", f"img-src {origin} ")
    return response


def names(request: Request) -> JsonResponse:
    """Every place with a position, the widest first: all that lies under the footprints when no tiles do."""
    places = office_places()
    known = [place for place in map(places.get, places.within(WORLD)) if place]
    rows = [
        [name_of(place), *place.position, sort]
        for sort, code in _SORTS.items()
        for place in known
        if place.position and re.fullmatch(code, place.code)
    ]
    return JsonResponse({"places": rows}, json_dumps_params={"ensure_ascii": False})


def _found(request: Request, filtering: Filtering) -> dict[str, Any]:
    wanted, places = replace(filtering.wanted, kinds=["map"]), office_places()
    page = page_of(request, search(wanted), _PAGE_SIZE)
    ids, shapes, total = list(page), shapes_of(wanted), page.paginator.count
    edges = edges_of(ids)
    return {
        "filtering": filtering,
        "page": page,
        "found": t("atlas.found_one" if total == 1 else "atlas.found", count=f"{total:,}"),
        "rows": [
            (row, brief_facts(row.record, places), ",".join(map(str, edges.get(row.id, ()))))
            for row in rows_of(ids, request.user, wanted.words)
        ],
        "undrawn": total - sum(shape.count for shape in shapes),
        "drawing": {
            "shapes": list(_drawn(shapes, filtering, places)),
            "box": wanted.maps.box,
            "tiles": asdict(office_tiles()),
        },
        "beside": filtering.pairs_without(*_TYPED),
        "exported": [*filtering.pairs_without("kind"), ("kind", "map")],
        "formats": [(name, t(f"atlas.as_{name}")) for name in _FORMATS],
        **_regions(wanted, filtering, places),
    }


def _regions(wanted: Filter, filtering: Filtering, places: Gazetteer) -> dict[str, Any]:
    """The way up from the chosen region, and the ways down."""
    chosen = [place for name in wanted.maps.regions for place in places.named(name.strip())]

    def link(code: str, name: str) -> str:
        return filtering.link(region=name if [place.code for place in places.named(name)] == [code] else code)

    if len(chosen) > 1:
        return {"parts": [(_in_full(p.code, places), None, filtering.link(region=p.code)) for p in chosen]}
    region = next(iter(chosen), None)
    parts = regions_within(wanted, region, places)
    return {
        "trail": [(name_of(p), link(p.code, name_of(p))) for p in places.path(region.code if region else "")],
        "everywhere": filtering.link(region=None),
        "parts": [(name_of(p), count, link(p.code, name_of(p))) for p, count in parts],
    }


def _in_full(code: str, places: Gazetteer) -> str:
    return " · ".join(map(name_of, places.lineage(code)[:2]))


def _drawn(shapes: list[Shape], filtering: Filtering, places: Gazetteer) -> Iterator[dict[str, Any]]:
    """One map leads to its record, and several to the list of them."""
    titles = dict(Record.objects.filter(pk__in=[s.first for s in shapes if s.count == 1]).values_list("id", "title"))
    start = reverse("records")
    for shape in shapes:
        place = None if shape.is_box else places.get(shape.region)
        if shape.count == 1:
            label, url = titles.get(shape.first) or "", f"{start}{shape.first}/"
        else:
            label = " · ".join(filter(None, (name_of(place) if place else "", t("atlas.found", count=shape.count))))
            url = filtering.link(region=place.code) if place else filtering.link(box=_as_typed(shape.edges))
        yield {"edges": shape.edges, "isBox": shape.is_box, "count": shape.count, "label": label, "url": url}


def _as_typed(edges: list[float]) -> str:
    west, south, east, north = edges
    return ",".join(f"{degrees:g}" for degrees in (west, south, east - 360 if east > 180 else east, north))
