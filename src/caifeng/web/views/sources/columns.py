"""Ticking a saved source's columns, after a fresh look at its site."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from caifeng.store.models.probes import Probe
from caifeng.store.previews import columns_on_offer, look_at_source
from caifeng.store.probes import finding_of
from caifeng.store.source_settings import apply_settings, save_changes
from caifeng.store.sources import display_name
from caifeng.web.pages import Request, needs, tell
from caifeng.web.views.sources.acts import audit_sources
from caifeng.web.views.sources.shared import badge, editable_sources, live_page


@require_POST
@needs("sources")
def look(request: Request, pk: int) -> HttpResponse:
    source = get_object_or_404(editable_sources(request.user), pk=pk)
    return redirect("source-columns", look_at_source(request.user, source).pk)


@needs("sources")
def tick(request: Request, pk: int) -> HttpResponse:
    probe = get_object_or_404(Probe, preview=pk, preview__source__in=editable_sources(request.user))
    source, finding = probe.preview.source, finding_of(probe)
    assert source
    offered = columns_on_offer(source, probe)
    if request.method == "POST":
        ticked = [column.url for column, _ in offered if column.url in request.POST.getlist("columns")]
        apply_settings(source, {"columns": ticked})
        save_changes(source)
        audit_sources(request.user, "columns", [source])
        tell(request, "source.saved")
        return redirect("source", source.pk)
    context = {"source": source, "name": display_name(source), "offered": offered, "finding": finding}
    return live_page(
        request, "sources/columns.html", context | {"badge": finding and badge(f"outcome.{finding.state}")}
    )
