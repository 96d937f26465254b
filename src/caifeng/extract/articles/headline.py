"""Find the headline: the line that the page's own titles name, that looks like a heading and leads a byline."""

import re
from dataclasses import replace
from typing import NamedTuple

from caifeng.extract.articles.candidates import Candidate, find_candidates, find_openers, heading_of
from caifeng.extract.articles.evidence import Found
from caifeng.extract.articles.files import links_to_file
from caifeng.extract.articles.furniture import WORDS, is_breadcrumb, is_ending, is_footer, is_furniture
from caifeng.extract.articles.labels import fields_of
from caifeng.extract.articles.lines import HEADINGS, Line
from caifeng.extract.articles.sheet import OUTSIDE, Sheet
from caifeng.extract.articles.template import place_of
from caifeng.extract.articles.titles import (
    Hints,
    agreement_with_head,
    agreement_with_row,
    is_site_name,
    is_site_part,
    letters,
    read_hints,
    stated_headline,
)
from caifeng.extract.vocabulary import any_of

_ENOUGH = 3.0
_MOST_WEIGHED = 60
_CERTAIN = 8.0
_ABOVE_BYLINE = 3.0
_CONFIRMING = ("stated", "row", "above_byline", "labelled", "usual_place")
_HOME = re.compile(r"(?:https?://[^/]+/?|/)(?:(?:index|main|default)\.\w+)?")
_LABEL = re.compile(rf"{any_of(WORDS['title_labels'])}\s?[:：]\s?")
_ELLIPSIS = re.compile(r"(?:\.{2,3}|…{1,2})$")
_STYLED = re.compile(r"font-size:\s*(?:1[89]|[2-4]\d)|font-weight:\s*(?:bold|[6-9]00)|text-align:\s*center", re.I)
_HEADING_WEIGHTS = {"h1": 3.0, "h2": 2.0, "h3": 1.5, "h4": 1.0, "h5": 1.0, "h6": 0.5}


class Headline(NamedTuple):
    found: Found[str]
    start: int | None = None  # its lines, if the page shows it
    end: int = 0


def find_headline(sheet: Sheet) -> Headline | None:
    hints = read_hints(sheet)
    # Most pages put it in a heading that the head confirms, which spares weighing every other line.
    headed = (
        box for box in sheet.layout.boxes if box.start < box.end and (box.tag in HEADINGS or "title" in box.roles)
    )
    headings = [
        sheet.lines[box.start] for box in headed if box.tag == "h1" or sheet.lines[box.start].text in sheet.tab_title
    ]
    best, signals, score = _best(sheet, hints, headings)
    if score < _CERTAIN:
        hints = replace(hints, openers=find_openers(sheet))
        best, signals, score = _best(sheet, hints, sheet.lines)
    stated = None if best and _is_confirmed(signals) else stated_headline(sheet, hints)
    # A line that merely looks like a headline gives way to a full one in the page's head or the row.
    if best and not (stated and (stated.rule != "tab_title" or _is_full(stated, hints))):
        rule = "+".join(name for name, weight in signals.items() if weight > 0)
        found = Found(_without_label(best.text), best.text, rule, best.line.box.node)
        return Headline(found, best.line.index, best.end)
    return Headline(stated) if stated else None


def _best(sheet: Sheet, hints: Hints, lines: list[Line]) -> tuple[Candidate | None, dict[str, float], float]:
    best, signals, score = None, {}, _ENOUGH
    rated = [(candidate, _signals(sheet, hints, candidate)) for candidate in find_candidates(sheet, hints, lines)]
    for candidate, weights in sorted(rated, key=lambda pair: -sum(pair[1].values()))[:_MOST_WEIGHED]:
        if sum(weights.values()) + _ABOVE_BYLINE < score:
            break  # the dearer signals cannot lift the rest far enough
        weights["above_byline"] = _above_byline(sheet, candidate)
        total = sum(weights.values())
        total -= _doubts(sheet, hints, candidate, bool(weights["above_byline"])) if total >= score else 0
        if total > score or (total == score and best is None):
            best, signals, score = candidate, weights, total
    return best, signals, score


def _is_confirmed(signals: dict[str, float]) -> bool:
    return signals["heading"] >= _HEADING_WEIGHTS["h1"] or any(signals[name] for name in _CONFIRMING)


def _is_full(stated: Found[str], hints: Hints) -> bool:
    return len(hints.parts) > 1 and len(letters(stated.value)) >= 12


def _signals(sheet: Sheet, hints: Hints, candidate: Candidate) -> dict[str, float]:
    key, usual = letters(_without_label(candidate.text)), sheet.template.headline
    opens = sheet.lines[candidate.end - 1] in hints.openers
    return {
        "stated": agreement_with_head(key, hints),
        "row": agreement_with_row(key, hints.row) if hints.row else 0.0,
        "heading": _looks_like_heading(candidate),
        "opens_text": 1.6 * opens,
        "below_breadcrumb": 0.8 * (opens and _below_breadcrumb(sheet, candidate.line)),
        "labelled": 3.0 * bool(_LABEL.match(candidate.text)),
        "usual_place": 3.0 * bool(usual and place_of(candidate.line.box) == usual),
    }


