"""Venues side by side: each profile, with how much its source has published."""

from dataclasses import dataclass
from typing import Any

from django.core.cache import cache
from django.db.models import Count

from caifeng.store.browsing import FEW
from caifeng.store.facets import CACHE_SECONDS
from caifeng.store.filters import Filter, fetch, select
from caifeng.store.models import Source
from caifeng.store.sources import display_name

FIGURES = (
    *("founded", "area_m2", "collection_size", "staff_count", "branch_count", "yearly_visitors"),
    *("activity_count", "news_count"),
)


@dataclass(frozen=True, slots=True)
class Venue:
    id: int  # of the profile
    source_id: int
    values: dict[str, Any]  # the name, city and `FIGURES`


def compare_venues(wanted: Filter, by: str = "", descending: bool = True) -> tuple[list[Venue], int]:
    """The venues, with those that don't state `by` last, and how many of the filter's sources have no profile.

    The filter's dates bound the counts only: a profile belongs to any period.
    """
    held = Source.objects.filter(**({"group__in": wanted.groups} if wanted.groups else {}))
    sources = {source.pk: source for source in held if wanted.sources is None or source in wanted.sources}
    profiles = Filter(kinds=["profile"], sources=list(sources.values()), words=wanted.words)
    counts = _counts(wanted)
    venues = [
        Venue(pk, source_id, fields | _counted(sources[source_id], fields, counts))
        for pk, source_id, fields in fetch(select(profiles).values_list("id", "source", "fields"), wanted)
    ]
    stated = [venue for venue in venues if venue.values.get(by) is not None]
    stated.sort(key=lambda venue: venue.values[by], reverse=descending)
    lacking = {pk for pk, source in sources.items() if source.url} - {venue.source_id for venue in venues}
    return stated + [venue for venue in venues if venue.values.get(by) is None], 0 if wanted.words else len(lacking)


def _counted(source: Source, fields: dict[str, Any], counts: dict[tuple[int, str], int]) -> dict[str, Any]:
    own = {f"{kind}_count": counts.get((source.pk, kind), 0) for kind in ("news", "activity") if source.url}
    return own | {"name": fields.get("name") or display_name(source)}


def _counts(wanted: Filter) -> dict[tuple[int, str], int]:
    key = f"venues/{wanted.since}/{wanted.until}"
    counts: dict[tuple[int, str], int] | None = cache.get(key)
    if counts is None:
        rows = select(Filter(since=wanted.since, until=wanted.until))
        counts = {(source, kind): n for source, kind, n in rows.values_list("source", "kind").annotate(n=Count("id"))}
        if sum(counts.values()) > 10 * FEW:
            cache.set(key, counts, CACHE_SECONDS)
    return counts
