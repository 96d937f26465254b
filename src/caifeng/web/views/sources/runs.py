"""A run's page: its progress, and then its report."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django_htmx.http import HttpResponseClientRefresh

from caifeng.crawl.reasons import leaves_incomplete
from caifeng.records import RunReport
from caifeng.store.access import may_edit
from caifeng.store.health import health_of
from caifeng.store.models import Run
from caifeng.store.reports import report_of
from caifeng.store.sources import display_name
from caifeng.web.pages import Request, page_of
from caifeng.web.views.sources.shared import badge, live_page
from caifeng.web.words import t

_STATES = ("stored", "unchanged", "skipped", "failed", "waiting")
_SHOWN_COLUMNS = 200


def run(request: Request, pk: int) -> HttpResponse:
    shown = get_object_or_404(Run.objects.select_related("source"), pk=pk)
    health = health_of([shown.source])[shown.source_id]
    is_latest, is_going = health.run == shown, health.run == shown and health.is_active and not shown.finished
    if request.htmx and not is_going:
        return HttpResponseClientRefresh()
    context = {
        "run": shown,
        "source": shown.source,
        "name": display_name(shown.source),
        "kind": kind_of_run(shown.options, shown.is_scheduled),
        "health": health,
        "is_latest": is_latest,
        "is_going": is_going,
        "may_edit": may_edit(request.user, shown.source.owner_id, "sources"),
    }
    more = {"badge": badge(health.code)} if is_going else _report(request, report_of(shown))
    return live_page(request, "sources/run.html", context | more)


def _report(request: Request, report: RunReport) -> dict[str, Any]:
    missed = sorted(report.missed, key=lambda page: not leaves_incomplete(page.reason))
    examples = {page.reason.code: page.reason for page in reversed(missed)}
    counts, chosen = Counter(page.reason.code for page in missed), request.GET.get("reason", "")
    return {
        "report": report,
        "badge": badge(f"outcome.{report.outcome}"),
        "states": [(name, getattr(report, name)) for name in _STATES],
        "columns": sorted(report.columns, key=lambda column: column.note is None)[:_SHOWN_COLUMNS],
        "reasons": [(code, examples[code], count) for code, count in counts.most_common()],
        "chosen": chosen,
        "page": page_of(request, [page for page in missed if chosen not in counts or page.reason.code == chosen]),
    }


def kind_of_run(options: Mapping[str, Any], is_scheduled: bool) -> str:
    kind = next((name for name in ("retry", "recheck", "quick") if options.get(name)), "full")
    return t("source.scheduled_run", kind=t(f"source.run_{kind}")) if is_scheduled else t(f"source.run_{kind}")
