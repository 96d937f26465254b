"""What a source's records add to each other: one record for each event, and one profile."""

from dataclasses import fields
from typing import Any

from django.utils import timezone

from caifeng.extract.venues import Notice, link_events, merge_events
from caifeng.records import Activity
from caifeng.store.contents import IN_TIME, place_in_time
from caifeng.store.models import Page, Record
from caifeng.store.records import published_of
from caifeng.store.values import from_json, to_json

_ACTIVITY_FIELDS = {field.name for field in fields(Activity)}

Links = dict[int, tuple[int | None, dict[str, Any] | None]]  # by record: its `same_as` and its `linked`


def settle_venue(source_id: int) -> None:
    """Only records whose links change are written. Those entered by hand belong to no one venue."""
    held = Record.objects.filter(source_id=source_id, kind__in=("activity", "profile"), deleted=None)
    rows = list(held.exclude(source__url="").defer("body", "evidence").order_by("id"))
    links = _event_links([row for row in rows if row.kind == "activity"])
    links |= _profile_links(source_id, [row for row in rows if row.kind == "profile"])
    for row in rows:
        if (link := links.get(row.pk, (None, None))) != (row.same_as_id, row.linked):
            (row.same_as_id, row.linked), row.updated = link, timezone.now()
            place_in_time(row)
            row.save(update_fields=["same_as", "linked", *IN_TIME, "updated"])


def _event_links(rows: list[Record]) -> Links:
    """Events are linked as they were extracted, so that correcting one doesn't part it from its other notices."""
    links: Links = {}
    for group in link_events([_notice(row, (row.extracted or {}).get("fields", row.fields)) for row in rows]):
        first, *others = (rows[index] for index in group)
        links[first.pk] = None, _linked(first, others)
        links |= {other.pk: (first.pk, None) for other in others}
    return links


def _linked(first: Record, others: list[Record]) -> dict[str, Any]:
    """What the other notices add. A correction beats any notice, and the first notice's beats the others'."""
    merged, filled = merge_events([_notice(row, row.fields) for row in (first, *others)])
    values = to_json({name: getattr(merged, name) for name in filled})
    for other in others:
        for name in _ACTIVITY_FIELDS.intersection(other.corrections or ()):
            values[name], filled[name] = other.fields[name], other.url
    filled = {name: url for name, url in sorted(filled.items()) if name not in (first.corrections or ())}
    return {name: values[name] for name in filled} | {"filled": filled, "linked_urls": [row.url for row in others]}


def _notice(row: Record, values: dict[str, Any]) -> Notice:
    activity = Activity(**{name: value for name, value in from_json(values).items() if name in _ACTIVITY_FIELDS})
    return Notice(row.url, row.title or "", published_of(row), activity)


def _profile_links(source_id: int, rows: list[Record]) -> Links:
    """One that a user has corrected is never outranked by one that nobody has."""
    if len(rows) < 2:
        return {}
    pages = Page.objects.filter(source_id=source_id, key__in=[row.key for row in rows]).values_list("key", "trail")
    ranks = {key: trail.get("facts", {}).get("introduction", 0) for key, trail in pages}
    best = max(rows, key=lambda row: (bool(row.corrections), ranks.get(row.key, 0)))
    return {row.pk: (best.pk, None) for row in rows if row != best}
