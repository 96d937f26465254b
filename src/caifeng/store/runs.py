"""Starting, carrying on and ending runs."""

from dataclasses import asdict

from django.db import transaction
from django.utils import timezone

from caifeng.crawl.frontier import Batch
from caifeng.crawl.options import Options
from caifeng.records import Note
from caifeng.store.leases import Lease, is_held
from caifeng.store.models import Run, Source
from caifeng.store.pages import save_contents, save_entries
from caifeng.store.records import save_records
from caifeng.store.reports import build_report, report_data
from caifeng.store.values import from_json, to_json
from caifeng.store.venues import settle_venue
from caifeng.store.wrappers import add_version
from caifeng.urls import site_of


@transaction.atomic
def request_run(source: Source, options: Options) -> Run:
    """A new run, or the last one again if it left pages waiting or is still going."""
    run = source.runs.order_by("id").last()
    if run and run.active_for_id and is_held(run):
        return run
    if run is None or not (run.active_for_id or run.waiting) or _reach(options_of(run)) != _reach(options):
        source.runs.update(active_for=None)
        run = Run(source=source)
    run.active_for, run.site, run.options = source, site_of(source.url)[:255], to_json(asdict(options))
    run.finished = run.report = None
    run.save()
    return run


def _reach(options: Options) -> tuple[object, ...]:
    """Lists that were read under other such options say nothing of what this run must find."""
    return options.since, options.depth, options.include, options.exclude, options.recheck


def options_of(run: Run) -> Options:
    return Options(**from_json(run.options))


@transaction.atomic
def commit_batch(lease: Lease, source_id: int, batch: Batch) -> None:
    lease.renew(done=batch.done, waiting=batch.waiting)
    save_entries(source_id, lease.run_id, batch.entries.values())
    save_contents(source_id, batch.contents)
    save_records(source_id, lease.run_id, batch.records)
    for repair in batch.repairs:
        add_version(source_id, repair.name, repair.text, repair.changes)
    if batch.learned is not None:
        Source.objects.filter(pk=source_id).update(learned=batch.learned)


@transaction.atomic
def finish_run(lease: Lease, stop: list[Note], notes: list[Note]) -> None:
    lease.renew(active_for=None, finished=timezone.now(), lease_until=None)
    run = Run.objects.select_related("source").get(pk=lease.run_id)
    settle_venue(run.source_id)
    Run.objects.filter(pk=run.pk).update(report=report_data(build_report(run, stop, notes)))
