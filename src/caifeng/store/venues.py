"""What a source's records add to each other: one record for each event, and one profile."""

from dataclasses import fields

from caifeng.extract.venues import Notice, link_events, merge_events
from caifeng.records import Activity
from caifeng.store.models import Page, Record
from caifeng.store.records import published_of
from caifeng.store.values import from_json, to_json

_ACTIVITY_FIELDS = {field.name for field in fields(Activity)}


def settle_venue(source_id: int) -> None:
    records = Record.objects.filter(source_id=source_id, kind__in=("activity", "profile"))
    records.update(same_as=None, linked=None)
    _link_events(list(records.filter(kind="activity").defer("body", "evidence").order_by("id")))
    _choose_profile(source_id, dict(records.filter(kind="profile").order_by("id").values_list("key", "id")))


def _link_events(rows: list[Record]) -> None:
    notices = [Notice(row.url, row.title or "", published_of(row), _activity(row)) for row in rows]
    for first, *others in link_events(notices):
        merged, filled = merge_events([notices[index] for index in (first, *others)])
        linked = to_json({name: getattr(merged, name) for name in filled})
        linked |= {"filled": filled, "linked_urls": [rows[index].url for index in others]}
        Record.objects.filter(pk=rows[first].pk).update(linked=linked)
        Record.objects.filter(pk__in=[rows[index].pk for index in others]).update(same_as=rows[first])


def _activity(row: Record) -> Activity:
    return Activity(**{name: value for name, value in from_json(row.fields).items() if name in _ACTIVITY_FIELDS})


def _choose_profile(source_id: int, candidates: dict[str, int]) -> None:
    if len(candidates) < 2:
        return
    pages = Page.objects.filter(source_id=source_id, key__in=list(candidates)).values_list("key", "trail")
    ranks = {key: trail.get("facts", {}).get("introduction", 0) for key, trail in pages}
    best = candidates[max(candidates, key=ranks.__getitem__)]
    Record.objects.filter(pk__in=set(candidates.values()) - {best}).update(same_as=best)
