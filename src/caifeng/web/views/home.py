"""The first page."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from caifeng.web.pages import Request


def home(request: Request) -> HttpResponse:
    return render(request, "base.html")


urlpatterns = [path("", home, name="home")]
