"""Which newly stored records are news, and so are offered to the alerts."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cache
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import Max, QuerySet

from caifeng.store.bulk import chunks
from caifeng.store.models import Record, Run
from caifeng.store.models.alerts import Alert, AlertCandidate, SeenRecord

_BACKDATING = timedelta(days=7)  # sites often put an article up some days after the date that it shows
OLDEST = timedelta(days=30)

# A database server may commit a lower id after a higher one, but not this long after.
_SETTLED = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class _Before:
    """What was known of a source before a run."""

    first_day: date  # the earliest date of publication that is still news
    columns: frozenset[str]  # in which an undated record is news


def take_in(alerts: list[Alert], now: datetime) -> None:
    settled = SeenRecord.objects.filter(at__lt=now - _SETTLED).aggregate(last=Max("number"))["last"] or 0
    floor = max(settled, min(alert.after_record for alert in alerts))
    unseen = Record.objects.filter(pk__gt=floor).exclude(pk__in=SeenRecord.objects.values("number"))
    before = cache(_before)
    for ids in chunks(list(unseen.order_by("id").values_list("id", flat=True))):
        records = _slim(Record.objects.filter(pk__in=ids))
        news = [r.pk for r in records if _is_news(r, before(r.first_run_id) if r.first_run_id else None)]
        _offer(list(ids), news, now)
    if (stale := SeenRecord.objects.filter(number__lt=settled)).exists():
        stale.delete()


def last_seen() -> int:
    return SeenRecord.objects.aggregate(last=Max("number"))["last"] or 0


def _slim(records: QuerySet[Record]) -> QuerySet[Record]:
    return records.exclude(kind__in=("activity", "profile")).only("first_run", "owner", "day", "collected", "column")


def _is_news(record: Record, before: _Before | None) -> bool:
    today = record.collected.date()
    if before is None:  # entered by hand, or found by extracting an archived page again
        return record.owner_id is not None and (record.day is None or record.day >= today - _BACKDATING)
    if record.day is None or record.day > today + timedelta(days=2):  # a date to come is a slip, and tells nothing
        return record.column in before.columns
    return record.day >= max(before.first_day, today - OLDEST)


def _before(run_id: int) -> _Before:
    run = Run.objects.select_related("source").defer("report").get(pk=run_id)
    earlier = Record.objects.filter(source=run.source_id, collected__lt=run.started).exclude(first_run=run)
    columns = dict(earlier.values_list("column").annotate(last=Max("collected")))
    read_whole = Run.objects.filter(source=run.source_id, pk__lt=run.pk, report__complete=True)
    last_read = max(columns.values(), default=None) or read_whole.aggregate(last=Max("started"))["last"]
    if last_read is None:  # a first import
        return _Before(run.started.astimezone(ZoneInfo(run.source.zone)).date(), frozenset())
    return _Before((last_read - _BACKDATING).date(), frozenset(columns))


@transaction.atomic
def _offer(ids: list[int], news: list[int], now: datetime) -> None:
    """Two workers may both offer a record. Its hit's key still lets it be told only once."""
    SeenRecord.objects.bulk_create((SeenRecord(number=pk, at=now) for pk in ids), ignore_conflicts=True)
    alerts = Alert.objects.filter(is_paused=False).exclude(trigger="source").values_list("id", "after_record")
    kept = list(Record.objects.filter(pk__in=news).values_list("id", flat=True))
    offers = (AlertCandidate(alert_id=alert, record_id=pk) for alert, after in alerts for pk in kept if pk > after)
    AlertCandidate.objects.bulk_create(offers, ignore_conflicts=True)
