"""Users' corrections. They are laid over whatever is extracted, now and later, until they are undone."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any

from django.db import transaction
from django.utils import timezone

from caifeng.records import Problem
from caifeng.store.audit import audit
from caifeng.store.contents import (
    ITEM_VALUE,
    SHARED,
    WRITTEN,
    Corrections,
    extracted_of,
    put,
    shown_values,
    values_in,
)
from caifeng.store.index import index_now
from caifeng.store.models import Record, User
from caifeng.store.values import storable
from caifeng.store.venues import settle_venue
from caifeng.store.versions import differences, keep_edit
from caifeng.tables.export.fields import fields_of

_NOT_STATED = {
    *("source", "group", "column", "url", "collected", "flags", "venue", "wrapper", "linked_urls", "filled", "clicks"),
    *("attachments", "attachment_names", "attachment_text", "images", "activity_count", "news_count"),
    *("regions", "position", "bbox", "service", "version", "formats", "crs", "keywords", "listed_on", "thumbnail"),
}


def correctable(kind: str, is_entered: bool = False) -> list[str]:
    """The fields of a kind that a user may write, an item's own apart."""
    stated = [field.name for field in fields_of(kind) if field.name not in _NOT_STATED]
    if kind == "map":
        return [name for name in stated if name != "name"]
    general = ("title", "published") if kind == "item" else ("title", "published", "body")
    return list(dict.fromkeys([*stated, *general, *["url"] * is_entered]))


def correctable_in(record: Record) -> list[str]:
    own = [name for name in shown_values(record) if name.startswith(ITEM_VALUE)]
    return [*own, *correctable(record.kind, is_entered=not record.source.url)]


@transaction.atomic
def correct(user: User, record: Record, values: Mapping[str, Any]) -> bool:
    """Returns whether any of the values differs from what the record shows."""
    row = Record.objects.select_for_update().get(pk=record.pk)
    if unknown := set(values).difference(correctable_in(row)):
        raise Problem("records.not_correctable", name=min(unknown))
    shown, stamp = shown_values(row), {"by": user.username, "at": timezone.now().isoformat()}
    given = shown | {name: _plain(name, value) for name, value in values.items()}
    if row.kind == "activity" and {"start", "end"}.intersection(values):
        check_order(given.get("start"), given.get("end"))
    changes: dict[str, Any] = {name: {"value": new} | stamp for name, _, new in differences(shown, given)}
    if changes:
        _amend(user, row, changes, "correction")
    return bool(changes)


@transaction.atomic
def undo_corrections(user: User, record: Record, names: Iterable[str]) -> bool:
    """The fields show what was last extracted again. Returns whether any of them was corrected."""
    row = Record.objects.select_for_update().get(pk=record.pk)
    changes = {name: None for name in names if name in (row.corrections or ())}
    if changes:
        _amend(user, row, changes, "undo")
    return bool(changes)


def check_order(start: str | None, end: str | None) -> None:
    """Of ISO dates, with or without a time. An end with none is the whole of its day."""
    if start and end and end < start[: len(end)]:
        raise Problem("records.ends_before_start", start=start.replace("T", " ")[:16], end=end.replace("T", " ")[:16])


def _plain(name: str, value: Any) -> Any:
    if isinstance(value, date):
        return {"date": value.isoformat()} if name.startswith(ITEM_VALUE) else value.isoformat()
    if isinstance(value, list):
        return [storable(part) for part in value]
    text = storable(value) if isinstance(value, str) else value
    return (text or "") if name in ("body", "url") else None if text == "" else text


def _amend(user: User, row: Record, changes: Mapping[str, Any], cause: str) -> None:
    """An article and its events share a title, date, credit and text, so those are corrected in all of them."""
    before, extracted = shown_values(row), values_in(extracted_of(row))
    mates = _page_mates(row) if set(changes).intersection(SHARED) else []
    for mate in mates:
        its = values_in(extracted_of(mate))
        _write(mate, {n: c for n, c in changes.items() if n in SHARED and its.get(n) == extracted.get(n)})
    _write(row, changes)
    if any(written.kind in ("activity", "profile") for written in (row, *mates)):
        settle_venue(row.source_id)
        row.refresh_from_db(fields=["linked"])
    _keep_history(user, row, mates, {name: before.get(name) for name in changes}, cause)
    index_now([written.pk for written in (row, *mates)])
    audit(user, f"records.audit_{cause}", id=row.pk, title=row.title or "")


def _page_mates(row: Record) -> list[Record]:
    kinds = ("news", "activity") if row.kind in ("news", "activity") else ()
    return list(Record.objects.filter(source_id=row.source_id, kind__in=kinds, key=row.key).exclude(pk=row.pk))


def _write(row: Record, changes: Mapping[str, Any]) -> None:
    if not changes:
        return
    corrections: Corrections = {name: c for name, c in {**(row.corrections or {}), **changes}.items() if c}
    put(row, extracted_of(row), corrections)
    row.updated, row.is_pending = timezone.now(), True
    row.save(update_fields=[*WRITTEN, "updated", "is_pending"])


def _keep_history(user: User, row: Record, mates: list[Record], before: dict[str, Any], cause: str) -> None:
    """What is shared goes in the article's history, which its events show too."""
    article, after = next((mate for mate in mates if mate.kind == "news"), row), shown_values(row)
    for holder in {article, row}:
        names = [name for name in before if holder == (article if name in SHARED else row)]
        keep_edit(
            holder, {name: before[name] for name in names}, {name: after.get(name) for name in names}, user, cause
        )
