"""Whether a worker is there to carry out what is queued."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal, get_args

from django.db.models import QuerySet
from django.utils import timezone

from caifeng import __version__
from caifeng.store.models.schedules import Heartbeat
from caifeng.store.processes import is_gone, is_local, process_name

Queue = Literal["collecting", "analysis"]
QUEUES: tuple[Queue, ...] = get_args(Queue)

BEAT_SECONDS = 10

_SILENCE = timedelta(minutes=1)


def _recent() -> QuerySet[Heartbeat]:
    return Heartbeat.objects.filter(at__gt=timezone.now() - _SILENCE).order_by("id")


def live_workers() -> list[Heartbeat]:
    return [heartbeat for heartbeat in _recent() if heartbeat.queues and not is_gone(heartbeat.worker)]


def has_left(name: str) -> bool:
    """Of a worker or a command. One on another machine has left when it has fallen silent."""
    if is_local(name):
        return is_gone(name)
    return not _recent().filter(worker=name[-255:]).exists()


def is_worker_running(queue: Queue = "collecting") -> bool:
    """If not, the message `worker.absent` says what to do."""
    return any(queue in heartbeat.queues for heartbeat in live_workers())


def beat(now: datetime, queues: Sequence[Queue] = QUEUES) -> None:
    """A command beats too, with no queues."""
    values = {"at": now, "queues": list(queues), "version": __version__}
    Heartbeat.objects.update_or_create(worker=process_name()[-255:], defaults=values)
    Heartbeat.objects.filter(at__lt=now - _SILENCE).delete()


def sign_off() -> None:
    Heartbeat.objects.filter(worker=process_name()[-255:]).delete()
