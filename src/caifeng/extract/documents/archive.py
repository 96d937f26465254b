"""Zipped XML, read as a stream and within the limits."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import IO, Literal, NamedTuple
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from caifeng.extract.documents.source import Unreadable
from caifeng.limits import KIB, Limits

_CHUNK = 64 * KIB
_HAS_PASSWORD = 0x1


class Event(NamedTuple):
    kind: Literal["start", "text", "end"]
    value: str  # the text, or the tag without its prefix
    attributes: dict[str, str]


class Archive:
    def __init__(self, content: bytes, limits: Limits) -> None:
        self._zip = ZipFile(BytesIO(content))
        self._limits = limits
        self.names = self._zip.namelist()

    def check(self) -> None:
        """Unpack everything once, keeping nothing: the sizes that an archive states may be false."""
        if len(self.names) > self._limits.archive_members:
            raise Unreadable("too_large")
        room = self._limits.archive_bytes
        for chunk in self._chunks():
            room -= len(chunk)
            if room < 0:
                raise Unreadable("too_large")

    def _chunks(self) -> Iterator[bytes]:
        for member in self._zip.infolist():
            if member.flag_bits & _HAS_PASSWORD:
                raise Unreadable("encrypted")
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile inflates the others without bound
                raise Unreadable("unsupported")
            with self._zip.open(member) as stream:
                yield from iter(partial(stream.read, _CHUNK), b"")

    def read(self, name: str, size: int | None = None) -> bytes:
        with self._zip.open(name) as stream:
            return stream.read(self._limits.archive_bytes if size is None else size)

    def events(self, name: str) -> Iterator[Event]:
        with self._zip.open(name) as stream:
            yield from xml_events(stream, self._limits)


def xml_events(stream: IO[bytes], limits: Limits) -> Iterator[Event]:
    depth = 0
    for event in _parse(stream):
        depth += (event.kind == "start") - (event.kind == "end")
        if depth > limits.data_depth:
            raise Unreadable("too_large")
        yield event


def _parse(stream: IO[bytes]) -> Iterator[Event]:
    events: list[Event] = []
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = lambda tag, values: events.append(_start(tag, values))
    parser.CharacterDataHandler = lambda text: events.append(Event("text", text, {}))
    parser.EndElementHandler = lambda tag: events.append(Event("end", _local(tag), {}))
    parser.EntityDeclHandler = _refuse_entity
    while chunk := stream.read(_CHUNK):
        parser.Parse(chunk)
        yield from events
        events.clear()
    parser.Parse(b"", True)
    yield from events


def _start(tag: str, attributes: dict[str, str]) -> Event:
    return Event("start", _local(tag), {_local(name): value for name, value in attributes.items()})


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _refuse_entity(*_declaration: object) -> None:
    raise Unreadable("broken")
