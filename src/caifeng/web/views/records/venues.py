"""Venues side by side."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.html import format_html_join

from caifeng.store.comparison import FIGURES, Venue, compare_venues
from caifeng.store.models import Source
from caifeng.web.filtering import Filtering
from caifeng.web.pages import Request, page_of
from caifeng.web.rows import value_text
from caifeng.web.words import t


def venues(request: Request) -> HttpResponse:
    filtering, asked = Filtering(request), request.GET.get("by", "")
    by, is_rising = asked if asked in FIGURES else "", bool(request.GET.get("rising"))
    found, lacking = compare_venues(filtering.wanted, by, descending=not is_rising)
    largest = {name: max((venue.values.get(name) or 0 for venue in found), default=0) for name in FIGURES}
    page, records = page_of(request, found, 40), reverse("records")
    groups = Source.objects.exclude(group="").order_by("group").values_list("group", flat=True).distinct()
    context = {
        "filtering": filtering,
        "page": page,
        "lacking": lacking,
        "columns": [
            (
                t(f"venues.{name}"),
                filtering.link(by=name, rising=1 if name == by and not is_rising else None),
                ("ascending" if is_rising else "descending") if name == by else "",
            )
            for name in FIGURES
        ],
        "lines": [
            (f"{records}{v.id}/", v.values["name"], v.values.get("city") or "", _cells(v, largest)) for v in page
        ],
        "groups": [
            (group, filtering.toggled("group", group)) for group in groups if group not in filtering.wanted.groups
        ],
        "beside_words": filtering.pairs_without("q"),
        "profiles": "&".join(filter(None, ("kind=profile", filtering.query))),
    }
    return render(request, "records/venues.html", context)


def _cells(venue: Venue, largest: dict[str, float]) -> str:
    """Each figure, over a bar for its share of the largest."""
    cells = (
        (round(100 * value / largest[name]) if value and name != "founded" else 0, value_text(name, value) or "—")
        for name in FIGURES
        for value in [venue.values.get(name)]
    )
    return format_html_join("", '<td class="figure" style="--share: {}%">{}</td>', cells)
