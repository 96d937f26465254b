"""Whether a worker is there to carry out what is queued."""

from datetime import datetime, timedelta

from django.utils import timezone

from caifeng.store.models.schedules import Heartbeat
from caifeng.store.processes import is_gone, process_name

_SILENCE = timedelta(minutes=1)


def is_worker_running() -> bool:
    """If not, the message `worker.absent` says what to do."""
    recent = Heartbeat.objects.filter(at__gt=timezone.now() - _SILENCE)
    return not all(map(is_gone, recent.values_list("worker", flat=True)))


def beat(now: datetime) -> None:
    Heartbeat.objects.update_or_create(worker=process_name()[-255:], defaults={"at": now})
    Heartbeat.objects.filter(at__lt=now - _SILENCE).delete()


def sign_off() -> None:
    Heartbeat.objects.filter(worker=process_name()[-255:]).delete()
