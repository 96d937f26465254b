"""Runs' reports: made from the frontier, and kept because the next run moves the frontier on."""

from dataclasses import asdict, replace
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import QuerySet

from caifeng.crawl.options import Options
from caifeng.crawl.summary import summarise
from caifeng.records import ColumnReport, MissedPage, Note, RunReport
from caifeng.store.models import Record, Run, Source
from caifeng.store.pages import load_entries
from caifeng.store.sources import display_name
from caifeng.store.values import from_json

_APART = ("item", "map")  # kinds with a count of their own
_FROM_ROWS = ("source", "url", "group", "details", "started", "finished")


def report_of(run: Run) -> RunReport:
    """A run that is still going, or whose process died, reads as interrupted."""
    if run.report is None:
        return build_report(run, [Note("run.interrupted")], [])
    trimmed = [] if "missed" in run.report else [Note("retention.report_trimmed")]
    data = run.report | {
        "notes": [*(Note(**note) for note in run.report["notes"]), *trimmed],
        "columns": [_column(column) for column in run.report.get("columns", ())],
        "missed": [MissedPage(**page | {"reason": Note(**page["reason"])}) for page in run.report.get("missed", ())],
    }
    return replace(_heading(run), **data)


def run_lines(source: Source) -> QuerySet[Any]:
    """Newest first, with the few figures of each report that a list shows."""
    figures = (f"report__{name}" for name in ("outcome", "new", "changed", "failed"))
    runs: QuerySet[Any] = source.runs.order_by("-id")
    return runs.values("id", "started", "finished", "options", "is_scheduled", *figures)


def build_report(run: Run, stop: list[Note], notes: list[Note]) -> RunReport:
    options = Options(**from_json(run.options))
    # Where articles aren't kept, what is kept is counted in their place.
    held = ["news"] if not options.kinds or "news" in options.kinds else [k for k in options.kinds if k not in _APART]
    records = Record.objects.filter(source_id=run.source_id, kind__in=(*held, *_APART))
    counted = replace(
        _heading(run),
        notes=notes,
        held=records.exclude(kind__in=_APART).count(),
        items=records.filter(kind="item").count(),
        maps=records.filter(kind="map").count(),
        new=records.filter(first_run=run).count(),
        changed=records.filter(changed_run=run).exclude(first_run=run).count(),
    )
    return summarise(counted, load_entries(run.source_id, run.pk), stop, options)


def report_data(report: RunReport) -> dict[str, Any]:
    return {name: value for name, value in asdict(report).items() if name not in _FROM_ROWS}


def _column(data: dict[str, Any]) -> ColumnReport:
    note, why = (Note(**data[name]) if data[name] else None for name in ("note", "why"))
    return replace(ColumnReport(**data), note=note, why=why)


def _heading(run: Run) -> RunReport:
    source = run.source
    zone = ZoneInfo(source.zone)
    return RunReport(
        display_name(source),
        source.url,
        "interrupted",
        complete=False,
        started=run.started.astimezone(zone),
        finished=run.finished and run.finished.astimezone(zone),
        group=source.group,
        details=dict(source.details),
    )
