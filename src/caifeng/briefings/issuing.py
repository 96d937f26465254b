"""Numbering a draft, and freezing it."""

from dataclasses import asdict
from datetime import date, datetime

from django.db import IntegrityError, transaction
from django.db.models import Max, Q
from django.utils import timezone

from caifeng.briefings.drafts import language_of
from caifeng.briefings.items import entry_of
from caifeng.briefings.output import FORMATS, Look, render
from caifeng.briefings.paper import Contents, Masthead, Paper, lay_out
from caifeng.briefings.selection import filter_of, stories_by_record
from caifeng.briefings.spans import today_for
from caifeng.briefings.unread import Unread, unread_sources
from caifeng.records import Problem
from caifeng.store.audit import audit
from caifeng.store.models import User
from caifeng.store.models.briefings import Briefing, BriefingFile, BriefingItem, Series

_TRIES = 10  # each lost to another briefing of the series that was issued at that very moment


def _next_numbers(series: Series, year: int) -> tuple[int, int]:
    """Within the year, and in all."""
    last = series.briefings.aggregate(in_year=Max("number", filter=Q(year=year)), in_all=Max("total"))
    earlier = series.earlier_number if series.earlier_year == year else 0
    return max(last["in_year"] or 0, earlier) + 1, max(last["in_all"] or 0, series.earlier_total) + 1


def masthead_of(series: Series, day: date) -> Masthead:
    """Of its next issue."""
    closing = series.superiors, series.peers, series.subordinates, series.copies
    number, total = _next_numbers(series, day.year)
    return Masthead(series.name, day, language_of(series), series.unit, number, total, *closing)


def look_of(series: Series) -> Look:
    return Look(bytes(series.template.content) if series.template else None, series.has_official_fonts)


def paper_of(draft: Briefing, day: date) -> Paper:
    """As it would be issued on that day."""
    entries = [entry_of(item, draft) for item in draft.items.filter(is_ticked=True).order_by("position", "id")]
    return lay_out(masthead_of(draft.series, day), Contents(entries, draft.kind, draft.note, draft.since, draft.until))


def unread_of(briefing: Briefing, now: datetime | None = None) -> list[Unread]:
    if briefing.issued:
        return [Unread(**source) for source in briefing.unread]
    return unread_sources(filter_of(briefing), now)


def file_of(briefing: Briefing, format: str) -> bytes:
    """Of an issued briefing."""
    return bytes(briefing.files.get(format=format).content)


def issue(draft: Briefing, user: User | None, revision: int | None = None, now: datetime | None = None) -> Briefing:
    """Asked twice, it is issued once. `revision` is the one that the user previewed.

    The files are made with no lock on the database. If the number is taken meanwhile, they are made again.
    """
    now = now or timezone.now()
    for _ in range(_TRIES):
        fresh = Briefing.objects.select_related("series").filter(pk=draft.pk).first()
        if fresh is None:
            raise Problem("briefing.frozen")
        if fresh.issued:
            return fresh
        if revision not in (None, fresh.revision):
            raise Problem("briefing.changed_since_preview")
        if _try_to_issue(fresh, user, now):
            return Briefing.objects.get(pk=draft.pk)
    raise Problem("briefing.busy")


def _try_to_issue(draft: Briefing, user: User | None, now: datetime) -> bool:
    paper = paper_of(draft, today_for(user, now))
    if not paper["count"]:
        raise Problem("briefing.empty")
    look, unread = look_of(draft.series), unread_of(draft, now)
    files = [BriefingFile(briefing=draft, format=format, content=render(paper, format, look)) for format in FORMATS]
    frozen = {name: paper[name] for name in ("title", "year", "number", "total")}
    frozen |= {"issued": now, "issuer": user.username if user else "", "unread": list(map(asdict, unread))}
    try:
        with transaction.atomic():
            if not Briefing.objects.filter(pk=draft.pk, issued=None, revision=draft.revision).update(**frozen):
                return False
            BriefingFile.objects.bulk_create(files, batch_size=1)
            _freeze_items(draft)
            if user:
                audit(user, "briefing_audit.issued", name=paper["title"])
    except IntegrityError:
        return False
    return True


def _freeze_items(briefing: Briefing) -> None:
    """They stay to say what has been issued, even when their records are gone. Their text is in the files."""
    items = list(briefing.items.exclude(record=None).only("record"))
    stories = stories_by_record([item.record_id or 0 for item in items])
    for item in items:
        item.story = stories.get(item.record_id or 0)
    BriefingItem.objects.bulk_update([item for item in items if item.story], ["story"], batch_size=200)
    briefing.items.update(body="")
