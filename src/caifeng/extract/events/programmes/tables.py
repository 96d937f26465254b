"""A table with a header, and an event in each row."""

from collections.abc import Iterator
from typing import NamedTuple

from caifeng.extract.events.labels import Label, field_of
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import Passage

_ROW = r"^[^\t|\n]*+[\t|].*"
_NAMING = {"name", "topic"}


class _Column(NamedTuple):
    field: str
    key: Passage


def table_rows(notice: Part) -> Iterator[Part]:
    columns: list[_Column] = []
    cells: list[Passage] = []
    for row in notice.body.find_all(_ROW):
        written = [cell.strip() for cell in row.strip(" |").find_all(r"(?:^|[\t|])([^\t|]*)")]
        if header := _header(written):
            columns, cells = header, []
        elif 1 < len(written) <= len(columns):
            cells = _with_merged_cells(written, cells, columns)
            labels = [Label(field, key, cell) for (field, key), cell in zip(columns, cells, strict=False)]
            if any(label.field == "time" and label.rest.search(r"\d|[周月]") for label in labels):
                yield Part(row.cut(0, 0), row, [label for label in labels if label.field != "other"], notice.calendar)


def _header(cells: list[Passage]) -> list[_Column]:
    """The columns, if the row heads a table of events."""
    fields = [field_of(cell.cut(0, 30).before(r"[(/]").text, cell.words) for cell in cells]
    if "time" not in fields or sum(map(bool, fields)) <= len(cells) / 2:
        return []
    if _NAMING.isdisjoint(fields):  # then 内容 holds the name
        fields = ["name" if field == "introduction" else field for field in fields]
    if _NAMING.isdisjoint(fields):
        return []
    return [_Column(field or "other", cell) for field, cell in zip(fields, cells, strict=True)]


def _with_merged_cells(cells: list[Passage], above: list[Passage], columns: list[_Column]) -> list[Passage]:
    """A cell that spans rows is missing from the lower ones, or empty there. It is usually the date."""
    if len(above) != len(columns):
        return cells
    if _lacks_later_cell(cells, columns):  # which one is unknown, so only the name and the time are sure
        return cells[: 1 + max(index for index, column in enumerate(columns) if column.field in (*_NAMING, "time"))]
    if not (cells[0].search("[月日/]") and above[0].search("[月日/]")):
        cells = above[: len(columns) - len(cells)] + cells
    rows = zip(cells, above, columns, strict=False)
    return [over if not cell and column.field == "time" else cell for cell, over, column in rows]


def _lacks_later_cell(cells: list[Passage], columns: list[_Column]) -> bool:
    """Whether a short row still has its day in the right column."""
    at = [column.field for column in columns].index("time")
    return 0 < at < len(cells) < len(columns) and bool(cells[at].search(r"\d[月日]"))
