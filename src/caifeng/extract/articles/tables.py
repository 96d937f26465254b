"""Tables of data, as against tables that lay out a page."""

from collections.abc import Iterator
from typing import NamedTuple

from caifeng.extract.articles.furniture import is_furniture
from caifeng.extract.articles.labels import is_full_byline
from caifeng.extract.articles.lines import Box, Line
from caifeng.extract.articles.sheet import Sheet

_WIDEST_SPAN = 100
_LONGEST_CELL = 30  # lines; a longer one is a column of the page


class Cell(NamedTuple):
    tag: str
    lines: list[Line]
    columns: int
    rows: int


def data_tables(sheet: Sheet, box: Box, start: int) -> dict[int, Box]:
    """The table of data that each line is in, if any. Tables that only lay out the page don't count."""
    found: dict[int, Box] = {}
    for table in [inner for inner in (box, *sheet.layout.inside(box)) if inner.tag == "table" and inner.start >= start]:
        cells = []
        for inner in sheet.layout.inside(table):
            if inner.tag == "table" or (inner.tag == "td" and inner.end - inner.start > _LONGEST_CELL):
                break
            cells += [inner.parent] if inner.tag in ("td", "th") else []
        else:
            if len(cells) > len(set(cells)) and not _is_bar(sheet, table, len(set(cells))):
                found.update(dict.fromkeys(range(table.start, table.end), table))
    return found


def _is_bar(sheet: Sheet, table: Box, rows: int) -> bool:
    """Whether a table only spreads out a byline or a few buttons."""
    lines = sheet.lines[table.start : table.end] if rows < 3 else []
    return any(is_full_byline(line.text) or (rows == 1 and is_furniture(line.text)) for line in lines)


def table_rows(sheet: Sheet, table: Box, lines: list[Line]) -> list[list[Cell]]:
    kept = {line.index for line in lines}
    rows: list[list[Cell]] = []
    for box in sheet.layout.inside(table):
        if box.tag in ("tr", "caption"):
            rows.append([])
        if box.tag in ("td", "th", "caption") and rows:
            held = [line for line in sheet.lines[box.start : box.end] if line.index in kept]
            rows[-1].append(Cell("th" if box.tag == "th" else "td", held, _span(box, "colspan"), _span(box, "rowspan")))
    return rows


def _span(cell: Box, name: str) -> int:
    value = (cell.node.attrs.get(name) or "").strip()[:4]
    return min(max(int(value), 1), _WIDEST_SPAN) if value.isdecimal() else 1


def table_text(rows: list[list[Cell]]) -> Iterator[str]:
    """A row a line. A merged cell leaves empty ones where it reaches, so that columns line up."""
    covered_until: dict[int, int] = {}
    for number, row in enumerate(rows):
        texts: list[str] = []
        for cell in row:
            while covered_until.get(len(texts), 0) > number and len(texts) < _WIDEST_SPAN:
                texts.append("")
            covered_until.update(dict.fromkeys(range(len(texts), len(texts) + cell.columns), number + cell.rows))
            texts += [" ".join(line.text for line in cell.lines if line.text), *[""] * (cell.columns - 1)]
        if any(texts):
            yield "\t".join(texts)
