"""Find the box that holds the article's text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from caifeng.extract.articles.files import is_picture, links_to_file
from caifeng.extract.articles.furniture import WORDS, is_ending, is_footer, is_furniture
from caifeng.extract.articles.headline import Headline
from caifeng.extract.articles.layout import HEADINGS, Box, Line
from caifeng.extract.articles.sheet import OUTSIDE, Sheet
from caifeng.extract.articles.template import place_of

PARAGRAPHS = HEADINGS | {"p", "li", "ul", "ol", "dl", "dt", "dd", "blockquote", "pre", "figure", "figcaption"}
_PUNCTUATED = re.compile(r"[，。；！？、：]|[a-z][,.?!:](?:[ ”\"]|$)")
_INDEX_CARD = frozenset(WORDS["index_card"])
_PICTURE = 25  # a picture or a file counts as this many characters
_MOST = 0.85
_FAR = 0.1
_LONG_ASIDE = 600


class Region(NamedTuple):
    box: Box
    rule: str
    start: int  # the first line that may be the article's
    outside: frozenset[int]  # lines of footers and index cards, wherever they stand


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
    named = [box for box in _named(sheet) if max(box.end, box.start + 1) > start]
    outside = _footers(sheet, start, named) | _index_cards(sheet, start)
    totals = _Totals(_values(sheet, start, _weights(sheet, start, named, outside)))
    best = totals.best(sheet.layout.boxes)
    densest = _narrowed(sheet, best, totals) if totals.net(best) > 0 else None
    if box := _best_named(sheet, named, densest, totals, start):
        return Region(box, "named_content", start, outside)
    return Region(densest, "densest_text", start, outside) if densest else None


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
    if inner and inner[-1].end <= best.end and _loose_text(sheet, best, inner[-1], totals) == 0:
        best = inner[-1]
    others = sum(totals.gross(box) for box in named if box.parent is best.parent and box is not best)
    if others > 0.1 * totals.gross(best):
        return best.parent
    follows_headline = start > 0 and not any(is_prose(line) for line in sheet.lines[start : best.start])
    if totals.gross(best) >= 0.5 * rival or (follows_headline and (rival < 400 or totals.gross(best) > 0.2 * rival)):
        return best
    return None


def is_prose(line: Line) -> bool:
    return len(line.text) - line.linked > 40 and bool(_PUNCTUATED.search(line.text)) and not line.text[-1].isdigit()


def _footers(sheet: Sheet, start: int, named: list[Box]) -> frozenset[int]:
    """The lines of the small block around each copyright notice near the page's end."""
    found: set[int] = set()
    for line in sheet.lines[max(start, len(sheet.lines) - 40) :]:
        if line.index in found or not is_footer(line.text):
            continue
        span = range(line.index, line.index + 1)
        for box in line.box.lineage():
            if box.start <= start + 1 or any(box.start <= inner.start < box.end for inner in named):
                break
            held = sheet.lines[box.start : box.end]
            if sum(len(other.text) - other.linked for other in held) > _LONG_ASIDE or _opens_text(sheet, start, box):
                break
            span = range(box.start, box.end)
        found.update(span)
    return frozenset(found)


def _opens_text(sheet: Sheet, start: int, box: Box) -> bool:
    """Whether nothing but a byline stands between the headline and this box, and it opens with a sentence."""
    between = sheet.lines[start : box.start]
    opening = sheet.lines[box.start].text
    return len(between) < 6 and all(map(sheet.is_byline, between)) and "。" in opening and not is_footer(opening)


def _index_cards(sheet: Sheet, start: int) -> frozenset[int]:
    """The lines of the table of particulars that heads a government document."""
    for line in sheet.lines[max(start - 20, 0) : start + 12]:
        if "".join(line.text[:12].split()).replace(":", "：").partition("：")[0] in _INDEX_CARD:
            card = next((box for box in line.box.lineage() if box.end - box.start > 4 and box.tag != "tr"), None)
            if card and card.end - card.start < 40 and not any("。" in x.text for x in sheet.lines[card.start : card.end]):
                return frozenset(range(card.start, card.end))
    return frozenset()


def _weights(sheet: Sheet, start: int, named: list[Box], outside: frozenset[int]) -> list[float]:
    """How far each line's surroundings let it count."""
    weights = [1.0] * len(sheet.lines)
    for box in sheet.layout.boxes:
        if box.start < start or OUTSIDE.isdisjoint(box.roles) or not any(weights[box.start : box.end]):
            continue
        if "comments" not in box.roles and any(box.start <= inner.start < box.end for inner in named):
            continue
        # A long one may be the article's own wrapper under a careless name.
        size = sum(len(line.text) - line.linked for line in sheet.lines[box.start : box.end])
        weight = 0.0 if size < _LONG_ASIDE else 0.02 if box.roles & {"comments", "footer"} else 0.2
        weights[box.start : box.end] = [min(weight, old) for old in weights[box.start : box.end]]
    for card in _cards(sheet, start):
        weights[card.start : card.end] = [weight * 0.1 for weight in weights[card.start : card.end]]
    for index in outside | sheet.repeated:
        weights[index] = 0.0
    return weights


