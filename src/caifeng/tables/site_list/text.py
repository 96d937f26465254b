"""Site lists saved as text: with any separator, or a name and an address on each line."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from caifeng.limits import Limits
from caifeng.records import Problem
from caifeng.tables.site_list.addresses import find_addresses
from caifeng.tables.site_list.grid import Cell, Line, Sheet, make_sheet, tidy
from caifeng.tables.site_list.vocabulary import heading_rank, is_comment, is_heading, without_number
from caifeng.tables.text_file import decode

_SEPARATORS = "\t,;|，；、"
# The end of an address that merely has a comma or a semicolon in it.
_URL_ENDING = re.compile(r"[\w,-]*\.(?:s?html?|php|jsp|aspx?)|jsessionid=\w+", re.I | re.A)
_SAMPLE_LINES = 60
# Excel's "sep=;" hint, and the rules and fences of a table pasted from Markdown.
_DECORATION = re.compile(r"\"?sep=.\"?|[-=|:+\s]+|```\w*", re.I)
# A web page, PDF, rich text or JSON is full of addresses that nobody listed.
_OTHER_FORMAT = re.compile(r"\s*(?:<(?:[!?]|html|table|meta|head|body)|%PDF|\{|\[\s*[{\"]|MIME-Version)", re.I)


def read_text(data: bytes, file: str, limits: Limits) -> Sheet:
    decoded = decode(data)
    if decoded is None or _OTHER_FORMAT.match(decoded):
        raise Problem("site_list.unreadable", file=file)
    lines = [_kept(line) for line in io.StringIO(decoded, newline=None)]
    try:
        separator = _separator(lines)
        return make_sheet(file, _separated(lines, separator) if separator else _spaced(lines), limits)
    except csv.Error as error:
        raise Problem("site_list.unreadable", file=file) from error


def _kept(line: str) -> str:
    """An ignored line becomes an empty one, so that the later lines keep their numbers."""
    text = line.strip().lstrip("\ufeff")
    return "\n" if not text or is_comment(text) or _DECORATION.fullmatch(text) else line


def _separated(lines: list[str], separator: str) -> Iterator[Line]:
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    rows: Iterable[list[str]] = read(lines)
    if sum(line.count('"') for line in lines) % 2:  # a quote left open would swallow every later line
        rows = (next(read([line.replace('"', "") if line.count('"') % 2 else line]), []) for line in lines)
    return (Line(number, [Cell(tidy(value)) for value in row]) for number, row in enumerate(rows, 1) if any(row))


def _separator(lines: list[str]) -> str | None:
    """The mark that best sets addresses and headings apart, or None if most lines don't use one."""
    sample = list(islice(filter(str.strip, lines), _SAMPLE_LINES))
    scores = {separator: sum(map(_line_score, _separated(sample, separator))) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    return best if 3 * scores[best] > sum(bool(find_addresses(tidy(line)).addresses) for line in sample) else None


def _line_score(line: Line) -> int:
    if len(line.cells) == 1 or any(_URL_ENDING.fullmatch(text) for text in line.texts[1:]):
        return 0
    if line.has_address:
        return any(cell.found.addresses and not cell.found.rest for cell in line.cells)
    return sum(map(is_heading, line.texts))


def _spaced(lines: list[str]) -> Iterator[Line]:
    """Lines with only spaces between their values, or with one value each."""
    headings: list[str] = []
    for number, line in enumerate(lines, 1):
        text = without_number(re.split(r"\s#\s", line)[0].strip())
        if not (words := text.split()):
            continue
        if not headings and _are_headings(words):
            headings = words
        values = _under(headings, words) if headings else _name_and_address(words)
        yield Line(number, [Cell(tidy(value)) for value in values])


def _name_and_address(words: list[str]) -> list[str]:
    """The name, the address and any later words, whichever of the first two is typed first."""
    text = " ".join(words)
    if not (found := find_addresses(tidy(text))).addresses:
        return ["", text]
    places = [index for index, word in enumerate(words) if find_addresses(word) == found._replace(rest="")]
    if places and places[0] > 0:
        return [" ".join(words[: places[0]]).rstrip(":：,，-–— "), *words[places[0] :]]
    return [found.rest, " ".join(found.addresses)]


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
