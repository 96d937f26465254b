"""The links in an .xlsx file's cells, which calamine doesn't read, and the limits on its archive."""

import re
from collections import defaultdict
from collections.abc import Iterable
from posixpath import basename, dirname, join, normpath

from xlsxwriter.utility import xl_cell_to_rowcol

from caifeng.extract.documents.archive import Archive, Event
from caifeng.extract.documents.sheets import MOST_CELLS, Position, xlsx_positions
from caifeng.extract.documents.source import Unreadable
from caifeng.limits import Limits
from caifeng.records import Problem
from caifeng.tables.site_list.grid import Links, check_limit, column_letters

_WORKBOOK = "xl/workbook.xml"
_REFERENCE = re.compile(r"\$?[A-Z]{1,3}\$?\d{1,7}")
_HYPERLINK = re.compile(r'HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.I)


def read_links(data: bytes, file: str, limits: Limits) -> dict[str, Links]:
    """Each sheet's links, by the sheet's name."""
    archive = Archive(data, limits)
    _check_archive(archive, file, limits)
    parts = _relationships(archive, _WORKBOOK)
    return {
        sheet["name"]: _sheet_links(archive, normpath(join("/xl", parts[sheet["id"]])).lstrip("/"), file)
        for sheet in _elements(archive, _WORKBOOK, "sheet")
        if sheet.get("id") in parts
    }


def _check_archive(archive: Archive, file: str, limits: Limits) -> None:
    check_limit(file, "archive_members", len(archive.names), limits)
    try:
        archive.check()
    except Unreadable as error:
        if error.fault != "too_large":
            raise
        raise Problem("site_list.too_large", file=file, name="archive_bytes", value=limits.archive_bytes) from None
    if _WORKBOOK not in archive.names:  # any other kind of archive would reach calamine unchecked
        raise Unreadable("unsupported")


def _sheet_links(archive: Archive, part: str, file: str) -> Links:
    scan = _SheetScan(_relationships(archive, part))
    for row, column in xlsx_positions(map(scan.note, _events(archive, part))):
        scan.reach(row, column)
    if scan.rows * scan.columns > MOST_CELLS:
        raise Problem("site_list.stray_cell", file=file, cell=f"{column_letters(scan.columns - 1)}{scan.rows}")
    return scan.links


class _SheetScan:
    """Collects a sheet's links, and how far its values reach."""

    def __init__(self, targets: dict[str, str]) -> None:
        self.links: Links = defaultdict(dict)
        self.rows = self.columns = 0
        self._targets = targets
        self._cell: Position = (1, 1)
        self._formula: list[str] | None = None

    def reach(self, row: int, column: int) -> None:
        self._cell = row, column
        self.rows, self.columns = max(self.rows, row), max(self.columns, column)

    def note(self, event: Event) -> Event:
        match event:
            case ("start", "f", _):
                self._formula = []
            case ("text", text, _) if self._formula is not None:
                self._formula.append(text)
            case ("end", "f", _):
                if formula := _HYPERLINK.search("".join(self._formula or ())):
                    self._link(self._cell, formula[1])
                self._formula = None
            case ("start", "hyperlink", link) if target := self._targets.get(link.get("id", "")):
                anchor = link.get("location")  # Excel keeps what follows "#" apart
                self._link(_first_cell(link["ref"]), f"{target}#{anchor}" if anchor else target)
        return event

    def _link(self, cell: Position, target: str) -> None:
        row, column = cell
        if column <= self.columns:
            self.links[row - 1][column - 1] = target


def _first_cell(cells: str) -> Position:
    if not (cell := _REFERENCE.match(cells.upper())):
        raise Unreadable("broken")
    row, column = xl_cell_to_rowcol(cell[0])
    return row + 1, column + 1


def _relationships(archive: Archive, part: str) -> dict[str, str]:
    listed = _elements(archive, f"{dirname(part)}/_rels/{basename(part)}.rels", "Relationship")
    return {relationship["Id"]: relationship["Target"] for relationship in listed}


def _elements(archive: Archive, part: str, tag: str) -> list[dict[str, str]]:
    return [event.attributes for event in _events(archive, part) if (event.kind, event.value) == ("start", tag)]


def _events(archive: Archive, part: str) -> Iterable[Event]:
    return archive.events(part) if part in archive.names else ()