def _cards(sheet: Sheet, start: int) -> Iterator[Box]:
    """Teasers and comments: small boxes, three or more alike, each with a link on a line of its own."""
    links = [0, *accumulate(line.is_link for line in sheet.lines)]
    groups = defaultdict(list)
    for box in sheet.layout.boxes:
        size = box.end - box.start
        if 1 < size < 12 and box.start >= start and 0 < links[box.end] - links[box.start] < size and box.tag != "p":
            groups[box.parent, box.tag, box.names[:6]].append(box)
    return (box for group in groups.values() if len(group) > 2 for box in group if box.tag not in ("tr", "td"))


def _values(sheet: Sheet, start: int, weights: list[float]) -> list[float]:
    """What each line adds to a box: text adds, links take away."""
    values = [0.0] * len(sheet.lines)
    nearness = _Nearness(fades=start > 0)
    for line in sheet.lines[start:]:
        weight, early = weights[line.index], line.index < start + 8
        if not weight:
            values[line.index] = -1.0
            nearness.fade(0.95)
        elif line.is_link and not (nearness.value > 0.5 and links_to_file(line)):
            values[line.index] = -min(len(line.text), 20) / 2 * weight
            nearness.fade(0.85, before_text=0.97)
        elif len(line.text) < 200 and is_ending(line.text):
            nearness.fade(0.2, before_text=0.3 if early or nearness.seen else 1)
        elif nearness.value < _FAR and len(line.text) < 40:
            values[line.index] = -1.0
        elif not (early and sheet.is_byline(line)):
            values[line.index] = nearness.count(line, _worth(line) * weight)
    return values


class _Nearness:
    """How much text still counts, as links and endings come between it and the headline."""

    def __init__(self, fades: bool) -> None:
        self.value = 1.0
        self.seen = 0.0
        self._fades = fades
        self._run = 0
        self._homes: dict[Box | None, float] = {}  # the nearness at which each box first held a paragraph

    def fade(self, factor: float, before_text: float = 1) -> None:
        self._run = 0
        if self._fades:
            self.value = max(self.value * (factor if self.seen > 60 else before_text), 0.02 if self.seen > 60 else 0.2)

    def count(self, line: Line, worth: float) -> float:
        if worth > 40:
            # Text that resumes in the same box goes on; several paragraphs in a row are an article anywhere.
            home = line.box.parent if line.box.tag == "p" else line.box
            self._run += 1 if home in self._homes else -self._run
            self.value = max(self.value, self._homes.setdefault(home, self.value), 0.4 * (self._run > 1))
        elif line.text and not worth:
            self.fade(0.7)
        self.seen += worth * self.value
        return worth * self.value


def _worth(line: Line) -> float:
    text = line.text
    if not text:
        return _PICTURE * (any(map(is_picture, line.marks)) and all(mark.tag != "a" for mark in line.marks))
    if line.is_link:
        return _PICTURE
    size = len(text) - line.linked / 2
    if size > 100:
        return size
    return 0 if is_furniture(text) else size if _PUNCTUATED.search(text) else size / 2


def _narrowed(sheet: Sheet, box: Box, totals: _Totals) -> Box:
    """Step inwards while one child holds nearly everything; step out of a lone paragraph or part of a table."""
    best = box
    for inner in sheet.layout.inside(box):
        if inner.parent is best and totals.gross(inner) >= _MOST * totals.gross(best):
            if inner.tag in PARAGRAPHS and inner.end - inner.start < 4 or _loose_text(sheet, best, inner, totals):
                break
            best = inner
    while best.parent and (best.tag in ("tbody", "thead", "tr") or best.tag in PARAGRAPHS and _is_part(best, totals)):
        best = best.parent
    return best


def _is_part(box: Box, totals: _Totals) -> bool:
    return box.tag in ("p", "ul", "ol", "blockquote") or box.tag in HEADINGS or box.end - box.start == 1


def _loose_text(sheet: Sheet, outer: Box, inner: Box, totals: _Totals) -> float:
    """The worth of the paragraphs and cells that `outer` holds beside `inner`: they belong to the same text."""
    if totals.gross(inner) == totals.gross(outer):
        return 0
    around = (*sheet.lines[outer.start : inner.start], *sheet.lines[inner.end : outer.end])
    beside = [line for line in around if line.text and totals.values[line.index] > len(line.text) / 4]
    boxes = {line.box for line in beside if line.box.parent is outer}
    alike = [box for line in beside for box in islice(line.box.lineage(), 8) if _are_twins(box, inner)]
    return sum(totals.gross(box) for box in {*alike, *(box for box in boxes if box.tag == "p" and not box.names)})


def _are_twins(box: Box, other: Box) -> bool:
    alike = box.parent is other.parent and box.tag == other.tag and box.names == other.names
    return alike and (bool(box.names) or box.tag == "section")
