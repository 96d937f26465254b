"""When an alert speaks, and what it says."""

from datetime import UTC, datetime, time, timedelta
from uuid import uuid4
from zoneinfo import ZoneInfo

from django.db.models import Min, QuerySet

from caifeng.alerts.deliveries import enqueue, notice_key
from caifeng.alerts.message import Item, Message, language_of
from caifeng.messages import Language, say
from caifeng.store.bulk import chunks
from caifeng.store.models import Record, Run
from caifeng.store.models.alerts import Alert, AlertHit, Notice
from caifeng.store.sources import display_name

_LISTED = 20  # in one message; its page in the web app has them all
_GATHERING = timedelta(minutes=2)  # the longest that a hit waits for the rest of its run
BURST, BURST_WINDOW = 3, timedelta(minutes=10)  # after so many messages in so long, hits are held and go as one


def is_due(alert: Alert, now: datetime) -> bool:
    waiting = alert.hits.filter(is_waiting=True)
    if (oldest := waiting.aggregate(oldest=Min("found"))["oldest"]) is None:
        return False
    if alert.digest_hour is not None:
        hour = _last_digest_time(alert, alert.digest_hour, now)
        return oldest <= hour and (alert.last_told is None or alert.last_told < hour)
    if now - oldest < _GATHERING and _more_is_coming(alert, waiting, now):
        return False
    return alert.notices.filter(created__gt=now - BURST_WINDOW).count() < BURST


def tell(alert: Alert, now: datetime) -> None:
    """All that is waiting, as one message, in the caller's transaction."""
    waiting = alert.hits.filter(is_waiting=True)
    hits = [hit for hit in with_records(waiting) if hit.notes or _still_stands(hit.record)]
    waiting.update(is_waiting=False)
    if not hits:
        return
    key = f"alert {uuid4().hex}"  # not to be guessed: it opens the message's page
    notice = enqueue(key, alert.recipients, _message(alert, hits, f"/inbox/{notice_key(key)}/"), alert.owner)
    Notice.objects.filter(pk=notice.pk).update(alert=alert, created=now)
    for chunk in chunks([hit.pk for hit in hits]):
        AlertHit.objects.filter(pk__in=chunk).update(notice=notice)
    Alert.objects.filter(pk=alert.pk).update(last_told=now)


def with_records(hits: QuerySet[AlertHit]) -> QuerySet[AlertHit]:
    heavy = ("record__body", "record__fields", "record__evidence")
    return hits.select_related("record__source").defer(*heavy).order_by("id")


def lines_of(hits: list[AlertHit], language: Language) -> list[str]:
    """What the hits that aren't records say."""
    return [" ".join(say(code, language, **values) for code, values in hit.notes) for hit in hits if hit.notes]


def _last_digest_time(alert: Alert, hour: int, now: datetime) -> datetime:
    zone = ZoneInfo(alert.owner.zone) if alert.owner else UTC
    today = now.astimezone(zone).date()
    moments = (datetime.combine(today - timedelta(days=back), time(hour), zone).astimezone(UTC) for back in (0, 1))
    return next(moment for moment in moments if moment <= now)


def _more_is_coming(alert: Alert, waiting: QuerySet[AlertHit], now: datetime) -> bool:
    sources = waiting.filter(record__isnull=False).values("record__source")
    is_running = Run.objects.filter(active_for__in=sources, lease_until__gt=now).exists()
    return is_running or alert.candidates.filter(judged="").exists()


def _still_stands(record: Record | None) -> bool:
    return record is not None and record.deleted is None and "withdrawn" not in record.flags


def _message(alert: Alert, hits: list[AlertHit], link: str) -> Message:
    language = language_of(alert.owner)
    lines, records = lines_of(hits, language), [hit.record for hit in hits if hit.record]
    count = len(records) or len(lines)
    text = lines[:_LISTED]
    if count > _LISTED:
        text.append(say("alert.more", language, count=count, listed=_LISTED))
    subject = {"source": "alert.title_sources", "rise": "alert.title_rise"}.get(alert.trigger, "alert.title_records")
    title = say(subject, language, name=alert.name, count=count)
    if alert.digest_hour is not None:
        title = say("alert.title_digest", language, title=title)
    return Message(title, "\n".join(text), link, items=tuple(map(_item, records[:_LISTED])), language=language)


def _item(record: Record) -> Item:
    detail = " · ".join(filter(None, (display_name(record.source), str(record.day or ""))))
    return Item(record.title or record.url, record.url, detail)
