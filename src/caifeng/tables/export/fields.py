"""Every field that an export shows: one table, which all the formats read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from caifeng.messages import Language, catalogue, say
from caifeng.records import KINDS, Record

Style = Literal["text", "date", "number", "year", "link"]


@dataclass(frozen=True, slots=True)
class Field:
    name: str  # an attribute of `Record` or a key of its `fields`; the heading is the message `field.<name>`
    kinds: tuple[str, ...]
    width: int  # in Latin letters; a Chinese character takes two
    style: Style = "text"
    many: bool = False  # holds a list
    rated: bool = False  # has a fill rate
    derived: bool = False  # counted from what was collected, not stated by the site
    words: str = ""  # the message file that words its values


NEWS, ACTIVITY, PROFILE, MAP, ITEM = ("news",), ("activity",), ("profile",), ("map",), ("item",)

# A kind's sheet shows its fields in this order.
FIELDS = (
    Field("source", KINDS, 24),
    Field("name", ACTIVITY + PROFILE + MAP, 34, rated=True),
    Field("type", ACTIVITY, 13, words="activity_type"),
    Field("start", ACTIVITY, 17, "date", rated=True),
    Field("end", ACTIVITY, 17, "date", rated=True),
    Field("place", ACTIVITY, 24, rated=True),
    Field("presenters", ACTIVITY, 16, many=True, rated=True),
    Field("presenter_introduction", ACTIVITY, 32, rated=True),
    Field("organizers", ACTIVITY, 26, many=True, rated=True),
    Field("age_limit", ACTIVITY, 16, rated=True),
    Field("capacity", ACTIVITY, 13, "number", rated=True),
    Field("contacts", ACTIVITY, 20, many=True, rated=True),
    Field("fee", ACTIVITY, 12, rated=True),
    Field("signup", ACTIVITY, 28, rated=True),
    Field("signup_deadline", ACTIVITY, 17, "date", rated=True),
    Field("attendance", ACTIVITY, 16, "number", rated=True),
    Field("province", PROFILE, 14, rated=True),
    Field("city", PROFILE, 14, rated=True),
    Field("founded", PROFILE, 14, "year", rated=True),
    Field("area_m2", PROFILE, 19, "number", rated=True),
    Field("collection_size", PROFILE, 19, "number", rated=True),
    Field("staff_count", PROFILE, 14, "number", rated=True),
    Field("branch_count", PROFILE, 14, "number", rated=True),
    Field("yearly_visitors", PROFILE, 19, "number", rated=True),
    Field("activity_count", PROFILE, 28, "number", derived=True),
    Field("news_count", PROFILE, 28, "number", derived=True),
    Field("introduction", ACTIVITY + PROFILE, 60, rated=True),
    Field("remarks", ACTIVITY, 24, rated=True),
    Field("stage", ACTIVITY, 13, words="stage"),
    Field("title", NEWS + ACTIVITY + MAP, 48, rated=True),
    Field("region", MAP, 16, rated=True),
    Field("regions", MAP, 26),
    Field("year", MAP, 10, "year", rated=True),
    Field("scale", MAP, 14, "number", rated=True),
    Field("publisher", MAP, 26, rated=True),
    Field("format", MAP, 12),
    Field("size", MAP, 16, "number"),
    Field("published", NEWS + ACTIVITY, 17, "date", rated=True),
    Field("column", NEWS + ACTIVITY + MAP, 14),
    Field("venue", ACTIVITY, 22),
    Field("credit", NEWS + ACTIVITY, 18, rated=True),
    Field("author", NEWS, 12, rated=True),
    Field("body", NEWS + MAP, 70, rated=True),
    Field("url", KINDS, 40, "link"),
    Field("flags", NEWS + ACTIVITY + MAP, 24, many=True, words="flag"),
    Field("linked_urls", ACTIVITY, 40, "link", many=True),
    Field("filled", ACTIVITY, 44),
    Field("attachment_names", NEWS, 26, many=True),
    Field("attachments", NEWS, 40, "link", many=True),
    Field("images", NEWS, 40, "link", many=True),
    Field("attachment_text", NEWS, 40),
    Field("document_number", NEWS, 22),
    Field("issuer", NEWS, 22),
    Field("signed", NEWS, 17, "date"),
    Field("clicks", NEWS + ACTIVITY, 12, "number"),
    Field("service", MAP, 14),
    Field("version", MAP, 12),
    Field("bbox", MAP, 30, rated=True),
    Field("position", MAP, 28),
    Field("formats", MAP, 24, many=True),
    Field("crs", MAP, 24, many=True),
    Field("rights", MAP, 24),
    Field("listed_on", MAP, 40, "link"),
    Field("thumbnail", MAP, 40, "link"),
    Field("wrapper", ITEM, 16),
    Field("collected", KINDS, 17, "date"),
    Field("group", KINDS, 12),
)

# Only in an export that asks for analysis.
ANALYSIS_FIELDS = (
    Field("topics", KINDS, 20, many=True),
    Field("tone", KINDS, 12, words="tone"),
    Field("keywords", KINDS, 36, many=True),
    Field("summary", KINDS, 60),
)

RECORD_ATTRIBUTES = frozenset(Record.__slots__)


@cache
def fields_of(kind: str, analysed: bool = False) -> tuple[Field, ...]:
    fields = [field for field in FIELDS + ANALYSIS_FIELDS * analysed if kind in field.kinds]
    return _of_map(fields) if kind == "map" else tuple(fields)


def _of_map(fields: list[Field]) -> tuple[Field, ...]:
    """A layer's name stands with its service, and it has keywords of its own."""
    by_name = {field.name: field for field in (*fields, *ANALYSIS_FIELDS)}
    names = [field.name for field in fields if field.name not in ("name", "keywords")]
    at = names.index("bbox")
    return tuple(by_name[name] for name in (*names[:at], "name", "keywords", *names[at:]))


