"""A sudden rise: a day with several times the usual number of stories.

Days are those of publication, so collecting a backlog is no rise.
"""

from datetime import date, datetime, timedelta

from django.db.models import QuerySet

from caifeng.store.models import Record, Run
from caifeng.store.models.alerts import Alert, AlertHit
from caifeng.urls import digest

_USUAL_DAYS = 14

_LATEST = timedelta(days=3)  # an older day's rise isn't sudden any more


def look_for_rise(alert: Alert, news: list[Record], watched: QuerySet[Record], now: datetime) -> list[AlertHit]:
    """On the days of these records. Each day is told of once."""
    days = sorted({record.day for record in news if record.day and record.day > now.date() - _LATEST})
    # A source that is being read for the first time has its newest articles and not yet its usual ones.
    known = watched.filter(source__in=Run.objects.filter(finished__isnull=False).values("source"))
    return [
        hit for day in days if not alert.hits.filter(key=_key(day)).exists() for hit in _rise(alert, day, known, now)
    ]


def _rise(alert: Alert, day: date, watched: QuerySet[Record], now: datetime) -> list[AlertHit]:
    stories = _first_printings(watched.filter(day__range=(day - timedelta(days=_USUAL_DAYS), day)))
    that_day = [pk for pk, published in stories if published == day]
    usual = (len(stories) - len(that_day)) / _USUAL_DAYS
    if len(that_day) < max(alert.rise_least, alert.rise_factor * usual):
        return []
    note = ["alert.rise", {"day": str(day), "count": len(that_day), "days": _USUAL_DAYS, "usual": f"{usual:.1f}"}]
    records = (AlertHit(key=_key(day, pk), found=now, record_id=pk) for pk in that_day)
    return [AlertHit(key=_key(day), found=now, notes=[note]), *records]


def _first_printings(records: QuerySet[Record]) -> list[tuple[int, date | None]]:
    first: dict[int | str, tuple[int, date | None]] = {}
    rows = records.order_by("day", "id").values_list("id", "day", "kind", "url", "analysis__story")
    for pk, day, kind, url, story in rows:
        first.setdefault(story or (url if url and kind == "news" else str(pk)), (pk, day))
    return list(first.values())


def _key(day: date, record_id: int = 0) -> str:
    return digest(f"rise {day} {record_id}".encode())
