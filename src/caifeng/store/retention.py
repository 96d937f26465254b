"""Removing what has been kept long enough. Records never are."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from caifeng.limits import Limits
from caifeng.store.bulk import chunks
from caifeng.store.collecting import office_limits
from caifeng.store.models import Archive, Host, Page, RobotsFile, Run, Source
from caifeng.store.models.accounts import AuditEntry
from caifeng.store.models.alerts import AlertHit, Notice
from caifeng.store.models.hosts import Turn
from caifeng.store.runs import last_run

_BATCH = 200  # rows a transaction, so that nothing waits long for the database
_HOSTS = timedelta(days=30)
_HITS = timedelta(days=365)  # they keep a thing from being told twice, however soon its message goes
_MOST_DAYS = 36_500


def remove_expired(now: datetime) -> None:
    """Any number of workers may call this at once."""
    limits = office_limits()
    for days, remove in (
        (limits.archived_page_days, _remove_copies),
        (limits.report_days, _trim_reports),
        (limits.message_days, _remove_messages),
        (limits.audit_days, lambda before: _delete(AuditEntry.objects.filter(at__lt=before))),
    ):
        if 0 < days <= _MOST_DAYS:
            remove(now - timedelta(days))
    _remove_stale_rows(now, limits)


def _remove_copies(before: datetime) -> None:
    """Of articles alone: they are the bulk, and a run reads each only once."""
    old = Page.objects.filter(kind="article", is_expired=False, fetched__lt=before).exclude(state="waiting")
    for source in Source.objects.filter(Exists(old.filter(source=OuterRef("pk")))).only("pk"):
        for ids in _batches(old.filter(source=source)):
            _expire(source, old.filter(pk__in=ids))


@transaction.atomic
def _expire(source: Source, pages: QuerySet[Page]) -> None:
    """Never during a run, which takes the archive to stay as it found it."""
    if (run := last_run(source)) and run.active_for_id:
        return
    learned = Source.objects.filter(pk=source.pk).values_list("learned", flat=True).first() or {}
    for_repair = {key for usual in learned.get("usual", {}).values() for key in usual["known"]}
    keys = [key for key, trail in pages.values_list("key", "trail") if key not in for_repair and _is_spare(trail)]
    Page.objects.filter(source=source, key__in=keys).update(is_expired=True)
    Archive.objects.filter(source=source, key__in=keys).delete()


def _is_spare(trail: dict[str, Any]) -> bool:
    """Not if it is yet to be read from the archive, or came inside a list and so can't be fetched again."""
    return not (trail.get("held_back") or trail.get("reread") or trail["link"].get("is_carried"))


def _trim_reports(before: datetime) -> None:
    """The runs stay, since records name theirs, and so does each source's last report."""
    later = Run.objects.filter(source=OuterRef("source"), pk__gt=OuterRef("pk"), finished__isnull=False)
    old = Run.objects.filter(Exists(later), finished__lt=before, report__has_key="missed")
    for ids in _batches(old):
        with transaction.atomic():
            for pk, report in Run.objects.filter(pk__in=ids).values_list("pk", "report"):
                figures = {name: value for name, value in (report or {}).items() if name not in ("missed", "columns")}
                Run.objects.filter(pk=pk).update(report=figures)


def _remove_messages(before: datetime) -> None:
    for ids in _batches(Notice.objects.filter(created__lt=before).exclude(deliveries__next_try__isnull=False)):
        AlertHit.objects.filter(notice__in=ids).update(notice=None)
        Notice.objects.filter(pk__in=ids).defer("file").delete()


def _remove_stale_rows(now: datetime, limits: Limits) -> None:
    _delete(AlertHit.objects.filter(found__lt=now - _HITS, is_waiting=False, notice=None))
    _delete(Session.objects.filter(expire_date__lt=now))
    _delete(Turn.objects.filter(free_at__lt=now - _HOSTS))
    _delete(Host.objects.filter(paused_until__lt=now - _HOSTS))
    _delete(RobotsFile.objects.filter(fetched__lt=now - _HOSTS - timedelta(seconds=limits.robots_cache_seconds)))


def _delete(rows: QuerySet[Any]) -> None:
    for ids in _batches(rows):
        rows.filter(pk__in=ids).delete()


def _batches(rows: QuerySet[Any]) -> Iterator[Sequence[Any]]:
    return chunks(list(rows.values_list("pk", flat=True)), _BATCH)
