"""The lines, and parts of lines, that could be the headline."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from caifeng.extract.articles.labels import fields_of
from caifeng.extract.articles.lines import HEADINGS, Line, tidy
from caifeng.extract.articles.sheet import Sheet
from caifeng.extract.articles.titles import Hints, letters

_LONGEST = 220
_DATE_FIRST = re.compile(r"\W?20\d\d[-/.]\d")
_HAS_YEAR = re.compile(r"\d\d[-/.年]\d\d?[-/.月]\d|\d,? 20\d\d|[a-z] 20\d\d|来源|作者")
_SENTENCE_END = re.compile(r"。|[a-z]\.(?: |$)")
_SECTION = re.compile(r"^[（(]?[一二三\d]{1,2}[、.)）]|[:：]$")


class Candidate(NamedTuple):
    text: str
    line: Line
    end: int


def find_candidates(sheet: Sheet, hints: Hints, lines: list[Line]) -> Iterator[Candidate]:
    stated = " ".join([*(found.value for found in hints.stated), sheet.row.title if sheet.row else ""]).lower()
    for line in lines:
        text = line.text
        if not 1 < len(text) <= _LONGEST or not line.parts:
            continue
        heading = heading_of(line)
        headed = heading or "title" in line.box.roles
        echoed = text[:6].lower() in stated or text[-6:].lower() in stated
        if line.is_link and heading != "h1" and not (echoed and (headed or len(text) > 7)):
            continue
        if headed or echoed or (len(text) < 120 and (_precedes_date(sheet.lines, line.index) or line in hints.openers)):
            yield Candidate(_without_subtitle(line), line, line.index + 1)
            yield from _pieces(line, hints)
            if echoed or heading:
                yield from _continued(sheet, line, hints)


def find_openers(sheet: Sheet) -> list[Line]:
    lines = sheet.lines
    first = next((line for line in lines if not line.is_link and _SENTENCE_END.search(line.text, 8, 400)), None)
    if first is None:
        return []
    above = [line for line in lines[max(first.index - 8, 0) : first.index] if line.text]
    bylines = [line.index for line in above if sheet.is_byline(line)]
    frame = next(box for box in first.box.lineage() if box.start <= min(bylines)) if bylines else None
    framed = [line for line in lines[max(frame.start, bylines[0] - 6) : bylines[0]] if line.text] if frame else []
    leading = [] if any(line.linked for line in framed) else framed[:1]
    return [line for line in (*leading, *above[-2:]) if not _SECTION.search(line.text)]


def _without_subtitle(line: Line) -> str:
    rest = list(line.parts)
    for mark in line.marks:
        if "subtitle" in mark.roles:
            rest[mark.start : mark.end] = [""] * (mark.end - mark.start)
    return line.text if rest == line.parts else tidy("".join(rest)) or line.text


def _precedes_date(lines: list[Line], index: int) -> bool:
    return any(len(line.text) < 160 and _HAS_YEAR.search(line.text) for line in lines[index + 1 : index + 3])


def _pieces(line: Line, hints: Hints) -> Iterator[Candidate]:
    """A headline that shares its line with a date, a badge or a subtitle."""
    if 1 < len(line.parts) < 16:
        pieces = [line.text_of(mark) for mark in line.marks if "title" in mark.roles]
        pieces += [tidy(part) for part in line.parts if (key := letters(part)) and key in (*hints.keys, *hints.parts)]
        if fields_of(rest := tidy("".join(line.parts[1:]))) or _DATE_FIRST.match(rest):
            pieces.append(tidy(line.parts[0]))
        yield from (Candidate(piece, line, line.index + 1) for piece in pieces if 3 < len(piece) < len(line.text))


def _continued(sheet: Sheet, line: Line, hints: Hints) -> Iterator[Candidate]:
    """A headline broken over two or three lines."""
    text = line.text
    for following in sheet.lines[line.index + 1 : line.index + 3]:
        if not following.text or len(following.text) > _LONGEST:
            return
        text += (" " if following.text[0].isascii() and text[-1].isascii() else "") + following.text
        same_heading = following.box is line.box and line.box.tag in HEADINGS
        if not (same_heading or any(letters(text) in key for key in (*hints.keys, hints.row))):
            return
        if sheet.is_byline(following) or letters(following.text) in hints.parts[1:]:
            return
        yield Candidate(text, line, following.index + 1)


def heading_of(line: Line) -> str | None:
    box = line.box
    if box.tag in HEADINGS:
        return box.tag
    return box.parent.tag if box.parent and box.parent.tag in HEADINGS else None
