"""Charts of a filter's records."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpResponse

from caifeng.messages import catalogue
from caifeng.store import overviews
from caifeng.store.sources import source_names
from caifeng.store.topics import tree
from caifeng.web.charts import Chart, Link, bars, over_time, records_link, steps_over
from caifeng.web.filtering import Filtering
from caifeng.web.pages import Request
from caifeng.web.views.analysis.frame import page
from caifeng.web.words import t


def overview(request: Request) -> HttpResponse:
    filtering = Filtering(request)
    counted, link = overviews.overview(filtering.wanted), records_link(filtering.parts)
    found = counted.value
    steps = steps_over(found.days, request.GET.get("unit"))
    context = {
        "counted": counted,
        "total": found.total,
        "events": 0 if filtering.wanted.asks_for_events else found.counts["kind"]["activity"],
        "events_link": link(kind="activity"),
        "source_count": len(found.counts["source"]),
        "steps": steps,
        "timeline": steps and over_time(t("charts.by_time"), steps, found.days, link),
        "charts": _charts(found, link),
    }
    return page(request, "analysis/overview.html", filtering, context)


def _charts(found: overviews.Overview, link: Link) -> list[Chart]:
    names: dict[str, Mapping[Any, str]] = {
        "source": source_names(),
        "topic": {topic.pk: topic.name for _, topic in tree()},
        "type": _worded("activity_type"),
        "kind": _worded("kind"),
        "tone": _worded("tone"),
        "column": {name: name for name in found.counts["column"]},
        "group": {name: name for name in found.counts["group"]},
    }
    # A type is an event's, whatever kinds the filter has.
    links: dict[str, Link] = {"type": lambda **changes: link(kind="activity", **changes)}
    charts = (
        bars(t(f"charts.by_{part}"), part, found.counts[part], own, links.get(part, link))
        for part, own in names.items()
    )
    return [chart for chart in charts if chart.labels]


def _worded(subject: str) -> dict[str, str]:
    return {code: t(f"{subject}.{code}") for code in catalogue(subject)}
