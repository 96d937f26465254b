"""A filter as a query string: the state of a page, a saved view, a feed."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from django.http import QueryDict

from caifeng.records import Problem
from caifeng.store.filters import Days, Filter
from caifeng.store.models import Source, Topic, User
from caifeng.store.values import storable
from caifeng.text.map_filter import MapFilter

_PARTS = (
    *("q", "kind", "type", "group", "source", "column", "topic", "tone", "days", "since", "until"),
    *("held_since", "held_until", "collected_since", "collected_until", "new_since", "favourites"),
    *("region", "box", "year", "scale"),
)
_LISTS = ("kind", "type", "group", "source", "column", "topic", "tone")
_MOST_VALUES = 500
_DAYS = date(2, 1, 1), date(9998, 12, 31)  # beyond these, a change of time zone overflows
_MOST_DAYS = 36_500
_LAST_SECOND = 2**35


def filter_part(query: QueryDict | str) -> QueryDict:
    """Without blank values, and without what only says how a page shows the records."""
    query, part = QueryDict(query) if isinstance(query, str) else query, QueryDict(mutable=True)
    for name in _PARTS:
        if values := _values(query, name):
            part.setlist(name, list(dict.fromkeys(values)) if name in _LISTS else values[-1:])
    return part


def filter_from_query(query: QueryDict | str, user: User | None = None) -> Filter:
    """Sources and topics go by id, so that renaming one breaks no saved view. `favourites` are the user's own."""
    query = QueryDict(query) if isinstance(query, str) else query
    sources, topics = _values(query, "source"), _values(query, "topic")
    names = list(Topic.objects.filter(pk__in=ids_in(topics)).values_list("name", flat=True)) if topics else []
    is_gone = bool(topics) and not names  # a deleted topic holds nothing, not everything
    published = _days(query, "")
    return Filter(
        since=max(filter(None, (published.since, _recent(query, user))), default=None),
        until=published.until,
        kinds=_values(query, "kind"),
        sources=[] if is_gone else list(Source.objects.filter(pk__in=ids_in(sources))) if sources else None,
        groups=_values(query, "group"),
        columns=_values(query, "column"),
        topics=names,
        tones=_values(query, "tone"),
        types=_values(query, "type"),
        held=_days(query, "held_"),
        collected=_days(query, "collected_"),
        new_since=datetime.fromtimestamp(second, UTC)
        if (second := _number(query, "new_since", _LAST_SECOND))
        else None,
        maps=MapFilter.typed(_values(query, "region"), *(query.get(name, "") for name in ("box", "year", "scale"))),
        words=storable(query.get("q", "")),
        favourites_of=(user.pk if user else 0) if query.get("favourites") else None,
    )


def _values(query: QueryDict, name: str) -> list[str]:
    if len(query.getlist(name)) > _MOST_VALUES:
        raise Problem("records.too_many_values", name=name, most=_MOST_VALUES)
    return [storable(value) for value in query.getlist(name) if value.strip()]


def ids_in(values: Sequence[str]) -> list[int]:
    return [int(value) for value in values if value.isdecimal() and len(value) < 19]


def _number(query: QueryDict, name: str, most: int) -> int | None:
    if not (values := _values(query, name)):
        return None
    if not (numbers := ids_in(values[-1:])) or not 0 < numbers[0] <= most:
        raise Problem("records.bad_number", name=name, value=values[-1], most=most)
    return numbers[0]


def _recent(query: QueryDict, user: User | None) -> date | None:
    """`days=7` is the week up to the user's today, so that a saved view or a feed moves on."""
    days = _number(query, "days", _MOST_DAYS)
    return datetime.now(ZoneInfo((user or User()).zone)).date() - timedelta(days - 1) if days else None


def _days(query: QueryDict, prefix: str) -> Days:
    return Days(_day(query.get(f"{prefix}since")), _day(query.get(f"{prefix}until")))


def _day(text: str | None) -> date | None:
    try:
        return min(max(date.fromisoformat(text), _DAYS[0]), _DAYS[1]) if text else None
    except ValueError:
        raise Problem("cli.bad_date", value=text) from None
