"""Searching the web, and reviewing the sites found."""

from django.urls import path

from caifeng.web.views.discover import engines, review

urlpatterns = [
    path("discover/", review.discover, name="discover"),
    path("discover/search/", review.search, name="discover-search"),
    path("discover/decide/", review.decide, name="discover-decide"),
    path("discover/rejected/", review.rejected, name="discover-rejected"),
    path("office/engines/", engines.edit, name="engine-settings"),
]
