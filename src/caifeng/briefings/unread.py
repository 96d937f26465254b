"""The sources that a briefing can't speak for, because they weren't read through its period."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from django.db.models import Max
from django.utils import timezone

from caifeng.messages import Language, say
from caifeng.store.filters import Filter
from caifeng.store.models import Run, Source, Topic
from caifeng.store.sources import display_name
from caifeng.store.topics import tree


@dataclass(frozen=True, slots=True)
class Unread:
    source_id: int
    name: str
    outcome: str  # of its last run, if that wasn't complete
    last_read: str  # the day of its last complete run, in ISO form; empty if it has had none

    def reason(self, language: Language) -> str:
        read = say("briefing.last_read", language, day=self.last_read) if self.last_read else ""
        parts = [
            self.outcome and say(f"outcome.{self.outcome}", language),
            read or say("briefing.never_read", language),
        ]
        return say("briefing_paper.comma", language).join(filter(None, parts))

    def words(self, language: Language) -> str:
        return say("briefing.unread_source", language, name=self.name, reason=self.reason(language))


def unread_sources(wanted: Filter, now: datetime | None = None) -> list[Unread]:
    """A complete run after the period makes up for any failure within it."""
    if not (wanted.since or wanted.until):
        return []
    ended = Run.objects.filter(report__isnull=False).values("source")
    read = dict(ended.filter(report__complete=True).annotate(at=Max("finished")).values_list("source", "at"))
    failed = Run.objects.filter(pk__in=ended.annotate(last=Max("id")).values("last"), report__complete=False)
    outcomes = dict(failed.values_list("source", "report__outcome"))
    sources = _in_scope(list(Source.objects.exclude(url="").order_by("id")), wanted)
    found = (_unread(s, read.get(s.pk), outcomes.get(s.pk, ""), wanted, now or timezone.now()) for s in sources)
    return list(filter(None, found))


def _in_scope(sources: Sequence[Source], wanted: Filter) -> list[Source]:
    branches = [topic for top in Topic.objects.filter(name__in=wanted.topics) for _, topic in tree(top)]
    own = [set(topic.sources.values_list("id", flat=True)) for topic in branches]  # none means all
    return [
        source
        for source in sources
        if (wanted.sources is None or source in wanted.sources)
        and (not wanted.groups or source.group in wanted.groups)
        and (not own or any(not ids or source.pk in ids for ids in own))
    ]


def _unread(source: Source, read: datetime | None, outcome: str, wanted: Filter, now: datetime) -> Unread | None:
    zone = ZoneInfo(source.zone)
    day, today, until = read and read.astimezone(zone).date(), now.astimezone(zone).date(), wanted.until or date.max
    recent = max(min(until, today - timedelta(days=1)), wanted.since or date.min)  # a daily run may be yet to come
    if day and (day > until or (day >= recent and not outcome)):
        return None
    return Unread(source.pk, display_name(source), outcome, day.isoformat() if day else "")
