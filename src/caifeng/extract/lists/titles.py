"""A row's title: whole, and with nothing else in it."""

import re
from itertools import groupby
from typing import NamedTuple

from caifeng.extract.lists import addresses
from caifeng.extract.lists.row_dates import is_date_only
from caifeng.extract.outline import Box, Outline, width
from caifeng.extract.outline.boxes import HEADINGS
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("lists")
_BADGE = any_of(_WORDS["badges"])
_NO_TITLE = re.compile(rf"\W*+(?:{any_of(_WORDS['read_more'])}|{_BADGE})\W*+", re.I)
_MORE_OPENING = re.compile(rf"{any_of(_WORDS['read_more_openings'])}\W*+", re.I)
_FIELD = re.compile(rf"\W*+{any_of(_WORDS['field_labels'])}(?:[：:]| on\b| by\b| in\b|量|数|次)")
_TITLE_LABEL = re.compile(rf"{any_of(_WORDS['title_labels'])}[：:]")
_TITLE_NAME = re.compile(any_of(_WORDS["title_names"]), re.I)
TAG = re.compile(r"[\[【〖［(（][^\[\]【】]{1,12}[\]】〗］)）]|.{1,8}[|｜丨]")
_DAY = r"(?:(?:\d\d){1,2}[-/.])?\d\d?[-/.]\d\d?(?: \d\d:\d\d(?::\d\d)?)?"
_FULL_DAY = r"\d{4}[-/.]\d\d?[-/.]\d\d?(?: \d\d:\d\d(?::\d\d)?)?"
_BRACKETED_DAY = rf"[\[(（【](?:{_DAY}|\d{{4}}年\d\d?月\d\d?日)[\])）】]"
_LEADING = re.compile(rf"(?:[\s·•●○■□◆◇▪▶►★☆※>»›・∙\ue000-\uf8ff]|[-*] |[\[【]{_BADGE}[\]】])*+", re.I)
_LEADING_DATE = re.compile(rf"{_BRACKETED_DAY}|{_FULL_DAY}(?=\s)")
_TRAILING_DATE = re.compile(rf"(?:{_BRACKETED_DAY}|(?<=\s){_FULL_DAY})$")
_COLUMN_TAG = re.compile(r"\[[^\[\]\d\x00-\x7f]{2,8}\]\s*+(?=.{4})")
_FORMATTING = frozenset({"b", "strong", "font", "u", "mark", "sup", "sub", "code", "nobr"})
_SHORTEST_SURE_TITLE = 10
_LONGEST_TITLE = 300
_MOST_BOXES = 200


class Title(NamedTuple):
    text: str
    start: int  # the outline's texts that show it
    end: int
    dated: str = ""  # a date that was cut from it


def names_nothing(text: str) -> bool:
    """Whether a link's text is only "read more", a badge or a date."""
    return not text or bool(_NO_TITLE.fullmatch(text)) or is_date_only(text)


def find_title(outline: Outline, row: Box, link: Box) -> Title | None:
    boxes = _parts(outline, row)
    links = [box for box in boxes if box.href == link.href] or [link]
    shown = _linked_title(outline, links) or _heading_title(outline, row, boxes)
    stated = [text for box in links for text in _stated_titles(outline, box)]
    shown = shown or _fallback_title(outline, row, link, stated)
    return _completed(_cleaned(shown), stated) if shown else None


def unlinked_heading(outline: Outline, row: Box) -> Title | None:
    title = _heading_title(outline, row, _parts(outline, row))
    return _cleaned(title) if title else None


def _parts(outline: Outline, row: Box) -> list[Box]:
    return outline.boxes[row.order : min(row.last, row.order + _MOST_BOXES) + 1]


def _linked_title(outline: Outline, links: list[Box]) -> Title | None:
    """A heading's link comes first; after it, a summary may be linked too, and a label over a picture before it."""
    titles = [(link, title) for link in links if (title := _title_within(outline, link))]
    headed = (title for link, title in titles if link.block.tag in HEADINGS)
    sure = (title for _, title in titles if width(title.text) >= _SHORTEST_SURE_TITLE)
    return next(headed, None) or next(sure, None) or next((title for _, title in titles), None)


def _heading_title(outline: Outline, row: Box, boxes: list[Box]) -> Title | None:
    headings = (box for box in boxes if box.tag in HEADINGS and box is not row and not box.link)
    return next(filter(None, (_title_within(outline, box) for box in headings)), None)


