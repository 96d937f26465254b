"""Site lists saved as text: with any separator, or a name and an address on each line."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from charset_normalizer import from_bytes

from caifeng.limits import Limits
from caifeng.records import Problem
from caifeng.tables.site_list.addresses import find_addresses
from caifeng.tables.site_list.grid import Cell, Line, Sheet, make_sheet, tidy
from caifeng.tables.site_list.vocabulary import heading_rank, is_heading

# A list is too short for an open guess: a few lines of GBK would pass for Korean.
_ENCODINGS = ["utf_8", "gb18030", "big5", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_SEPARATORS = "\t,;|，；、"
_NO_SEPARATOR = "\0"
_SAMPLE_LINES = 60
_IGNORED = re.compile(r"^(?:[ \t\ufeff]*(?:#(?![,;|\t])|//[ \t]|//https?:).*|\"?sep=.\"?|[-=|:+ \t]+)$", re.M | re.I)


def read_text(data: bytes, file: str, limits: Limits) -> Sheet:
    decoded = from_bytes(data, cp_isolation=_ENCODINGS).best()
    if decoded is None:
        raise Problem("site_list.unreadable", file=file)
    text = _IGNORED.sub("", re.sub(r"\r\n?", "\n", str(decoded)))  # blanked, so that line numbers hold
    try:
        separator = _separator(text)
        return make_sheet(file, _separated(text, separator) if separator else _spaced(text), limits)
    except csv.Error as error:
        raise Problem("site_list.unreadable", file=file) from error


def _separated(text: str, separator: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    for number, row in enumerate(reader, 1):
        yield Line(number, [Cell(tidy(value)) for value in row])


def _separator(text: str) -> str | None:
    """The mark that best sets addresses and headings apart, or None if the lines do as well without."""
    scores = {separator: _score(text, separator) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > max(_score(text, _NO_SEPARATOR), 0) else None


def _score(text: str, separator: str) -> int:
    lines = islice((line for line in _separated(text, separator) if line.texts), _SAMPLE_LINES)
    return sum(_line_score(line) for line in lines)


def _line_score(line: Line) -> int:
    if len(line.cells) == 1:
        return 0
    if any(cell.found.addresses and not cell.found.rest for cell in line.cells):
        return 1
    return sum(is_heading(cell.text) for cell in line.cells)


def _spaced(text: str) -> Iterator[Line]:
    """Lines with only spaces between their values: split into columns under headings, else left whole."""
    headings: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        words = re.split(r"\s{2,}|\t", line.strip()) if re.search(r"\S(\s{2,}|\t)\S", line) else line.split()
        if not headings and _are_headings(words):
            headings = words
        values = _under(headings, words) if headings else [line]
        yield Line(number, [Cell(tidy(value)) for value in values])


def _are_headings(words: list[str]) -> bool:
    named = any(heading_rank(word, "url") is not None for word in words)
    return named and sum(map(is_heading, words)) > 1 and not find_addresses(" ".join(words)).addresses


def _under(headings: list[str], words: list[str]) -> list[str]:
    """Give the spare words to the name, the one value that is likely to have spaces."""
    name = next((index for index, text in enumerate(headings) if heading_rank(text, "name") is not None), 0)
    url = max(index for index, text in enumerate(headings) if heading_rank(text, "url") is not None)
    address = next((index for index, word in enumerate(words) if find_addresses(word).addresses), url)
    end = name + 1 + max(0, address - url if name < url else len(words) - len(headings))
    return [*words[:name], " ".join(words[name:end]), *words[end:]]
