"""The jobs that answer a page's slow questions."""

from caifeng.jobs.queue import analysis_jobs
from caifeng.store.studies import answer


@analysis_jobs.task()  # type: ignore[untyped-decorator]
def try_topic(pk: int) -> None:
    from caifeng.store.trials import carry_out  # loads numpy

    answer(pk, carry_out)


@analysis_jobs.task()  # type: ignore[untyped-decorator]
def find_clusters(pk: int) -> None:
    from caifeng.store.clusters import carry_out

    answer(pk, carry_out)