def _fallback_title(outline: Outline, row: Box, link: Box, stated: list[str]) -> Title | None:
    """For a link that is a picture or "read more", or whose text only looks like a date or a field."""
    tooltip = Title(stated[0], link.start, link.start) if stated else None
    if tooltip and width(tooltip.text) >= _SHORTEST_SURE_TITLE:
        return tooltip
    text = outline.text_of(link)
    is_own = link.end - link.start == 1 and len(text) > 4 and not _NO_TITLE.fullmatch(text) and row.end - row.start > 1
    return _title_within(outline, row) or tooltip or (Title(text, link.start, link.end) if is_own else None)


def _title_within(outline: Outline, box: Box) -> Title | None:
    cells = [cell for cell in _cells(outline, box) if _may_be_title(cell.text)]
    if len(cells) < 2:
        return cells[0] if cells else None
    cells = [cell for cell in cells if not TAG.fullmatch(cell.text)] or cells
    if outline.owners[cells[0].start] is box is outline.owners[cells[-1].start] and box.last - box.order < len(cells):
        return Title(outline.text(cells[0].start, cells[-1].end), cells[0].start, cells[-1].end)
    named = [cell for cell in cells if _is_named_title(outline.owners[cell.start], box)]
    sure = (cell for cell in named or cells if width(cell.text) >= _SHORTEST_SURE_TITLE)
    first = (named or cells)[0]
    best = next(sure, first)
    return first if not named and _is_summary(best.text) else best


def _cells(outline: Outline, box: Box) -> list[Title]:
    """The stretches of a box's text that are set apart from each other."""
    if box.end - box.start == 1:
        return [Title(outline.text(box.start, box.end), box.start, box.end)]
    places = range(box.start, min(box.end, box.start + _MOST_BOXES))
    groups = (list(group) for _, group in groupby(places, key=lambda place: _cell_of(outline, place, box)))
    return [Title(outline.text(group[0], group[-1] + 1), group[0], group[-1] + 1) for group in groups]


def _cell_of(outline: Outline, place: int, limit: Box) -> Box:
    owner, text = outline.owners[place], outline.texts[place]
    if TAG.fullmatch(text) or _NO_TITLE.fullmatch(text) or (len(text) > 4 and is_date_only(text)):
        return owner
    return next((box for box in owner.lineage(6) if box is limit or not _only_formats(box)), owner)


def _only_formats(box: Box) -> bool:
    return box.tag in _FORMATTING or (box.tag == "span" and "style" in box.attributes and box.names == " ")


def _may_be_title(text: str) -> bool:
    return len(text) <= _LONGEST_TITLE and not (names_nothing(text) or _FIELD.match(text) or _MORE_OPENING.match(text))


def _is_named_title(owner: Box, limit: Box) -> bool:
    inner = (box for box in owner.lineage(3) if box.order > limit.order)
    return any(box.tag in HEADINGS or _TITLE_NAME.search(box.names) for box in inner)


def _is_summary(text: str) -> bool:
    return "。" in text or (width(text) > 60 and text.endswith(("...", "…", ".")))


def _stated_titles(outline: Outline, link: Box) -> list[str]:
    """What the link and its parts say in attributes."""
    boxes = [*outline.boxes[link.order : min(link.last, link.order + 12) + 1], link.block]
    values = (box.get("title") or box.get("alt") or box.get("aria-label") for box in boxes if box.attributes)
    lines = (" ".join(value.splitlines()[0].split()) for value in values if value)
    bare = (_without(_MORE_OPENING, _without(_TITLE_LABEL, line)) for line in lines)
    return [text for text in bare if not names_nothing(text) and not addresses.is_picture(text)]


def _cleaned(title: Title) -> Title:
    text = _without(_LEADING, title.text)
    if dated := _LEADING_DATE.match(text) or _TRAILING_DATE.search(text):
        text = (text[: dated.start()] + text[dated.end() :]).strip()
    return title._replace(text=text or title.text, dated=dated[0] if dated else "")


def _completed(title: Title, stated: list[str]) -> Title:
    bare = _without(_COLUMN_TAG, title.text)
    for text in stated:
        whole = "".join(text.split())
        for shown in (title.text, bare, _without(TAG, title.text)):
            stem = "".join(shown.split()).rstrip(".…。·")
            if stem and whole.startswith(stem) and "<" not in text:
                return title._replace(text=_cleaned(Title(text, 0, 0)).text)
    return title._replace(text=bare)


def _without(opening: re.Pattern[str], text: str) -> str:
    match = opening.match(text)
    return text[match.end() :].lstrip() if match else text
