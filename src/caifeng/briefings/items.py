"""Items made from records, and what each prints."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime

from caifeng.briefings.paper import Entry, day_words
from caifeng.messages import Language, say
from caifeng.store.bulk import chunks
from caifeng.store.models import Record, Source
from caifeng.store.models.briefings import BriefingItem, Recipe
from caifeng.store.sources import display_name
from caifeng.store.values import from_json
from caifeng.text.summaries import summary
from caifeng.urls import digest, page_key

_SUMMARY_LENGTHS = (200, 400)  # in Chinese, and in a script whose characters say half as much
_SUMMARISED = 4000  # characters from the start, where news has its point


def records_for(ids: Sequence[int], with_text: bool = True) -> Iterator[Record]:
    """In this order, a few at a time, each with its source."""
    sources = Source.objects.in_bulk()
    rows = Record.objects.defer("evidence") if with_text else Record.objects.defer("evidence", "body", "fields")
    for chunk in chunks(ids):
        for record in filter(None, map(rows.in_bulk(chunk).get, chunk)):
            record.source = sources.get(record.source_id) or record.source
            yield record


def key_of(record: Record) -> str:
    """An article has one key whichever source, or pasted link, brought it."""
    page = page_key(record.url) if record.url else record.key
    return page if record.kind == "news" else digest(f"{page} {record.kind} {record.position}".encode())


def item_from(record: Record, language: Language) -> BriefingItem:
    fields = from_json(record.fields | (record.linked or {}))
    is_event, credit = record.kind == "activity", fields.get("credit") or ""
    return BriefingItem(
        record_id=record.pk,
        key=key_of(record),
        title=(fields.get("name") if is_event else None) or record.title or record.url,
        source=display_name(record.source) if record.source.url else credit,  # "entered by hand" is no source
        credit=credit,
        column=record.column,
        day=record.day,
        url=record.url,
        body=record.body,
        text="\n".join(_event_lines(fields, language)) or None if is_event else None,
    )


def text_of(item: BriefingItem, is_full_text: bool) -> str:
    if item.text is not None:
        return item.text
    if is_full_text:
        return item.body
    opening = item.body[:_SUMMARISED]
    length = _SUMMARY_LENGTHS[len(opening.encode()) < 1.5 * len(opening)]
    return opening if len(opening) <= length else summary(opening, item.title, length)  # a short notice is all facts


def entry_of(item: BriefingItem, recipe: Recipe) -> Entry:
    text = "" if recipe.kind == "catalogue" else text_of(item, recipe.is_full_text)
    return Entry(item.title, text, item.section, item.source, item.credit, item.column, item.day, item.url)


def _event_lines(fields: dict[str, object], language: Language) -> Iterator[str]:
    if isinstance(start := fields.get("start"), date):
        yield say("briefing_paper.event_time", language, value=_when(start, fields.get("end"), language))
    if place := fields.get("place"):
        yield say("briefing_paper.event_place", language, value=place)
    if introduction := fields.get("introduction"):
        yield str(introduction)


def _when(start: date, end: object, language: Language) -> str:
    def hour(moment: date) -> str:
        return f" {moment:%H:%M}" if isinstance(moment, datetime) else ""

    first = day_words(start, language) + hour(start)
    if not isinstance(end, date):
        return first
    last = hour(end).strip() if end.toordinal() == start.toordinal() else day_words(end, language) + hour(end)
    return say("briefing_paper.period", language, since=first, until=last) if last else first
