"""Text that has only a position on a page, as in a PDF, an OFD file or a picture, gathered into lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from caifeng.extract.documents.text import row_line

_CELL_GAP, _WORD_GAP = 1.5, 0.2  # in heights of the text
_HAN = re.compile("[\u4e00-\u9fff]")


class Piece(NamedTuple):
    """Some text and its box, measured from the top left of the page."""

    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def is_level_with(self, other: "Piece") -> bool:
        return abs(self.middle - other.middle) < max(self.height, other.height) / 2


@dataclass(frozen=True, slots=True)
class Page:
    lines: list[Piece]  # in reading order
    width: float


def lines_as_drawn(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """For pieces that come in reading order, which keeps a page's columns apart."""
    run: list[Piece] = []
    for piece in pieces:
        if run and not (piece.is_level_with(run[-1]) and piece.right > run[-1].left):
            yield _line(run)
            run = []
        run.append(piece)
    if run:
        yield _line(run)


def in_reading_order(pieces: Iterable[Piece]) -> list[Piece]:
    runs: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.middle):
        if runs and piece.is_level_with(runs[-1][0]):
            runs[-1].append(piece)
        else:
            runs.append([piece])
    return [piece for run in runs for piece in sorted(run, key=lambda piece: piece.left)]


def _line(run: list[Piece]) -> Piece:
    text = run[0].text + "".join(_separator(before, after) + after.text for before, after in pairwise(run))
    main = max(run, key=lambda piece: len(piece.text))
    return Piece(row_line(text.split("\t")), run[0].left, main.top, run[-1].right, main.bottom)


def _separator(before: Piece, after: Piece) -> str:
    gap = (after.left - before.right) / (max(before.height, after.height) or 1)
    # A short label is spread out to match its neighbours: 时    间：
    is_spread = bool(_HAN.fullmatch(before.text.strip())) and after.text[1:2] in ("：", ":")
    if gap > _CELL_GAP and not is_spread and not before.text.rstrip().endswith(("：", ":")):
        return "\t"
    # Typesetting leaves a little room between Chinese and digits, which nobody typed.
    is_chinese = _HAN.search(before.text[-1:] + after.text[:1])
    return " " if gap > (2 * _WORD_GAP if is_chinese else _WORD_GAP) else ""
