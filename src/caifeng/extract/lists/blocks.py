"""Which runs are lists of articles, and which of those is the page's own."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from caifeng.extract.lists import addresses
from caifeng.extract.lists.pagers.strips import Strip
from caifeng.extract.lists.row_dates import is_date_only
from caifeng.extract.lists.rows import read_rows
from caifeng.extract.lists.runs import Run, Slot, find_runs, has_words_between, shows_date
from caifeng.extract.lists.titles import names_nothing
from caifeng.extract.outline import Outline, Zone, width
from caifeng.extract.outline.boxes import HEADINGS
from caifeng.extract.vocabulary import any_of, load
from caifeng.records import Row

_SIDE_HEADING = re.compile(any_of(load("lists")["side_headings"]), re.I)
_MENU_WIDTH = 13  # of an average menu item, at most
_LIKELY = 0.4  # the quality of a list of articles, at least
_MOST_BLOCKS = 100
_NEAR = 60  # characters between neighbours


@dataclass(frozen=True, slots=True)
class Block:
    """One list on a page."""

    slots: list[Slot]
    rows: list[Row]
    quality: float  # from 0 for a menu to 1 for dated headlines
    dated: float  # the share of rows that show a date, with or without its year
    is_paged: bool
    follows_trail: bool
    is_aside: bool
    heading: str  # its own heading, when that is not the page's name

    @property
    def start(self) -> int:
        return self.slots[0].box.start

    @property
    def end(self) -> int:
        return self.slots[-1].box.end


def find_blocks(outline: Outline, strips: Sequence[Strip]) -> list[Block]:
    """The page's lists of articles, the likeliest to be its own first."""
    landmarks = [(mark.start, mark.end) for mark in (*strips, outline.trail) if mark]
    pagers = {strip.start for strip in strips}
    blocks = [block for run in find_runs(outline, landmarks) if (block := _block(outline, run, pagers))]
    if any(block.follows_trail and block.dated > 0.5 and not (block.heading or block.is_aside) for block in blocks):
        # The column's list is plainly there, however short, so lists under other names are beside it.
        blocks = [replace(block, is_aside=True) if block.heading and not block.is_paged else block for block in blocks]
    return sorted(blocks, key=_score, reverse=True)[:_MOST_BLOCKS]


def with_pinned(outline: Outline, main: Block, blocks: Sequence[Block]) -> list[Row]:
    """The main list's rows, and those set in other markup among them or just before them."""
    placed = list(zip(main.slots, main.rows, strict=True))
    covered = {place for slot in main.slots for place in range(slot.box.start, slot.box.end)}
    for block in blocks:
        if block is not main and _belongs(outline, block, main):
            for slot, row in zip(block.slots, block.rows, strict=True):
                if covered.isdisjoint(places := range(slot.box.start, slot.box.end)):
                    placed.append((slot, row))
                    covered.update(places)
    return [row for _, row in sorted(placed, key=lambda pair: pair[0].box.order)]


def _belongs(outline: Outline, block: Block, main: Block) -> bool:
    if block.is_aside != main.is_aside or (main.dated > 0.5 > block.dated):
        return False
    container = main.slots[0].box.parent
    if container and all(slot.box.parent is container for slot in block.slots):
        return block.slots[0].box.tag == main.slots[0].box.tag or block.dated > 0.5
    is_just_before = block.end <= main.start and not has_words_between(outline, block.end, main.start)
    shapes = {addresses.shape(row.url) for row in main.rows}
    alike = block.dated > 0.5 and all(addresses.shape(row.url) in shapes for row in block.rows)
    return alike and (is_just_before or main.start < block.start < main.end)


