"""Of the lines in the body's box, keep those that are the article's own."""

from itertools import groupby, islice

from caifeng.extract.articles.body import PARAGRAPHS, Region
from caifeng.extract.articles.files import is_file_entry, links_to_file
from caifeng.extract.articles.furniture import is_editor_credit, is_ending, is_footer, is_furniture
from caifeng.extract.articles.headline import letters
from caifeng.extract.articles.labels import WORDS as LABELS
from caifeng.extract.articles.labels import fields_of, is_full_byline
from caifeng.extract.articles.lines import HEADINGS, Line
from caifeng.extract.articles.sheet import OUTSIDE, Sheet
from caifeng.extract.articles.worth import is_prose

_NOT_TEXT = OUTSIDE | {"byline", "author"}
_VENUE = tuple(LABELS["venue"])
_HEAD_LINES = 8


def own_lines(sheet: Sheet, region: Region, title: str) -> list[Line]:
    box = region.box
    dropped = region.outside | sheet.repeated | _named_asides(sheet, region)
    lines = [line for line in sheet.lines[max(box.start, region.start) : box.end] if line.index not in dropped]
    lines = _before_ending(_after_header(sheet, lines, title))
    return _without_tail(_without_furniture(_without_link_lists(lines)))


def _size(lines: list[Line]) -> int:
    return sum(len(line.text) - line.linked for line in lines)


def _is_cell(line: Line) -> bool:
    """Whether the line is in one of several cells of a row, where any word may be data."""
    cell = line.box if line.box.tag != "p" else line.box.parent
    if cell is None or cell.tag not in ("td", "th") or cell.parent is None or cell.parent.parent is None:
        return False
    row, table = cell.parent, cell.parent.parent
    return cell.end - cell.start < row.end - row.start < table.end - table.start and cell.end - cell.start < 6


def _named_asides(sheet: Sheet, region: Region) -> set[int]:
    whole = _size(sheet.lines[max(region.box.start, region.start) : region.box.end])
    found: set[int] = set()
    for box in sheet.layout.inside(region.box):
        if box.roles and box.start >= region.start:
            held = sheet.lines[box.start : box.end]
            if box.roles & _NOT_TEXT and ("comments" in box.roles or _size(held) <= whole / 2):
                found.update(range(box.start, box.end))
            elif "caption" in box.roles and not sheet.is_chinese and _size(held) <= whole / 5:
                # In English pages these are photo credits more than text.
                found.update(line.index for line in held if line.text)
    return found


def _after_header(sheet: Sheet, lines: list[Line], title: str) -> list[Line]:
    """Drop the byline, and the headline if it is said again."""
    key, header, begun = letters(title), set(), False
    for line in islice((line for line in lines if line.text), _HEAD_LINES):
        if (not begun and len(line.text) < 2 * len(title) and letters(line.text) in (key, "")) or (
            sheet.is_byline(line) and _heads_article(sheet, line, begun)
        ):
            header.add(line.index)
        else:
            begun = begun or is_prose(line) or line.text.endswith("。") or "：" in line.text
    return [line for line in lines if line.index not in header]


def _heads_article(sheet: Sheet, line: Line, begun: bool) -> bool:
    """Once the text has begun, a date is a sign-off or a detail, unless it follows an English standfirst."""
    if is_full_byline(line.text):
        return True
    if _is_cell(line) or heads_event(sheet, line):
        return False
    return not begun or not (sheet.is_chinese or line.box.tag in PARAGRAPHS)


def heads_event(sheet: Sheet, line: Line) -> bool:
    """Whether a line such as 时间：… stands next to one such as 地点：…."""
    if any(field.kind not in ("dated", "other") for field in fields_of(line.text)):
        return False
    neighbours = sheet.lines[max(line.index - 1, 0) : line.index + 2]
    labels = ["".join(other.text[:12].split()).replace(":", "：").partition("：") for other in neighbours]
    return any(colon and label.endswith(_VENUE) for label, colon, _ in labels)


def _before_ending(lines: list[Line]) -> list[Line]:
    """Stop at 上一篇 or "Related posts", unless the text plainly goes on."""
    kept: list[Line] = []
    whole, seen, endings = _size(lines), 0, 0
    for line in lines:
        if not is_ending(line.text):
            kept.append(line)
            seen += len(line.text) - line.linked
        elif (
            seen >= whole * 0.7
            or whole - seen < 120
            or ((endings := endings + 1) < 4 and seen > 40 and not _resumes(kept, lines, line))
        ):
            break
    return kept


def _resumes(kept: list[Line], lines: list[Line], ending: Line) -> bool:
    """Whether the text after an ending is set like the text before it, or is far longer."""
    rest = [line for line in lines if line.index > ending.index]
    places = {(line.box.tag, line.box.parent.names) for line in kept if line.box.parent and is_prose(line)}
    alike = (line.box.parent and (line.box.tag, line.box.parent.names) in places for line in rest if is_prose(line))
    return any(alike) or _size(rest) > 3 * _size(kept)


def _without_link_lists(lines: list[Line]) -> list[Line]:
    """Links on lines of their own point elsewhere, unless a sentence introduces them."""
    kept: list[Line] = []
    for pointing, group in groupby(lines, _points_elsewhere):
        run = list(group)
        introduced = bool(kept) and kept[-1].text.endswith((":", "："))
        lone = (
            len(run) == 1 and bool(kept) and (run[0].box.tag in HEADINGS | {"li"} or run[0].text.endswith((".", "。")))
        )
        if not pointing or introduced or lone:
            kept += run
    return kept


def _points_elsewhere(line: Line) -> bool:
    return line.is_link and not (_is_cell(line) or links_to_file(line) or _shows_address(line.text))


def _shows_address(text: str) -> bool:
    return "://" in text or "www." in text or ("@" in text and "." in text)


def _without_furniture(lines: list[Line]) -> list[Line]:
    """In mid-text, 审核：… is more likely a step in some procedure than an editor's credit."""
    prose = [line.index for line in lines if line.text.endswith("。") and is_prose(line)] or [0]

    def is_text(line: Line) -> bool:
        return _is_cell(line) or (prose[0] < line.index < prose[-1] and is_editor_credit(line.text))

    return [line for line in lines if not is_furniture(line.text) or is_text(line)]


def _without_tail(lines: list[Line]) -> list[Line]:
    """Drop the file list, copyright line and stray headings that follow the text; pictures stay."""
    end = len(lines)
    while end and (not lines[end - 1].text or _is_tail(lines[end - 1])):
        end -= 1
    return lines[:end] + [line for line in lines[end:] if not line.text]


def _is_tail(line: Line) -> bool:
    if _is_cell(line):
        return False
    if len(line.text) < 120 and is_full_byline(line.text) and "。" not in line.text:
        return True
    return is_file_entry(line) or (is_footer(line.text) and len(line.text) < 120) or not letters(line.text[:50])
