"""The jobs that answer a page's slow questions."""

from threading import Lock

from huey import RetryTask

from caifeng.jobs.queue import analysis_jobs
from caifeng.store.studies import answer

_clustering = Lock()  # one at a time: it may take half a gigabyte, and must leave threads for the quick jobs


@analysis_jobs.task(is_owed=True)  # type: ignore[untyped-decorator]
def try_topic(pk: int) -> None:
    from caifeng.store.trials import carry_out  # loads numpy

    answer(pk, carry_out)


@analysis_jobs.task(is_owed=True)  # type: ignore[untyped-decorator]
def find_clusters(pk: int) -> None:
    from caifeng.store.clusters import carry_out

    if not _clustering.acquire(blocking=False):
        raise RetryTask(delay=2)
    try:
        answer(pk, carry_out)
    finally:
        _clustering.release()
