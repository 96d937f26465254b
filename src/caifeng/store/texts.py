"""The text of records, as search and analysis read it."""

from collections.abc import Iterable
from dataclasses import dataclass

from caifeng.records import Problem
from caifeng.store.models import Record
from caifeng.store.values import storable

_LARGEST_ID = 2**63 - 1


@dataclass(frozen=True, slots=True)
class Text:
    id: int
    kind: str
    source_id: int
    title: str
    body: str
    attached: str

    @property
    def parts(self) -> tuple[str, str, str]:
        return self.title, self.body, self.attached

    @property
    def content(self) -> str:
        """Many a notice says only "see the attachment"."""
        return f"{self.body}\n{self.attached}".strip()

    @property
    def whole(self) -> str:
        return f"{self.title}\n{self.content}"


def texts_of(ids: Iterable[int]) -> list[Text]:
    """In the order of their ids. What is in the trash has no text, and so is never analysed."""
    rows = Record.objects.filter(pk__in=list(ids), deleted=None).order_by("id")
    return [_text(*row) for row in rows.values_list("id", "kind", "source_id", "title", "body", "fields")]


def text_of(record: Record) -> Text:
    return _text(record.pk, record.kind, record.source_id, record.title, record.body, record.fields)


def _text(pk: int, kind: str, source_id: int, title: str | None, body: str, fields: dict[str, object]) -> Text:
    return Text(pk, kind, source_id, title or "", body, storable(str(fields.get("attachment_text") or "")))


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
