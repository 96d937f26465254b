"""Site lists saved from Excel, WPS or LibreOffice."""

import zlib
from collections.abc import Iterator
from io import BytesIO
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from caifeng.extract.documents.source import Unreadable
from caifeng.limits import Limits
from caifeng.records import Problem
from caifeng.tables.site_list import xls_links, xlsx_links
from caifeng.tables.site_list.grid import Cell, Line, Links, Sheet, make_sheet, tidy

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGED = (CalamineError, BadZipFile, ExpatError, zlib.error, EOFError, OSError, LookupError, ValueError, RuntimeError)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def read_workbook(data: bytes, file: str, limits: Limits) -> list[Sheet]:
    try:
        # Links come first: reading them checks the archive's limits before calamine unpacks anything.
        links = xlsx_links.read_links(data, file, limits) if data.startswith(_ZIP) else xls_links.read_links(data)
        with CalamineWorkbook.from_filelike(BytesIO(data)) as workbook:
            return list(_sheets(workbook, links, file, limits))
    except PasswordError:
        raise Problem("site_list.password", file=file) from None
    except BaseException as error:
        # Some damage makes calamine panic, with an exception that is no `Exception` and can't be imported.
        if isinstance(error, (Unreadable, *_DAMAGED)) or type(error).__name__ == "PanicException":
            raise Problem("site_list.unreadable", file=file) from error
        raise


def _sheets(workbook: CalamineWorkbook, links: dict[str, Links], file: str, limits: Limits) -> Iterator[Sheet]:
    names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    sheets = (workbook.get_sheet_by_name(name, load_merged_cells=True) for name in names)
    filled = [sheet for sheet in sheets if sheet.start is not None]
    for sheet in filled:
        place = f"{file} [{sheet.name}]" if len(filled) > 1 else file
        yield make_sheet(place, _lines(sheet, links.get(sheet.name, {})), limits)


def _lines(sheet: CalamineSheet, links: Links) -> Iterator[Line]:
    rows = sheet.to_python(skip_empty_area=False)
    # A merged cell, such as a province, belongs to every row that it spans.
    for (top, left), (bottom, _right) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if any(value != "" for value in row):
                row[left : left + 1] = rows[top][left : left + 1]
    for index, row in enumerate(rows):
        linked = links.get(index, {})
        if linked or any(value != "" for value in row):
            width = max(len(row), max(linked, default=-1) + 1)
            texts = [*map(_text, row), *[""] * (width - len(row))]
            yield Line(index + 1, [Cell(text, linked.get(column, "")) for column, text in enumerate(texts)])


def _text(value: object) -> str:
    """As the cell looks: Excel keeps a whole number as a float."""
    return str(int(value)) if isinstance(value, float) and value.is_integer() else tidy(str(value))