def _block(outline: Outline, run: Run, pagers: Collection[int]) -> Block | None:
    start, end = run[0].box.start, run[-1].box.end
    is_paged = any(place in pagers and _is_just_after(outline, end, place) for place in range(end, end + 9))
    if (_is_menu(outline, run) and not is_paged) or not (read := read_rows(outline, run)):
        return None
    slots, rows = [slot for slot, _ in read], [row for _, row in read]
    dated = fmean(bool(row.date) or shows_date(outline, slot.box) for slot, row in read)
    titled = len(rows) / len({slot.link.href for slot in run})
    quality = (fmean(_row_quality(outline, slot, row) for slot, row in read) + 0.4 * dated) * titled
    follows_trail = bool(outline.trail and _is_near(outline, outline.trail.end, start))
    if quality < _LIKELY * (0.3 if is_paged else 0.8 if follows_trail else 1):
        return None
    is_aside = not is_paged and _is_aside(outline, slots)
    return Block(slots, rows, min(quality, 1), dated, is_paged, follows_trail, is_aside, _heading(outline, start))


def _heading(outline: Outline, start: int) -> str:
    trail = outline.trail
    has_more_link = start > 1 and names_nothing(outline.texts[start - 1]) and outline.owners[start - 1].link
    place = start - 2 if has_more_link else start - 1
    if place < 0 or (trail and trail.start <= place < trail.end):
        return ""
    text = outline.texts[place]
    is_heading = (has_more_link or outline.owners[place].block.tag in HEADINGS) and not is_date_only(text)
    return text if is_heading and text not in outline.title and not (trail and text in trail.names) else ""


def _is_menu(outline: Outline, run: Run) -> bool:
    """A quick refusal of short bare links, which are most of the links on most pages."""
    sample = run[:: len(run) // 6 + 1]
    if fmean(width(outline.text_of(slot.link)) for slot in sample) > _MENU_WIDTH:
        return False
    return not any(
        addresses.suggests_article(slot.link.href or "") or shows_date(outline, slot.box) or _is_card(outline, slot)
        for slot in sample
    )


def _row_quality(outline: Outline, slot: Slot, row: Row) -> float:
    if addresses.is_root(row.url) or addresses.is_archive(row.url):
        return 0
    size = width(row.title) if not row.title.isascii() else len(row.title) * 0.6
    quality = 0.42 * min(max(size - 6, 0) / 18, 1)
    quality += 0.2 if addresses.suggests_article(row.url) else -0.15 * addresses.suggests_list(row.url)
    return quality + 0.1 * addresses.is_numbered(row.url) + 0.25 * _is_card(outline, slot)


def _is_card(outline: Outline, slot: Slot) -> bool:
    """Whether a row has a summary, or a picture with a caption."""
    box = slot.box
    places = range(box.start, min(box.end, box.start + 12))
    if len(places) > 1 and any(len(outline.texts[place]) > 40 for place in places):
        return True
    inner = outline.boxes[box.order : min(box.last, box.order + 12) + 1]
    pictures = (part for part in inner if part.tag == "img" and not part.get("src").endswith(".gif"))
    return any(places or width(picture.get("alt")) > _MENU_WIDTH for picture in pictures)


def _is_just_after(outline: Outline, end: int, pager: int) -> bool:
    return _is_near(outline, end, pager, 300) and sum(bool(owner.link) for owner in outline.owners[end:pager]) < 2


def _is_near(outline: Outline, end: int, start: int, characters: int = _NEAR) -> bool:
    return end <= start <= end + 8 and outline.size(end, start) <= characters


def _is_aside(outline: Outline, slots: Sequence[Slot]) -> bool:
    start = slots[0].box.start
    in_trail = outline.trail and outline.trail.end >= start > outline.trail.start
    headings = [] if in_trail else [text for text in outline.texts[max(start - 2, 0) : start] if width(text) < 28]
    is_labelled = any(_SIDE_HEADING.search(text) and text not in outline.title for text in headings)
    return is_labelled or slots[0].link.zone is not Zone.CONTENT


_WEIGHTS: tuple[tuple[Callable[[Block], bool], float], ...] = (
    (lambda block: block.is_paged, 5),
    (lambda block: block.follows_trail, 2),
    (lambda block: block.is_aside, 0.15),
    (lambda block: block.dated > 0.5, 1.3),
    (lambda block: len(block.rows) == 1, 0.7),
)


def _score(block: Block) -> float:
    score: float = block.quality * min(len(block.rows), 60) ** 0.6
    for applies, weight in _WEIGHTS:
        score *= weight if applies(block) else 1
    return score
