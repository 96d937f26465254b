"""Deleting sources that hold too much to be deleted while a page waits."""

from caifeng.jobs.queue import collecting_jobs
from caifeng.store.models import Source
from caifeng.store.source_deletion import delete_source


@collecting_jobs.task(is_owed=True)  # type: ignore[untyped-decorator]
def delete_sources(ids: list[int]) -> None:
    for source in Source.objects.in_bulk(ids).values():
        delete_source(source)
