"""Which records a subscription holds."""

from dataclasses import replace
from datetime import date, timedelta

from django.http import QueryDict

from caifeng.store.browsing import Browser, walkable
from caifeng.store.filter_query import filter_part
from caifeng.store.filters import Days, Filter, fetch
from caifeng.store.models import User
from caifeng.store.models.reading import SavedView
from caifeng.store.reprints import fold

ENTRIES = 50  # of the newest, and as many of the last to arrive
_EVENTS = 1000
PAST_DAYS = 30


def feed_query(query: QueryDict) -> str:
    """The part of an address that chooses the records, always spelled the same: a saved view, or else a filter."""
    view = query.get("view", "")
    return f"view={view}" if view.isascii() and view.isdecimal() else filter_part(query).urlencode()


def saved_view(query: str, user: User) -> SavedView | None:
    number = QueryDict(query).get("view", "")[:19]
    return SavedView.objects.filter(owner=user, pk=number).first() if number else None


def latest_records(wanted: Filter) -> list[int]:
    """Each story once. The last to arrive are there too, or one with an old date or none would never be seen."""
    newest = Browser(wanted, "newest").after(0, ENTRIES, folded=True).ids
    arrived = fetch(walkable(wanted)[0].order_by("-id").values_list("id", flat=True)[:ENTRIES], wanted)
    return fold(list(dict.fromkeys([*newest, *arrived])))


def current_events(wanted: Filter, today: date) -> list[int]:
    """Those to come, the nearest first, and then those just past. The filter's own days of events come first."""
    periods = [wanted.held] if wanted.held else [Days(since=today), Days(today - timedelta(PAST_DAYS), today)]
    found = [
        pk
        for days in periods
        for rows in [walkable(replace(wanted, kinds=(), held=days))[0].order_by("first_day", "id")]
        for pk in fetch(rows.values_list("id", flat=True)[:_EVENTS], wanted)
    ]
    return list(dict.fromkeys(found))[:_EVENTS]
