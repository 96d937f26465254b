"""How far runs have come."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from caifeng.store.models import Host, Run
from caifeng.store.sources import display_name


@dataclass(frozen=True, slots=True)
class Progress:
    name: str
    done: int
    waiting: int
    is_finished: bool
    paused_until: datetime | None


def progress_of(runs: Sequence[Run]) -> list[Progress]:
    pauses = dict(Host.objects.filter(paused_until__gt=timezone.now()).values_list("site", "paused_until"))
    current = Run.objects.select_related("source").defer("report").in_bulk([run.pk for run in runs])
    return [
        Progress(display_name(run.source), run.done, run.waiting, run.finished is not None, pauses.get(run.site))
        for run in current.values()
    ]
