"""Who may write to a run: one process at a time, for as long as it keeps renewing its lease."""

from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from caifeng.store.models import Run
from caifeng.store.processes import is_gone, process_name
from caifeng.store.workers import has_left


class LeaseLost(Exception):
    """Another process has taken the run over, or its source was deleted."""


@dataclass(frozen=True, slots=True)
class Lease:
    run_id: int
    number: int
    seconds: float

    def renew(self, **changes: object) -> None:
        """First in every write, so that a process which was paused past its lease changes nothing."""
        now = timezone.now()
        changes = {"lease_until": now + timedelta(seconds=self.seconds), "touched": now} | changes
        if not Run.objects.filter(pk=self.run_id, lease=self.number).update(**changes):
            raise LeaseLost

    def release(self, **changes: object) -> None:
        """Nothing more can be written under this lease."""
        self.renew(lease=self.number + 1, lease_until=None, holder="", **changes)


@transaction.atomic
def claim(run_id: int, seconds: float) -> Lease | None:
    """None while another process reads the same site, so that the two need not take turns at every page."""
    run = Run.objects.filter(pk=run_id, active_for__isnull=False).first()
    if run is None:
        raise LeaseLost
    me = process_name()
    rivals = Run.objects.select_for_update().filter(site=run.site, active_for__isnull=False).exclude(holder=me)
    if any(is_held(rival) for rival in rivals.order_by("id")):
        return None
    until = timezone.now() + timedelta(seconds=seconds)
    won = Run.objects.filter(pk=run_id, lease=run.lease).update(lease=run.lease + 1, holder=me, lease_until=until)
    return Lease(run_id, run.lease + 1, seconds) if won else None


def seize(run: Run) -> Lease | None:
    """For ending or freeing a run that nobody holds. None if someone has taken it since it was read."""
    won = Run.objects.filter(pk=run.pk, lease=run.lease, command=run.command).update(lease=run.lease + 1)
    return Lease(run.pk, run.lease + 1, 0) if won else None


def is_held(run: Run) -> bool:
    """A lease ends early when its process on this machine is gone, so a killed crawl carries on at once."""
    return run.lease_until is not None and run.lease_until >= timezone.now() and not is_gone(run.holder)


def is_orphan(run: Run) -> bool:
    """Whether a command began the run and is no longer there to end it."""
    return bool(run.command) and not is_held(run) and has_left(run.command)
