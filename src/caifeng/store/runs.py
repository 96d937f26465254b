"""Starting, carrying on and ending runs."""

from dataclasses import asdict, replace
from datetime import datetime

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from caifeng.crawl.agenda import FINAL_KINDS
from caifeng.crawl.frontier import Batch
from caifeng.crawl.options import Options
from caifeng.records import Note, RunReport
from caifeng.store.faults import despite_clashes
from caifeng.store.health import note_ending
from caifeng.store.leads import note_leads
from caifeng.store.leases import Lease, is_held
from caifeng.store.models import Host, Page, Run, Source
from caifeng.store.pages import save_contents, save_entries
from caifeng.store.processes import process_name
from caifeng.store.records import save_records
from caifeng.store.rejections import without_rejected_sites
from caifeng.store.reports import build_report, report_data
from caifeng.store.rewriting import flag_withdrawn
from caifeng.store.values import from_json, to_json
from caifeng.store.venues import settle_venue
from caifeng.store.workers import beat
from caifeng.store.wrappers import add_version
from caifeng.urls import site_of

INTERRUPTED = Note("run.interrupted")
ONE_RUN_ONLY = ("recheck", "recheck_days", "quick", "retry", "only")  # options that a source never keeps

_FRUITLESS_RESUMES = 5


@despite_clashes
def request_run(source: Source, options: Options) -> Run:
    """A run that this process sees to. The source keeps the options, for the worker's later runs."""
    beat(timezone.now(), ())
    with transaction.atomic():
        lock_source(source)
        _keep_options(source, options)
        return open_run(source, options, command=process_name())


def _keep_options(source: Source, options: Options) -> None:
    """What a user chose in the web app is not a command's to change."""
    given = {name: value for name, value in to_json(asdict(options)).items() if name not in ONE_RUN_ONLY}
    given = {name: value for name, value in given.items() if value or name not in ("columns", "kinds")}
    source.options = source.options | ({"own_host": options.own_host} if source.owner_id else given)
    source.own_address = source.url
    source.save(update_fields=["options", "own_address"])


def lock_source(source: Source) -> None:
    """Until the transaction ends, so that two requests take turns."""
    # The run first, as a batch takes them: its rows refer to the source.
    list(source.runs.select_for_update().filter(active_for=source).values_list("pk"))
    list(Source.objects.select_for_update().filter(pk=source.pk).values_list("pk"))


def last_run(source: Source) -> Run | None:
    """Locks it and its source."""
    lock_source(source)
    return source.runs.select_for_update().order_by("id").last()


@transaction.atomic
def open_run(source: Source, options: Options, *, command: str = "", is_scheduled: bool = False) -> Run:
    """A new run, or the last one again if it left pages waiting or is still going."""
    run = last_run(source)
    if run and run.active_for_id and is_held(run):
        return run
    options = without_rejected_sites(source, options)
    if run and _carries_on(run, options):
        # What began as a full reading ends as one.
        options = replace(options, quick=options.quick and options_of(run).quick)
    else:
        if run:
            _supersede(run)
        run = Run(source=source)
    run.active_for, run.site, run.options = source, site_of(source.url)[:255], to_json(asdict(options))
    run.command, run.is_scheduled, run.is_stopping, run.crashes = command, is_scheduled, False, 0
    run.finished = run.report = run.resume_at = run.lease_until = None
    run.lease, run.holder = run.lease + 1, ""
    run.save()
    return run


def _carries_on(run: Run, options: Options) -> bool:
    return bool(run.active_for_id or run.waiting) and _reach(options_of(run)) == _reach(options)


def _reach(options: Options) -> tuple[object, ...]:
    """Lists that were read under other such options say nothing of what this run must find."""
    scope = options.since, options.depth, options.include, options.exclude, options.columns
    return *scope, options.recheck, options.retry


def _supersede(run: Run) -> None:
    if run.active_for_id:
        finish_run(Lease(run.pk, run.lease, 0), [INTERRUPTED], [])
    Run.objects.filter(pk=run.pk).update(resume_at=None)


def options_of(run: Run) -> Options:
    return Options(**from_json(run.options))


@transaction.atomic
def commit_batch(lease: Lease, source_id: int, batch: Batch) -> None:
    lease.renew(done=batch.done, waiting=batch.waiting)
    save_entries(source_id, lease.run_id, batch.entries.values())
    save_contents(source_id, batch.contents)
    save_records(source_id, lease.run_id, batch.records)
    flag_withdrawn(source_id, lease.run_id, batch.withdrawn)
    for repair in batch.repairs:
        add_version(source_id, repair.name, repair.text, repair.changes)
    if batch.learned is not None:
        Source.objects.filter(pk=source_id).update(learned=batch.learned)


@transaction.atomic
def leave_run(lease: Lease, stop: list[Note], notes: list[Note]) -> None:
    """A worker's run that was interrupted, though nobody asked it to stop, goes back to the queue."""
    lease.renew()
    if stop == [INTERRUPTED] and Run.objects.filter(pk=lease.run_id, command="", is_stopping=False).exists():
        lease.release()
    else:
        finish_run(lease, stop, notes)


@transaction.atomic
def finish_run(lease: Lease, stop: list[Note], notes: list[Note], *, has_failed: bool = False) -> None:
    lease.release(active_for=None, finished=timezone.now(), is_stopping=False)
    run = Run.objects.select_related("source").get(pk=lease.run_id)
    settle_venue(run.source_id)
    if new_sites := note_leads(run):
        notes = [*notes, Note("run.new_sites", {"count": new_sites})]
    if run.is_scheduled and options_of(run).recheck and stop:
        _drop_unchecked(run)
    report = build_report(run, stop, notes)
    if has_failed:
        report = replace(report, outcome="incomplete", complete=False, notes=stop)
    if note_ending(run, report, has_failed) < _FRUITLESS_RESUMES and not run.command:
        run.resume_at = _end_of_pause(run, report)
    run.report = report_data(report)
    run.save(update_fields=["report", "waiting", "resume_at"])


def _drop_unchecked(run: Run) -> None:
    """Known articles that a recheck didn't come to must not wait for the next revisit."""
    unchecked = Page.objects.filter(source_id=run.source_id, run=run, state="waiting", kind__in=FINAL_KINDS)
    run.waiting = max(run.waiting - unchecked.update(state="unchanged", run=None), 0)


def _end_of_pause(run: Run, report: RunReport) -> datetime | None:
    if report.complete or INTERRUPTED in report.notes:
        return None
    sites = [run.site, *(note.values["site"] for note in report.notes if note.code == "page.paused")]
    pauses = Host.objects.filter(site__in=sites, paused_until__gt=timezone.now())
    until: datetime | None = pauses.aggregate(until=Max("paused_until"))["until"]
    return until
