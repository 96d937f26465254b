"""What has happened to records since some moment, for a program that keeps a copy of them."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from django.utils import timezone

from caifeng.store.models import Record
from caifeng.store.models.records import Removal

# A change is stamped before it is committed, so it may come into view after a later one.
OVERLAP = timedelta(minutes=1)


class Position(NamedTuple):
    at: datetime
    id: int  # a record's, since many may change in one instant


@dataclass(frozen=True, slots=True)
class Changes:
    changed: list[Position]  # the earliest first; a record only at its latest change
    records: dict[int, Record]  # those of them that are still listed
    next: Position
    has_more: bool


def changes_after(start: Position, limit: int) -> Changes:
    """Once all are read, `next` steps back by `OVERLAP`: a change may be given twice, but is never passed over."""
    settled = Position(timezone.now() - OVERLAP, 0)
    rows = Record.objects.filter(updated__gte=start.at).exclude(updated=start.at, id__lte=start.id)
    gone = Removal.objects.filter(at__gte=start.at).exclude(at=start.at, number__lte=start.id)
    pairs = (
        rows.values_list("updated", "id").order_by("updated", "id"),
        gone.values_list("at", "number").order_by("at", "number"),
    )
    found = sorted(Position(*pair) for own in pairs for pair in own[: limit + 1])
    changed, has_more = found[:limit], len(found) > limit
    last = changed[-1] if changed else start
    records = Record.objects.filter(deleted=None, same_as=None).in_bulk([change.id for change in changed])
    return Changes(changed, records, last if has_more else min(last, settled), has_more)