def _below_breadcrumb(sheet: Sheet, line: Line) -> bool:
    return any(is_breadcrumb(other.text) for other in sheet.lines[max(line.index - 2, 0) : line.index])


def _looks_like_heading(candidate: Candidate) -> float:
    line = candidate.line
    box = line.box
    named = "title" in box.roles or any("title" in mark.roles for mark in line.marks)
    named = named or bool(box.parent and "title" in box.parent.roles and box.parent.start == line.index)
    if heading := heading_of(line):
        return _HEADING_WEIGHTS[heading] + 0.7 * named
    attributes = box.node.attributes
    styled = attributes.get("align") == "center" or _STYLED.search(attributes.get("style") or "")
    return 1.5 if named else 0.8 * bool(styled or any(mark.tag in ("b", "strong") for mark in line.marks))


def _above_byline(sheet: Sheet, candidate: Candidate) -> float:
    following = [line for line in sheet.lines[candidate.end : candidate.end + 6] if line.text][:4]
    past_menu = False
    for distance, line in enumerate(following):
        if sheet.is_byline(line):
            labelled = any(field.kind != "other" for field in fields_of(line.text))
            return _ABOVE_BYLINE - 0.7 * (not labelled) - 0.6 * distance
        if past_menu:
            break  # this line is a likelier owner of the byline
        past_menu = line.is_link or line.linked > 9 or is_breadcrumb(line.text)
    return 0.0


def _doubts(sheet: Sheet, hints: Hints, candidate: Candidate, above_byline: bool) -> float:
    text, line, _ = candidate
    key = letters(_without_label(text))
    around = [box for box in line.box.lineage() if box.end - box.start < len(sheet.lines) * 0.5]
    heading = heading_of(line)
    stated = len(key) > 7 and any(key in title for title in hints.keys)
    return (
        20.0 * (not key or is_breadcrumb(text))
        + 6.0 * (key in hints.names or line.index in sheet.repeated or _links_home(line))
        + 6.0 * (not stated and (is_furniture(text) or is_ending(text) or is_footer(text)))
        + 5.0 * (not stated and text == line.text and sheet.is_byline(line))
        + 3.0 * (not stated and any(field.start == 0 and field.value for field in fields_of(text)) and "：" in text[:6])
        + 4.0 * (not above_byline and _above_menu(sheet, candidate))
        + 2.0 * any(is_breadcrumb(other.text) for other in sheet.lines[candidate.end : candidate.end + 2])
        + 3.0 * any(box.roles & OUTSIDE for box in around)
        + 3.0 * (not above_byline and text == sheet.tab_title and is_site_name(text))
        + 3.0 * is_site_part(key, hints)
        + 3.0 * (len(key) <= 30 and not _leads_tab_title(key, hints, heading) and _is_said_by_site(sheet, candidate))
        + (1.0 if heading else 2.5) * line.is_link
        + 2.0 * (text.endswith(("。", "：", ":", "；")) and not heading)
        + 1.0 * (len(key) <= 4 and not heading and key not in hints.parts)
        + 1.5 * _is_part_of_heading(sheet, candidate)
        + 1.0 * bool(_ELLIPSIS.search(text))
        + 1.5 * any("content" in box.roles for box in around if box.tag != "article")
    )


def _is_part_of_heading(sheet: Sheet, candidate: Candidate) -> bool:
    box = candidate.line.box
    rest = (*sheet.lines[box.start : candidate.line.index], *sheet.lines[candidate.end : box.end])
    return box.tag in HEADINGS and any(line.box is box and line.text and not sheet.is_byline(line) for line in rest)


def _links_home(line: Line) -> bool:
    return line.is_link and any(_HOME.fullmatch(mark.node.attrs.get("href") or "#") for mark in line.marks)


def _above_menu(sheet: Sheet, candidate: Candidate) -> bool:
    """Whether the site's first menu comes next, as it does after the site's name."""

    def menu_size(lines: list[Line]) -> int:
        links = (line for line in lines if line.is_link and not is_furniture(line.text) and not links_to_file(line))
        return sum(1 if line.parts else 5 for line in links)

    before, after = sheet.lines[: candidate.line.index], sheet.lines[candidate.end : candidate.end + 6]
    return len(before) < 15 and menu_size(before) < 5 and menu_size(after) > 3


def _leads_tab_title(key: str, hints: Hints, heading: str | None) -> bool:
    return heading == "h1" and len(hints.parts) > 2 and key == hints.parts[0]


def _is_said_by_site(sheet: Sheet, candidate: Candidate) -> bool:
    """A column's name is also a link in the menu, and the site's name is in the footer."""
    text = candidate.text
    echoes = [line for line in sheet.lines if text in line.text and line is not candidate.line]
    in_menu = text in sheet.layout.menu_items or any(line.text == text and line.is_link for line in echoes)
    return (in_menu and len(text) <= 8) or any(is_footer(line.text) for line in echoes)


def _without_label(text: str) -> str:
    label = _LABEL.match(text)
    return text[label.end() :] if label else text
