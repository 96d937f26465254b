"""The workers' side of the queue: which run is next, and what becomes of one whose process has died."""

from collections.abc import Collection
from contextlib import suppress

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from caifeng.records import Note
from caifeng.store.faults import despite_clashes
from caifeng.store.leases import Lease, LeaseLost, claim, is_held, is_orphan, seize
from caifeng.store.models import Host, Run
from caifeng.store.probes import sites_probed_elsewhere
from caifeng.store.processes import process_name
from caifeng.store.runs import INTERRUPTED, finish_run

# A crash takes all the runs of a process with it. Those that twice got no further are kept apart until they do,
# so that only the one that causes the crashes comes to the limit.
_SUSPECT = Q(crashes__gte=2, done__lte=F("crashed_at"))
MOST_CRASHES = 4


def workers_runs() -> QuerySet[Run]:
    """Those that are being read, or could be now."""
    paused = Host.objects.filter(paused_until__gt=timezone.now()).values("site")
    return _active().filter(command="").exclude(lease_until=None, site__in=paused)


def take_next(hosted: Collection[int], seconds: float) -> Lease | None:
    """Lease the queued run of the highest priority that this process may read beside those it hosts."""
    queued = workers_runs().filter(lease_until=None).exclude(pk__in=hosted)
    if not queued.exists():
        return None
    read_elsewhere = _active().filter(lease_until__gt=timezone.now()).exclude(holder=process_name())
    queued = queued.exclude(site__in=read_elsewhere.values("site")).exclude(site__in=sites_probed_elsewhere())
    if Run.objects.filter(_SUSPECT, pk__in=hosted).exists():
        queued = queued.exclude(_SUSPECT)
    for run_id in queued.order_by("-source__priority", "is_scheduled", "id").values_list("pk", flat=True)[:10]:
        with suppress(LeaseLost):
            if lease := claim(run_id, seconds):
                return lease
    return None


def abandoned_runs() -> list[Run]:
    """Those that no process sees to any longer."""
    runs = _active().exclude(lease_until=None, command="").defer("report")
    return [run for run in runs if is_orphan(run) or not (run.command or is_held(run))]


def recover(runs: list[Run]) -> set[str]:
    """Queue them again, or end them. Returns the processes that held them."""
    return {run.holder for run in runs if _recover(run)}


@despite_clashes
@transaction.atomic
def _recover(run: Run) -> bool:
    # One that is locked is being written, or its holder was paused while writing it: that must not hold up the rest.
    is_unchanged = (
        Run.objects.select_for_update(skip_locked=True).filter(pk=run.pk, lease_until=run.lease_until).exists()
    )
    if not is_unchanged or (lease := seize(run)) is None:
        return False
    crashes = 1 if run.done > run.crashed_at else run.crashes + 1
    if run.command or run.is_stopping:
        finish_run(lease, [INTERRUPTED], [])
    elif crashes >= MOST_CRASHES:
        finish_run(lease, [Note("worker.crashed", {"count": crashes})], [], has_failed=True)
    else:
        lease.release(crashes=crashes, crashed_at=max(run.done, run.crashed_at))
    return True


def _active() -> QuerySet[Run]:
    return Run.objects.filter(active_for__gt=0)  # unlike "is not null", SQLite answers this from the index
