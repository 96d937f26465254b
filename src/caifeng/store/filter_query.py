"""A filter as a query string: the state of a page, a saved view, a feed."""

from collections.abc import Sequence
from datetime import date

from django.http import QueryDict

from caifeng.records import Problem
from caifeng.store.filters import Days, Filter
from caifeng.store.models import Source, Topic, User
from caifeng.store.values import storable


def filter_from_query(query: QueryDict | str, user: User | None = None) -> Filter:
    """Sources and topics go by id, so that renaming one breaks no saved view. `favourites` are the user's own."""
    query = QueryDict(query) if isinstance(query, str) else query
    sources, topics = _values(query, "source"), _values(query, "topic")
    names = list(Topic.objects.filter(pk__in=_ids(topics)).values_list("name", flat=True)) if topics else []
    is_gone = bool(topics) and not names  # a deleted topic holds nothing, not everything
    published = _days(query, "")
    return Filter(
        since=published.since,
        until=published.until,
        kinds=_values(query, "kind"),
        sources=[] if is_gone else list(Source.objects.filter(pk__in=_ids(sources))) if sources else None,
        groups=_values(query, "group"),
        columns=_values(query, "column"),
        topics=names,
        tones=_values(query, "tone"),
        types=_values(query, "type"),
        held=_days(query, "held_"),
        collected=_days(query, "collected_"),
        words=storable(query.get("q", "")),
        favourites_of=(user.pk if user else 0) if query.get("favourites") else None,
    )


def _values(query: QueryDict, name: str) -> list[str]:
    return [storable(value) for value in query.getlist(name) if value]


def _ids(values: Sequence[str]) -> list[int]:
    return [int(value) for value in values if value.isdecimal() and len(value) < 19]


def _days(query: QueryDict, prefix: str) -> Days:
    return Days(_day(query.get(f"{prefix}since")), _day(query.get(f"{prefix}until")))


def _day(text: str | None) -> date | None:
    try:
        return date.fromisoformat(text) if text else None
    except ValueError:
        raise Problem("cli.bad_date", value=text) from None
