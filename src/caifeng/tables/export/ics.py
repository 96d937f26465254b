"""Events as an iCalendar file."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from icalendar import Calendar, Event

from caifeng.extract.dates import day_of
from caifeng.messages import Language, say
from caifeng.records import Record
from caifeng.tables.export.collection import Collection
from caifeng.tables.export.fields import fields_of, shown, worded
from caifeng.tables.export.identity import keyed
from caifeng.tables.export.text import as_text

_DEFAULT_ZONE = "Asia/Shanghai"
_DESCRIBED = ("presenters", "organizers", "age_limit", "capacity", "contacts", "fee", "signup", "signup_deadline")
_CLOSING = b"END:VCALENDAR\r\n"


def write(path: Path, collection: Collection, language: Language) -> None:
    with path.open("wb") as file:
        file.writelines(pieces(collection, language, say("export.calendar", language)))


def pieces(collection: Collection, language: Language, name: str) -> Iterator[bytes]:
    """Events go out one at a time, so that a large calendar is never in memory."""
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//caifeng//caifeng//EN")
    calendar.add("x-wr-calname", as_text(name))
    yield calendar.to_ical().removesuffix(_CLOSING)
    yield from (event.to_ical() for event in _events(collection, language))
    yield _CLOSING


def _events(collection: Collection, language: Language) -> Iterator[Event]:
    written: set[str] = set()  # two sources may hold the same page
    for key, record in keyed(record for record in collection.records if record.kind == "activity"):
        if key not in written and _has_start(record):
            written.add(key)
            yield _event(key, record, ZoneInfo(collection.zones.get(record.source, _DEFAULT_ZONE)), language)


def _has_start(record: Record) -> bool:
    start = record.fields.get("start")
    return isinstance(start, date) and date.min.year < start.year < date.max.year


def _event(key: str, record: Record, zone: ZoneInfo, language: Language) -> Event:
    start, end = _period(record.fields["start"], record.fields.get("end"), zone)
    properties = {
        "uid": f"{key}@caifeng",
        "dtstamp": (record.collected or datetime.now(UTC)).astimezone(UTC),
        "dtstart": start,
        "dtend": end,
        "summary": as_text(record.fields.get("name") or record.title),
        "location": _location(record),
        "categories": [worded("activity_type", record.fields.get("type") or "other", language)],
        "description": _description(record, language),
        "url": "".join(as_text(record.url).split()),
    }
    event = Event()
    for name, value in properties.items():
        if value:
            event.add(name, value)
    return event


def _period(start: date, end: date | None, zone: ZoneInfo) -> tuple[date, date | None]:
    """Instants in UTC or, when the notice gives no hours or only a last day, whole days."""
    last_day = max(day_of(start), day_of(end or start))
    if isinstance(start, datetime) and (isinstance(end, datetime) or last_day == start.date()):
        begins = _instant(start, zone)
        ends = _instant(end, zone) if isinstance(end, datetime) else begins
        return begins, (ends if ends > begins else None)
    return day_of(start), min(last_day, date.max - timedelta(1)) + timedelta(1)  # DTEND is the day after


def _instant(moment: datetime, zone: ZoneInfo) -> datetime:
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)


def _location(record: Record) -> str:
    venue, place = as_text(record.fields.get("venue")), as_text(record.fields.get("place"))
    # A room's name alone means little in a calendar that holds many venues.
    return place if venue in place else f"{place} ({venue})" if place else venue


def _description(record: Record, language: Language) -> str:
    facts = [
        say("export.labelled", language, label=say(f"field.{field.name}", language), value=text)
        for field in fields_of("activity")
        if field.name in _DESCRIBED and (text := as_text(shown(record, field, language)))
    ]
    parts = (record.fields.get("introduction"), "\n".join(facts), record.fields.get("remarks"), record.url)
    return "\n\n".join(as_text(part) for part in parts if part)
