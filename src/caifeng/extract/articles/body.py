"""Find the box that holds the article's text."""

from itertools import accumulate
from typing import NamedTuple

from caifeng.extract.articles.headline import Headline
from caifeng.extract.articles.lines import HEADINGS, Box, Line
from caifeng.extract.articles.margins import footer_lines, index_card_lines, later_articles, line_weights
from caifeng.extract.articles.sheet import Sheet
from caifeng.extract.articles.tables import data_tables
from caifeng.extract.articles.template import place_of
from caifeng.extract.articles.worth import is_prose, line_values

PARAGRAPHS = HEADINGS | {"p", "li", "ul", "ol", "dl", "dt", "dd", "blockquote", "pre", "figure", "figcaption"}
_MOST = 0.85


class Region(NamedTuple):
    box: Box
    rule: str
    start: int  # the first line that may be the article's
    outside: frozenset[int]  # lines of footers and index cards, wherever they stand
    tables: dict[int, Box]  # the table of data that a line is in


class _Totals:
    """Sums of line values over any box, in constant time."""

    def __init__(self, values: list[float]) -> None:
        self.values = values
        self._net = [0.0, *accumulate(values)]
        self._gross = [0.0, *accumulate(value if value > 0 else 0 for value in values)]

    def net(self, box: Box) -> float:
        return self._net[box.end] - self._net[box.start]

    def best(self, boxes: list[Box]) -> Box:
        """The innermost of the boxes with the highest net sum."""
        net = self._net
        return boxes[max([(net[box.end] - net[box.start], box.index) for box in boxes])[1]]

    def gross(self, box: Box) -> float:
        return self._gross[box.end] - self._gross[box.start]


def find_region(sheet: Sheet, headline: Headline | None) -> Region | None:
    """The body's box, or None when nothing after the headline reads like an article."""
    start = headline.end if headline else 0
    later = later_articles(sheet, start)
    named = [box for box in _named(sheet) if max(box.end, box.start + 1) > start and box.start not in later]
    outside = footer_lines(sheet, start, named).union(index_card_lines(sheet, start), later)
    if box := _plainly_marked(sheet, named, start):
        return Region(box, "named_content", start, outside, data_tables(sheet, box, start))
    totals = _Totals(line_values(sheet, start, line_weights(sheet, start, named, outside)))
    best = totals.best(sheet.layout.boxes)
    densest = _narrowed(sheet, best, totals, start) if totals.net(best) > 0 else None
    marked = _best_named(sheet, named, densest, totals, start)
    if box := marked or densest:
        return Region(
            box, "named_content" if marked else "densest_text", start, outside, data_tables(sheet, box, start)
        )
    return None


def _plainly_marked(sheet: Sheet, named: list[Box], start: int) -> Box | None:
    """The only named box, if it follows the headline closely and holds paragraphs: then nothing needs weighing."""
    if not (start and named and start <= named[0].start < start + 8):
        return None
    box = named[-1]
    if (box.start, box.end) != (named[0].start, named[0].end) or any(map(is_prose, sheet.lines[start : box.start])):
        return None
    return box if any(map(is_prose, sheet.lines[box.start : box.start + 8])) else None


def _named(sheet: Sheet) -> list[Box]:
    """The boxes that a publishing system names as content, or where this site usually keeps it."""
    usual = sheet.template.body
    return [
        box
        for box in sheet.layout.boxes
        if "content" in box.roles or (usual and box.names and usual.startswith(box.tag) and place_of(box) == usual)
    ]


def _best_named(sheet: Sheet, named: list[Box], densest: Box | None, totals: _Totals, start: int) -> Box | None:
    """The box that the site itself marks as content, unless most of the text is elsewhere."""
    if not named:
        return None
    best = max(named, key=totals.gross)
    rival = totals.gross(densest) if densest else 0
    inner = [box for box in named if box.index > best.index and totals.gross(box) >= 0.7 * totals.gross(best) > 0]
    if inner and inner[-1].end <= best.end and not _has_loose_text(sheet, best, inner[-1], totals):
        best = inner[-1]
    others = sum(totals.gross(box) for box in named if box.parent is best.parent and box is not best)
    if others > 0.1 * totals.gross(best):
        return best.parent
    follows_headline = start > 0 and not any(is_prose(line) for line in sheet.lines[start : best.start])
    if totals.gross(best) >= 0.5 * rival or (follows_headline and (rival < 400 or totals.gross(best) > 0.2 * rival)):
        return best
    return None


def _narrowed(sheet: Sheet, box: Box, totals: _Totals, start: int) -> Box:
    """Step inwards while one child holds nearly everything; step out of a lone paragraph or part of a table."""
    best = box
    for inner in sheet.layout.inside(box):
        if inner.parent is best and totals.gross(inner) >= _MOST * totals.gross(best):
            fewest_lines = 4 if inner.tag in PARAGRAPHS else 1 if inner.names else 2
            if inner.end - inner.start < fewest_lines or _has_loose_text(sheet, best, inner, totals):
                break
            if best.names and not inner.names and best.start >= start and _near_text(sheet, best, inner, totals):
                break  # a nameless wrapper pasted in with the text
            best = inner
    while best.parent and _is_part(best):
        best = best.parent
    # A list of links within the text can make a part of it weigh more than the whole.
    outer = best.parent if best is box else None
    return outer if outer and outer.start >= start and _has_loose_text(sheet, outer, best, totals) else best


def _is_part(box: Box) -> bool:
    lone = box.tag in PARAGRAPHS and box.end - box.start == 1
    return lone or box.tag in ("tbody", "thead", "tr", "p", "ul", "ol", "blockquote")


def _near_text(sheet: Sheet, outer: Box, inner: Box, totals: _Totals) -> list[Line]:
    """The lines that `outer` holds beside `inner` and that still count for much."""
    if totals.gross(inner) == totals.gross(outer):
        return []
    around = (*sheet.lines[outer.start : inner.start], *sheet.lines[inner.end : outer.end])
    return [line for line in around if line.text and totals.values[line.index] > len(line.text) / 4]


def _has_loose_text(sheet: Sheet, outer: Box, inner: Box, totals: _Totals) -> bool:
    """Whether plain paragraphs or a twin box stand beside `inner`: they belong to the same text."""
    return any(
        (line.box.parent is outer and _is_plain(line.box)) or any(_are_twins(box, inner) for box in line.box.lineage(8))
        for line in _near_text(sheet, outer, inner, totals)
    )


def _is_plain(box: Box) -> bool:
    return not box.names and (box.tag == "p" or (box.tag == "div" and box.end - box.start == 1))


def _are_twins(box: Box, other: Box) -> bool:
    alike = box.parent is other.parent and box.tag == other.tag and box.names == other.names
    return alike and (bool(box.names) or box.tag == "section")
