"""Runs: links that sit at the same place in repeated elements. Every list is one, and so is every menu."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, groupby
from typing import NamedTuple

from caifeng.extract.lists import addresses
from caifeng.extract.lists.row_dates import is_date_only, mentions_date
from caifeng.extract.lists.titles import TAG
from caifeng.extract.outline import Box, Outline, Zone, width
from caifeng.extract.outline.boxes import name_parts
from caifeng.extract.vocabulary import any_of, load

_ROW_TAGS = frozenset({"li", "tr", "article", "dl", "dd"})
_NOT_A_ROW = frozenset({"tag", "category", "author", "prev", "next", "home"})
NEIGHBOUR = re.compile(rf"\W*+{any_of(load('lists')['neighbours'])}(?![a-z])(?:\W|$|文章|新闻|信息)", re.I)
_CREDIT_LABELS = tuple(label + colon for label in load("lists")["credit_labels"] for colon in "：:")
_DEEPEST_ROW = 12
_LONGEST_LABEL = 16
_MOST_ROW_TEXTS = 20
_LONGEST_LONE_ROW = 500


class Slot(NamedTuple):
    """A row before it is read: its element, and the link that it was found by."""

    box: Box
    link: Box


Run = list[Slot]
Span = tuple[int, int]


def find_runs(outline: Outline, landmarks: Sequence[Span]) -> list[Run]:
    """Every run outside the page's frame. No row holds a pager, the trail or the page's own headline."""
    taken = {place for start, end in landmarks for place in range(start, end)}
    fences = sorted([*(start for start, _ in landmarks), *outline.headline_places])
    by_path: dict[int, list[Box]] = defaultdict(list)
    for link in outline.links:
        if _may_lead_a_row(outline, link) and not (link.end > link.start and link.start in taken):
            by_path[link.path].append(link)
    return [run for links in by_path.values() for run in _runs(outline, links, fences)]


def shows_date(outline: Outline, box: Box) -> bool:
    return _count_dates(outline, box) > 0


def has_words_between(outline: Outline, start: int, end: int) -> bool:
    return end - start > 6 or not all(map(is_date_only, outline.texts[start:end]))


def _may_lead_a_row(outline: Outline, link: Box) -> bool:
    if not link.href or link.zone is Zone.FRAME or addresses.is_picture(link.href):
        return False
    if "rel" in link.attributes and not _NOT_A_ROW.isdisjoint(link.get("rel").split()):
        return False
    return not any(test(outline, link) for test in (_is_column_tag, _is_in_sentence, _is_neighbour, _is_credit))


def _is_credit(outline: Outline, link: Box) -> bool:
    before = link.start - 1
    return before >= 0 and outline.texts[before].endswith(_CREDIT_LABELS) and outline.owners[before].block is link.block


def _is_neighbour(outline: Outline, link: Box) -> bool:
    """Whether it is an article's link to the one before or after."""
    return any(map(NEIGHBOUR.match, outline.texts[max(link.start - 1, 0) : link.start + 1]))


def _is_column_tag(outline: Outline, link: Box) -> bool:
    if link.end - link.start != 1 or len(text := outline.texts[link.start]) > 14:
        return False
    before = outline.texts[link.start - 1][-1] if link.start else ""
    return bool(TAG.fullmatch(text)) or before in ("[", "【")


def _is_in_sentence(outline: Outline, link: Box) -> bool:
    if link.end == link.start or link.block is link:
        return False
    before = _bare_text(outline, link, link.start - 1)
    after = _bare_text(outline, link, link.end) if link.block.tag == "p" else ""
    return any(width(text) > limit and not mentions_date(text) for text, limit in ((before, 24), (after, 40)))


def _bare_text(outline: Outline, link: Box, place: int) -> str:
    """The text at a place, if it is unlinked and runs on in the link's own line."""
    if not 0 <= place < len(outline.texts):
        return ""
    owner = outline.owners[place]
    runs_on = owner is link.parent or (owner.block is link.block and link.block.tag == "p")
    return outline.texts[place] if runs_on and not owner.link else ""


def _runs(outline: Outline, links: list[Box], fences: Sequence[int]) -> list[Run]:
    siblings = _sibling_rows(links, fences)
    if labels := {link for run in siblings for link in _labels(outline, run, len(siblings))}:
        siblings = _sibling_rows([link for link in links if link not in labels], fences)
    runs: list[Run] = []
    for run in chain.from_iterable(map(_without_lookalikes, siblings)):
        if runs and _continues(outline, runs[-1][-1], run[0]):
            runs[-1] += run
        else:
            runs.append(run)
    return [run if len(run) > 1 else [_lone_row(outline, run[0])] for run in runs]


