"""The pages of office."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
