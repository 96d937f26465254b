"""A sheet for each kind of record."""

from collections.abc import Iterator

from caifeng.records import KINDS, Note, Record
from caifeng.tables.export.fields import fields_of, shown
from caifeng.tables.export.xlsx.book import Book
from caifeng.tables.export.xlsx.cells import MAX_LINKS
from caifeng.tables.export.xlsx.table import MAX_ROWS, Heading, Table


class RecordSheets:
    def __init__(self, book: Book) -> None:
        self._book = book
        self._tables = {"news": self._start("news")}  # even when empty, so that the workbook opens on it

    def add(self, record: Record) -> None:
        if record.kind not in self._tables:
            self._tables[record.kind] = self._start(record.kind)
        fields, filled = fields_of(record.kind), record.fields.get("filled") or ()
        values = [shown(record, field, self._book.language) for field in fields]
        marks = {column: "filled" for column, field in enumerate(fields) if field.name in filled}
        self._tables[record.kind].add(values, record.details, marks)

    def finish(self) -> None:
        tables = [self._tables[kind] for kind in KINDS if kind in self._tables]
        for table in tables:
            table.finish()
        self._book.reorder([sheet for table in tables for sheet in table.sheets])

    def notes(self) -> Iterator[Note]:
        """Which of Excel's limits the records reached."""
        for table in self._tables.values():
            if table.ran_out_of_links:
                yield Note("sheet.out_of_links", {"sheet": table.name, "limit": MAX_LINKS})
            if len(table.sheets) > 1:
                yield Note("sheet.continued", {"sheet": table.name, "limit": MAX_ROWS, "count": len(table.sheets)})

    def _start(self, kind: str) -> Table:
        say = self._book.say
        headings = [Heading(say(f"field.{field.name}"), field.width, field.style) for field in fields_of(kind)]
        return Table(self._book, say(f"sheet.{kind}"), headings, lines=2, frozen=2)
