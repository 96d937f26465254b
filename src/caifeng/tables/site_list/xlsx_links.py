"""The links in an .xlsx file's cells, which calamine doesn't read, and the limits on its archive."""

import re
from collections import defaultdict
from collections.abc import Callable
from io import BytesIO
from posixpath import basename, dirname, join, normpath
from xml.parsers import expat
from zipfile import ZipFile

from caifeng.limits import MIB, Limits
from caifeng.records import Problem
from caifeng.tables.site_list.grid import Links, check_limit, column_letters

Attributes = dict[str, str]

MOST_CELLS = 5_000_000  # calamine keeps every cell up to the furthest one in memory, empty or not
_WORKBOOK = "xl/workbook.xml"
_REFERENCE = re.compile(r"\$?([A-Z]{1,3})\$?(\d{1,7})")
_HYPERLINK = re.compile(r'HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.I)


def read_links(data: bytes, file: str, limits: Limits) -> dict[str, Links]:
    """Each sheet's links, by the sheet's name."""
    with ZipFile(BytesIO(data)) as archive:
        _check_archive(archive, file, limits)
        archive.getinfo(_WORKBOOK)  # any other kind of archive would reach calamine unchecked
        parts = _relationships(archive, _WORKBOOK)
        return {
            sheet["name"]: _sheet_links(archive, normpath(join("/xl", parts[sheet["id"]])).lstrip("/"), file)
            for sheet in _elements(archive, _WORKBOOK, "sheet")
            if sheet.get("id") in parts
        }


def _check_archive(archive: ZipFile, file: str, limits: Limits) -> None:
    check_limit(file, "archive_members", len(archive.infolist()), limits)
    unpacked = 0
    for member in archive.infolist():
        with archive.open(member) as stream:  # really read, as the stated size may be false
            while chunk := stream.read(MIB):
                unpacked += len(chunk)
                check_limit(file, "archive_bytes", unpacked, limits)


def _sheet_links(archive: ZipFile, part: str, file: str) -> Links:
    scan = _SheetScan(_relationships(archive, part))
    _parse(archive, part, scan.start, scan.text)
    if (scan.last_row + 1) * (scan.last_column + 1) > MOST_CELLS:
        raise Problem("site_list.stray_cell", file=file, cell=f"{column_letters(scan.last_column)}{scan.last_row + 1}")
    return scan.links


class _SheetScan:
    """Collects a sheet's links, and how far its values reach."""

    def __init__(self, targets: dict[str, str]) -> None:
        self.links: Links = defaultdict(dict)
        self.last_row = self.last_column = 0
        self._targets = targets
        self._row = self._column = -1
        self._tag = ""

    def start(self, tag: str, attributes: Attributes) -> None:
        self._tag = tag
        if tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
        elif tag == "c":
            self._row, self._column = _position(attributes["r"]) if "r" in attributes else (self._row, self._column + 1)
        elif tag in ("v", "is", "f"):
            self.last_row, self.last_column = max(self.last_row, self._row), max(self.last_column, self._column)
        elif tag == "hyperlink" and (target := self._targets.get(attributes.get("id", ""))):
            row, column = _position(attributes["ref"])
            anchor = attributes.get("location")  # Excel keeps what follows "#" apart
            if column <= self.last_column:
                self.links[row][column] = f"{target}#{anchor}" if anchor else target

    def text(self, text: str) -> None:
        if self._tag == "f" and (formula := _HYPERLINK.search(text)):
            self.links[self._row][self._column] = formula[1]


def _position(reference: str) -> tuple[int, int]:
    if not (cell := _REFERENCE.match(reference.upper())):
        raise ValueError(reference)
    column = sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(cell[1])))
    return int(cell[2]) - 1, column - 1


def _relationships(archive: ZipFile, part: str) -> dict[str, str]:
    listed = _elements(archive, f"{dirname(part)}/_rels/{basename(part)}.rels", "Relationship")
    return {relationship["Id"]: relationship["Target"] for relationship in listed}


def _elements(archive: ZipFile, part: str, wanted: str) -> list[Attributes]:
    found: list[Attributes] = []
    _parse(archive, part, lambda tag, attributes: found.append(attributes) if tag == wanted else None)
    return found


def _parse(
    archive: ZipFile, part: str, start: Callable[[str, Attributes], None], text: Callable[[str], None] | None = None
) -> None:
    """Stream a part, if it exists, with namespace prefixes left off."""
    if part not in archive.NameToInfo:
        return
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = lambda tag, values: start(_local(tag), {_local(k): v for k, v in values.items()})
    parser.CharacterDataHandler = text
    parser.EntityDeclHandler = _refuse_entities
    with archive.open(part) as stream:
        parser.ParseFile(stream)


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _refuse_entities(name: str, *_declaration: object) -> None:
    raise ValueError(f"XML entity {name}")
