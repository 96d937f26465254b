"""What each reader keeps for themselves: favourites and saved views."""

from collections.abc import Sequence

from django.db import transaction

from caifeng.records import Problem
from caifeng.store.audit import audit
from caifeng.store.bulk import chunks
from caifeng.store.filter_query import filter_from_query
from caifeng.store.models import Record, User
from caifeng.store.models.reading import NAME_LENGTH, Favourite, SavedView
from caifeng.store.values import storable


@transaction.atomic
def set_favourites(user: User, ids: Sequence[int], is_favourite: bool) -> int:
    """Returns how many of the records exist."""
    count = 0
    for chunk in chunks(ids, 400):
        found = list(Record.objects.filter(pk__in=chunk).values_list("id", flat=True))
        if is_favourite:
            Favourite.objects.bulk_create((Favourite(user=user, record_id=pk) for pk in found), ignore_conflicts=True)
        else:
            user.favourites.filter(record__in=found).delete()
        count += len(found)
    return count


def favourites_among(user: User, ids: Sequence[int]) -> set[int]:
    return set(user.favourites.filter(record__in=ids).values_list("record_id", flat=True))


@transaction.atomic
def save_view(user: User, name: str, query: str) -> SavedView:
    """A name that the user has used is refused, so that no view is replaced unawares."""
    filter_from_query(query)
    view = user.views.create(name=_free_name(user, name), query=storable(query))
    audit(user, "records.audit_view_saved", name=view.name)
    return view


@transaction.atomic
def rename_view(view: SavedView, name: str) -> None:
    view.name = _free_name(view.owner, name, but=view.pk)
    view.save(update_fields=["name"])
    audit(view.owner, "records.audit_view_saved", name=view.name)


@transaction.atomic
def delete_view(view: SavedView) -> None:
    audit(view.owner, "records.audit_view_deleted", name=view.name)
    view.delete()


def _free_name(user: User, typed: str, but: int = 0) -> str:
    name = " ".join(storable(typed).split())
    if not 0 < len(name) <= NAME_LENGTH:
        raise Problem("records.bad_view_name", longest=NAME_LENGTH)
    if user.views.filter(name=name).exclude(pk=but).exists():
        raise Problem("records.view_name_taken", name=name)
    return name
