"""Asking the workers for a run, and stopping one."""

from dataclasses import replace
from datetime import datetime

from django.db import transaction

from caifeng.crawl.options import Options
from caifeng.store.faults import despite_clashes
from caifeng.store.leases import is_held, is_orphan, seize
from caifeng.store.models import Run, Source
from caifeng.store.runs import INTERRUPTED, ONE_RUN_ONLY, finish_run, last_run, open_run, options_of
from caifeng.store.values import from_json


def options_for(source: Source) -> Options:
    """Those of a run that no command starts."""
    options = Options(**from_json({name: v for name, v in source.options.items() if name not in ONE_RUN_ONLY}))
    return replace(options, own_host=options.own_host and source.own_address in ("", source.url))


@despite_clashes
@transaction.atomic
def queue_run(source: Source, *, retry: bool = False, quick: bool = False, recheck: bool = False) -> Run:
    """Start a run, or resume a stopped one. Asking twice is harmless. `Options` explains the flags."""
    run = last_run(source)
    if run and run.is_stopping and is_held(run):
        run.is_stopping, run.command = False, ""
        run.save(update_fields=["is_stopping", "command"])
    return open_run(source, replace(options_for(source), retry=retry, quick=quick, recheck=recheck))


@transaction.atomic
def queue_scheduled(source: Source, options: Options) -> Run | None:
    """None if the source has a run under way, or one that waits for a host's pause to end."""
    run = last_run(source)
    if run and (run.resume_at or (run.active_for_id and not is_orphan(run))):
        return None
    return open_run(source, options, is_scheduled=True)


@despite_clashes
@transaction.atomic
def stop_run(source: Source) -> None:
    """Its unread pages stay queued. A run in progress ends within a second or so; with none, nothing happens."""
    if (run := last_run(source)) is None:
        return
    if is_held(run):
        Run.objects.filter(pk=run.pk).update(is_stopping=True)
    elif run.active_for_id and (lease := seize(run)):
        finish_run(lease, [INTERRUPTED], [])
    else:
        Run.objects.filter(pk=run.pk).update(resume_at=None)


def resume_due(now: datetime) -> None:
    """Queue again the runs that a host's pause ended, once it is over."""
    for run in Run.objects.filter(resume_at__lte=now).select_related("source").defer("report"):
        with transaction.atomic():
            is_ours = Run.objects.filter(pk=run.pk, resume_at=run.resume_at).update(resume_at=None)
            if is_ours and not (run.is_scheduled and run.source.is_paused):
                options = replace(options_of(run), own_host=options_for(run.source).own_host)
                open_run(run.source, options, is_scheduled=run.is_scheduled)
