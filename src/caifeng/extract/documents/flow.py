"""Paragraphs and tables in markup. Word, PowerPoint, OpenDocument and HTML differ only in their tags."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from caifeng.extract.documents.archive import Event
from caifeng.extract.documents.text import aligned, row_line, tidy

_WIDEST_SPAN = 100
_LONGEST_CELL = 30  # lines; a longer one is a column of the page


@dataclass(frozen=True, slots=True)
class Dialect:
    breaks: set[str]
    spaces: set[str]
    skipped: set[str]
    table: str
    row: str
    cells: set[str]
    text: str | None = None  # the only element whose text is shown, if there is one


OFFICE = Dialect(
    breaks={"p", "br", "cr"},
    spaces={"tab", "ptab"},
    skipped={"Fallback", "del", "moveFrom", "rt", "tabs", "tcPrChange", "fld", "hdr", "ftr"},
    table="tbl",
    row="tr",
    cells={"tc"},
    text="t",
)
OPEN_DOCUMENT = Dialect(
    breaks={"p", "h", "line-break"},
    spaces={"s", "tab"},
    skipped={"automatic-styles", "annotation", "tracked-changes", "note", "notes", "title", "desc"},
    table="table",
    row="table-row",
    cells={"table-cell", "covered-table-cell"},
)
HTML = Dialect(
    breaks={"p", "div", "br", "li", "dt", "dd", "pre", "section", "caption", "h1", "h2", "h3", "h4", "h5", "h6"},
    spaces=set(),
    skipped={"head", "script", "style", "xml"},
    table="table",
    row="tr",
    cells={"td", "th"},
)


def row_lines(cells: list[list[str]]) -> list[str]:
    """One line for a row of data. A table that only lays out the page gives its cells' lines in turn."""
    lines = [line for cell in cells for line in cell]
    if len(cells) == 1 or any(len(cell) > _LONGEST_CELL for cell in cells) or any("\t" in line for line in lines):
        return lines
    return [row_line(" ".join(cell) for cell in cells)]


@dataclass(slots=True)
class _Table:
    """A merged cell leaves empty ones where it reaches, so that columns line up."""

    cells: list[list[str]] = field(default_factory=list)  # of the open row
    cell: list[str] | None = None
    row: int = 0
    covered_until: dict[int, int] = field(default_factory=dict)

    def start_cell(self, columns: int, rows: int) -> None:
        while self.covered_until.get(len(self.cells), 0) > self.row:
            self.cells.append([])
        self.covered_until.update(dict.fromkeys(range(len(self.cells), len(self.cells) + columns), self.row + rows))
        self.cell = []
        self.cells.append(self.cell)
        self.pad(columns - 1)

    def pad(self, columns: int) -> None:
        self.cells += [[]] * columns

    def end_row(self) -> list[str]:
        cells, self.cells, self.cell = self.cells, [], None
        self.row += 1
        return row_lines(cells)


class _Flow:
    def __init__(self, dialect: Dialect) -> None:
        self.finished: list[str] = []
        self._dialect = dialect
        self._parts: list[str] = []
        self._tables: list[_Table] = []
        self._in_text = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        dialect = self._dialect
        self._in_text = tag == dialect.text
        if tag in dialect.spaces:
            self._parts.append(" ")
        elif tag == "noBreakHyphen":
            self._parts.append("-")
        elif tag in dialect.breaks:
            self.end_line()
        elif tag == dialect.table:
            self.end_line()
            self._tables.append(_Table())
        elif self._tables:
            self._start_in_table(self._tables[-1], tag, attributes)

    def _start_in_table(self, table: _Table, tag: str, attributes: dict[str, str]) -> None:
        if tag in self._dialect.cells:
            table.start_cell(_span(attributes.get("colspan")), _span(attributes.get("rowspan")))
        elif tag in ("gridSpan", "gridBefore"):
            table.pad(_span(attributes.get("val")) - (tag == "gridSpan"))

    def text(self, text: str) -> None:
        if self._in_text or self._dialect.text is None:
            self._parts.append(text)

    def end(self, tag: str) -> None:
        self._in_text = False
        if tag in self._dialect.breaks or tag in self._dialect.cells:
            self.end_line()
        elif tag == self._dialect.row and self._tables:
            self._add(self._tables[-1].end_row())
        elif tag == self._dialect.table:
            self._tables.pop()

    def end_line(self) -> None:
        if line := tidy("".join(self._parts)):
            self._add([line])
        self._parts.clear()

    def _add(self, lines: list[str]) -> None:
        open_cells = (table.cell for table in reversed(self._tables) if table.cell is not None)
        next(open_cells, self.finished).extend(lines)


def read_flow(events: Iterable[Event], dialect: Dialect) -> Iterator[str]:
    return aligned(_lines(events, dialect))


def _lines(events: Iterable[Event], dialect: Dialect) -> Iterator[str]:
    flow = _Flow(dialect)
    for kind, value, attributes in _shown(events, dialect.skipped):
        if kind == "start":
            flow.start(value, attributes)
        elif kind == "text":
            flow.text(value)
        else:
            flow.end(value)
            yield from flow.finished
            flow.finished.clear()
    flow.end_line()
    yield from flow.finished


def _shown(events: Iterable[Event], skipped: set[str]) -> Iterator[Event]:
    depth = 0
    for event in events:
        if depth or (event.kind == "start" and event.value in skipped):
            depth += (event.kind == "start") - (event.kind == "end")
        else:
            yield event


def _span(value: str | None) -> int:
    digits = (value or "").strip()[:7]
    return min(max(int(digits), 1), _WIDEST_SPAN) if digits.isdecimal() else 1
