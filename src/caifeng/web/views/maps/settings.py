"""The office's place names, and its tile server."""

from dataclasses import asdict

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from caifeng.store.audit import audit
from caifeng.store.places import change_places, office_places, place_changes, regions_of
from caifeng.store.tiles import Tiles, office_tiles, set_tiles
from caifeng.web.forms import Form
from caifeng.web.pages import Request, needs, posted, tell
from caifeng.web.views.maps.facts import name_of


class PlacesForm(Form):
    words = "atlas."
    changes = forms.CharField(required=False, strip=False, widget=forms.Textarea({"rows": 12, "spellcheck": "false"}))


class TilesForm(Form):
    words = "atlas.tiles_"
    url = forms.CharField(required=False, max_length=1000, widget=forms.TextInput({"inputmode": "url"}))
    credit = forms.CharField(required=False, max_length=200)


@needs("records")
def places(request: Request) -> HttpResponse:
    form = PlacesForm(posted(request), initial={"changes": place_changes()})
    if form.is_valid():
        with form.showing_problems("changes"):
            change_places(changes := form.cleaned_data["changes"])
            audit(request.user, "atlas.did_change_places", count=len(changes.strip().splitlines()))
            tell(request, "place.saved")
            return redirect("map-places")
    known, name = office_places(), request.GET.get("name", "").strip()[:200]
    found = [(place, [name_of(each) for each in regions_of(place, known)[1:]]) for place in known.named(name)]
    return render(request, "maps/places.html", {"form": form, "name": name, "found": found})


@needs("manage")
def tiles(request: Request) -> HttpResponse:
    form = TilesForm(posted(request), initial=asdict(office_tiles()))
    if form.is_valid():
        with form.showing_problems("url"):
            set_tiles(chosen := Tiles(**form.cleaned_data))
            audit(request.user, "atlas.did_set_tiles", origin=chosen.origin or "—")  # the rest may hold a key
            tell(request, "web.saved")
            return redirect("maps")
    return render(request, "maps/tiles.html", {"form": form})
