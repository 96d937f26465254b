"""A workbook that is written a row at a time, and how its cells look."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from caifeng.messages import Language, say

ACCENT = "#1F5C73"
RULE = "#D9DEE3"
FONTS = {"zh": "Microsoft YaHei", "en": "Calibri"}
_FONT_SIZES = {"zh": 10, "en": 11}

_CELL = {"valign": "top"}
_HEADING = {"bold": True, "font_color": "white", "bg_color": ACCENT, "text_wrap": True, "valign": "vcenter"}
_HEADING |= {"right": 1, "right_color": RULE}
_LOOKS: dict[str, dict[str, Any]] = {
    "heading": _HEADING,
    "number_heading": _HEADING | {"align": "right", "indent": 2},  # clear of the filter button
    "text": {"text_wrap": True, "num_format": "@"},  # so that editing "=…" doesn't make it a formula either
    "prose": {"text_wrap": True},  # older versions of Excel show long text as #### in the format "@"
    "link": {"text_wrap": True, "font_color": "#0B5CAD", "underline": 1},
    "date": {"num_format": "yyyy-mm-dd", "align": "left"},
    "datetime": {"num_format": "yyyy-mm-dd hh:mm", "align": "left"},
    "month": {"num_format": "yyyy-mm", "align": "left"},
    # "_W" pads a number by that letter's width, to stand under its heading; LibreOffice loses an indent.
    "number": {"num_format": "#,##0_W_W"},
    "decimal": {"num_format": "#,##0.0#_W_W"},
    "year": {"num_format": "0_W_W"},
    "percent": {"num_format": "0%_W_W"},
}
_MARKS: dict[str, dict[str, Any]] = {
    "": {},
    "filled": {"bg_color": "#FFF3C4"},
    "total": {"bold": True},
    "good": {"font_color": "#1E6B3A"},
    "bad": {"font_color": "#A12A1F", "bg_color": "#FDECEA", "bold": True},
}


class Book:
    def __init__(self, workbook: Workbook, language: Language, detail_names: list[str]) -> None:
        self.workbook = workbook
        self.language = language
        self.detail_names = detail_names
        self._formats: dict[tuple[str, str], Format] = {}

    def say(self, code: str, /, **values: Any) -> str:
        return say(code, self.language, **values)

    def format(self, look: str, mark: str = "") -> Format:
        if (look, mark) not in self._formats:
            self._formats[look, mark] = self.workbook.add_format(_CELL | _LOOKS[look] | _MARKS[mark])
        return self._formats[look, mark]

    def add_sheet(self, name: str) -> Worksheet:
        sheet = self.workbook.add_worksheet(name)
        sheet.set_landscape()
        sheet.set_paper(9)  # A4
        return sheet

    def reorder(self, sheets: Sequence[Worksheet]) -> None:
        """Put the sheets made so far in this order; XlsxWriter has no call for it."""
        self.workbook.worksheets()[:] = sheets
        for index, sheet in enumerate(sheets):
            sheet.index = index


@contextmanager
def open_book(path: Path, language: Language, detail_names: list[str]) -> Iterator[Book]:
    # Rows wait beside the file, as the system's temporary folder may be small, or held in memory.
    with TemporaryDirectory(prefix=".caifeng-", dir=path.parent, ignore_cleanup_errors=True) as scratch:
        font = {"font_name": FONTS[language], "font_size": _FONT_SIZES[language]}
        options = {"constant_memory": True, "tmpdir": scratch, "use_zip64": True, "default_format_properties": font}
        workbook = Workbook(path, options)
        try:
            yield Book(workbook, language, detail_names)
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
        finally:
            _release_rows(workbook)


def _release_rows(workbook: Workbook) -> None:
    """After a failure XlsxWriter leaves its scratch files open, and Windows then can't delete them."""
    for sheet in workbook.worksheets():
        with suppress(OSError):
            sheet.row_data_fh.close()