def is_analysed(record: Record) -> bool:
    return all(field.name in record.fields for field in ANALYSIS_FIELDS)


def value_of(record: Record, field: Field) -> Any:
    return getattr(record, field.name) if field.name in RECORD_ATTRIBUTES else record.fields.get(field.name)


def shown(record: Record, field: Field, language: Language) -> Any:
    """The value for people to read: codes are worded and lists joined. Dates and numbers stay so."""
    value = value_of(record, field)
    if field.name in ("region", "regions") and (regions := record.fields.get("regions")):
        own, *above = regions[language]
        return own if field.name == "region" else say("export.separator", language).join(above)
    if field.name in ("bbox", "position") and value:
        return ", ".join(f"{degrees:.6f}".rstrip("0").rstrip(".") for degrees in value)
    if isinstance(value, Mapping):
        return _origins(value, language)
    if isinstance(value, list | tuple):
        separator = "\n" if field.style == "link" else say("export.separator", language)
        return separator.join(worded(field.words, str(item), language) for item in value if item is not None)
    return worded(field.words, value, language) if field.words and value else value


def item_values(record: Record, language: Language) -> dict[str, Any]:
    """An item's own columns, which its wrapper names."""
    separator = say("export.separator", language)
    values = record.fields.get("values", {})
    return {name: separator.join(value) if isinstance(value, list) else value for name, value in values.items()}


def _origins(filled: Mapping[str, str], language: Language) -> str:
    """A line for each notice, naming the fields that it supplied."""
    names: dict[str, list[str]] = {}
    for name, url in filled.items():
        names.setdefault(url, []).append(worded("field", name, language))
    return "\n".join(f"{say('export.separator', language).join(names[url])} ← {url}" for url in names)


def worded(subject: str, code: str, language: Language) -> str:
    """A code's message or, when it has none, the code: an unknown one must not cost the user an export."""
    if not subject:
        return code
    return catalogue(subject).get(code.removeprefix(f"{subject}."), {}).get(language, code)


def detail_headings(names: Iterable[str], taken: Iterable[str], language: Language) -> list[str]:
    """Headings for the site list's own columns, marked where one of ours has the same name."""
    ours = {heading.casefold() for heading in taken}
    return [say("sheet.from_list", language, name=name) if name.casefold() in ours else name for name in names]
