"""A sheet for each kind of record."""

from collections.abc import Iterator

from caifeng.records import KINDS, Note, Record
from caifeng.tables.export.fields import Field, fields_of, item_values, shown
from caifeng.tables.export.xlsx.book import Book
from caifeng.tables.export.xlsx.cells import MAX_LINKS
from caifeng.tables.export.xlsx.table import MAX_ROWS, Heading, Table


class RecordSheets:
    def __init__(self, book: Book, analysed: bool) -> None:
        self._book = book
        self._analysed = analysed
        self._tables: dict[str, Table] = {}
        self._item_tables: dict[tuple[str, ...], Table] = {}

    def add(self, record: Record) -> None:
        if record.kind == "item":
            return self._add_item(record)
        if record.kind not in self._tables:
            self._tables[record.kind] = self._start(record.kind)
        fields, filled = fields_of(record.kind, self._analysed), record.fields.get("filled") or ()
        values = [shown(record, field, self._book.language) for field in fields]
        marks = {column: "filled" for column, field in enumerate(fields) if field.name in filled}
        self._tables[record.kind].add(values, record.details, marks)
        return None

    def _add_item(self, record: Record) -> None:
        """Each wrapper has a sheet, with its own fields between the source and the address."""
        book, own = self._book, item_values(record, self._book.language)
        source, *rest = fields_of("item", self._analysed)
        if (key := (record.fields["wrapper"], *own)) not in self._item_tables:
            name = book.say("sheet.item") + (f" {len(self._item_tables) + 1}" if self._item_tables else "")
            headings = [self._heading(source), *map(_item_heading, own.items()), *map(self._heading, rest)]
            self._item_tables[key] = Table(book, name, headings, lines=2, frozen=2)
        values = [shown(record, source, book.language), *own.values(), *(shown(record, f, book.language) for f in rest)]
        self._item_tables[key].add(values, record.details)

    def finish(self) -> None:
        if not (self._tables or self._item_tables):
            self._tables["news"] = self._start("news")  # an empty table says more than no table
        tables = [self._tables[kind] for kind in KINDS if kind in self._tables] + list(self._item_tables.values())
        for table in tables:
            table.finish()
        self._book.reorder([sheet for table in tables for sheet in table.sheets])

    def notes(self) -> Iterator[Note]:
        """Which of Excel's limits the records reached."""
        for table in (*self._tables.values(), *self._item_tables.values()):
            if table.ran_out_of_links:
                yield Note("sheet.out_of_links", {"sheet": table.name, "limit": MAX_LINKS})
            if len(table.sheets) > 1:
                yield Note("sheet.continued", {"sheet": table.name, "limit": MAX_ROWS, "count": len(table.sheets)})

    def _start(self, kind: str) -> Table:
        headings = list(map(self._heading, fields_of(kind, self._analysed)))
        return Table(self._book, self._book.say(f"sheet.{kind}"), headings, lines=2, frozen=2)

    def _heading(self, field: Field) -> Heading:
        return Heading(self._book.say(f"field.{field.name}"), field.width, field.style)


def _item_heading(first: tuple[str, object]) -> Heading:
    """Sized and styled by the column's first value."""
    name, value = first
    is_link = isinstance(value, str) and value.startswith(("http://", "https://"))
    return Heading(name, min(max(2 * len(name) + 6, 2 * len(str(value)) + 4, 14), 48), "link" if is_link else "text")
