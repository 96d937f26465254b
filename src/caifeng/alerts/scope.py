"""The records that an alert watches."""

from dataclasses import replace
from datetime import date, timedelta
from functools import reduce
from operator import or_

from django.db.models import QuerySet

from caifeng.store.filter_query import filter_from_query
from caifeng.store.filters import NEWEST_FIRST, Filter, select_once
from caifeng.store.models import Record
from caifeng.store.models.alerts import Alert
from caifeng.store.pending import deferred
from caifeng.store.time_limit import time_limit

LOOK_BACK_DAYS = 30


def filter_of(alert: Alert) -> Filter:
    wanted = filter_from_query(alert.query)
    return replace(wanted, tones=["negative"]) if alert.trigger == "negative" else wanted


def watched_records(alert: Alert) -> QuerySet[Record]:
    """As far as they are analysed. A word alert with no words of its own follows its owner's watched words."""
    wanted = filter_of(alert)
    words = [wanted.words]
    if alert.trigger == "words" and not wanted.words:
        words = [word for word in (alert.owner.watched_words if alert.owner else ()) if word.strip()]
    with deferred():
        return reduce(or_, (select_once(replace(wanted, words=word)) for word in words), Record.objects.none())


def recent_matches(alert: Alert, today: date, shown: int = 5) -> tuple[int, list[Record]]:
    """How many records of the last days fall within the alert, and the newest of them."""
    rows = watched_records(alert).filter(day__range=(today - timedelta(days=LOOK_BACK_DAYS), today))
    newest = rows.select_related("source").defer("body", "fields", "evidence").order_by(*NEWEST_FIRST)
    with time_limit():
        return rows.count(), list(newest[:shown])