def _sibling_rows(links: list[Box], fences: Sequence[int]) -> list[Run]:
    distinct = [next(same) for _, same in groupby(links, key=lambda link: link.href)]
    slots = [
        Slot(_widest(link, distinct[max(index - 1, 0) : index + 2], fences), link)
        for index, link in enumerate(distinct)
    ]
    return [list(run) for _, run in groupby(slots, key=lambda slot: slot.box.parent)]


def _widest(link: Box, neighbours: list[Box], fences: Sequence[int]) -> Box:
    """The largest element that holds this link and not its neighbours."""
    before = neighbours[0].order if neighbours[0] is not link else -1
    after = neighbours[-1].order if neighbours[-1] is not link else float("inf")
    box = link
    for _ in range(_DEEPEST_ROW):
        parent = box.parent
        if not parent or not parent.parent or parent.order <= before or parent.last >= after:
            break
        if parent.zone != link.zone and parent.tag not in _ROW_TAGS and parent.end - parent.start > 12:
            break
        if bisect_left(fences, parent.start) != bisect_left(fences, parent.end):
            break
        box = parent
    return box


def _labels(outline: Outline, run: Run, sibling_runs: int) -> list[Box]:
    """The short links of a "run" that is really one row: a title beside its column, department or download."""
    parent = run[0].box.parent
    if not 2 <= len(run) <= 4 or not parent or any(slot.box.tag in _ROW_TAGS for slot in run):
        return []
    *short, longest = sorted(run, key=lambda slot: width(outline.text_of(slot.link)))
    most = width(outline.text_of(short[-1].link))
    if most > _LONGEST_LABEL or most >= width(outline.text_of(longest.link)) or _are_all_pictured(outline, run):
        return []
    dates = _count_dates(outline, parent)
    is_one_row = dates == 1 or (not dates and sibling_runs > 1 and parent.tag in _ROW_TAGS)
    return [slot.link for slot in short] if is_one_row else []


def _are_all_pictured(outline: Outline, run: Run) -> bool:
    return all(any(box.tag == "img" for box in outline.inside(slot.box)) for slot in run)


def _count_dates(outline: Outline, box: Box) -> int:
    texts = outline.texts[box.start : min(box.end, box.start + 30)]
    return sum(len(text) < 40 and mentions_date(text) for text in texts)


def _without_lookalikes(run: Run) -> list[Run]:
    """Split up large parts of the page that merely have one link each at the same depth."""
    if not 1 < len(run) < 5 or run[0].box.tag in _ROW_TAGS:
        return [run]
    counts = [slot.box.end - slot.box.start for slot in run]
    classes = {" ".join(slot.box.get("class").split()[:1]) for slot in run}
    are_named_alike = len(classes) == 1 and all(classes) and all(slot.link.start - slot.box.start < 6 for slot in run)
    are_small = max(counts) <= min(2 * min(counts) + 4, _MOST_ROW_TEXTS)
    return [run] if are_named_alike or are_small else [[slot] for slot in run]


def _continues(outline: Outline, last: Slot, first: Slot) -> bool:
    """Whether two blocks are one list, split for layout."""
    one, other = last.box.parent, first.box.parent
    if not one or not other or one is other or last.link.zone != first.link.zone:
        return False
    if has_words_between(outline, last.box.end, first.box.start):
        return False
    if not any(box.holds(first.box) for box in one.lineage(4)):
        return False
    names = [name_parts(box.get("class")) for box in (one, other)]
    alike = one.path != other.path or not all(names) or not names[0].isdisjoint(names[1])
    return alike and shows_date(outline, last.box) == shows_date(outline, first.box)


def _lone_row(outline: Outline, slot: Slot) -> Slot:
    """With no neighbour to bound it, a row is the nearest element that shows a date, or else the nearest list item."""
    boxes = [box for box in slot.link.lineage(7) if slot.box.holds(box) and _is_row_sized(outline, box)]
    whole = (box for box in slot.link.lineage(5) if box.tag == "article" and _is_headed_by(box, slot.link))
    dated = (box for box in boxes if box.block is box and shows_date(outline, box))
    listed = (box for box in boxes if box.tag in _ROW_TAGS)
    return Slot(next(whole, None) or next(dated, None) or next(listed, None) or slot.link, slot.link)


def _is_headed_by(box: Box, link: Box) -> bool:
    return link.block.tag in ("h1", "h2", "h3") and link.start - box.start < 4


def _is_row_sized(outline: Outline, box: Box) -> bool:
    return box.end - box.start <= _MOST_ROW_TEXTS and outline.size(box.start, box.end) <= _LONGEST_LONE_ROW
