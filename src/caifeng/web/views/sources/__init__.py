"""The pages of sources and their runs."""

from django.urls import path

from caifeng.web.views.sources import acts, adding, columns, listing, runs, source

urlpatterns = [
    path("sources/", listing.sources, name="sources"),
    path("sources/export/", listing.export, name="sources-export"),
    path("sources/act/", acts.on_ticked, name="sources-act"),
    path("sources/add/", adding.add, name="source-add"),
    path("sources/add/<int:pk>/", adding.preview, name="source-preview"),
    path("sources/add/<int:pk>/again/", adding.again, name="source-preview-again"),
    path("sources/add/<int:pk>/discard/", adding.discard, name="source-preview-discard"),
    path("sources/<int:pk>/", source.show, name="source"),
    path("sources/<int:pk>/edit/", source.edit, name="source-edit"),
    path("sources/<int:pk>/act/", acts.on_one, name="source-act"),
    path("sources/<int:pk>/look/", columns.look, name="source-look"),
    path("sources/columns/<int:pk>/", columns.tick, name="source-columns"),
    path("sources/runs/<int:pk>/", runs.run, name="run"),
]
