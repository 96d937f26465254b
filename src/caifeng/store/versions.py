"""What a record said before each change."""

from typing import Any

from django.db.models import Q

from caifeng.store.contents import SHARED, Content, values_in
from caifeng.store.models import Record, User
from caifeng.store.models.records import Version

KEPT = 50  # of a record's readings, so that a page that changes at every visit can't fill the disk

_NO_EDIT = ("clicks", "column", "url")
_EMPTY: tuple[Any, ...] = (None, "", [])


def differences(before: dict[str, Any], after: dict[str, Any]) -> list[list[Any]]:
    triples = ([name, before.get(name), after.get(name)] for name in before | after)
    return [[name, old, new] for name, old, new in triples if old != new and not (old in _EMPTY and new in _EMPTY)]


def keep_reading(row: Record, before: Content, after: Content, run_id: int | None) -> None:
    """An article that its first run reads again, as its further pages and files arrive, hasn't been edited."""
    if run_id is not None and row.first_run_id == run_id:
        return
    # An event's text is its article's, whose versions it shows. An item's is made of its values.
    ignored = {*_NO_EDIT, *{"activity": (*SHARED, "flags"), "item": ("body",)}.get(row.kind, ())}
    if changes := [change for change in differences(values_in(before), values_in(after)) if change[0] not in ignored]:
        row.versions.create(cause="recrawl" if run_id else "reextraction", run_id=run_id, changes=changes)
        surplus = row.versions.filter(username="").order_by("-id").values_list("id", flat=True)[KEPT:]
        Version.objects.filter(pk__in=list(surplus)).delete()


def keep_edit(row: Record, before: dict[str, Any], after: dict[str, Any], user: User, cause: str) -> None:
    if changes := differences(before, after):
        row.versions.create(cause=cause, username=user.username, changes=changes)


def versions_of(record: Record, article: Record) -> list[Version]:
    """The latest first."""
    return list(Version.objects.filter(Q(record=record) | Q(record=article)).order_by("-id"))
