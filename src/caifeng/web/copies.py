"""An archived page, shown in a frame."""

from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from caifeng.wrappers.region import Region
from caifeng.wrappers.teaching.copy import copy_of

_POLICY = "default-src 'none'; style-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"


def framed_copy(page: Region) -> HttpResponse:
    """Its policy allows no script. A `sandbox` would too, but Safari then hides its clicks from the page around."""
    html = render_to_string("teach/copy.html", {"copy": mark_safe(copy_of(page))})
    return HttpResponse(html, headers={"Content-Security-Policy": _POLICY})
