"""What the store holds, as a collection to write out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from django.db.models import Case, QuerySet, When

from caifeng import records
from caifeng.store.analysis import analysis_fields
from caifeng.store.bulk import chunks
from caifeng.store.filters import NEWEST_FIRST, Filter, fetch, select, select_articles
from caifeng.store.models import Record, Source
from caifeng.store.pending import report, unwatched
from caifeng.store.places import office_places, place_values
from caifeng.store.records import as_value
from caifeng.store.reports import report_of
from caifeng.store.reprints import find_reprints, fold
from caifeng.store.sources import display_name
from caifeng.store.wrappers import item_names
from caifeng.tables.export import Collection
from caifeng.urls import site_of

__all__ = ["Filter", "collection", "values_of"]


def collection(
    sources: Sequence[Source],
    wanted: Filter,
    problems: Sequence[records.Note] = (),
    *,
    with_analysis: bool = False,
    without_reprints: bool = False,
) -> Collection:
    runs = (source.runs.order_by("id").last() for source in sources)
    ids = _ids(sources, wanted)
    if without_reprints:
        find_reprints(select_articles(replace(wanted, sources=sources)))
        ids = list(filter(set(fold(ids)).__contains__, ids))
    return Collection(
        records=(record for _, record in values_of(ids, wanted, with_analysis)),
        detail_names=list(dict.fromkeys(name for source in sources for name, _ in source.details)),
        item_names=item_names(sources),
        reports=[report_of(run) for run in runs if run],
        problems=list(problems),
        zones={display_name(source): source.zone for source in sources},
    )


def values_of(ids: Sequence[int], wanted: Filter, with_analysis: bool = False) -> Iterator[tuple[int, records.Record]]:
    """These records in order, each with its id, read a few at a time."""
    sources, done = Source.objects.in_bulk(), 0
    for chunk in chunks(ids):
        rows = list(filter(None, map(Record.objects.in_bulk(chunk).get, chunk)))
        with unwatched():
            added = analysis_fields(rows) if with_analysis else {}
        places = office_places() if any(row.kind == "map" for row in rows) else None
        for row in rows:
            record = _value(row, sources[row.source_id], wanted)
            if places and row.kind == "map":
                record = replace(record, fields=record.fields | place_values(row, places))
                if added and record.fields.get("keywords"):  # a layer's own are better than any worked out
                    added[row.pk].pop("keywords")
            yield row.pk, replace(record, fields=record.fields | added[row.pk]) if added else record
        if with_analysis:
            report("export", done := done + len(chunk), len(ids))


class _Place(NamedTuple):
    id: int
    source_id: int
    key: str
    kind: str
    digest: str
    corrections: object

    @property
    def page(self) -> tuple[str, str, str]:
        """Two sources may read different items off one page, each by its own wrapper."""
        return self.key, self.kind, self.digest if self.kind == "item" else ""


def _ids(sources: Sequence[Source], wanted: Filter) -> list[int]:
    """Sorted as ids, so that the database never has to sort the bodies."""
    news_first = Case(When(kind="news", then=0), default=1)
    rows = _rows(replace(wanted, sources=sources)).order_by(*NEWEST_FIRST, "key", news_first, "kind", "position")
    places: dict[int, list[_Place]] = {source.pk: [] for source in sources}
    for place in map(_Place._make, fetch(rows.values_list(*_Place._fields), wanted)):
        places[place.source_id].append(place)
    sites = defaultdict(list)
    for source in sorted(dict.fromkeys(sources), key=lambda source: len(source.url)):
        sites[site_of(source.url)].append(places[source.pk])
    repeated = {pk for held in sites.values() if len(held) > 1 for pk in _repeated(held)}
    return [place.id for held in places.values() for place in held if place.id not in repeated]


def _repeated(held: list[list[_Place]]) -> Iterator[int]:
    """A site and its own column hold the same pages. Each is kept where it was corrected, else in the larger."""
    holders = {place.page: place.source_id for places in held for place in places if place.corrections}
    for places in sorted(held, key=len, reverse=True):
        for place in (*places, *_copies_of(places)):
            holders.setdefault(place.page, place.source_id)
    return (place.id for places in held for place in places if holders[place.page] != place.source_id)


def _copies_of(places: list[_Place]) -> Iterator[_Place]:
    """Their events are in the export already, as part of another notice's."""
    for chunk in chunks([place.id for place in places if place.kind in ("activity", "profile")]):
        yield from map(_Place._make, Record.objects.filter(same_as__in=chunk).values_list(*_Place._fields))


def _rows(wanted: Filter) -> QuerySet[Record]:
    rows = select(wanted)
    if (wanted.since or wanted.until) and (not wanted.kinds or "profile" in wanted.kinds):
        # A venue's profile belongs in the table of any period.
        return rows | select(replace(wanted, kinds=["profile"], since=None, until=None))
    return rows


def _value(row: Record, source: Source, wanted: Filter) -> records.Record:
    if wanted.with_copies:
        row.linked = None
    record = as_value(row, source)
    if not source.url:  # entered by hand, so its source is no venue
        return record
    if row.kind == "profile":
        kinds = {kind: replace(wanted, sources=[source], kinds=[kind]) for kind in ("news", "activity")}
        return replace(record, fields=record.fields | {f"{kind}_count": select(kinds[kind]).count() for kind in kinds})
    return replace(record, fields=record.fields | {"venue": record.source}) if row.kind == "activity" else record
