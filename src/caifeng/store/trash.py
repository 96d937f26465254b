"""The trash. A deleted record keeps its row, so that no recrawl brings it back, but loses its analysis."""

from collections.abc import Iterable, Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from caifeng.store.audit import audit
from caifeng.store.bulk import chunks
from caifeng.store.index import index_now
from caifeng.store.models import Analysis, Band, Match, Pending, Record, SearchText, User
from caifeng.store.venues import settle_venue

_AT_ONCE = 200  # restored records that are searchable at once; the worker indexes more


@transaction.atomic
def delete_records(user: User, ids: Sequence[int]) -> int:
    """An article takes its events along, and an event its other notices' copies. Returns how many of `ids` went."""
    live, now = Record.objects.filter(deleted=None), timezone.now()
    chosen = _among(live, ids)
    going = sorted({*chosen, *_events_of(live, chosen), *_copies_of(live, chosen)})
    for chunk in chunks(going, 900):
        Record.objects.filter(pk__in=chunk).update(deleted=now, updated=now)
        for model in (Analysis, Band, Match, Pending, SearchText):
            model.objects.filter(record__in=chunk).delete()
    _settle(going)
    _audit(user, "deleted", chosen)
    return len(chosen)


@transaction.atomic
def restore_records(user: User, ids: Sequence[int]) -> int:
    """With all that went along with them. An event brings its article back. Returns how many of `ids` came back."""
    trashed = Record.objects.filter(deleted__isnull=False)
    chosen = _among(trashed, ids)
    wanted = sorted({*chosen, *_articles_of(trashed, chosen)})
    along = [*_events_of(trashed, wanted, together=True), *_copies_of(trashed, wanted, together=True)]
    coming = sorted({*wanted, *along})
    for chunk in chunks(coming, 900):
        Record.objects.filter(pk__in=chunk).update(deleted=None, updated=timezone.now(), is_pending=True)
    _settle(coming)
    index_now(coming[:_AT_ONCE])
    _audit(user, "restored", chosen)
    return len(chosen)


def in_trash() -> QuerySet[Record]:
    """The latest first, and without those that only went along with another."""
    together = Record.objects.filter(deleted=OuterRef("deleted"))
    with_article = together.filter(source=OuterRef("source"), kind="news", key=OuterRef("key"))
    rows = Record.objects.filter(deleted__isnull=False).exclude(Exists(with_article), kind="activity")
    return rows.exclude(Exists(together.filter(pk=OuterRef("same_as"))), kind="activity").order_by("-deleted", "-id")


def _among(rows: QuerySet[Record], ids: Sequence[int]) -> list[int]:
    return [pk for chunk in chunks(list(set(ids)), 900) for pk in _ids(rows.filter(pk__in=chunk))]


def _events_of(rows: QuerySet[Record], ids: Sequence[int], together: bool = False) -> Iterable[int]:
    return _on_pages(rows, "activity", ids, "news", ("source", "key", "deleted") if together else ("source", "key"))


def _articles_of(rows: QuerySet[Record], ids: Sequence[int]) -> Iterable[int]:
    return _on_pages(rows, "news", ids, "activity", ("source", "key"))


def _on_pages(
    rows: QuerySet[Record], kind: str, ids: Sequence[int], of_kind: str, alike: tuple[str, ...]
) -> Iterable[int]:
    for chunk in chunks(ids, 400):
        pages = set(Record.objects.filter(pk__in=chunk, kind=of_kind).values_list(*alike))
        near = rows.filter(source__in={page[0] for page in pages}, kind=kind, key__in=[page[1] for page in pages])
        yield from (pk for pk, *page in near.values_list("id", *alike) if tuple(page) in pages)


def _copies_of(rows: QuerySet[Record], ids: Sequence[int], together: bool = False) -> Iterable[int]:
    for chunk in chunks(ids, 900):
        copies = rows.filter(kind="activity", same_as__in=chunk).values_list("id", "deleted", "same_as__deleted")
        yield from (pk for pk, own, its in copies if own == its or not together)


def _ids(rows: QuerySet[Record]) -> Iterable[int]:
    return rows.values_list("id", flat=True)


def _settle(ids: Sequence[int]) -> None:
    linkable = Record.objects.filter(kind__in=("activity", "profile")).values_list("source_id", flat=True)
    for source_id in {pk for chunk in chunks(ids, 900) for pk in linkable.filter(pk__in=chunk)}:
        settle_venue(source_id)


def _audit(user: User, act: str, ids: Sequence[int]) -> None:
    if len(ids) == 1:
        title = Record.objects.values_list("title", flat=True).get(pk=ids[0])
        audit(user, f"records.audit_{act}_one", id=ids[0], title=title or "")
    elif ids:
        audit(user, f"records.audit_{act}", count=len(ids))
