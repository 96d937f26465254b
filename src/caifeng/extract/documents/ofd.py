"""OFD (GB/T 33190), the fixed-layout format of Chinese government offices. Its lengths are millimetres."""

from collections.abc import Iterable, Iterator
from posixpath import dirname, join, normpath

from caifeng.extract.documents.archive import Archive, Event
from caifeng.extract.documents.paragraphs import read_pages
from caifeng.extract.documents.printed import Page, Piece, in_reading_order, lines_as_drawn

_A4_WIDTH = 210


def read_ofd(archive: Archive) -> Iterator[str]:
    pages = (page for root in _texts(archive.events("OFD.xml"), "DocRoot") for page in _pages(archive, root))
    yield from read_pages(_page(archive.events(page)) for page in _once(pages))


def _page(events: Iterable[Event]) -> Page:
    return Page(list(lines_as_drawn(in_reading_order(_pieces(events)))), _A4_WIDTH)


def _once(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _texts(events: Iterable[Event], tag: str) -> list[str]:
    found, inside = [], False
    for kind, value, _ in events:
        if kind != "text":
            inside = (kind, value) == ("start", tag)
        elif inside:
            found.append(value.strip().lstrip("/"))
    return _once(found)


def _pages(archive: Archive, root: str) -> Iterator[str]:
    for kind, tag, attributes in archive.events(root):
        if (kind, tag) == ("start", "Page"):
            yield normpath(join(dirname(root), attributes["BaseLoc"])).lstrip("/")


def _pieces(events: Iterable[Event]) -> Iterator[Piece]:
    holder: dict[str, str] = {}
    code: dict[str, str] = {}
    parts: list[str] = []
    for kind, value, attributes in events:
        if kind == "text":
            parts.append(value)
        elif (kind, value) == ("start", "TextObject"):
            holder = attributes
        elif (kind, value) == ("start", "TextCode"):
            code, parts = attributes, []
        elif value == "TextCode":
            yield _piece("".join(parts), holder, code)


def _piece(text: str, holder: dict[str, str], code: dict[str, str]) -> Piece:
    left, top, width, _height = map(float, holder["Boundary"].split())
    x_scale, _, _, y_scale, x_shift, y_shift = map(float, holder.get("CTM", "1 0 0 1 0 0").split())
    size = float(holder["Size"]) * abs(y_scale)
    start = left + float(code.get("X", 0)) * x_scale + x_shift
    baseline = top + float(code.get("Y", 0)) * y_scale + y_shift
    ems = [0.5 if character.isascii() else 1 for character in text]
    length = _advance(code["DeltaX"]) * x_scale + sum(ems[-1:]) * size if "DeltaX" in code else sum(ems) * size
    return Piece(text, start, baseline - size, min(start + length, left + width), baseline)


def _advance(deltas: str) -> float:
    """The sum of the steps between characters, where `g 3 5.6` is three steps of 5.6."""
    total, steps = 0.0, iter(deltas.split())
    for step in steps:
        total += float(next(steps)) * float(next(steps)) if step == "g" else float(step)
    return total
