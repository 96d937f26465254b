"""The worker: huey's consumer for one-off jobs, a pool of collecting processes, and the recurring duties."""

import signal
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from threading import Event

from django.db import Error

from caifeng.jobs import deletion, errands, lessons, studies  # noqa: F401 (their jobs register themselves)
from caifeng.jobs.duties import Duty
from caifeng.jobs.lost import LostJobs
from caifeng.jobs.pool import Pool
from caifeng.jobs.queue import JOBS
from caifeng.store.applications import apply_due
from caifeng.store.collecting import office_limits
from caifeng.store.log import log_to_file, trim_log
from caifeng.store.queue import resume_due
from caifeng.store.retention import remove_expired
from caifeng.store.scheduler import start_due
from caifeng.store.silence import limit_silence
from caifeng.store.workers import BEAT_SECONDS, QUEUES, Queue, beat, sign_off

_JOB_THREADS = 3


def work(stopping: Event, queues: Sequence[Queue] = QUEUES, processes: int | None = None) -> None:
    """Returns once `stopping` is set, or on Ctrl-C or SIGTERM. Whatever it was doing can be taken up again."""
    log_to_file()
    limit_silence(office_limits())
    consumers = [JOBS[queue].create_consumer(workers=_JOB_THREADS, periodic=False, max_delay=0.3) for queue in queues]
    for consumer in consumers:
        consumer.start()
    for name in {"SIGINT", "SIGTERM", "SIGHUP"} & set(signal.Signals.__members__):  # in place of the consumers'
        signal.signal(signal.Signals[name], lambda *_: stopping.set())
    pool = Pool(processes)
    tending = Duty("collecting", 0.5, lambda now: pool.tend() if "collecting" in queues else None).start(stopping)
    own = (Duty("heartbeat", BEAT_SECONDS, partial(beat, queues=queues)), Duty("log", 5, lambda now: trim_log()))
    for duty in (*own, *(duty for queue in queues for duty in _DUTIES[queue])):
        duty.start(stopping)
    while not stopping.is_set():
        tending.join(0.2)  # not `stopping.wait`: a signal's handler would deadlock on its lock
    for consumer in consumers:
        consumer.stop()
    tending.join()
    pool.close()
    with suppress(Error):  # then its silence tells
        sign_off()


def _index(now: datetime) -> None:
    from caifeng.store.index import update_index

    update_index()


def _analyse(now: datetime) -> None:
    from caifeng.store.analysis import analyse_all

    analyse_all()


def _watch(now: datetime) -> None:
    from caifeng.alerts.watch import check

    check(now)


def _deliver(now: datetime) -> None:
    from caifeng.alerts.deliveries import send_due

    send_due(now)


def _brief(now: datetime) -> None:
    from caifeng.briefings.plans import make_due

    make_due(now)


_DUTIES: dict[Queue, tuple[Duty, ...]] = {
    # All that reaches other hosts is here, so that an analysing machine needs no way out.
    "collecting": (
        Duty("schedules", 1, start_due),
        Duty("paused runs", 1, resume_due),
        Duty("wrappers", 1, apply_due),
        Duty("deliveries", 1, _deliver),
    ),
    "analysis": (
        Duty("index", 1, _index),  # apart from the slower steps, so that a new record is found in seconds
        Duty("analysis", 3, _analyse),
        Duty("alerts", 3, _watch),
        Duty("briefings", 3, _brief),
        Duty("retention", 3600, remove_expired),
        Duty("lost jobs", 2, LostJobs().do_overdue),
    ),
}
