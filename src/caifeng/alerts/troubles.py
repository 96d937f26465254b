"""Sources that fail, go silent, lose a field or stop publishing. Each spell is told when it begins and when it ends."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from uuid import uuid4

from django.db.models import Max, QuerySet

from caifeng.alerts.scope import filter_of
from caifeng.records import Note
from caifeng.store.health import Health, health_of
from caifeng.store.models import Source
from caifeng.store.models.alerts import Alert
from caifeng.store.models.sources import Standing
from caifeng.store.sources import display_name

TROUBLES = ("failing", "silent", "lost_field", "quiet")


def stamp_at(now: datetime) -> str:
    """Changes whenever a source's health may have: when a run ends, and each minute."""
    return f"{Standing.objects.aggregate(last=Max('ended'))['last']} {now:%Y%m%d%H%M}"


def look_at_sources(alert: Alert, now: datetime, tell: bool = True) -> None:
    """In the caller's transaction. Without `tell`, what is wrong already is only taken note of."""
    sources = {source.pk: source for source in sources_of(alert)}
    healths = health_of(sources.values())
    present = {(pk, kind): notes for pk in sources for kind, notes in _troubles(alert, sources[pk], healths[pk], now)}
    known = {(trouble.source_id, trouble.kind): trouble for trouble in alert.known_troubles.all()}
    for (pk, kind), notes in present.items():
        if (pk, kind) not in known and not sources[pk].is_paused:
            alert.known_troubles.create(source_id=pk, kind=kind, is_told=tell)
            if tell:
                _hit(alert, notes, now)
    for (pk, kind), trouble in known.items():
        if (pk, kind) not in present:
            trouble.delete()
            if tell and trouble.is_told and pk in sources and _is_well(healths[pk]):
                _hit(alert, [Note(f"alert.over_{kind}", {"source": display_name(sources[pk])})], now)


def sources_of(alert: Alert) -> QuerySet[Source]:
    wanted, sources = filter_of(alert), Source.objects.exclude(url="").order_by("id")
    if wanted.sources is not None:
        sources = sources.filter(pk__in=[source.pk for source in wanted.sources])
    return sources.filter(group__in=wanted.groups) if wanted.groups else sources


def _troubles(alert: Alert, source: Source, health: Health, now: datetime) -> Iterator[tuple[str, list[Note]]]:
    is_quiet = health.last_new is not None and now - health.last_new >= timedelta(days=alert.quiet_days)
    found = {
        "failing": (health.is_failing, health.notes or [Note(f"outcome.{health.outcome}")]),
        "silent": (health.is_silent, []),
        "lost_field": (health.has_lost_field, health.field_notes),
        "quiet": (is_quiet, []),
    }
    for kind in alert.troubles:
        holds, why = found[kind]
        if holds:
            yield kind, [Note(f"alert.is_{kind}", {"source": display_name(source), "days": alert.quiet_days}), *why]


def _is_well(health: Health) -> bool:
    """A source that goes from failing to silent hasn't recovered."""
    return not health.failures


def _hit(alert: Alert, notes: list[Note], now: datetime) -> None:
    alert.hits.create(key=uuid4().hex, found=now, notes=[[note.code, note.values] for note in notes])
