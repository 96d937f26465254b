"""Who may write to a run: one process at a time, for as long as it keeps renewing its lease."""

import socket
from dataclasses import dataclass
from datetime import timedelta

import psutil
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from caifeng.store.models import Run


class LeaseLost(Exception):
    """Another process has taken the run over, or its source was deleted."""


@dataclass(frozen=True, slots=True)
class Lease:
    run_id: int
    number: int
    seconds: float

    def renew(self, **changes: object) -> None:
        """First in every write, so that a process which was paused past its lease changes nothing."""
        changes.setdefault("lease_until", timezone.now() + timedelta(seconds=self.seconds))
        if not Run.objects.filter(pk=self.run_id, lease=self.number).update(**changes):
            raise LeaseLost


@transaction.atomic
def claim(run_id: int, seconds: float) -> Lease | None:
    """None while another process reads the same site, because a host's pace is kept within one process."""
    run = Run.objects.filter(pk=run_id, active_for__isnull=False).first()
    if run is None:
        raise LeaseLost
    me = _holder(psutil.Process())
    rivals = Run.objects.select_for_update().filter(site=run.site, active_for__isnull=False).exclude(holder=me)
    if any(is_held(rival) for rival in rivals):
        return None
    until = timezone.now() + timedelta(seconds=seconds)
    won = Run.objects.filter(pk=run_id, lease=run.lease).update(lease=F("lease") + 1, holder=me, lease_until=until)
    return Lease(run_id, run.lease + 1, seconds) if won else None


def is_held(run: Run) -> bool:
    """A lease ends early when its process on this machine is gone, so a killed crawl carries on at once."""
    if run.lease_until is None or run.lease_until < timezone.now():
        return False
    machine, pid, _born = run.holder.rsplit(" ", 2)
    if machine != socket.gethostname():
        return True
    try:
        process = psutil.Process(int(pid))
        return process.status() != psutil.STATUS_ZOMBIE and _holder(process) == run.holder
    except psutil.Error:
        return False


def _holder(process: psutil.Process) -> str:
    return f"{socket.gethostname()} {process.pid} {process.create_time():.0f}"
