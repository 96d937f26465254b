"""Writing a page's records, and reading them back as values."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import date, datetime
from typing import cast
from zoneinfo import ZoneInfo

from django.utils import timezone

from caifeng import records
from caifeng.store.models import Record, Source
from caifeng.store.sources import display_name
from caifeng.store.values import from_json, storable, to_json
from caifeng.urls import digest

_REWRITTEN = ["digest", "changed_run", "day", "time", "url", "title", "column", "flags", "body", "fields", "evidence"]


def save_records(source_id: int, run_id: int | None, pages: Mapping[str, list[records.Record]]) -> int:
    """Replace each page's records. Returns how many articles are new or changed."""
    known = Record.objects.filter(source_id=source_id, kind__in=records.KINDS, key__in=list(pages))
    held = {row[:3]: row[3:] for row in known.values_list("key", "kind", "position", "id", "digest", "changed_run_id")}
    added, touched = [], 0
    for row in _rows(source_id, run_id, pages):
        pk, old_digest, old_run = held.pop((row.key, row.kind, row.position), (None, "", None))
        touched += row.kind == "news" and row.digest != old_digest
        if pk is None:
            added.append(row)
            continue
        row.pk = pk
        row.changed_run_id = old_run if row.digest == old_digest else run_id
        row.save(update_fields=[*_REWRITTEN, "is_pending"])
    Record.objects.bulk_create(added)
    if held:
        Record.objects.filter(pk__in=[pk for pk, *_ in held.values()]).delete()
    return touched


def _rows(source_id: int, run_id: int | None, pages: Mapping[str, list[records.Record]]) -> Iterator[Record]:
    now = timezone.now()
    for key, found in pages.items():
        positions: Counter[str] = Counter()
        for record in found:
            published = record.published
            yield Record(
                source_id=source_id,
                key=key,
                kind=record.kind,
                position=positions[record.kind],
                digest=_digest(record),
                first_run_id=run_id,
                day=published.date() if isinstance(published, datetime) else published,
                time=published.time() if isinstance(published, datetime) else None,
                collected=now,
                url=storable(record.url),
                title=record.title and storable(record.title),
                column=storable(record.column),
                flags=record.flags,
                body=storable(record.body),
                fields=to_json(record.fields),
                evidence=[[e.field, e.text, e.rule, e.where, e.span] for e in record.evidence],
            )
            positions[record.kind] += 1


def _digest(record: records.Record) -> str:
    """Of what a reader would call a change: a click count or a new column is none."""
    parts = (record.title, record.published, record.body, *map(record.fields.get, ("credit", "attachments", "images")))
    return digest("\0".join(map(str, parts)).encode(errors="replace"))


def published_of(row: Record) -> date | None:
    return datetime.combine(row.day, row.time) if row.day and row.time is not None else row.day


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
