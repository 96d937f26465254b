"""Records and filters as programs see them, in REST and MCP alike."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from typing import Annotated, Any, Self
from urllib.parse import urlencode

from pydantic import BaseModel, ConfigDict, Field

from caifeng.records import Kind
from caifeng.store import models
from caifeng.store.analysis import findings_of
from caifeng.store.filter_query import filter_from_query
from caifeng.store.filters import Filter
from caifeng.store.records import as_value, published_of
from caifeng.store.search import hits
from caifeng.tables.export.jsonl import plain
from caifeng.text.tone import Label

Id = Annotated[int, Field(ge=1, le=2**53 - 1)]
Name = Annotated[str, Field(max_length=200)]
Published = Annotated[str | None, Field(description="A day, or a day and time, as the page shows it; no zone")]


class Selection(BaseModel):
    """A record must meet every part that is given, and any one value of a part."""

    model_config = ConfigDict(extra="forbid")
    kind: list[Kind] = Field(
        default=[], description="An article is `news`, and each event that it tells of an `activity`"
    )
    source: list[Id] = Field(default=[], max_length=200)
    group: list[Name] = Field(default=[], max_length=200, description="Of sources")
    topic: list[Id] = Field(default=[], max_length=200, description="Each with its subtopics")
    tone: list[Label] = Field(default=[])
    since: date | None = Field(default=None, description="The first day of publication")
    until: date | None = Field(default=None, description="The last day of publication")
    held_since: date | None = Field(default=None, description="Keeps only events that are on from this day")
    held_until: date | None = Field(default=None, description="Keeps only events that are on up to this day")

    def filter(self, words: str = "") -> Filter:
        parts = self.model_dump(include=set(Selection.model_fields), exclude_none=True)
        return filter_from_query(urlencode(parts | {"q": words}, doseq=True, errors="replace"))


class Record(BaseModel):
    id: int
    kind: Kind
    source: int
    url: str
    title: str | None
    published: Published
    column: str
    body: str
    fields: dict[str, Any] = Field(description="The values of its kind, such as an activity's `start` and `place`")
    flags: list[str]
    collected: datetime
    updated: datetime

    @classmethod
    def of(cls, row: models.Record, source: models.Source, **more: Any) -> Self:
        value = as_value(row, source)
        own = {
            name: plain(getattr(value, name))
            for name in ("kind", "url", "title", "published", "column", "body", "fields", "flags")
        }
        return cls(id=row.pk, source=source.pk, collected=row.collected, updated=row.updated, **own, **more)


class AnalysedRecord(Record):
    summary: str
    keywords: list[str]
    tone: Label
    topics: list[str]
    reprints: list[int] = Field(description="The other records that tell the same story, the earliest first")


class Hit(BaseModel):
    id: int
    kind: Kind
    source: int
    url: str
    title: str | None
    published: Published
    snippet: str = Field(description="Plain text around the first match")


def records_of(rows: Iterable[models.Record]) -> list[Record]:
    rows = list(rows)
    sources = models.Source.objects.in_bulk({row.source_id for row in rows})
    return [Record.of(row, sources[row.source_id]) for row in rows if row.source_id in sources]


def analysed(row: models.Record) -> AnalysedRecord:
    found = findings_of(row)
    reprints = [other.pk for other in found.printings if other != found.article]
    analysis = {"summary": found.summary, "keywords": found.keywords, "topics": found.topics, "reprints": reprints}
    return AnalysedRecord.of(row, row.source, tone=found.tone.label, **analysis)


def hits_of(ids: Sequence[int], words: str) -> list[Hit]:
    return [
        Hit(
            **{name: getattr(hit.record, name) for name in ("id", "kind", "url", "title")},
            source=hit.record.source_id,
            published=plain(published_of(hit.record)),
            snippet="".join(text for text, _ in hit.snippet),
        )
        for hit in hits(ids, words)
    ]
