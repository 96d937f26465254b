"""The lines, and parts of lines, that could be the headline."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from caifeng.extract.articles.furniture import WORDS, is_breadcrumb, is_furniture
from caifeng.extract.articles.labels import WORDS as LABELS
from caifeng.extract.articles.labels import fields_of, is_full_byline
from caifeng.extract.articles.lines import HEADINGS, Line, tidy
from caifeng.extract.articles.sheet import Sheet
from caifeng.extract.articles.titles import Hints
from caifeng.extract.letters import letters
from caifeng.extract.vocabulary import any_of

_LABEL = re.compile(rf"{any_of(WORDS['title_labels'])}\s?[:：]\s?")
_OTHER_LABEL = re.compile(rf"(?!{_LABEL.pattern})[\u4e00-\u9fff]{{2,5}}[:：]")
_BADGE = rf"[\[【(（]{any_of(WORDS['badges'])}[\]】)）]"
_ORNAMENT = re.compile(rf"^(?:[■□●◆◇★☆▲►▶·•]|{_BADGE}) ?| ?(?:¶|{_BADGE})$", re.I)
_NAMES = r"(?:[ :：]?\w{2,3}(?:[ 、/]\w{1,3}){0,6}|[A-Z][\w. ]{2,30})"
_ADJUNCT = re.compile(rf"[—－―-]{{2}}|—|[（(][^()（）]*+[)）]?$|{any_of(LABELS['signatures'])}{_NAMES}$")
_ADJUNCT_ROLES = frozenset(("subtitle", "author", "aside"))
_LONGEST = 220
_ISSUERS = (*WORDS["site_endings"], *LABELS["departments"])
_MOST_PARTS = 16
_REACH = 20  # lines; the first paragraphs may be a sidebar's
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
        if not text and line.box.tag in HEADINGS:
            yield from _pictured(sheet, line)
        if not 1 < len(text) <= _LONGEST or not line.parts:
            continue
        heading = heading_of(line)
        headed = heading or "title" in line.box.roles
        echoed = text[:6].lower() in stated or text[-6:].lower() in stated
        may_link = heading == "h1" or (echoed and (headed or len(text) > 7)) or (heading and line in hints.openers)
        if line.is_link and not may_link:
            continue
        in_reach = line.index < hints.text_begun + _REACH
        if echoed or heading == "h1" or (in_reach and (headed or _is_well_placed(sheet, hints, line))):
            yield Candidate(_without_subtitle(line), line, line.index + 1)
            yield from _pieces(line, hints)
            if echoed or heading:
                yield from _continued(sheet, line, hints)


def _pictured(sheet: Sheet, line: Line) -> Iterator[Candidate]:
    """A headline set as a picture. With no byline under it, it is more likely the site's logo."""
    text = tidy(line.marks[0].attributes.get("alt") or "")
    if 3 < len(text) <= _LONGEST and any(map(sheet.is_byline, sheet.lines[line.index + 1 : line.index + 2])):
        yield Candidate(text, line, line.index + 1)


def find_openers(sheet: Sheet) -> list[Line]:
    """The lines that stand where a headline would: over the first paragraph, or over a byline before it."""
    lines = sheet.lines
    sentences = (line for line in lines if not line.is_link and _SENTENCE_END.search(line.text, 6, 400))
    first = next((line for line in sentences if not sheet.in_margin(line)), None)
    # An article that is a picture or a table may have no sentence.
    dated = (line for line in lines[1 : first.index if first else None] if _HAS_YEAR.search(line.text, 0, 160))
    byline = next((line for line in dated if not line.is_link and is_full_byline(line.text)), None)
    openers = [*(_above_paragraph(sheet, first) if first else ()), *(_above(sheet, byline)[-1:] if byline else ())]
    return [line for line in openers if not _SECTION.search(line.text)]


def _above(sheet: Sheet, line: Line) -> list[Line]:
    """The few lines over this one, without those that come between a headline and its text."""
    above = sheet.lines[max(line.index - 8, 0) : line.index]
    return [other for other in above if other.text and not (is_adjunct(sheet, other) or sheet.is_byline(other))]


