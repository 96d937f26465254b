"""Sources and their runs."""

from datetime import datetime
from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router, Status
from pydantic import BaseModel, ConfigDict, Field

from caifeng.api.rest.common import Call, Page, Paging, allowed, answers, paged
from caifeng.api.shapes import Id, Name
from caifeng.store import models, sources
from caifeng.store.access import editable
from caifeng.store.audit import audit
from caifeng.store.health import health_of
from caifeng.store.queue import queue_run, stop_run
from caifeng.store.reports import report_of
from caifeng.web.words import worded

router = Router(tags=["sources"])

_COUNTS = ("outcome", "complete", "pages", "stored", "unchanged", "skipped", "failed", "waiting", "new", "changed")


class NewSource(BaseModel):
    model_config = ConfigDict(extra="forbid")
    url: str = Field(max_length=2083, examples=["https://example.org/news/"])
    name: Name = ""
    group: Name = ""


class Source(BaseModel):
    id: int
    url: str = Field(description="Empty for the source of records entered by hand")
    name: str
    group: str
    is_paused: bool
    state: str = Field(description="Such as `running` or `failing`; else how the last run ended")
    needs_attention: bool
    last_read: datetime | None
    last_run: int | None


class Run(BaseModel):
    id: int
    source: int
    started: datetime
    finished: datetime | None
    done: int = Field(description="Pages read so far")
    waiting: int
    outcome: str | None = Field(description="Null until it ends")


class MissedPage(BaseModel):
    url: str
    reason: str


class Report(BaseModel):
    outcome: str
    complete: bool
    pages: int = Field(description="The sum of the next five")
    stored: int
    unchanged: int
    skipped: int
    failed: int
    waiting: int
    new: int = Field(description="Articles and items")
    changed: int
    notes: list[str]
    missed: list[MissedPage]


class ReportedRun(Run):
    report: Report | None = Field(description="Null until it ends")


class RunsQuery(Paging):
    source: Id | None = None


@router.get("/sources", response=answers(Page[Source]))
def list_sources(request: Call, paging: Query[Paging]) -> dict[str, Any]:
    return paged(models.Source.objects.all(), paging, _sources)


@router.post("/sources", response=answers(Source, 201) | {200: Source})
def add_source(request: Call, given: NewSource) -> Status[Source]:
    """It isn't collected until a run is started. An address that is a source already gives that one, unchanged."""
    user = allowed(request, "sources")
    source, is_new = sources.add_source(given.url, user, given.name, given.group)
    if is_new:
        audit(user, "source.did_add", names=sources.display_name(source))
    return Status(201 if is_new else 200, _sources([source])[0])


@router.get("/sources/{id}", response=answers(Source))
def get_source(request: Call, id: Path[Id]) -> Source:
    return _sources([get_object_or_404(models.Source, pk=id)])[0]


@router.post("/sources/{id}/start", response=answers(Run, 202))
def start_collecting(request: Call, id: Path[Id]) -> Status[Run]:
    """Queues a run for the worker, or resumes a stopped one. With one under way, it gives that."""
    source = _own(request, id)
    run = queue_run(source)
    audit(request.auth.user, "source.did_start", names=sources.display_name(source))
    return Status(202, Run(**_run(run)))


@router.post("/sources/{id}/stop", response=answers(None, 204))
def stop_collecting(request: Call, id: Path[Id]) -> Status[None]:
    """The run's unread pages stay queued for the next start."""
    source = _own(request, id)
    stop_run(source)
    audit(request.auth.user, "source.did_stop", names=sources.display_name(source))
    return Status(204, None)


@router.get("/runs", response=answers(Page[Run]))
def list_runs(request: Call, query: Query[RunsQuery]) -> dict[str, Any]:
    runs = models.Run.objects.filter(source=query.source) if query.source else models.Run.objects.all()
    return paged(runs, query, lambda shown: [Run(**_run(run)) for run in shown])


@router.get("/runs/{id}", response=answers(ReportedRun))
def get_run(request: Call, id: Path[Id]) -> ReportedRun:
    run = get_object_or_404(models.Run, pk=id)
    return ReportedRun(**_run(run), report=_report(run) if run.report else None)


def _own(request: Call, pk: int) -> models.Source:
    return get_object_or_404(editable(allowed(request, "sources"), models.Source, "sources").exclude(url=""), pk=pk)


def _sources(rows: list[models.Source]) -> list[Source]:
    healths = health_of(rows)
    return [
        Source(
            **{name: getattr(source, name) for name in ("id", "url", "group", "is_paused")},
            name=sources.display_name(source),
            state=health.outcome if health.state == "ended" else health.state,
            needs_attention=health.needs_attention,
            last_read=health.last_read,
            last_run=health.run.pk if health.run else None,
        )
        for source in rows
        for health in [healths[source.pk]]
    ]


def _run(run: models.Run) -> dict[str, Any]:
    own = {name: getattr(run, name) for name in ("id", "started", "finished", "done", "waiting")}
    return own | {"source": run.source_id, "outcome": run.report and run.report["outcome"]}


def _report(run: models.Run) -> Report:
    report = report_of(run)
    return Report(
        **{name: getattr(report, name) for name in _COUNTS},
        notes=[worded(note) for note in report.notes],
        missed=[MissedPage(url=page.url, reason=worded(page.reason)) for page in report.missed],
    )
