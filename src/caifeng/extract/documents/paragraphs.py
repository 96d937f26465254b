"""Undo a printed page's line breaks, and drop its page numbers and running heads."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from caifeng.extract.documents.printed import Page, Piece
from caifeng.extract.documents.text import unwrap

_PAGE_NUMBER = re.compile(
    r"[-—–－·]?\d{1,3}[-—–－·]?|\d{1,3}/\d{1,3}|第\d+页(?:[,，/]?共\d+页)?|共\d+页[,，/]?第\d+页|Page\d+(?:of\d+)?",
    re.I,
)
_LABEL = r"(?:[\u4e00-\u9fff] ?){2,6}[：:]|[A-Z][a-z]+(?: [A-Za-z]+)?: "
_NUMBERING = r"[（(]?(?:\d\d?|[一二三四五六七八九十]{1,3})[、.．)）](?!\d)|第.{1,4}[条章节] |[•●■◆▪★①-⑳]"
_OPENS_PARAGRAPH = re.compile(rf"(?:{_LABEL}|{_NUMBERING}) ?\S")
_ENDS_SENTENCE = re.compile(r"[。！？；：.!?:][”）)\"]?$")
_FIRST_WORD = re.compile(r"[!-~]*")
_FEWEST_COLUMN_LINES = 5


class _Line(NamedTuple):
    piece: Piece
    room: float  # left before the margin, in heights of the text
    indent: float


def read_pages(pages: Iterable[Page]) -> Iterator[str]:
    paragraph: list[_Line] = []
    for line in (line for page in _without_furniture(pages) for line in _measured(page)):
        if paragraph and not _continues(paragraph, line):
            yield unwrap(held.piece.text for held in paragraph)
            paragraph = []
        paragraph.append(line)
    yield unwrap(held.piece.text for held in paragraph)


def _without_furniture(pages: Iterable[Page]) -> Iterator[Page]:
    seen: set[tuple[str, int]] = set()
    for page in pages:
        lines = sorted((line for line in page.lines if line.text), key=lambda line: line.top)
        edges = {line: (line.text, round(line.top)) for line in lines[:1] + lines[-1:]}
        dropped = {line for line, place in edges.items() if _is_furniture(line, place in seen and len(lines) > 2)}
        seen.update(edges.values())
        yield Page([line for line in page.lines if line.text and line not in dropped], page.width)


def _is_furniture(line: Piece, is_repeated: bool) -> bool:
    if "\t" in line.text:
        return False
    return bool(_PAGE_NUMBER.fullmatch(line.text.replace(" ", ""))) or (
        is_repeated and not _OPENS_PARAGRAPH.match(line.text)
    )


def _measured(page: Page) -> Iterator[_Line]:
    prose = [line for line in page.lines if "\t" not in line.text] or page.lines
    middle = page.width / 2
    left = min((line.left for line in prose), default=0)
    # On a page of short lines, none of them marks the margin.
    right = max([*(line.right for line in prose), page.width - max(left, page.width / 10) - page.width / 20])
    second_column = [line.left for line in prose if line.left > middle and line.right > right - line.height]
    has_columns = len(second_column) >= _FEWEST_COLUMN_LINES
    gutter = max((line.right for line in prose if line.right < middle), default=right) if has_columns else right
    start = min(second_column) if has_columns else left
    for line in page.lines:
        size = line.height or 1
        room = (gutter if line.right < middle else right) - line.right
        yield _Line(line, room / size, (line.left - (start if line.left > middle else left)) / size)


def _continues(paragraph: list[_Line], line: _Line) -> bool:
    first, last = paragraph[0], paragraph[-1]
    if not (_is_full(last, line.piece.text) and _look_alike(last.piece, line.piece)):
        return False
    if _OPENS_PARAGRAPH.match(line.piece.text):
        return False
    if _ENDS_SENTENCE.search(last.piece.text):
        return line.indent < first.indent - 0.5
    hangs = last is first and _OPENS_PARAGRAPH.match(first.piece.text)
    return bool(hangs) or line.indent < last.indent + 0.5


def _is_full(line: _Line, following: str) -> bool:
    """Whether the next word would not have fitted. A line that starts far in is a sign-off, set to the right."""
    word = _FIRST_WORD.match(following)
    length = (line.piece.right - line.piece.left) / (line.piece.height or 1)
    return line.room < max(2, 0.6 * (len(word[0]) + 1) if word else 0) and line.indent < length / 2


def _look_alike(above: Piece, below: Piece) -> bool:
    is_table = "\t" in above.text or "\t" in below.text
    size = max(above.height, below.height)
    return not is_table and min(above.height, below.height) > 0.75 * size and below.top - above.bottom < 1.6 * size
