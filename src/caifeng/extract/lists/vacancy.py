"""An empty column, whose page still shows other lists around the place where its own would be."""

import re
from collections.abc import Iterator, Sequence

from caifeng.extract.lists.blocks import Block
from caifeng.extract.lists.pagers.strips import Strip
from caifeng.extract.outline import Box, Outline, Zone
from caifeng.extract.vocabulary import any_of, load

_EMPTY = re.compile(any_of(load("kinds")["empty_list"]), re.I)
_REACH = 3  # in texts after the page has named itself
_FEW_ROWS = 4


def says_empty(text: str) -> bool:
    return len(text) < 30 and _EMPTY.search(text) is not None


def without_strays(outline: Outline, blocks: list[Block], strips: Sequence[Strip]) -> list[Block]:
    """The blocks that may be the column's own: all of them, unless its place on the page is vacant."""
    named = _name_end(outline)
    vacancy = next(_vacancies(outline, named, strips), None) if named else None
    if not vacancy:
        return blocks
    area = next((box for box in vacancy.lineage(8) if box.start < named), vacancy)
    counts_none = any(strip.total == 0 for strip in strips)
    return [
        block
        for block in blocks
        if area.holds(block.slots[0].box) or (block.is_paged and not counts_none) or _may_go_on_from(block, named)
    ]


def _name_end(outline: Outline) -> int:
    if outline.trail:
        return outline.trail.end
    headings = [box for box in outline.boxes if box.tag == "h1" and box.end > box.start]
    return headings[0].end if len(headings) == 1 else 0


def _vacancies(outline: Outline, start: int, strips: Sequence[Strip]) -> Iterator[Box]:
    places = range(start, min(start + _REACH, len(outline.texts)))
    said = (outline.owners[place] for place in places if says_empty(outline.texts[place]))
    counted = (outline.owners[strip.start] for strip in strips if strip.total == 0 and strip.start in places)
    bare = (box for box in outline.boxes if box.tag in ("ul", "tbody") and box.last == box.order)
    unfilled = (box for box in bare if start <= box.start == box.end < start + _REACH)
    return (box for box in (*said, *counted, *unfilled) if box.zone is Zone.CONTENT)


def _may_go_on_from(block: Block, named: int) -> bool:
    """The empty element may be only a bar of sub-columns, with the list below it."""
    return block.start >= named and not block.heading and (block.dated > 0.5 or len(block.rows) >= _FEW_ROWS)
