"""Finding records by their words, and showing why each was found."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, time

from django.db.models import Case, QuerySet, Value, When

from caifeng.store.filters import NEWEST_FIRST, Filter, fetch, select, select_once
from caifeng.store.index import holds
from caifeng.store.models import Record
from caifeng.store.texts import Text, texts_from
from caifeng.text.search import Query, Snippet, highlights, parse, snippets

Pieces = list[tuple[str, bool]]  # plain text, each piece with whether it is highlighted


@dataclass(frozen=True, slots=True)
class Hit:
    record: Record
    title: Pieces
    snippet: Pieces
    is_in_attachment: bool  # the snippet is from an attachment, since the body has none of the words

    @property
    def snippet_label(self) -> str:
        """The message that says where such a snippet is from."""
        return "map.matched" if self.record.kind == "map" else "search.in_attachment"


def search(wanted: Filter, *, every_record: bool = False) -> list[int]:
    """The ids of the matches: those whose title matches first, and then the newest first.

    An article stands for its events, unless the filter asks for events or `every_record` is set.
    """
    rows = select(wanted) if every_record else select_once(wanted)
    return fetch(ranked(rows, parse(wanted.words)).values_list("id", flat=True), wanted)


def placed(wanted: Filter) -> list[tuple[int, int]]:
    """What `search` gives, as sorted pairs of a place and an id. A record's place doesn't depend on the others."""
    query = parse(wanted.words)
    in_title = Case(When(holds(query, "search_text__title"), then=1), default=0) if query else Value(0)
    rows = fetch(select_once(wanted).values_list(in_title, "day", "time", "id"), wanted)
    return sorted((_place(bool(is_first), day, hour), pk) for is_first, day, hour, pk in rows)


def _place(in_title: bool, day: date | None, hour: time | None) -> int:
    seconds = 0 if hour is None else 1 + 3600 * hour.hour + 60 * hour.minute + hour.second
    return 10**13 - (in_title * 10**12 + (day.toordinal() if day else 0) * 10**5 + seconds)


def hits(ids: Sequence[int], words: str) -> list[Hit]:
    """For one page of results."""
    rows = Record.objects.select_related("source").defer("extracted", "source__learned").in_bulk(ids)
    query = parse(words)
    found = [rows[pk] for pk in ids if pk in rows]
    return [_hit(record, text, query) for record, text in zip(found, texts_from(found), strict=True)]


def ranked(rows: QuerySet[Record], query: Query | None) -> QuerySet[Record]:
    by_title = [Case(When(holds(query, "search_text__title"), then=0), default=1)] if query else []
    return rows.order_by(*by_title, *NEWEST_FIRST, "id")


def _hit(record: Record, text: Text, query: Query | None) -> Hit:
    title, body, attached = text.parts
    is_attached = bool(query and attached and not highlights(query, body) and highlights(query, attached))
    marked_title = Snippet((0, len(title)), highlights(query, title) if query else []).pieces(title)
    return Hit(record, marked_title, _snippet(attached if is_attached else body, query), is_attached)


def _snippet(text: str, query: Query | None) -> Pieces:
    width = 160 if len(text.encode()) < 1.5 * len(text) else 80  # a Chinese character says about twice as much
    [snippet] = snippets(query, text, width=width) if query else [Snippet((0, width), [])]
    start, end = snippet.span
    return [*[("…", False)] * (start > 0), *snippet.pieces(text), *[("…", False)] * (end < len(text))]
