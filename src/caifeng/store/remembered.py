"""Counts over a large collection, kept so that a page needn't wait for them each time."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Generic, TypeVar

from django.core.cache import cache
from django.db.models import Count, Max
from django.utils import timezone

from caifeng.store.glossary import glossary_stamp, load_glossary
from caifeng.store.models import Fitted, Pending, Record, Source, ToneCorrection, Topic
from caifeng.store.models.reading import Favourite
from caifeng.store.models.records import Removal
from caifeng.urls import digest

T = TypeVar("T")

LARGE = 2000  # records; fewer are counted afresh each time
LAG = timedelta(minutes=5)  # how far a count may fall behind a crawl

_BACKLOG = 200  # records that wait to be matched, past which the topics' counts are far from final


@dataclass(frozen=True, slots=True)
class Counted(Generic[T]):
    value: T
    at: datetime | None = None  # None if it is never kept


def remembered(question: object, count: Callable[[], T]) -> Counted[T]:
    """`question` is told by its repr. What `_choices` holds shows at once, and any other change within `LAG`."""
    if not Record.objects.values("pk")[LARGE:].exists():
        return Counted(count())
    key, now, arrivals = f"counted/{digest(ascii((question, _choices())).encode())}", timezone.now(), _arrivals()
    value, at, seen = cache.get(key) or (None, None, None)
    if at is None or (seen != arrivals and now - at > LAG):
        value, at = count(), now
        cache.set(key, (value, at, arrivals), 24 * 3600)
    return Counted(value, at)  # type: ignore[arg-type]


def _choices() -> tuple[object, ...]:
    return (
        date.today(),
        list(Topic.objects.values_list("id", "name", "parent", "threshold", "revision", "fitted_to")),
        list(Source.objects.values_list("id", "name", "group")),
        ToneCorrection.objects.aggregate(Count("id"), Max("id")),
        Favourite.objects.aggregate(Count("id"), Max("id")),
        Record.objects.filter(deleted__isnull=False).aggregate(Count("deleted"), Max("deleted")),
        Pending.objects.filter(step="topics")[_BACKLOG:].exists(),
        glossary_stamp(load_glossary()),
    )


def _arrivals() -> tuple[object, ...]:
    return (
        Record.objects.aggregate(Max("updated")),
        Removal.objects.aggregate(Max("id")),
        Pending.objects.count(),
        list(Fitted.objects.order_by("name").values_list("stamp", flat=True)),
    )
