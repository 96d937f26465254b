"""Records as the rows of a list: a template includes `records/row.html` for each `row` of `rows_of`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse

from caifeng.store.contents import ITEM_VALUE, shown_values
from caifeng.store.models import Record, User
from caifeng.store.reading import favourites_among
from caifeng.store.reprints import printing_counts
from caifeng.store.search import Hit, Pieces, hits
from caifeng.store.sources import source_names
from caifeng.store.values import parse_moment
from caifeng.tables.export.fields import FIELDS, worded
from caifeng.tables.export.text import as_text
from caifeng.text.search import Snippet, highlights, parse
from caifeng.web.words import language, t

FIELD = {field.name: field for field in FIELDS}


@dataclass(frozen=True, slots=True)
class Row:
    id: int
    url: str  # of its page here
    kind: str
    title: Pieces
    snippet: Pieces
    source: str
    column: str
    published: date | None
    badges: list[tuple[str, str]]  # each with its style
    when: str  # of an event
    place: str
    is_favourite: bool
    record: Record


def rows_of(ids: Sequence[int], user: User, words: str = "") -> list[Row]:
    """In the order of `ids`, with `words` highlighted, in the same few queries however many they are."""
    if not (found := hits(ids, words)):
        return []
    names = source_names(hit.record.source_id for hit in found)
    favourites, printings = favourites_among(user, ids), printing_counts(ids)
    start, end = reverse("records"), f"?{urlencode({'q': words})}" if words else ""
    return [
        Row(
            id=record.pk,
            url=f"{start}{record.pk}/{end}",
            kind=record.kind,
            title=_title(hit, words),
            snippet=[(t(hit.snippet_label), False), *hit.snippet] if hit.is_in_attachment else hit.snippet,
            source=names.get(record.source_id, ""),
            column=record.column,
            published=record.day,
            badges=badges_of(record, printings.get(record.pk, 0)),
            when=held_text(record),
            place=(_fields(record).get("place") or "") if record.kind == "activity" else "",
            is_favourite=record.pk in favourites,
            record=record,
        )
        for hit in found
        for record in [hit.record]
    ]


def heading_of(record: Record) -> str:
    name = None if record.kind == "map" else _fields(record).get("name")  # a layer's is for programs
    return name or record.title or t("search.untitled")


def held_text(record: Record) -> str:
    if not record.first_day:
        return ""
    start = f"{record.first_day}" if record.first_time is None else f"{record.first_day} {record.first_time:%H:%M}"
    return start if record.last_day == record.first_day else f"{start} – {record.last_day}"


def badges_of(record: Record, printings: int = 0) -> list[tuple[str, str]]:
    kind = [(t(f"kind.{record.kind}"), "accent")] if record.kind != "news" else []
    reprints = [(t("browse.printings", count=printings), "")] if printings else []
    flags = [(worded("flag", flag, language()), "" if flag == "reprint" else "warn") for flag in record.flags]
    return [*kind, *reprints, *flags, *([(t("record.corrected"), "good")] if record.corrections else [])]


def highlighted(text: str, words: str) -> Pieces:
    query = parse(words)
    return Snippet((0, len(text)), highlights(query, text) if query else []).pieces(text)


def label_of(name: str) -> str:
    return name.removeprefix(ITEM_VALUE) if name.startswith(ITEM_VALUE) else worded("field", name, language())


def value_text(name: str, value: Any) -> str:
    """A stored value for people to read: codes are worded, lists joined, and large numbers grouped."""
    field = FIELD.get(name)
    if isinstance(value, list):
        return t("export.separator").join(value_text(name, part) for part in value)
    if isinstance(value, dict):
        return as_text(parse_moment(value.get("date")))
    if field is None or value in (None, ""):
        return as_text(value)
    if field.style == "date":
        return as_text(parse_moment(value))
    if field.style == "number":
        return f"{round(value, 2):,}".removesuffix(".0")
    return worded(field.words, as_text(value), language())


def cells_of(record: Record, names: Sequence[str]) -> list[str]:
    values = shown_values(record)
    return [value_text(name, values.get(name)) for name in names]


def _fields(record: Record) -> dict[str, Any]:
    return dict(record.fields | (record.linked or {}))


def _title(hit: Hit, words: str) -> Pieces:
    return hit.title if (heading := heading_of(hit.record)) == hit.record.title else highlighted(heading, words)
