"""Of the lines in the body's box, keep those that are the article's own."""

import re
from collections.abc import Container
from itertools import groupby, islice

from caifeng.extract.articles.body import PARAGRAPHS, Region
from caifeng.extract.articles.files import is_file_entry, links_to_file
from caifeng.extract.articles.furniture import WORDS, is_editor_credit, is_ending, is_footer, is_furniture
from caifeng.extract.articles.labels import is_event_detail, is_full_byline
from caifeng.extract.articles.lines import HEADINGS, Line
from caifeng.extract.articles.sheet import OUTSIDE, Sheet
from caifeng.extract.articles.worth import is_prose
from caifeng.extract.letters import letters
from caifeng.extract.vocabulary import any_of

_NOT_TEXT = OUTSIDE | {"byline", "author"}
_HEAD_LINES = 8
_INTRODUCES = re.compile(rf"[:：]$|{any_of(WORDS['introductions'])}")


def own_lines(sheet: Sheet, region: Region, title: str) -> list[Line]:
    box = region.box
    dropped = region.outside | sheet.repeated | _named_asides(sheet, region)
    lines = [line for line in sheet.lines[max(box.start, region.start) : box.end] if line.index not in dropped]
    header = _header(sheet, region, lines, title)
    lines = _before_ending(_without_summary([line for line in lines if line.index not in header]))
    # In a table of data or a listing of code, any word may be meant.
    cells = region.tables.keys() | {line.index for line in lines if line.box.tag == "pre"}
    return _without_copy(_without_tail(_without_furniture(_without_link_lists(lines, cells), cells), cells))


def _size(lines: list[Line]) -> int:
    return sum(len(line.text) - line.linked for line in lines)


def _named_asides(sheet: Sheet, region: Region) -> set[int]:
    whole = sheet.size(max(region.box.start, region.start), region.box.end)
    found: set[int] = set()
    reached = region.start
    for box in sheet.layout.inside(region.box):
        if box.roles and box.start >= reached:
            size = sheet.size(box.start, box.end)
            if box.roles & _NOT_TEXT and ("comments" in box.roles or size <= whole / 2):
                found.update(range(box.start, box.end))
                reached = box.end
            elif "caption" in box.roles and not sheet.is_chinese and size <= whole / 5:
                # In English pages these are photo credits more than text.
                found.update(line.index for line in sheet.lines[box.start : box.end] if line.text)
                reached = box.end
    return found


def _header(sheet: Sheet, region: Region, lines: list[Line], title: str) -> set[int]:
    """The byline, and the headline if it is said again."""
    key, begun = letters(title), False
    header: set[int] = set()
    for line in islice((line for line in lines if line.text), _HEAD_LINES):
        if line.index in region.tables:
            break
        if not begun and len(line.text) < 2 * len(title) and letters(line.text) in (key, ""):
            header.add(line.index)
        elif sheet.is_byline(line) and _heads_article(sheet, line, begun):
            header.update(_byline_group(region, line))
        else:
            begun = begun or is_prose(line) or line.text.endswith("。") or "：" in line.text
    return header


def _heads_article(sheet: Sheet, line: Line, begun: bool) -> bool:
    """Once the text has begun, a date is a sign-off or a detail, unless it follows an English standfirst."""
    if is_full_byline(line.text):
        return True
    return not is_event_detail(sheet.lines, line) and not (begun and (sheet.is_chinese or line.box.tag in PARAGRAPHS))


def _byline_group(region: Region, line: Line) -> range:
    """A byline set as a row of items has some with no label, such as a name or a count."""
    row = line.box.parent
    if row and row is not region.box and row.tag in ("ul", "tr", "dl") and row.end - row.start <= _HEAD_LINES:
        return range(row.start, row.end)
    return range(line.index, line.index + 1)


def _without_summary(lines: list[Line]) -> list[Line]:
    """Some systems show the text's first words above it."""
    texts = list(islice((line for line in lines if line.text), 2))
    if len(texts) == 2 and texts[0].box.names != texts[1].box.names and len(texts[0].text) > 20:
        return [line for line in lines if line is not texts[0] or not texts[1].text.startswith(line.text[:20])]
    return lines


