"""Rows of cells, whichever kind of file they came from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from caifeng.limits import Limits
from caifeng.records import Problem
from caifeng.tables.site_list.addresses import Found, find_addresses

Links = dict[int, dict[int, str]]  # a sheet's, by row and column from 0

_SPARE_LINES = 100  # titles, headings and notes, which are no rows of the list
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\xad]")
_WRAP = re.compile(r"(?<=[\u4e00-\u9fff])\r?\n(?=[\u4e00-\u9fff])")  # Chinese breaks a line with no space


@dataclass(frozen=True)
class Cell:
    text: str = ""
    link: str = ""

    @cached_property
    def found(self) -> Found:
        """What is typed wins over the link, which stays behind when a cell is copied and retyped."""
        typed = find_addresses(self.text)
        if typed.addresses and (typed.explicit or not typed.rest or not self.link):
            return typed
        return find_addresses(self.link)._replace(rest=self.text)


_EMPTY = Cell()


@dataclass(frozen=True)
class Line:
    number: int  # as Excel or an editor shows it
    cells: list[Cell]

    def __getitem__(self, column: int | None) -> Cell:
        return self.cells[column] if column is not None and column < len(self.cells) else _EMPTY

    @cached_property
    def texts(self) -> list[str]:
        return [cell.text for cell in self.cells if cell.text]

    @cached_property
    def has_address(self) -> bool:
        return any(cell.found.addresses for cell in self.cells)


@dataclass(frozen=True, slots=True)
class Sheet:
    place: str  # the file's name and, if it has several sheets, this one's
    lines: list[Line]


def tidy(text: str) -> str:
    return " ".join(_WRAP.sub("", _INVISIBLE.sub("", text)).split())


def make_sheet(place: str, lines: Iterable[Line], limits: Limits) -> Sheet:
    """Keep the lines that hold anything, and stop reading a file that is far too long."""
    kept: list[Line] = []
    for line in lines:
        if any(cell.text or cell.link for cell in line.cells):
            kept.append(line)
            check_limit(place, "site_list_rows", len(kept) - _SPARE_LINES, limits)
    return Sheet(place, kept)


def check_limit(file: str, name: str, amount: int, limits: Limits) -> None:
    if amount > (limit := getattr(limits, name)):
        raise Problem("site_list.too_large", file=file, name=name, value=limit)


def column_letters(column: int) -> str:
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
