"""Making a draft, and giving it items."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import cast

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from caifeng.briefings.grouping import Items, grouped, together
from caifeng.briefings.items import item_from, records_for
from caifeng.briefings.selection import filter_of, offered, settled_until
from caifeng.messages import Language
from caifeng.records import Problem
from caifeng.store.bulk import chunks
from caifeng.store.filters import Filter
from caifeng.store.models import Record
from caifeng.store.models.briefings import Briefing, BriefingItem, Series
from caifeng.store.reprints import find_reprints

MOST_ITEMS = 3000


def language_of(series: Series) -> Language:
    return cast(Language, series.language)


def start_draft(draft: Briefing, now: datetime | None = None) -> Briefing:
    """Save a new draft with all that it is offered. One with no period starts empty."""
    items, draft.gathered = _gather(draft, now)
    with transaction.atomic():
        draft.save()
        _append(draft, items)
    return draft


def top_up(draft: Briefing) -> int:
    """Add what has been collected since the draft was made. Returns how many that is."""
    items, gathered = _gather(draft, None)
    with changing(draft):
        Briefing.objects.filter(pk=draft.pk).update(gathered=gathered)
        return _append(draft, items)


def pick(draft: Briefing, ids: Sequence[int]) -> int:
    """Add records by hand. One that the draft has already is ticked again, and not counted."""
    _check_room(len(ids))
    present = {pk for chunk in chunks(ids, 900) for pk in _present(chunk)}
    find_reprints(list(present))  # so that the editor is warned of them
    language = language_of(draft.series)
    return add_items(
        draft, [item_from(record, language) for record in records_for([pk for pk in ids if pk in present])]
    )


def add_items(draft: Briefing, items: Items) -> int:
    own = [item for item in items if item.section]
    placed = in_sections(draft, [item for item in items if not item.section])
    with changing(draft):
        for keys in chunks([item.key for item in items], 900):
            draft.items.filter(key__in=keys).update(is_ticked=True)
        return _append(draft, [*own, *placed])


def in_sections(draft: Briefing, items: Items) -> Items:
    return grouped(items, draft.grouping, language_of(draft.series), filter_of(draft).topics)


def in_order(briefing: Briefing) -> Items:
    """Without their text."""
    return list(briefing.items.defer("body", "text").order_by("position", "id"))


def save_order(items: Items) -> None:
    moved = [(item, position) for position, item in enumerate(together(items)) if item.position != position]
    for item, position in moved:
        item.position = position
    BriefingItem.objects.bulk_update([item for item, _ in moved], ["position"], batch_size=200)


@contextmanager
def changing(draft: Briefing) -> Iterator[None]:
    """Every change goes through here. The first write locks the draft against being issued meanwhile."""
    with transaction.atomic():
        if not Briefing.objects.filter(pk=draft.pk, issued=None).update(revision=F("revision") + 1):
            raise Problem("briefing.frozen")
        yield


def _gather(draft: Briefing, now: datetime | None) -> tuple[Items, datetime | None]:
    if not draft.since:
        return [], None
    wanted, started = filter_of(draft), now or timezone.now()
    ids = offered(draft, wanted)
    return _offered_items(draft, ids, wanted), settled_until(wanted, started)


def _offered_items(draft: Briefing, ids: Sequence[int], wanted: Filter) -> Items:
    _check_room(len(ids))
    items = [item_from(record, language_of(draft.series)) for record in records_for(ids)]
    for item in items:
        item.is_late = bool(item.day and wanted.since and item.day < wanted.since)
    return in_sections(draft, items)


def _append(draft: Briefing, items: Items) -> int:
    """Each at the end of its section."""
    held = in_order(draft)
    by_key = {item.key: item for item in held}
    added = [item for item in items if by_key.setdefault(item.key, item) is item]
    _check_room(len(by_key))
    for position, item in enumerate(added, len(held)):
        item.briefing, item.position = draft, position
    BriefingItem.objects.bulk_create(added, batch_size=200)
    save_order(in_order(draft))
    return len(added)


def _present(ids: Sequence[int]) -> list[int]:
    return list(Record.objects.filter(pk__in=ids, deleted=None).values_list("id", flat=True))


def _check_room(count: int) -> None:
    if count > MOST_ITEMS:
        raise Problem("briefing.too_many", count=count, most=MOST_ITEMS)
