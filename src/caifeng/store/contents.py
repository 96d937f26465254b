"""What a record says, as plain JSON: the form in which it is corrected, compared and kept as a version."""

from datetime import date, datetime, time
from html import escape
from typing import Any, TypedDict, cast

from caifeng import records
from caifeng.store.models import Record
from caifeng.store.models.records import COLUMN_LENGTH
from caifeng.store.values import parse_moment, storable, to_json

ITEM_VALUE = "values."  # before the name of one of an item's own fields
SHARED = ("title", "published", "credit", "body", "url", "column")  # by an article and its events
IN_TIME = ("first_day", "first_time", "last_day")
WRITTEN = [
    *("url", "title", "day", "time", *IN_TIME, "column", "flags"),
    *("body", "fields", "evidence", "corrections", "extracted"),
]

_ATTRIBUTES = ("title", "published", "url", "column", "flags", "body")

Corrections = dict[str, dict[str, Any]]


class Content(TypedDict):
    url: str
    title: str | None
    published: str | None
    column: str
    flags: list[str]
    body: str
    fields: dict[str, Any]
    evidence: list[list[Any]]


def extraction(record: records.Record) -> Content:
    return Content(
        url=storable(record.url),
        title=record.title and storable(record.title),
        published=record.published.isoformat() if record.published else None,
        column=storable(record.column),
        flags=record.flags,
        body=storable(record.body),
        fields=to_json(record.fields),
        evidence=[[e.field, e.text, e.rule, e.where, list(e.span) if e.span else None] for e in record.evidence],
    )


def content_of(row: Record) -> Content:
    published = datetime.combine(row.day, row.time) if row.day and row.time is not None else row.day
    return Content(
        url=row.url,
        title=row.title,
        published=published.isoformat() if published else None,
        column=row.column,
        flags=row.flags,
        body=row.body,
        fields=row.fields,
        evidence=row.evidence,
    )


def extracted_of(row: Record) -> Content:
    return cast(Content, row.extracted) if row.extracted else content_of(row)


def values_in(content: Content) -> dict[str, Any]:
    """Every value by its field's name. The markup is left out: it only repeats the body."""
    own = {name: value for name, value in content["fields"].items() if name not in ("html", "values")}
    item = {ITEM_VALUE + name: value for name, value in content["fields"].get("values", ())}
    return {name: cast(dict[str, Any], content)[name] for name in _ATTRIBUTES} | own | item


def shown_values(row: Record) -> dict[str, Any]:
    """With what an event's other notices add."""
    return values_in(content_of(row)) | (row.linked or {})


def put(row: Record, extracted: Content, corrections: Corrections | None = None) -> None:
    """Set the row's columns to what was extracted, with the corrections laid over it."""
    row.corrections, row.extracted = (corrections, extracted) if corrections else (None, None)
    content = _corrected(extracted, corrections) if corrections else extracted
    row.url, row.title, row.body = content["url"], content["title"], content["body"]
    row.column, row.flags = content["column"][:COLUMN_LENGTH], content["flags"]
    row.fields, row.evidence = content["fields"], content["evidence"]
    row.day, row.time = _day_and_time(content["published"])
    place_in_time(row)


def place_in_time(row: Record) -> None:
    values = row.fields | (row.linked or {}) if row.kind == "activity" else {}
    start = values.get("start")
    row.first_day, row.first_time = _day_and_time(start)
    row.last_day = _day_and_time(max(values.get("end") or start, start))[0] if start else None


def _day_and_time(text: str | None) -> tuple[date | None, time | None]:
    moment = parse_moment(text)
    return (moment.date(), moment.time()) if isinstance(moment, datetime) else (moment, None)


def paragraphs(body: str) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in body.split("\n") if line.strip())


def _corrected(extracted: Content, corrections: Corrections) -> Content:
    content: dict[str, Any] = {**extracted, "fields": dict(extracted["fields"])}
    for name, correction in corrections.items():
        if name.startswith(ITEM_VALUE):
            _set_item_value(content, name.removeprefix(ITEM_VALUE), correction["value"], "title" in corrections)
        else:
            (content if name in _ATTRIBUTES else content["fields"])[name] = correction["value"]
    if "body" in corrections and "html" in content["fields"]:
        content["fields"]["html"] = paragraphs(content["body"])
    wrong = {name.removeprefix(ITEM_VALUE) for name in corrections}
    content["evidence"] = [_moved(e, extracted, content) for e in extracted["evidence"] if e[0] not in wrong]
    return cast(Content, content)


def _set_item_value(content: dict[str, Any], name: str, value: Any, has_own_title: bool) -> None:
    """An item's body and title are made of its values, and search reads those."""
    values = dict(content["fields"].get("values", ()))
    if not has_own_title and content["title"] and content["title"] == values.get(name):
        content["title"] = _as_text(value) or None
    values[name] = value
    content["fields"]["values"] = [list(pair) for pair in values.items()]
    content["body"] = "\n".join(f"{field}: {text}" for field, held in values.items() if (text := _as_text(held)))


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        return str(value["date"])
    return "\n".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)


def _moved(evidence: list[Any], extracted: Content, content: dict[str, Any]) -> list[Any]:
    """A span follows its words to their nearest place in a corrected text, or goes if they have gone."""
    *named, where, span = evidence
    if not span or where not in ("title", "body"):
        return evidence
    words, text = (cast(dict[str, Any], extracted)[where] or "")[span[0] : span[1]], content[where] or ""
    places = [at for at in (text.rfind(words, 0, span[1]), text.find(words, span[0])) if at >= 0]
    start = min(places, key=lambda at: abs(at - span[0]), default=None)
    return [*named, where, None if start is None else [start, start + len(words)]]