def is_adjunct(sheet: Sheet, line: Line) -> bool:
    """Whether the line is a subtitle, the writer's name or a row of buttons."""
    text = line.text
    if is_furniture(text):
        return not is_breadcrumb(text)
    if line.box.tag == "h1":
        return False
    return bool(_ADJUNCT.match(text)) or not _ADJUNCT_ROLES.isdisjoint(line.box.roles)


def _above_paragraph(sheet: Sheet, first: Line) -> list[Line]:
    """The two lines over it, and the first line of the box that it shares with a byline."""
    above = _above(sheet, first)
    byline = next(filter(sheet.is_byline, sheet.lines[max(first.index - 8, 0) : first.index]), None)
    if byline is None:
        return above[-2:]
    frame = next(box for box in first.box.lineage() if box.start <= byline.index)
    framed = [line for line in _above(sheet, byline) if line.index >= frame.start]
    return [*above[-1:], byline] + ([] if any(line.linked for line in framed) else framed[:1])


def _without_subtitle(line: Line) -> str:
    rest = list(line.parts)
    for mark in line.marks[:_MOST_PARTS]:
        if "subtitle" in mark.roles:
            rest[mark.start : mark.end] = [""] * (mark.end - mark.start)
    return line.text if rest == line.parts else tidy("".join(rest)) or line.text


def _is_well_placed(sheet: Sheet, hints: Hints, line: Line) -> bool:
    if len(line.text) >= 120:
        return False
    return line in hints.openers or _precedes_date(sheet.lines, line.index) or is_labelled(sheet, line)


def _precedes_date(lines: list[Line], index: int) -> bool:
    return any(len(line.text) < 160 and _HAS_YEAR.search(line.text) for line in lines[index + 1 : index + 3])


def _pieces(line: Line, hints: Hints) -> Iterator[Candidate]:
    """A headline that shares its line with a date, a badge or a subtitle."""
    if 1 < len(line.parts) < _MOST_PARTS:
        pieces = [line.text_of(mark) for mark in line.marks if "title" in mark.roles]
        # After a label such as 发布单位：, a part of the tab's title is the site's name.
        stated = hints.keys if _OTHER_LABEL.match(line.text) else (*hints.keys, *hints.parts)
        pieces += [tidy(part) for part in line.parts if (key := letters(part)) and key in stated]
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
        same_heading = line.box.tag in HEADINGS and (following.box is line.box or _is_issuer(line, following))
        if not (same_heading or any(letters(text) in key for key in (*hints.keys, hints.row))):
            return
        if sheet.is_byline(following) or letters(following.text) in hints.parts[1:]:
            return
        yield Candidate(text, line, following.index + 1)


def _is_issuer(line: Line, following: Line) -> bool:
    one, two = line.box, following.box
    alike = (one.tag, one.names, one.parent) == (two.tag, two.names, two.parent)
    return alike and line.text.endswith(_ISSUERS) and following.text.startswith(tuple(WORDS["continuations"]))


def heading_of(line: Line) -> str | None:
    box = line.box
    if box.tag in HEADINGS:
        return box.tag
    return box.parent.tag if box.parent and box.parent.tag in HEADINGS else None


def is_labelled(sheet: Sheet, line: Line) -> bool:
    """Whether 标题： or the like opens the line, or fills the cell before it."""
    return bool(_LABEL.match(line.text) or ((cell := cell_before(sheet, line)) and _LABEL.fullmatch(cell)))


def cell_before(sheet: Sheet, line: Line) -> str:
    """The label in the cell to the left, if the line is a value in a table of particulars."""
    before = sheet.lines[line.index - 1] if line.index and line.box.tag in ("td", "dd") else None
    if before is None or before.box.parent is not line.box.parent or len(before.text) > 8:
        return ""
    return "".join(before.text.split()).rstrip(":：") + "："


def without_label(text: str) -> str:
    """The headline without 标题：, a bullet or a badge."""
    label = _LABEL.match(text)
    return _ORNAMENT.sub("", text[label.end() :] if label else text)
