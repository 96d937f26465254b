"""The routes for other programs."""

from django.urls import path

from caifeng.api import feeds, monitoring, rest

urlpatterns = [
    path("health/", monitoring.health, name="health"),
    path("metrics", monitoring.metrics, name="metrics"),
    path("api/v1/", rest.routes()),
    path("feeds/<int:user>/<slug:signature>/records.atom", feeds.atom, name="feed-atom"),
    path("feeds/<int:user>/<slug:signature>/events.ics", feeds.calendar, name="feed-calendar"),
]
