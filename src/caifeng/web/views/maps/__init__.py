"""The pages of maps."""

from django.urls import path

from caifeng.web.views.maps import listing, settings

urlpatterns = [
    path("maps/", listing.maps, name="maps"),
    path("maps/names/", listing.names, name="map-names"),
    path("maps/places/", settings.places, name="map-places"),
    path("maps/tiles/", settings.tiles, name="map-tiles"),
]
