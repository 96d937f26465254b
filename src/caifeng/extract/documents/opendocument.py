"""OpenDocument text, sheets and slides. A sheet is read as markup, so a far-off cell costs nothing."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from caifeng.extract.documents.archive import Archive, Event
from caifeng.extract.documents.flow import OPEN_DOCUMENT, read_flow
from caifeng.extract.documents.sheets import cell_text
from caifeng.extract.documents.source import Unreadable

_MANIFEST = "META-INF/manifest.xml"
_MOST_REPEATS = 20


def read_open_document(archive: Archive) -> Iterator[str]:
    if _MANIFEST in archive.names and any(event.value == "encryption-data" for event in archive.events(_MANIFEST)):
        raise Unreadable("encrypted")
    yield from read_flow(_with_plain_cells(archive.events("content.xml")), OPEN_DOCUMENT)


def _with_plain_cells(events: Iterator[Event]) -> Iterator[Event]:
    """Write out the cells that are stored once for several columns, and dates whatever their display format."""
    for event in events:
        repeats, day = event.attributes.get("number-columns-repeated"), event.attributes.get("date-value")
        if event.value not in OPEN_DOCUMENT.cells or not (repeats or day):
            yield event
            continue
        shown = _text_until(event.value, events)
        text = cell_text(datetime.fromisoformat(day)) if day else shown
        cell = [event, Event("text", text, {}), Event("end", event.value, {})]
        yield from cell * min(int(repeats or 1), _MOST_REPEATS)


def _text_until(tag: str, events: Iterable[Event]) -> str:
    parts = []
    for kind, value, _ in events:
        if (kind, value) == ("end", tag):
            break
        parts.append(value if kind == "text" else " " * (value == "p"))
    return "".join(parts)
