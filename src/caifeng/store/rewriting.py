"""A page that is read again: its records keep their ids, corrections and place in the trash."""

from collections.abc import Iterator
from operator import attrgetter

from django.db.models import F
from django.utils import timezone

from caifeng.records import KINDS
from caifeng.store.contents import (
    SHARED,
    WRITTEN,
    Content,
    Corrections,
    content_of,
    extracted_of,
    put,
    shown_values,
    values_in,
)
from caifeng.store.models import Record
from caifeng.store.models.reading import Favourite
from caifeng.store.pairing import VANISHED, pair_up
from caifeng.store.versions import differences, keep_reading


def rewrite_page(held: list[Record], found: list[Record], run_id: int | None) -> list[Record]:
    """Bring the held rows in line with those just found, and return the found ones that are new."""
    article = next((row for row in held if row.kind == "news"), None)
    added = []
    for kind in KINDS:  # the article first, since new events take after it
        old = sorted((row for row in held if row.kind == kind), key=attrgetter("position"))
        added += _rewrite(old, [row for row in found if row.kind == kind], run_id)
    for row in added:
        if article and row.kind == "activity":
            row.deleted = article.deleted
            put(row, content_of(row), _inherited(row, article))
    return added


def flag_withdrawn(source_id: int, run_id: int, keys: list[str]) -> None:
    """For pages that have no archived copy to make their records from again."""
    for row in Record.objects.filter(source_id=source_id, kind__in=KINDS, key__in=keys).exclude(kind="map"):
        content = extracted_of(row)
        _replace(row, content | {"flags": [*content["flags"], "withdrawn"]}, row.digest, run_id)


def _rewrite(old: list[Record], new: list[Record], run_id: int | None) -> list[Record]:
    pairs = pair_up(old, new)
    paired = {row.pk for row in pairs.values()}
    kept = list(_let_go([row for row in old if row.pk not in paired], run_id))
    _arrange(pairs | dict(enumerate(kept, len(new))))
    for row in new:
        if before := pairs.get(row.position):
            _replace(before, content_of(row), row.digest, run_id)
    for row in kept:
        if VANISHED not in row.flags:
            _replace(row, extracted_of(row) | {"flags": [*row.flags, VANISHED]}, row.digest, run_id)
    return [row for row in new if row.position not in pairs]


def _let_go(rows: list[Record], run_id: int | None) -> Iterator[Record]:
    """Delete what the page no longer gives, but for what a user has corrected, deleted or made a favourite."""
    if not rows:
        return
    favourites = set(Favourite.objects.filter(record__in=rows).values_list("record_id", flat=True))
    kept = {row.pk for row in rows if row.deleted or row.pk in favourites or _has_own_corrections(row)}
    # A map that its site has withdrawn stays in the catalogue. One that a new reading disowns was never there.
    kept |= {row.pk for row in rows if row.kind == "map" and (run_id or VANISHED in row.flags)}
    gone = [row.pk for row in rows if row.pk not in kept]
    Record.objects.filter(same_as__in=gone).update(updated=timezone.now())  # they come into view
    Record.objects.filter(pk__in=gone).delete()
    yield from (row for row in rows if row.pk in kept)


def _has_own_corrections(row: Record) -> bool:
    return any(row.kind != "activity" or name not in SHARED for name in row.corrections or ())


def _arrange(places: dict[int, Record]) -> None:
    moving = {position: row for position, row in places.items() if row.position != position}
    if moving:  # out of each other's way first, since positions are unique
        Record.objects.filter(pk__in=[row.pk for row in moving.values()]).update(position=-1 - F("position"))
    for position, row in moving.items():
        row.position = position
        row.save(update_fields=["position"])


def _replace(row: Record, content: Content, digest: str, run_id: int | None) -> None:
    before, shown = extracted_of(row), shown_values(row)
    if (before, row.digest) == (content, digest):
        return
    keep_reading(row, before, content, run_id)
    put(row, content, row.corrections)
    if differences(shown, shown_values(row)) and not row.deleted:
        row.updated = timezone.now()
    if digest != row.digest:
        row.digest, row.changed_run_id = digest, run_id
    row.is_pending = True
    row.save(update_fields=[*WRITTEN, "digest", "changed_run", "updated", "is_pending"])


def _inherited(event: Record, article: Record) -> Corrections:
    ours, its = values_in(content_of(event)), values_in(extracted_of(article))
    shared = (name for name in SHARED if ours.get(name) == its.get(name))
    return {name: article.corrections[name] for name in shared if article.corrections and name in article.corrections}
