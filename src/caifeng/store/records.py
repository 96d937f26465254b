"""Writing a page's records, and reading them back as values."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from datetime import date, datetime, time
from typing import cast
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from caifeng import records
from caifeng.store.bulk import in_lock_order
from caifeng.store.contents import extraction, put
from caifeng.store.models import Record, Source
from caifeng.store.rewriting import rewrite_page
from caifeng.store.sources import display_name
from caifeng.store.values import from_json
from caifeng.urls import digest


@transaction.atomic(savepoint=False)
def save_records(source_id: int, run_id: int | None, pages: Mapping[str, list[records.Record]]) -> int:
    """Replace each page's records, keeping what users did to them. Returns the count of changed articles and maps."""
    held = defaultdict(list)
    ids = Record.objects.filter(source_id=source_id, kind__in=records.KINDS, key__in=list(pages)).values_list("pk")
    for row in in_lock_order(Record, [pk for (pk,) in ids]):  # or a correction made meanwhile is written over
        held[row.key].append(row)
    added, touched = [], 0
    for key, found in pages.items():
        rows = list(_rows(source_id, run_id, key, found))
        known = {row.digest for row in held[key] if row.kind in ("news", "map")}
        touched += sum(row.kind in ("news", "map") and row.digest not in known for row in rows)
        added += rewrite_page(held[key], rows, run_id) if held[key] else rows
    Record.objects.bulk_create(added)
    return touched


def _rows(source_id: int, run_id: int | None, key: str, found: list[records.Record]) -> Iterator[Record]:
    now, positions = timezone.now(), Counter[str]()
    for record in found:
        row = Record(
            source_id=source_id,
            key=key,
            kind=record.kind,
            position=positions[record.kind],
            digest=_digest(record),
            first_run_id=run_id,
            collected=now,
            updated=now,
        )
        put(row, extraction(record))
        yield row
        positions[record.kind] += 1


def _digest(record: records.Record) -> str:
    """Of what a reader would call a change: a click count or a new column is none."""
    parts = (record.title, record.published, record.body, *map(record.fields.get, ("credit", "attachments", "images")))
    if record.kind == "map":
        parts += (record.flags, *map(record.fields.get, ("year", "scale", "size", "bbox")))
    return digest("\0".join(map(str, parts)).encode(errors="replace"))


def published_of(row: Record) -> date | None:
    return datetime.combine(row.day, row.time) if row.day and row.time is not None else row.day


def published_instant(row: Record) -> datetime | None:
    """For a format that has no plain dates. Noon falls on the page's own day for most readers, wherever they are."""
    if not row.day or not date.min.year < row.day.year < date.max.year:
        return None
    return datetime.combine(row.day, time(12) if row.time is None else row.time, ZoneInfo(row.source.zone))


def as_value(row: Record, source: Source) -> records.Record:
    return records.Record(
        kind=cast(records.Kind, row.kind),
        url=row.url,
        title=row.title,
        published=published_of(row),
        body=row.body,
        fields=from_json(row.fields | (row.linked or {})),
        flags=row.flags,
        evidence=[
            records.Evidence(field, text, rule, where, (span[0], span[1]) if span else None)
            for field, text, rule, where, span in row.evidence
        ],
        source=display_name(source),
        group=source.group,
        column=row.column,
        details=dict(source.details),
        collected=row.collected.astimezone(ZoneInfo(source.zone)),
    )
