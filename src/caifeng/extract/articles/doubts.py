"""Reasons why a line that looks like the headline may be something else, each with its weight."""

import re

from caifeng.extract.articles.candidates import (
    Candidate,
    cell_before,
    heading_of,
    is_adjunct,
    without_label,
)
from caifeng.extract.articles.files import links_to_file
from caifeng.extract.articles.furniture import is_breadcrumb, is_ending, is_footer, is_furniture
from caifeng.extract.articles.labels import fields_of, is_full_byline
from caifeng.extract.articles.lines import HEADINGS, Line
from caifeng.extract.articles.sheet import Sheet
from caifeng.extract.articles.titles import (
    Hints,
    is_column_name,
    is_site_name,
    is_site_part,
)
from caifeng.extract.letters import letters

_HOME = re.compile(r"(?:https?://[^/]+/?|/)(?:(?:index|main|default)\.\w+)?")
_ELLIPSIS = re.compile(r"(?:\.{2,3}|…{1,2})$")


def total_doubt(sheet: Sheet, hints: Hints, candidate: Candidate, above_byline: bool) -> float:
    key = letters(without_label(candidate.text))
    doubts = _of_identity(sheet, hints, candidate, key) | _of_place(sheet, candidate) | _of_form(hints, candidate, key)
    if len(key) < 8 or not any(key in title for title in hints.keys):
        doubts |= _unless_stated(sheet, hints, candidate)
    if not above_byline or _above_banner_date(sheet, candidate):
        doubts["above the menu"] = 4.0 * _above_menu(sheet, candidate)
        doubts["worded as a site"] = 3.0 * (candidate.text == sheet.tab_title and is_site_name(candidate.text))
    return sum(doubts.values())


def _of_identity(sheet: Sheet, hints: Hints, candidate: Candidate, key: str) -> dict[str, float]:
    text, line, _ = candidate
    following = sheet.lines[candidate.end : candidate.end + 1]
    may_be_name = len(key) <= 30 and not _leads_tab_title(key, hints, heading_of(line))
    return {
        "breadcrumb": 20.0 * (not key or is_breadcrumb(text)),
        "the site's own": 6.0 * (key in hints.names or line.index in sheet.repeated or _links_home(line)),
        "worded as a column": 4.5 * (is_column_name(text) and not any(map(sheet.is_byline, following))),
        "closes the tab title": 3.0 * is_site_part(key, hints),
        "in the menu or footer too": 3.0 * (may_be_name and _is_said_by_site(sheet, candidate)),
    }


def _of_place(sheet: Sheet, candidate: Candidate) -> dict[str, float]:
    line = candidate.line
    named = (box for box in line.box.lineage() if "content" in box.roles and box.tag != "article")
    following = sheet.lines[candidate.end : candidate.end + 2]
    return {
        "in a margin": (2.0 if line.box.tag == "h1" else 3.0) * sheet.in_margin(line),
        "above the breadcrumb": 2.0 * any(is_breadcrumb(line.text) for line in following),
        "inside the text": 1.5 * any(box.end - box.start < len(sheet.lines) / 2 for box in named),
        "part of a heading": 1.5 * _is_part_of_heading(sheet, candidate),
    }


def _of_form(hints: Hints, candidate: Candidate, key: str) -> dict[str, float]:
    text, line, _ = candidate
    heading = heading_of(line)
    return {
        "link": (1.0 if heading else 2.5) * line.is_link,
        "row of a list": 4.0 * (line.box.tag == "li" and not heading and line.linked * 2 > len(text)),
        "sentence": 2.0 * (not heading and text.endswith(("。", "：", ":", "；"))),
        "very short": 1.0 * (not heading and len(key) <= 4 and key not in hints.parts),
        "cut short": 1.0 * bool(_ELLIPSIS.search(text)),
    }


def _unless_stated(sheet: Sheet, hints: Hints, candidate: Candidate) -> dict[str, float]:
    """A real headline may be worded like any of these, but then the page's head names it."""
    text, line, _ = candidate
    opens_with_label = "：" in text[:6] and any(field.start == 0 and field.value for field in fields_of(text))
    return {
        "furniture": 6.0 * (is_furniture(text) or is_ending(text) or is_footer(text)),
        "byline": 5.0 * (text == line.text and sheet.is_byline(line)),
        "subtitle or signature": 3.0 * is_adjunct(sheet, line),
        "under a greater heading": 2.0 * _under_greater_heading(sheet, line),
        "below the text": 2.5 * (line.index > hints.text_begun),
        "a date or a number": 5.0 * (sum(map(str.isalpha, text)) < 2),
        "another field": 3.0 * (opens_with_label or bool(fields_of(cell_before(sheet, line)))),
    }


def _under_greater_heading(sheet: Sheet, line: Line) -> bool:
    """A short heading, or one that ends as a site's name does, is more likely over the article than its headline."""
    above = sheet.lines[max(line.index - 1, 0)]
    rank, text = heading_of(above), above.text
    if rank is None or above.is_link or is_site_name(text) or is_column_name(text) or is_breadcrumb(text):
        return False
    return (
        not sheet.in_margin(above) and rank < (heading_of(line) or "h7") and len(text) >= (20 if text.isascii() else 8)
    )


def _is_part_of_heading(sheet: Sheet, candidate: Candidate) -> bool:
    box = candidate.line.box
    if box.tag not in HEADINGS:
        return False
    rest = (*sheet.lines[box.start : candidate.line.index][-3:], *sheet.lines[candidate.end : box.end][:3])
    return any(line.box is box and line.text and not sheet.is_byline(line) for line in rest)


def _links_home(line: Line) -> bool:
    return line.is_link and any(_HOME.fullmatch(mark.attributes.get("href") or "#") for mark in line.marks)


def _above_menu(sheet: Sheet, candidate: Candidate) -> bool:
    """Whether the site's first menu comes next, as it does after the site's name."""

    def menu_size(lines: list[Line]) -> int:
        links = (line for line in lines if line.is_link and not is_furniture(line.text) and not links_to_file(line))
        return sum(1 if line.parts else 5 for line in links if letters(line.text))

    before, after = sheet.lines[: candidate.line.index], sheet.lines[candidate.end : candidate.end + 6]
    return len(before) < 15 and menu_size(before) < 5 and menu_size(after) > 3


def _above_banner_date(sheet: Sheet, candidate: Candidate) -> bool:
    """A weekday and no label mark today's date, which sites show beside their name."""
    following = sheet.lines[candidate.end : candidate.end + 1]
    return any("星期" in line.text and not is_full_byline(line.text) for line in following)


def _leads_tab_title(key: str, hints: Hints, heading: str | None) -> bool:
    return heading == "h1" and len(hints.parts) > 2 and key == hints.parts[0]


def _is_said_by_site(sheet: Sheet, candidate: Candidate) -> bool:
    """A column's name is also a link in the menu, and the site's name is in the footer."""
    text = candidate.text
    echoes = [line for line in sheet.lines if text in line.text and line is not candidate.line]
    in_menu = text in sheet.layout.menu_items or any(line.text == text and line.is_link for line in echoes)
    return (in_menu and len(text) <= 8) or any(is_footer(line.text) for line in echoes)
