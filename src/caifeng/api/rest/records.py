"""Records: listed, searched, and followed as they change."""

from bisect import bisect
from datetime import UTC, datetime, timedelta
from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router
from pydantic import AwareDatetime, BaseModel, Field

from caifeng.api.rest.common import (
    Call,
    Limit,
    Page,
    Paging,
    PairCursor,
    allowed,
    answers,
    paged,
    pair_in,
    refuse_unknown,
)
from caifeng.api.shapes import AnalysedRecord, Hit, Id, Record, Selection, analysed, hits_of, records_of
from caifeng.store import models
from caifeng.store.changes import Position, changes_after
from caifeng.store.filters import select
from caifeng.store.search import placed

router = Router(tags=["records"])

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_TICK = timedelta(microseconds=1)


class RecordsQuery(Selection, Paging):
    pass


class SearchQuery(Selection):
    q: str = Field(max_length=1000, description='As in the search box: words, "a phrase", OR, and -word')
    limit: Limit = 20
    cursor: PairCursor = "0-0"


class ChangesQuery(BaseModel):
    since: AwareDatetime | None = Field(None, description="Where to begin, when there is no cursor yet")
    limit: Limit = 200
    cursor: PairCursor = "0-0"


class Hits(Page[Hit]):
    total: int


class Change(BaseModel):
    id: int
    at: datetime
    record: Record | None = Field(description="Null if it was deleted, or merged into another record of one event")


class Changes(BaseModel):
    items: list[Change]
    next: str = Field(description="Keep it, and pass it as `cursor` next time")
    has_more: bool


@router.get("/records", response=answers(Page[Record]))
def list_records(request: Call, query: Query[RecordsQuery]) -> dict[str, Any]:
    """Whole records, in the order that they were collected. Needs the permission to download."""
    allowed(request, "download")
    refuse_unknown(request, query)
    return paged(select(query.filter()), query, records_of)


@router.get("/records/{id}", response=answers(AnalysedRecord))
def get_record(request: Call, id: Path[Id]) -> AnalysedRecord:
    """With its summary, keywords, tone, topics and reprints."""
    return analysed(get_object_or_404(models.Record, pk=id, deleted=None))


@router.get("/search", response=answers(Hits))
def search_records(request: Call, query: Query[SearchQuery]) -> Hits:
    """Matches in the title first, and then the newest. An article stands for its events, unless those are asked for."""
    refuse_unknown(request, query)
    found = placed(query.filter(query.q))
    rest = found[bisect(found, pair_in(query.cursor)) :]
    shown = rest[: query.limit]
    following = "-".join(map(str, shown[-1])) if len(rest) > len(shown) else None
    return Hits(items=hits_of([pk for _, pk in shown], query.q), next=following, total=len(found))


@router.get("/changes", response=answers(Changes))
def list_changes(request: Call, query: Query[ChangesQuery]) -> Changes:
    """Records that were added, changed or deleted, the earliest change first. Needs the permission to download.

    Changes of the last minute may be given again by the next call.
    """
    allowed(request, "download")
    refuse_unknown(request, query)
    ticks, number = pair_in(query.cursor)
    since = min(max(query.since or _EPOCH, _EPOCH), datetime.now(UTC))
    found = changes_after(Position(_EPOCH + ticks * _TICK, number) if ticks else Position(since, 0), query.limit)
    records = {record.id: record for record in records_of(found.records.values())}
    return Changes(
        items=[Change(id=change.id, at=change.at, record=records.get(change.id)) for change in found.changed],
        next=f"{(found.next.at - _EPOCH) // _TICK}-{found.next.id}",
        has_more=found.has_more,
    )
