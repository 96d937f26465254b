"""Deleting a source with all that it holds."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Model

from caifeng.store.bulk import chunks, lock_rows
from caifeng.store.faults import despite_clashes
from caifeng.store.models import Archive, Page, Record, Source
from caifeng.store.queue import stop_run
from caifeng.store.runs import lock_source

_BATCH = 500


def retire_source(source: Source) -> None:
    """Nothing more is collected from it, even if its deletion has to wait."""
    Source.objects.filter(pk=source.pk).update(is_paused=True, is_retired=True)
    stop_run(source)


def retired_sources() -> list[int]:
    return list(Source.objects.filter(is_retired=True).values_list("pk", flat=True))


def delete_source(source: Source) -> None:
    """In many short transactions, so that other sources' runs can write meanwhile."""
    retire_source(source)
    # Pages first: if this is cut short, the next run fetches again what has lost its record.
    for model in (Page, Archive, Record):
        for ids in chunks(list(model.objects.filter(source=source).values_list("pk", flat=True)), _BATCH):
            _delete_rows(model, ids)
    _delete_rest(source)


@despite_clashes
@transaction.atomic
def _delete_rows(model: type[Model], ids: Sequence[int]) -> None:
    lock_rows(model, ids)  # so that analysis adds nothing to them meanwhile
    model._default_manager.filter(pk__in=ids).only("pk").delete()


@despite_clashes
@transaction.atomic
def _delete_rest(source: Source) -> None:
    lock_source(source)  # waits for a batch that is being written, and keeps out the next
    lock_rows(Record, list(Record.objects.filter(source=source).values_list("pk", flat=True)))
    Source.objects.filter(pk=source.pk).delete()
