"""Doing the jobs that the broker has lost, or that died with their worker. What they are for is in the database."""

import time
from collections.abc import Hashable, Iterator
from datetime import datetime
from typing import Any

from django.db.models import F

from caifeng.jobs.deletion import delete_sources
from caifeng.jobs.lessons import answer_lesson, offer_columns
from caifeng.jobs.studies import find_clusters, try_topic
from caifeng.store.collecting import office_limits
from caifeng.store.faults import logged_as
from caifeng.store.models.lessons import Lesson
from caifeng.store.source_deletion import retired_sources
from caifeng.store.studies import untaken

_LEASES = 0.25  # far longer than a job usually waits and takes


class LostJobs:
    """Each is safe to do twice, so one that was only slow comes to no harm."""

    def __init__(self) -> None:
        self._since: dict[Hashable, float] = {}

    def do_overdue(self, now: datetime) -> None:
        owed, moment = dict(_owed()), time.monotonic()
        self._since = {key: self._since.get(key, moment) for key in owed}
        for key, (job, *arguments) in owed.items():
            if moment - self._since[key] > office_limits().lease_seconds * _LEASES:
                del self._since[key]
                with logged_as("A job that was lost has failed: %s", job.func.__name__):
                    job.call_local(*arguments)


def _owed() -> Iterator[tuple[Hashable, tuple[Any, ...]]]:
    """Each job with its arguments, under a key that changes when it is asked for anew."""
    for pk, revision in Lesson.objects.exclude(answered=F("revision")).values_list("pk", "revision"):
        yield ("lesson", pk, revision), (answer_lesson, pk)
    for pk, offer in Lesson.objects.filter(offer__has_key="asked").values_list("pk", "offer"):
        page = (offer or {})["asked"]
        yield ("offer", pk, page), (offer_columns, pk, page)
    yield from ((("study", pk), (try_topic, pk)) for pk in untaken("trial"))
    yield from ((("study", pk), (find_clusters, pk)) for pk in untaken("clusters"))
    yield from ((("source", pk), (delete_sources, [pk])) for pk in retired_sources())
