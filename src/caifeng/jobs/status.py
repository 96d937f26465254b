"""How the workers and their queues stand."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Q
from django.utils import timezone

from caifeng.jobs.queue import JOBS
from caifeng.records import Note, Problem
from caifeng.store.models import Pending, Record, Run
from caifeng.store.models.alerts import Delivery
from caifeng.store.models.schedules import Heartbeat
from caifeng.store.workers import QUEUES, Queue, live_workers


@dataclass(frozen=True, slots=True)
class Pulse:
    """Cheap enough to ask for every few seconds."""

    workers: list[Heartbeat]
    jobs: dict[Queue, int]
    broker_fault: Note | None

    def workers_for(self, queue: Queue) -> int:
        return sum(queue in worker.queues for worker in self.workers)

    @property
    def unmanned(self) -> list[Queue]:
        return [queue for queue in QUEUES if not self.workers_for(queue)]


@dataclass(frozen=True, slots=True)
class Backlog:
    running: Counter[str]  # runs, by machine
    queued: int
    unanalysed: int
    undelivered: int


def pulse() -> Pulse:
    try:
        return Pulse(live_workers(), {queue: jobs.waiting() for queue, jobs in JOBS.items()}, None)
    except Problem as problem:
        return Pulse(live_workers(), {}, problem.note)


def backlog() -> Backlog:
    active, is_held = Run.objects.filter(active_for__gt=0), Q(lease_until__gt=timezone.now())
    taken_in = Pending.objects.values("record").distinct().count()
    return Backlog(
        Counter(holder.rsplit(" ", 2)[0] for holder in active.filter(is_held).values_list("holder", flat=True)),
        active.exclude(is_held).count(),
        taken_in + Record.objects.filter(is_pending=True).count(),
        Delivery.objects.exclude(next_try=None).count(),
    )
