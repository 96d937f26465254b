"""Deleting a source with all that it holds."""

from typing import Any

from django.db.models import QuerySet

from caifeng.store.bulk import chunks
from caifeng.store.models import Archive, Page, Record, Source
from caifeng.store.queue import stop_run

_BATCH = 500


def retire_source(source: Source) -> None:
    """Nothing more is collected from it, even if its deletion has to wait."""
    Source.objects.filter(pk=source.pk).update(is_paused=True)
    stop_run(source)


def delete_source(source: Source) -> None:
    """In many short transactions, so that other sources' runs can write meanwhile."""
    retire_source(source)
    # Pages first: if this is cut short, the next run fetches again what has lost its record.
    for model in (Page, Archive, Record):
        _delete_in_batches(model.objects.filter(source=source))
    Source.objects.filter(pk=source.pk).delete()


def _delete_in_batches(rows: QuerySet[Any]) -> None:
    for ids in chunks(list(rows.values_list("pk", flat=True)), _BATCH):
        rows.model.objects.filter(pk__in=ids).only("pk").delete()
