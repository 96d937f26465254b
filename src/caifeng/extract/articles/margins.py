"""The parts of a page that its structure sets apart from the article: footers, sidebars, teasers, comments."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise
from operator import attrgetter

from caifeng.extract.articles.furniture import WORDS, is_footer
from caifeng.extract.articles.lines import Box
from caifeng.extract.articles.sheet import OUTSIDE, Sheet

_INDEX_CARD = re.compile("(?:" + "|".join(map(" ?".join, WORDS["index_card"])) + ") ?(?:[:：]|$)")
_LONG_ASIDE = 600
_TEASER = 250
_WHOLE_TEXT = 100
_FOOTER_DEPTH = 40


def footer_lines(sheet: Sheet, start: int, named: list[Box]) -> frozenset[int]:
    """The lines of the small block around each copyright notice near the page's end."""
    found: set[int] = set()
    for line in sheet.lines[max(start, len(sheet.lines) - 40) :]:
        if line.index in found or not is_footer(line.text):
            continue
        span = range(line.index, line.index + 1)
        for box in line.box.lineage(_FOOTER_DEPTH):
            if box.start <= start + 1 or _holds_any(box, named):
                break
            if sheet.size(box.start, box.end) > _LONG_ASIDE or _opens_text(sheet, start, box):
                break
            span = range(box.start, box.end)
        found.update(span)
    return frozenset(found.union(_imprint(sheet, start, named)))


def _imprint(sheet: Sheet, start: int, named: list[Box]) -> range:
    """The page's last block, if it stands apart from the headline and gives the owner's address."""
    last = next((line for line in reversed(sheet.lines) if line.text), None)
    apart = [box for box in last.box.lineage() if box.start >= start] if last and start else []
    if not apart or apart[-1].tag == "p" or _holds_any(apart[-1], named):
        return range(0)
    span = range(apart[-1].start, apart[-1].end)
    text = " ".join(line.text for line in sheet.lines[span.start : span.stop] if not line.is_link)
    worded = all(any(word in text for word in WORDS[kind]) for kind in ("imprint", "contact"))
    return span if worded and len(text) < _LONG_ASIDE / 2 and "。" not in text else range(0)


def _holds_any(box: Box, boxes: list[Box]) -> bool:
    at = bisect_left(boxes, box.start, key=attrgetter("start"))
    return at < len(boxes) and boxes[at].start < box.end


def _follows_header(sheet: Sheet, start: int, box: Box) -> bool:
    return box.start - start <= 5 and all(map(sheet.is_byline, sheet.lines[start : box.start]))


def _opens_text(sheet: Sheet, start: int, box: Box) -> bool:
    opening = sheet.lines[box.start].text
    return "。" in opening and not is_footer(opening) and _follows_header(sheet, start, box)


def index_card_lines(sheet: Sheet, start: int) -> frozenset[int]:
    """The lines of the table of particulars that heads a government document."""
    for line in sheet.lines[max(start - 20, 0) : start + 12]:
        if _INDEX_CARD.match(line.text):
            card = next((box for box in line.box.lineage() if box.end - box.start > 4 and box.tag != "tr"), None)
            if (
                card
                and card.end - card.start < 40
                and not any("。" in x.text for x in sheet.lines[card.start : card.end])
            ):
                return frozenset(range(card.start, card.end))
    return frozenset()


def later_articles(sheet: Sheet, start: int) -> range:
    """The lines from a second headline and byline on: some sites load the next article under this one."""
    if start and sheet.lines[start - 1].box.tag == "h1":
        for line, following in pairwise(sheet.lines[start:]):
            if line.box.tag == "h1" and sheet.size(start, line.index) > _WHOLE_TEXT and sheet.is_byline(following):
                return range(line.index, len(sheet.lines))
    return range(0)


def line_weights(sheet: Sheet, start: int, named: list[Box], outside: frozenset[int]) -> list[float]:
    """How far each line's surroundings let it count."""
    of_box: list[float] = []
    for box in sheet.layout.boxes:
        weight = of_box[box.parent.index] if box.parent else 1.0
        if weight and box.start >= start and not OUTSIDE.isdisjoint(box.roles):
            weight = min(weight, _margin_weight(sheet, start, box, named))
        of_box.append(weight)
    weights = [of_box[line.box.index] for line in sheet.lines]
    for card in _cards(sheet, start):
        # Long ones may be the entries of an article that is itself a list.
        share = 0.02 if sum(len(line.text) for line in sheet.lines[card.start : card.end]) < _TEASER else 0.2
        weights[card.start : card.end] = [weight * share for weight in weights[card.start : card.end]]
    for index in outside | sheet.repeated:
        weights[index] = 0.0
    return weights


def _margin_weight(sheet: Sheet, start: int, box: Box, named: list[Box]) -> float:
    if box.start == box.end:
        return 0.0
    if "comments" in box.roles:
        if _is_misnamed(sheet, start, box) and sheet.lines[box.start].text.endswith("。"):
            return 1.0  # the article is itself a commentary
    elif _holds_any(box, named) or _is_misnamed(sheet, start, box):
        return 1.0
    if sheet.size(box.start, box.end) < _LONG_ASIDE:
        return 0.0
    # A long one may be the article's own wrapper under a careless name.
    return 0.02 if box.roles & {"comments", "footer"} else 0.2


def _is_misnamed(sheet: Sheet, start: int, box: Box) -> bool:
    """Whether a box named like a margin stands where the text belongs, as "bottom" does under a "top" of headings."""
    frame = box.parent
    if frame is None or frame.start >= start or frame.end == len(sheet.lines) or not _follows_header(sheet, start, box):
        return False
    held = sheet.lines[box.start : box.end]
    worded = any(line.text.endswith("。") and not line.is_link for line in held)
    return (worded or "footer" in box.roles) and not any(is_footer(line.text) for line in held)


def _cards(sheet: Sheet, start: int) -> Iterator[Box]:
    """Teasers and comments: small boxes, three or more alike, each with a link on a line of its own."""
    links = [0, *accumulate(line.is_link for line in sheet.lines)]
    groups = defaultdict(list)
    for box in sheet.layout.boxes:
        size = box.end - box.start
        if 1 < size < 12 and box.start >= start and 0 < links[box.end] - links[box.start] < size and box.tag != "p":
            groups[box.parent, box.tag, box.names[:6]].append(box)
    return (box for group in groups.values() if len(group) > 2 for box in group if box.tag not in ("tr", "td"))
