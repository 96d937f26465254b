"""Find the headline: the line that the page's own titles name, that looks like a heading and leads a byline."""

import math
import re
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from caifeng.extract.articles.candidates import (
    Candidate,
    find_candidates,
    find_openers,
    heading_of,
    is_adjunct,
    is_labelled,
    without_label,
)
from caifeng.extract.articles.doubts import total_doubt
from caifeng.extract.articles.evidence import Found
from caifeng.extract.articles.furniture import WORDS, is_breadcrumb
from caifeng.extract.articles.labels import fields_of
from caifeng.extract.articles.lines import HEADINGS, Line
from caifeng.extract.articles.sheet import Sheet
from caifeng.extract.articles.template import place_of
from caifeng.extract.articles.titles import (
    Hints,
    agreement_with_head,
    agreement_with_row,
    read_hints,
    stated_headline,
)
from caifeng.extract.articles.worth import is_paragraph
from caifeng.extract.letters import letters

_ENOUGH = 3.0
_MOST_WEIGHED = 60
_CERTAIN, _CERTAIN_IF_LONG = 8.5, 6.5
_ABOVE_BYLINE = 3.0
_CONFIRMING = ("stated", "row", "above_byline", "labelled", "usual_place")
_STYLED = re.compile(r"font-size:\s*(?:1[89]|[2-4]\d)|font-weight:\s*(?:bold|[6-9]00)|text-align:\s*center", re.I)
# As long as headlines are, and neither a sentence nor a labelled value.
_WORDED = re.compile(r"(?!.{1,5}[:：])(?=.*[\u4e00-\u9fff]{4})[^。；]{8,50}(?<![，,:：])|(?:\S+ ){3,18}\S*[^.,:]")
_DOCUMENT_KINDS = frozenset(WORDS["bare_titles"])
_HEADING_WEIGHTS = {"h1": 3.0, "h2": 2.0, "h3": 1.5, "h4": 1.0, "h5": 1.0, "h6": 0.5}


class Headline(NamedTuple):
    found: Found[str]
    start: int | None = None  # its lines, if the page shows it
    end: int = 0


def find_headline(sheet: Sheet) -> Headline | None:
    hints = read_hints(sheet)
    # Most pages put it in a heading that the head confirms, which spares weighing every other line.
    best, signals, score = _best(sheet, hints, _likely_headings(sheet))
    if not (best and score >= (_CERTAIN_IF_LONG if _is_long(best.text) else _CERTAIN)):
        hints = replace(hints, openers=find_openers(sheet), text_begun=_text_begun(sheet))
        best, signals, score = _best(sheet, hints, sheet.lines)
    stated = None if best and _is_confirmed(signals) else stated_headline(sheet, hints)
    # A line that merely looks like a headline gives way to a full one in the page's head or the row.
    if best and not (stated and (stated.rule != "tab_title" or _is_full(stated, hints, score))):
        rule = "+".join(name for name, weight in signals.items() if weight > 0)
        found = Found(without_label(best.text), best.text, rule, best.line.box.node)
        return Headline(found, best.line.index, best.end)
    return Headline(stated) if stated else None


def _is_long(text: str) -> bool:
    """Whether the text is too long to name a column, and not worded as a site's name."""
    return len(text) >= (30 if text.isascii() else 15) and not text.endswith(tuple(WORDS["site_endings"]))


def _text_begun(sheet: Sheet) -> float:
    paragraphs = (line.index for line in sheet.lines if is_paragraph(line) and not sheet.in_margin(line))
    return next(islice(paragraphs, 2, None), math.inf)


def _likely_headings(sheet: Sheet) -> list[Line]:
    boxes = (box for box in sheet.layout.boxes if box.tag in HEADINGS or "title" in box.roles)
    headings = ((box.tag, sheet.lines[box.start]) for box in boxes if box.start < box.end)
    return [line for tag, line in headings if tag == "h1" or line.text in sheet.tab_title]


def _best(sheet: Sheet, hints: Hints, lines: list[Line]) -> tuple[Candidate | None, dict[str, float], float]:
    best, signals, score = None, {}, _ENOUGH
    rated = [(candidate, _signals(sheet, hints, candidate)) for candidate in find_candidates(sheet, hints, lines)]
    for candidate, weights in sorted(rated, key=lambda pair: -sum(pair[1].values()))[:_MOST_WEIGHED]:
        if sum(weights.values()) + _ABOVE_BYLINE < score:
            break  # the dearer signals cannot lift the rest far enough
        weights["above_byline"] = _above_byline(sheet, candidate)
        total = sum(weights.values())
        total -= total_doubt(sheet, hints, candidate, bool(weights["above_byline"])) if total >= score else 0
        if total > score or (total == score and best is None):
            best, signals, score = candidate, weights, total
    return best, signals, score


def _is_confirmed(signals: dict[str, float]) -> bool:
    return signals["heading"] >= _HEADING_WEIGHTS["h1"] or any(signals[name] for name in _CONFIRMING)


def _is_full(stated: Found[str], hints: Hints, rival: float) -> bool:
    return (len(hints.parts) > 1 or rival < _ENOUGH + 1) and len(letters(stated.value)) >= 12


def _signals(sheet: Sheet, hints: Hints, candidate: Candidate) -> dict[str, float]:
    key, usual = letters(without_label(candidate.text)), sheet.template.headline
    opens = sheet.lines[candidate.end - 1] in hints.openers
    return {
        "stated": agreement_with_head(key, hints),
        "row": agreement_with_row(key, hints.row) if hints.row else 0.0,
        "heading": _looks_like_heading(candidate),
        "opens_text": 1.6 * opens,
        "below_breadcrumb": 0.8 * (bool(hints.openers) and _below_breadcrumb(sheet, candidate.line)),
        "worded": 0.7 * (key in _DOCUMENT_KINDS or bool(_WORDED.fullmatch(candidate.text))),
        "own_cell": 0.7 * (opens and _fills_row(candidate)),
        "labelled": 3.0 * is_labelled(sheet, candidate.line),
        "usual_place": 3.0 * bool(usual and place_of(candidate.line.box) == usual),
    }


def _fills_row(candidate: Candidate) -> bool:
    """Pages laid out in tables give the headline a row to itself."""
    row = next((box for box in candidate.line.box.lineage(4) if box.tag == "tr"), None)
    return row is not None and (row.start, row.end) == (candidate.line.index, candidate.end)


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
    distance, past_menu = 0, False
    for line in sheet.lines[candidate.end : candidate.end + 6]:
        if sheet.is_byline(line):
            labelled = any(field.kind != "other" for field in fields_of(line.text))
            return _ABOVE_BYLINE - 0.7 * (not labelled) - 0.6 * distance
        if line.text.strip() and not (line.parts and is_adjunct(sheet, line)):
            if past_menu or distance == 3:
                break  # this line is a likelier owner of the byline
            distance, past_menu = distance + 1, line.is_link or line.linked > 9 or is_breadcrumb(line.text)
    return 0.0
