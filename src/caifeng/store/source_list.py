"""The office's sources as one list: found, sorted, and each with how it is doing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, QuerySet

from caifeng.store.health import Health, health_of
from caifeng.store.models import Record, Source
from caifeng.store.schedules import next_runs, unscheduled_sources
from caifeng.store.sources import display_name


@dataclass(slots=True)
class Listed:
    source: Source
    health: Health
    held: int = 0
    next_run: datetime | None = None

    @property
    def name(self) -> str:
        return display_name(self.source)


UNSCHEDULED = "unscheduled"
STATES: dict[str, Callable[[Health], bool]] = {
    "attention": lambda health: health.needs_attention,
    "active": lambda health: health.is_active,
    "paused": lambda health: health.is_paused,
}
ORDERS: dict[str, Callable[[Listed], Any]] = {
    "attention": lambda row: (not row.health.needs_attention, -row.source.priority, -row.source.pk),
    "priority": lambda row: (-row.source.priority, -row.source.pk),
    "name": lambda row: _by_sound(row.name),
    "group": lambda row: (not row.source.group, _by_sound(row.source.group), _by_sound(row.name)),
    "added": lambda row: -row.source.pk,
    "quiet": lambda row: row.health.last_new.timestamp() if row.health.last_new else 0,
}


def collected_sources() -> QuerySet[Source]:
    """Without the one that keeps the records entered by hand."""
    return Source.objects.exclude(url="")


def group_names() -> list[str]:
    return sorted(set(collected_sources().exclude(group="").values_list("group", flat=True)), key=_by_sound)


def list_sources(words: str = "", group: str = "", order: str = "") -> list[Listed]:
    sources = collected_sources().filter(group=group) if group else collected_sources()
    found = [source for source in sources if _holds(source, words.casefold().split())]
    return sorted(listed(found), key=ORDERS.get(order, ORDERS["attention"]))


def listed(sources: Sequence[Source]) -> list[Listed]:
    health = health_of(sources)
    return [Listed(source, health[source.pk]) for source in sources]


def in_state(rows: Sequence[Listed], state: str) -> list[Listed]:
    if state == UNSCHEDULED:
        ids = set(unscheduled_sources().values_list("pk", flat=True))
        return [row for row in rows if row.source.pk in ids]
    return [row for row in rows if state not in STATES or STATES[state](row.health)]


def with_figures(rows: Sequence[Listed]) -> Sequence[Listed]:
    """For the rows that are shown: what each holds, and when it is next read."""
    sources = [row.source for row in rows]
    held = dict(held_records().filter(source__in=sources).values_list("source").annotate(Count("id")))
    coming = next_runs(sources, {row.source.pk: row.health for row in rows})
    for row in rows:
        row.held, row.next_run = held.get(row.source.pk, 0), coming.get(row.source.pk)
    return rows


def held_records() -> QuerySet[Record]:
    return Record.objects.filter(deleted=None, same_as=None)


def _holds(source: Source, words: list[str]) -> bool:
    text = " ".join([display_name(source), source.url, source.group, *dict(source.details).values()]).casefold()
    return all(word in text for word in words)


def _by_sound(name: str) -> bytes:
    """GB 2312 has the common characters in the order of their pinyin."""
    return name.casefold().encode("gb18030", "replace")
