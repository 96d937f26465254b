"""Judging an alert's candidates, each once its analysis is done."""

from datetime import datetime

from django.db.models import Exists, F, OuterRef, QuerySet

from caifeng.alerts.arrivals import OLDEST, last_seen
from caifeng.alerts.rises import look_for_rise
from caifeng.alerts.scope import watched_records
from caifeng.store.models import Pending, Record, Topic
from caifeng.store.models.alerts import Alert, AlertCandidate, AlertHit
from caifeng.store.time_limit import time_limit
from caifeng.urls import digest

_BATCH = 500


def ready_candidates(alert: Alert) -> QuerySet[AlertCandidate]:
    pending = Pending.objects.filter(record=OuterRef("record"))
    if not Topic.objects.exists():  # then nothing ever takes that step
        pending = pending.exclude(step="topics")
    return alert.candidates.filter(~Exists(pending), record__is_pending=False).exclude(judged=F("record__digest"))


def judge(alert: Alert, now: datetime) -> None:
    """One batch, in the caller's transaction."""
    ids = list(ready_candidates(alert).order_by("record_id").values_list("record_id", flat=True)[:_BATCH])
    watched = watched_records(alert)
    with time_limit():
        matches = list(_slim(watched.filter(pk__in=ids)))
        news = _without_reprints(alert, matches, watched)
        hits = look_for_rise(alert, news, watched, now) if alert.trigger == "rise" else list(map(_hit, news))
    for hit in hits:
        hit.alert = alert
    AlertHit.objects.bulk_create(hits, ignore_conflicts=True)
    _dismiss(alert, ids, {record.pk for record in matches}, now)


def _slim(records: QuerySet[Record]) -> QuerySet[Record]:
    rows = records.select_related("analysis").defer("body", "fields", "evidence")
    return rows.order_by(F("day").asc(nulls_last=True), F("time").asc(nulls_last=True), "id")


def _without_reprints(alert: Alert, matches: list[Record], watched: QuerySet[Record]) -> list[Record]:
    """A story is news the first time that it falls within the alert, whether or not the alert existed then."""
    stories = {record.analysis.story_id for record in matches} - {None}
    printings = watched.filter(analysis__story__in=stories, pk__lte=last_seen())
    known: set[int | None] = set(
        printings.exclude(pk__in=alert.candidates.values("record")).values_list("analysis__story", flat=True)
    )
    known |= set(
        alert.hits.filter(record__analysis__story__in=stories).values_list("record__analysis__story", flat=True)
    )
    news = []
    for record in matches:
        story = record.analysis.story_id
        if story is None or story not in known:
            news.append(record)
        known.add(story)
    return news


def _hit(record: Record) -> AlertHit:
    """Keyed by address and not by id: two sources may hold one page, and a row may be deleted and made again."""
    name = record.url or str(record.pk)
    name += "" if record.kind == "news" else f" {record.kind} {record.title or record.digest}"
    return AlertHit(key=digest(name.encode()), found=record.collected, record=record)


def _dismiss(alert: Alert, ids: list[int], matched: set[int], now: datetime) -> None:
    """A record that is only a title so far stays, to be judged again if its text comes."""
    bare = Record.objects.filter(pk__in=set(ids) - matched, body="", kind="news").values_list("id", "digest")
    for pk, judged in (kept := dict(bare)).items():
        alert.candidates.filter(record=pk).update(judged=judged)
    alert.candidates.filter(record__in=set(ids) - kept.keys()).delete()
    alert.candidates.exclude(judged="").filter(record__collected__lt=now - OLDEST).delete()