def _without_copy(lines: list[Line]) -> list[Line]:
    """Some pages hold the text twice, in boxes of its own for wide and for narrow screens."""
    texts = [line for line in lines if line.text]
    first, second = texts[: len(texts) // 2], texts[len(texts) // 2 :]
    if not first or len(first) != len(second) or any(a.text != b.text for a, b in zip(first, second, strict=True)):
        return lines
    apart = first[0].box.parent is not second[0].box.parent or first[0].box.names != second[0].box.names
    return [line for line in lines if line.index < second[0].index] if apart else lines


def _before_ending(lines: list[Line]) -> list[Line]:
    """Stop at 上一篇 or "Related posts", unless the text plainly goes on."""
    kept: list[Line] = []
    whole, seen, endings = _size(lines), 0, 0
    for at, line in enumerate(lines):
        if not is_ending(line.text) or _is_own_statement(lines[max(at - 1, 0) : at + 3], line):
            kept.append(line)
            seen += len(line.text) - line.linked
            continue
        endings += 1
        little_left = seen >= whole * 0.7 or whole - seen < 120
        if little_left or (endings < 4 and seen > 40 and not _resumes(kept, lines, line)):
            break
    return kept


def _is_own_statement(around: list[Line], line: Line) -> bool:
    """A notice may make a 特别声明 of its own, as one paragraph among its others."""
    alike = all(other.box.parent is line.box.parent and other.text.endswith("。") for other in around)
    return alike and len(around) == 4 and not line.linked


def _resumes(kept: list[Line], lines: list[Line], ending: Line) -> bool:
    """Whether the text after an ending is set like the text before it, or is far longer."""
    rest = [line for line in lines if line.index > ending.index]
    places = {(line.box.tag, line.box.parent.names) for line in kept if line.box.parent and is_prose(line)}
    alike = (line.box.parent and (line.box.tag, line.box.parent.names) in places for line in rest if is_prose(line))
    return any(alike) or _size(rest) > 3 * _size(kept)


def _without_link_lists(lines: list[Line], cells: Container[int]) -> list[Line]:
    """Links on lines of their own point elsewhere, unless a sentence introduces them."""
    kept: list[Line] = []
    for pointing, group in groupby(lines, lambda line: line.index not in cells and _points_elsewhere(line)):
        run = list(group)
        introduced = bool(kept) and bool(_INTRODUCES.search(kept[-1].text[-40:]))
        lone = (
            len(run) == 1 and bool(kept) and (run[0].box.tag in HEADINGS | {"li"} or run[0].text.endswith((".", "。")))
        )
        if not pointing or introduced or lone:
            kept += run
    return kept


def _points_elsewhere(line: Line) -> bool:
    return line.is_link and not (links_to_file(line) or _shows_address(line.text))


def _shows_address(text: str) -> bool:
    return "://" in text or "www." in text or ("@" in text and "." in text)


def _without_furniture(lines: list[Line], cells: Container[int]) -> list[Line]:
    """In mid-text, 审核：… is more likely a step in some procedure than an editor's credit."""
    prose = [line.index for line in lines if line.text.endswith("。") and len(line.text) > 40] or [0]

    def is_text(line: Line) -> bool:
        return line.index in cells or (prose[0] < line.index < prose[-1] and is_editor_credit(line.text))

    return [line for line in lines if not is_furniture(line.text) or is_text(line)]


def _without_tail(lines: list[Line], cells: Container[int]) -> list[Line]:
    """Drop the file list, copyright line and stray headings that follow the text; pictures stay."""
    end = len(lines)
    while end and lines[end - 1].index not in cells and _is_tail(lines[end - 1]):
        end -= 1
    return lines[:end] + [line for line in lines[end:] if not line.text]


def _is_tail(line: Line) -> bool:
    if len(line.text) < 120 and is_full_byline(line.text) and "。" not in line.text:
        return True
    return is_file_entry(line) or (is_footer(line.text) and len(line.text) < 120) or not letters(line.text[:50])
