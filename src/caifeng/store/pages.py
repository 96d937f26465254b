"""The frontier and the archive as tables."""

import math
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, fields
from typing import Any, cast

from django.db import connection, models

from caifeng.crawl.frontier import Entry, Link, State
from caifeng.records import Note, Step
from caifeng.store.bulk import chunks
from caifeng.store.models import Archive, Page
from caifeng.store.values import parse_moment, storable

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_LINK_FIELDS = [field.name for field in fields(Link) if field.name not in ("url", "date", "step")]
_ENTRY_FIELDS = (
    "address",
    "etag",
    "modified",
    "digest",
    "fingerprint",
    "reread",
    "facts",
    "score",
    "items",
    "maps",
    "filled",
    "held_back",
    "has_failed",
    "day",
    "kinds",
    "filler",
    "withdrawn",
    "rechecked",
    "whole",
)


def load_entries(source_id: int, run_id: int | None) -> Iterator[Entry]:
    pages = Page.objects.filter(source_id=source_id).order_by("id")
    columns = ("key", "run_id", "url", "state", "kind", "fetched", "is_expired", "trail")
    for key, met_by, url, state, kind, fetched, is_expired, trail in pages.values_list(*columns).iterator():
        step = Step(**trail.pop("step")) if "step" in trail else None
        link = Link(url, date=parse_moment(trail.pop("date", None)), step=step, **trail.pop("link"))
        reason = Note(*trail.pop("reason")) if "reason" in trail else None
        trail |= {"fetched": fetched, "is_expired": is_expired, "run": met_by or 0}
        yield Entry(key, link, cast(State, state), reason, met_by == run_id, kind, **trail)


def save_entries(source_id: int, run_id: int | None, entries: Iterable[Entry]) -> None:
    """With no run, each entry stays with the run that last met it."""
    pages = [
        Page(
            source_id=source_id,
            key=entry.key,
            run_id=run_id if entry.in_run else None,
            url=storable(entry.link.url),
            state=entry.state,
            kind=entry.kind,
            fetched=entry.fetched,
            trail=_trail(entry),
        )
        for entry in entries
    ]
    upsert(Page, pages, ["url", "state", "kind", "fetched", "trail", *(["run"] if run_id else [])])


def save_contents(source_id: int, contents: Mapping[str, bytes]) -> None:
    archives = [
        Archive(source_id=source_id, key=key, content=zstd.compress(content)) for key, content in contents.items()
    ]
    upsert(Archive, archives, ["content"])
    for keys in chunks(list(contents)):
        Page.objects.filter(source_id=source_id, key__in=keys, is_expired=True).update(is_expired=False)


def archived_content(source_id: int, key: str) -> bytes:
    return unpacked(Archive.objects.values_list("content", flat=True).get(source_id=source_id, key=key))


def unpacked(content: bytes | memoryview) -> bytes:
    return zstd.decompress(content)


def sample_of_archive(source_id: int, count: int) -> Iterator[tuple[str, bytes]]:
    """The addresses and contents of pages spread over a source."""
    entries = [entry for entry in load_entries(source_id, None) if entry.is_archived_page and entry.state != "failed"]
    for entry in entries[:: max(1, math.ceil(len(entries) / count))]:
        yield entry.address, archived_content(source_id, entry.key)


def _trail(entry: Entry) -> dict[str, Any]:
    link = entry.link
    trail = {name: value for name in _ENTRY_FIELDS if (value := getattr(entry, name))}
    trail["link"] = {name: value for name in _LINK_FIELDS if (value := getattr(link, name))}
    if link.date:
        trail["date"] = link.date.isoformat()
    if link.step:
        trail["step"] = asdict(link.step)
    if entry.reason:
        trail["reason"] = [entry.reason.code, entry.reason.values]
    return trail


def upsert(model: type[models.Model], rows: Sequence[Any], changing: list[str]) -> None:
    target = ["source", "key"] if connection.features.supports_update_conflicts_with_target else None
    model._default_manager.bulk_create(rows, update_conflicts=True, update_fields=changing, unique_fields=target)
