"""The pages of teach."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
