"""The text of records, as search and analysis read it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any

from caifeng.records import Problem
from caifeng.store.models import Record
from caifeng.store.places import office_places, words_of_map
from caifeng.store.values import storable
from caifeng.text.places import Gazetteer

_LARGEST_ID = 2**63 - 1
_COLUMNS = ("id", "kind", "source_id", "title", "body", "fields", "corrections")


@dataclass(frozen=True, slots=True)
class Text:
    id: int
    kind: str
    source_id: int
    title: str
    body: str
    attached: str  # of a map, its regions and the other words that it is catalogued by

    @property
    def parts(self) -> tuple[str, str, str]:
        return self.title, self.body, self.attached

    @property
    def content(self) -> str:
        """Many a notice says only "see the attachment"."""
        return self.body if self.kind == "map" else f"{self.body}\n{self.attached}".strip()

    @property
    def whole(self) -> str:
        return f"{self.title}\n{self.content}"


def texts_of(ids: Iterable[int]) -> list[Text]:
    """In the order of their ids. What is in the trash has no text, and so is never analysed."""
    rows = Record.objects.filter(pk__in=list(ids), deleted=None).order_by("id")
    places = cache(office_places)
    return [_text(places, *row) for row in rows.values_list(*_COLUMNS)]


def text_of(record: Record) -> Text:
    return texts_from([record])[0]


def texts_from(records: Iterable[Record]) -> list[Text]:
    places = cache(office_places)
    return [_text(places, *attrgetter(*_COLUMNS)(record)) for record in records]


def _text(places: Callable[[], Gazetteer], *values: Any) -> Text:
    pk, kind, source_id, title, body, fields, corrections = values
    attached = words_of_map(fields, corrections, places()) if kind == "map" else fields.get("attachment_text")
    return Text(pk, kind, source_id, title or "", body, storable(str(attached or "")))


def find_record(number: int) -> Record:
    record = Record.objects.select_related("source").filter(pk=number).first() if 0 < number <= _LARGEST_ID else None
    if record is None or record.deleted:
        raise Problem("search.no_such_record", id=number)
    return record


def article_of(record: Record) -> Record:
    """The record that is analysed for this one: an event's article, or else itself."""
    if record.kind != "activity":
        return record
    return Record.objects.filter(source_id=record.source_id, kind="news", key=record.key).first() or record
