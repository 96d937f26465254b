"""Excel workbooks, a row a line.

calamine holds every cell up to the furthest one in memory, and ends the process if it can't, so a sheet's reach is
measured first.
"""

import re
import struct
from collections.abc import Iterable, Iterator
from datetime import datetime, time, timedelta
from io import BytesIO

from python_calamine import CalamineWorkbook, PasswordError, SheetVisibleEnum

from caifeng.extract.documents.archive import Archive, Event
from caifeng.extract.documents.source import Unreadable
from caifeng.extract.documents.text import aligned, row_line

MOST_CELLS = 5_000_000
_REFERENCE = re.compile(r"([A-Z]+)(\d+)")
_XML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
# Record types of [MS-XLS].
_PASSWORD, _DIMENSIONS, _NUMBERS = 0x002F, 0x0200, 0x00BD
_VALUES = {0x0006, 0x00D6, 0x00FD, 0x0203, 0x0204, 0x0205, 0x027E}

Position = tuple[int, int]  # row and column, from 1


def read_xlsx(archive: Archive, content: bytes) -> Iterator[str]:
    for name in archive.names:
        if _XML.match(archive.read(name, 100)):
            _check_reach(xlsx_positions(archive.events(name)))
    yield from _read_workbook(content)


def read_xls(stream: bytes, content: bytes) -> Iterator[str]:
    _check_reach(_xls_positions(stream))
    yield from _read_workbook(content)


def _check_reach(positions: Iterable[Position]) -> None:
    rows = columns = 0
    for row, column in positions:
        rows, columns = max(rows, row), max(columns, column)
        if rows * columns > MOST_CELLS:
            raise Unreadable("too_large")


def xlsx_positions(events: Iterable[Event]) -> Iterator[Position]:
    """Where a sheet's values are. A row or cell with no reference follows the one before."""
    row = column = 0
    in_cells = False
    for kind, tag, attributes in events:
        if kind != "text" and tag == "sheetData":
            in_cells = kind == "start"
        elif kind != "start" or not in_cells:
            continue
        elif tag == "row":
            row, column = int(attributes.get("r", row + 1)), 0
        elif tag == "c":
            row, column = _position(attributes["r"]) if "r" in attributes else (row, column + 1)
        elif tag in ("v", "is", "f"):
            yield row, column


def _position(reference: str) -> Position:
    if not (cell := _REFERENCE.fullmatch(reference.upper())):
        raise Unreadable("broken")
    return int(cell[2]), sum((ord(letter) - ord("@")) * 26**place for place, letter in enumerate(cell[1][::-1]))


def _xls_positions(stream: bytes) -> Iterator[Position]:
    at = 0
    while at + 10 <= len(stream):
        kind, length, row, column = struct.unpack_from("<4H", stream, at)
        if kind == _PASSWORD:
            raise Unreadable("encrypted")
        if kind in _VALUES or kind == _NUMBERS:
            yield row + 1, column + (length // 6 if kind == _NUMBERS else 1)
        elif kind == _DIMENSIONS and length == 14:
            _check_dimensions(*struct.unpack_from("<2I2H", stream, at + 4))
        at += 4 + length


def _check_dimensions(top: int, bottom: int, left: int, right: int) -> None:
    """calamine reserves room for what a sheet says it holds."""
    if max(top, bottom) > 0x10000 or max(left, right) > 0x101 or top > bottom > 0 or left > right > 0:
        raise Unreadable("broken")


def _read_workbook(content: bytes) -> Iterator[str]:
    try:
        with CalamineWorkbook.from_filelike(BytesIO(content)) as workbook:
            for sheet in workbook.sheets_metadata:
                if sheet.visible == SheetVisibleEnum.Visible:
                    rows = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python()
                    yield from aligned(row_line(map(cell_text, row)) for row in rows)
    except PasswordError:
        raise Unreadable("encrypted") from None
    except BaseException as error:
        if type(error).__name__ == "PanicException":  # Rust's, which is no Exception and can't be imported
            raise Unreadable("broken") from error
        raise


def cell_text(value: object) -> str:
    match value:
        case float():
            return f"{value:.15g}"  # as many digits as Excel shows
        case datetime():
            return _to_the_minute(value).isoformat(" ", "minutes").removesuffix(" 00:00")
        case time():
            return _to_the_minute(datetime.combine(datetime.min, value)).strftime("%H:%M")
        case timedelta():
            return "{}:{:02}".format(*divmod(round(value.total_seconds() / 60), 60))
        case _:
            return str(value)


def _to_the_minute(value: datetime) -> datetime:
    # Times are stored as fractions of a day, so 9:30 may come back as 9:29:59.999.
    return value + timedelta(seconds=0.5) if value.microsecond else value
