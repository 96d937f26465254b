"""Writing one value to one cell, within Excel's limits and never as a formula."""

import re
from datetime import date, datetime
from urllib.parse import quote

from xlsxwriter.worksheet import Worksheet

from caifeng.tables.export.text import as_text
from caifeng.tables.export.xlsx.book import Book

_MAX_CHARACTERS = 32_767  # UTF-16 units in a cell
MAX_LINKS = 65_530  # in a sheet
_MAX_LINK_LENGTH = 2_079
_FIRST_DAY = (1900, 3)  # Excel has no dates before 1900, and its first two months are off by a day
_EXACT_NUMBERS = 10**15
_TEXT_FORMAT_LENGTH = 255
_ONE_ADDRESS = re.compile(r"https?://[^\n]+", re.I)
_UNSAFE_IN_LINKS = re.compile(r'[\s"<>\\^`{|}]|%(?![0-9a-fA-F]{2})')


class Cells:
    """The cells of one sheet."""

    def __init__(self, book: Book, sheet: Worksheet) -> None:
        self._book = book
        self._sheet = sheet
        self._links = 0  # asked for, so possibly more than the sheet can hold

    @property
    def ran_out_of_links(self) -> bool:
        return self._links > MAX_LINKS

    def write(self, row: int, column: int, value: object, style: str, mark: str = "") -> None:
        if isinstance(value, date) and (value.year, value.month) >= _FIRST_DAY:
            self._write_date(row, column, value, style, mark)
        elif isinstance(value, int | float) and abs(value) < _EXACT_NUMBERS:
            look = style if style in ("year", "percent") else "decimal" if value % 1 else "number"
            self._sheet.write_number(row, column, value, self._book.format(look, mark))
        elif value and (text := as_text(value)):
            self._write_text(row, column, text, style, mark)

    def write_heading(self, column: int, text: str, style: str = "text") -> None:
        look = "number_heading" if style in ("number", "year", "percent") else "heading"
        self._sheet.write_string(0, column, as_text(text), self._book.format(look))

    def _write_text(self, row: int, column: int, text: str, style: str, mark: str) -> None:
        if style == "link" and (target := self._link_target(text)):
            self._sheet.write_url(row, column, target, self._book.format("link", mark), text)
        else:
            look = "text" if len(text) <= _TEXT_FORMAT_LENGTH else "prose"
            self._sheet.write_string(row, column, self._fitted(text), self._book.format(look, mark))

    def _write_date(self, row: int, column: int, value: date, style: str, mark: str) -> None:
        look = "month" if style == "month" else "date"
        if isinstance(value, datetime):
            value, look = value.replace(tzinfo=None), "datetime"  # the source's own clock time
        self._sheet.write_datetime(row, column, value, self._book.format(look, mark))

    def _link_target(self, text: str) -> str | None:
        if not _ONE_ADDRESS.fullmatch(text):
            return None
        # Excel calls a whole workbook damaged over one link that it can't parse.
        target = _UNSAFE_IN_LINKS.sub(lambda found: quote(found[0]), text)
        if len(quote(target, safe="%/:?#@!$&'()*+,;=")) > _MAX_LINK_LENGTH:
            return None
        self._links += 1
        return None if self.ran_out_of_links else target

    def _fitted(self, text: str) -> str:
        if len(text) <= _MAX_CHARACTERS // 2 or len(units := text.encode("utf-16-le")) <= 2 * _MAX_CHARACTERS:
            return text
        # The notice goes first: nobody scrolls to the end of such a cell.
        notice = self._book.say("sheet.cut", length=len(text)) + "\n"
        return notice + units[: 2 * (_MAX_CHARACTERS - len(notice))].decode("utf-16-le", "ignore")
