"""A page's numbered copy, for a frame whose texts the page around it marks or watches."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe

from caifeng.wrappers.region import Region
from caifeng.wrappers.teaching.copy import copy_of

# No script runs. A `sandbox` would say so too, but Safari then hides the copy's clicks from the page around it.
_POLICY = "default-src 'none'; style-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"


def framed_copy(request: HttpRequest, page: Region) -> HttpResponse:
    response = render(request, "teach/copy.html", {"copy": mark_safe(copy_of(page))})
    response["Content-Security-Policy"] = _POLICY
    return response
