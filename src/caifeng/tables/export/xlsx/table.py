"""A table with frozen headings and filters, which runs on to another sheet when one is full."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil
from unicodedata import east_asian_width

from xlsxwriter.worksheet import Worksheet

from caifeng.tables.export.fields import detail_headings
from caifeng.tables.export.xlsx.book import Book
from caifeng.tables.export.xlsx.cells import Cells

MAX_ROWS = 1_048_576
_LINE_POINTS = {"zh": 16.5, "en": 15.0}  # of each language's font
_HEADING_PADDING = 8
_MOST_LINES = 20
_FILTER_BUTTON = 3  # the width that it covers
_DETAIL_WIDTH = 16


@dataclass(frozen=True, slots=True)
class Heading:
    text: str
    width: int
    style: str = "text"


class Table:
    """Every table ends with the site list's own columns."""

    def __init__(self, book: Book, name: str, headings: Sequence[Heading], *, lines: int = 1, frozen: int = 1) -> None:
        details = detail_headings(book.detail_names, (heading.text for heading in headings), book.language)
        self._headings = [*headings, *(Heading(text, _DETAIL_WIDTH) for text in details)]
        self._book = book
        self._lines = lines
        self._frozen = frozen
        self._cells: list[Cells] = []
        self.name = name
        self.sheets: list[Worksheet] = []
        self._start_sheet()

    @property
    def ran_out_of_links(self) -> bool:
        return any(cells.ran_out_of_links for cells in self._cells)

    def add(self, values: Sequence[object], details: Mapping[str, str], marks: Mapping[int, str] | None = None) -> None:
        """Add a row; `marks` highlights some of its cells, by position."""
        if self._row == MAX_ROWS - 1:
            self._start_sheet()
        self._row += 1
        cells, marks = self._cells[-1], marks or {}
        row = (*values, *map(details.get, self._book.detail_names))
        for column, (heading, value) in enumerate(zip(self._headings, row, strict=True)):
            cells.write(self._row, column, value, heading.style, marks.get(column, ""))

    def fit_row(self, values: Sequence[object]) -> None:
        """Make the row just added tall enough for all its text."""
        texts = zip(values, self._headings, strict=False)
        lines = max((_lines(text, heading.width - 2) for text, heading in texts if isinstance(text, str)), default=1)
        self.sheets[-1].set_row(self._row, self._height(lines))

    def finish(self) -> None:
        for sheet in self.sheets:
            last_row = self._row if sheet is self.sheets[-1] else MAX_ROWS - 1
            sheet.autofilter(0, 0, last_row, len(self._headings) - 1)

    def _start_sheet(self) -> None:
        sheet = self._book.add_sheet(f"{self.name} {len(self.sheets) + 1}" if self.sheets else self.name)
        self.sheets.append(sheet)
        self._cells.append(Cells(self._book, sheet))
        self._row = 0
        # One height for all rows: a long text shows its first lines, and no row costs memory.
        sheet.set_default_row(self._height(self._lines))
        sheet.freeze_panes(1, self._frozen)
        sheet.repeat_rows(0)
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})  # telephone numbers and codes
        self._write_headings(sheet)

    def _write_headings(self, sheet: Worksheet) -> None:
        lines = max(_lines(heading.text, heading.width - _FILTER_BUTTON) for heading in self._headings)
        sheet.set_row(0, self._height(lines) + _HEADING_PADDING)
        for column, heading in enumerate(self._headings):
            sheet.set_column(column, column, heading.width)
            self._cells[-1].write_heading(column, heading.text, heading.style)

    def _height(self, lines: int) -> float:
        return min(lines, _MOST_LINES) * _LINE_POINTS[self._book.language]


def _lines(text: str, width: int) -> int:
    widths = (sum(2 if east_asian_width(letter) in "WF" else 1 for letter in line) for line in text.split("\n"))
    return sum(max(1, ceil(line_width / width)) for line_width in widths)
