"""Ruled tables on a printed page. Only the rules tell a cell's second line from the next row."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from caifeng.extract.documents.printed import Piece, lines_as_drawn
from caifeng.extract.documents.text import aligned, row_line, unwrap

THIN = 2.5  # points; rules this close are one
_LONGEST_CELL = 30  # lines; a longer one is a column of the page


class Rule(NamedTuple):
    at: float
    start: float
    end: float


class _Cell(NamedTuple):
    top: float
    left: float
    bottom: float


class Grid:
    def __init__(self, across: Iterable[Rule], down: Iterable[Rule]) -> None:
        self._across, self._down = _snapped(across), _snapped(down)

    def lines(self, pieces: list[Piece]) -> Iterator[Piece]:
        """The page's lines in the order drawn, with one for each row of a table."""
        placed = ((self._cell_of(piece), piece) for piece in pieces)
        for is_ruled, run in groupby(placed, lambda pair: pair[0] is not None):
            cells: defaultdict[_Cell | None, list[Piece]] = defaultdict(list)
            for cell, piece in run:
                cells[cell].append(piece)
            if is_ruled:
                yield from self._table({cell: list(lines_as_drawn(held)) for cell, held in cells.items() if cell})
            else:
                yield from lines_as_drawn(cells[None])

    def _cell_of(self, piece: Piece) -> _Cell | None:
        x, y = (piece.left + piece.right) / 2, piece.middle
        sides = _around(self._down, x, y)
        ends = sides and _around(self._across, y, x)
        return _Cell(ends[0], sides[0], ends[1]) if sides and ends else None

    def _table(self, cells: dict[_Cell, list[Piece]]) -> Iterator[Piece]:
        top, bottom = min(cell.top for cell in cells), max(cell.bottom for cell in cells)
        edges = sorted({rule.at for rule in self._down if rule.start < bottom - THIN and rule.end > top + THIN})
        if len({cell.left for cell in cells}) == 1 or max(map(len, cells.values())) > _LONGEST_CELL:
            yield from (line for lines in cells.values() for line in lines)  # a frame around prose
            return
        rows: defaultdict[float, dict[float, str]] = defaultdict(dict)
        for cell in sorted(cells):
            rows[cell.top][cell.left] = unwrap(line.text for line in cells[cell])
        texts = aligned(row_line(row.get(edge, "") for edge in edges) for row in rows.values())
        yield from (Piece(text, edges[0], at, edges[0], at) for text, at in zip(texts, rows, strict=False))


def _snapped(rules: Iterable[Rule]) -> list[Rule]:
    """In order, with the strokes of one rule made one."""
    level: list[Rule] = []
    for rule in sorted(rules):
        level.append(rule._replace(at=level[-1].at) if level and rule.at - level[-1].at < THIN else rule)
    joined: list[Rule] = []
    for rule in sorted(level):
        if joined and joined[-1].at == rule.at and rule.start < joined[-1].end + THIN:
            joined[-1] = joined[-1]._replace(end=max(rule.end, joined[-1].end))
        else:
            joined.append(rule)
    return joined


def _around(rules: list[Rule], at: float, along: float) -> tuple[float, float] | None:
    """The nearest rule on either side of a point."""
    index = bisect_left(rules, (at,))
    before, after = (
        next((rules[i].at for i in side if rules[i].start <= along <= rules[i].end), None)
        for side in (range(index - 1, -1, -1), range(index, len(rules)))
    )
    return None if before is None or after is None else (before, after)
