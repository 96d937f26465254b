"""What the store holds, as a collection to write out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from django.db.models import Case, F, Q, QuerySet, When

from caifeng import records
from caifeng.store.models import Record, Source
from caifeng.store.records import as_value
from caifeng.store.reports import report_of
from caifeng.store.sources import display_name
from caifeng.tables.export import Collection

_CHUNK = 200
_NEWEST_FIRST = (F("day").desc(nulls_last=True), F("time").desc(nulls_last=True))


@dataclass(frozen=True, slots=True)
class Filter:
    since: date | None = None
    until: date | None = None
    kinds: Sequence[str] = ()
    keep_undated: bool = False
    with_copies: bool = False  # each notice's own events, as read from it alone


def collection(sources: Sequence[Source], wanted: Filter, problems: Sequence[records.Note] = ()) -> Collection:
    runs = (source.runs.order_by("id").last() for source in sources)
    return Collection(
        records=(record for source in sources for record in _records(source, wanted)),
        detail_names=list(dict.fromkeys(name for source in sources for name, _ in source.details)),
        reports=[report_of(run) for run in runs if run],
        problems=list(problems),
        zones={display_name(source): source.zone for source in sources},
    )


def _records(source: Source, wanted: Filter) -> Iterator[records.Record]:
    rows = _within(Record.objects.filter(source=source), wanted)
    counts = {f"{kind}_count": rows.filter(kind=kind).count() for kind in ("news", "activity")}
    if wanted.kinds:
        rows = rows.filter(kind__in=wanted.kinds)
    news_first = Case(When(kind="news", then=0), default=1)
    # Sorted as ids, so that the database never has to sort the bodies.
    ids = list(rows.order_by(*_NEWEST_FIRST, "key", news_first, "kind", "position").values_list("id", flat=True))
    for start in range(0, len(ids), _CHUNK):
        chunk = Record.objects.in_bulk(ids[start : start + _CHUNK])
        for row in filter(None, map(chunk.get, ids[start : start + _CHUNK])):
            record = _value(row, source, wanted)
            yield replace(record, fields=record.fields | counts) if row.kind == "profile" else record


def _value(row: Record, source: Source, wanted: Filter) -> records.Record:
    if wanted.with_copies:
        row.linked = None
    record = as_value(row, source)
    return replace(record, fields=record.fields | {"venue": record.source}) if row.kind == "activity" else record


def _within(rows: QuerySet[Record], wanted: Filter) -> QuerySet[Record]:
    if not wanted.with_copies:
        rows = rows.filter(same_as=None)
    if not (wanted.since or wanted.until):
        return rows
    days = (wanted.since or date.min, wanted.until or date.max)
    told_then = Record.objects.filter(day__range=days, same_as__isnull=False).values("same_as")
    kept = Q(day__range=days) | Q(pk__in=told_then) | Q(kind="profile")
    return rows.filter(kept | Q(day=None) if wanted.keep_undated else kept)
