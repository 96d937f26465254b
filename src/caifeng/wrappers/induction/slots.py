"""Aligning regions: texts after the same label, or at the end of the same path, fill the same slot.

An optional part of a template is a slot that some regions leave empty, and a repeated part is one that they fill
more than once.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from caifeng.wrappers import labels
from caifeng.wrappers.dom import HEADINGS, Node, element_of, place, tag_step, text_of
from caifeng.wrappers.learning.candidates import FixedTexts, is_label
from caifeng.wrappers.learning.selectors import chain_to, names
from caifeng.wrappers.learning.spots import Spot
from caifeng.wrappers.region import Region

_MOST_REPEATS = 8
_LONGEST_BLOCK = 300
_PROSE = 150


class Cell(NamedTuple):
    value: str
    spot: Spot


class Key(NamedTuple):
    label: str = ""
    path: str = ""
    part: str = ""  # which text or attribute of the element; empty for all of it
    anchor: str = ""  # the fixed text just before
    nth: int = 1


@dataclass
class Slot:
    key: Key
    label: str | None = None  # as the pages word it
    cells: dict[int, Cell] = field(default_factory=dict)  # by region
    repeats: float = 1  # how often a region has the key, on average

    @property
    def values(self) -> list[str]:
        return [cell.value for cell in self.cells.values()]


class Paths:
    """Paths made of tags and of the names that most regions use, so that a page's own classes don't split a slot."""

    def __init__(self, regions: Sequence[Region]) -> None:
        used = (region.select("[class], [id]") for region in regions)
        counts = Counter(name for elements in used for name in {n for element in elements for n in names(element)})
        least = len(regions) * (0.6 if regions[0].is_row else 0.3)
        self._usual = {name for name, count in counts.items() if count >= least}

    def of(self, region: Region) -> dict[int, str]:
        paths = {region.root.mem_id: ""}
        for element in region.root.traverse():
            if element.is_element_node and element.parent and element.mem_id not in paths:
                step = self._step(element, region)
                outer = "" if step.startswith("#") else paths[element.parent.mem_id][-400:]
                paths[element.mem_id] = f"{outer}>{step}"
        return paths

    def _step(self, element: Node, region: Region) -> str:
        attributes = element.attributes
        step = next((name for name in names(element) if name in self._usual), tag_step(element))
        if meaning := attributes.get("itemprop") or attributes.get("property"):
            return f"{step}[{meaning}]"
        return f"{step}:{place(element)}" if region.is_row and element.tag == "td" else step


def align(regions: Sequence[Region], fixed: FixedTexts) -> list[Slot]:
    paths = Paths(regions)
    slots: dict[Key, Slot] = {}
    totals: Counter[Key] = Counter()
    for number, region in enumerate(regions):
        seen: dict[Key, int] = defaultdict(int)
        for key, label, cell in _cells(region, paths.of(region), fixed):
            seen[key] += 1
            if seen[key] <= (1 if label else _MOST_REPEATS):
                numbered = key._replace(nth=seen[key])
                slots.setdefault(numbered, Slot(numbered, label)).cells[number] = cell
        totals.update(seen)
    for key, slot in slots.items():
        first = key._replace(nth=1)
        slot.repeats = totals[first] / len(slots[first].cells)
    return list(slots.values())


def _cells(region: Region, paths: dict[int, str], fixed: FixedTexts) -> Iterator[tuple[Key, str | None, Cell]]:
    numbers: Counter[int] = Counter()
    wholes: set[int] = set()
    for index, (node, text) in enumerate(zip(region.nodes, region.texts, strict=True)):
        element = element_of(node)
        numbers[element.mem_id] += 1
        if not labels.has_words(text) or element.tag == "option":
            continue
        spot = Spot(node, index, 1)
        yield from _labelled(region, spot, index, fixed)
        if not (text.endswith((":", "：")) and len(text) <= labels.LONGEST):
            yield Key(path=paths[element.mem_id], part=str(numbers[element.mem_id])), None, Cell(text, spot)
            if anchor := _anchor(region, index, fixed):
                yield Key(path=paths[element.mem_id], part="1", anchor=anchor), None, Cell(text, spot)
        for around in chain_to(element, region.root)[:3]:
            if around.mem_id not in wholes and (whole := _whole(around, text, region)):
                yield Key(path=paths[around.mem_id]), None, Cell(whole, Spot(around, index, 1))
            wholes.add(around.mem_id)
    yield from _attributes(region, paths)


def _anchor(region: Region, index: int, fixed: FixedTexts) -> str | None:
    """Template text that is no label still keeps a slot in step when the parts before it come and go."""
    before = labels.label_before(region, index)
    is_fixed = before is not None and fixed.share(region.folded[before]) >= 0.6
    return region.folded[before] if before is not None and is_fixed and not is_label(region, before, fixed) else None


def _whole(element: Node, first_text: str, region: Region) -> str | None:
    """The text of a heading, or of a row's link or cell, that markup has broken into pieces."""
    if element.tag in HEADINGS or (region.is_row and element.tag in ("a", "td")):
        text = text_of(element)
        return text if len(text) <= _LONGEST_BLOCK else None
    return None


def _labelled(region: Region, spot: Spot, index: int, fixed: FixedTexts) -> Iterator[tuple[Key, str, Cell]]:
    text = region.texts[index]
    for label, value in labels.inline_labels(text):
        if value and (fixed.pages > 1 or len(text) < 100):
            yield Key(labels.key_of(label), part="1"), label, Cell(value, spot)
    if (before := labels.label_before(region, index)) is None or not is_label(region, before, fixed):
        return
    label = labels.bare(region.texts[before])
    if (hit := labels.value_after(region, before, first_text=True)).text and hit.node.mem_id == spot.node.mem_id:
        yield Key(labels.key_of(label), part="1"), label, Cell(hit.text, spot)
        if len((whole := labels.value_after(region, before, first_text=False)).text) <= _LONGEST_BLOCK:
            yield Key(labels.key_of(label)), label, Cell(whole.text, spot)


def _attributes(region: Region, paths: dict[int, str]) -> Iterator[tuple[Key, None, Cell]]:
    wanted = (("a[href]", "href"), ("img[src]", "src")) if region.is_row else (("meta[itemprop]", "content"),)
    for css, name in wanted:
        for element in region.select(css):
            value = (element.attributes.get(name) or "").strip()
            if value and not value.startswith(("#", "javascript:", "data:")):
                yield Key(path=paths[element.mem_id], part=name), None, Cell(value, Spot(element, None, 1, name))


def prose_slot(regions: Sequence[Region], fixed: FixedTexts) -> Slot | None:
    """The element that holds each page's running text, whose paragraphs would otherwise be slots of their own."""
    cells = {number: cell for number, region in enumerate(regions) if (cell := _prose(region, fixed))}
    kinds = {number: _kind(cell.spot.node) for number, cell in cells.items()}
    kind, count = next(iter(Counter(kinds.values()).most_common(1)), ("", 0))
    if 2 * count < len(regions):
        return None
    return Slot(Key(path=kind, part="prose"), cells={n: cell for n, cell in cells.items() if kinds[n] == kind})


def _kind(element: Node) -> str:
    return (names(element) or [tag_step(element)])[0]


def _prose(region: Region, fixed: FixedTexts) -> Cell | None:
    weights: Counter[int] = Counter()
    holders: dict[int, Spot] = {}
    for index, node in enumerate(region.nodes):
        if len(text := region.texts[index]) < 20 or fixed.share(region.folded[index]) > 0.5:
            continue
        chain = chain_to(node, region.root)
        boxes = [element for element in chain if element.tag in ("div", "td", "article", "section")]
        if boxes and not any(element.tag == "a" for element in chain):
            box = next((element for element in boxes[:3] if names(element)), boxes[0])
            weights[box.mem_id] += len(text)
            holders.setdefault(box.mem_id, Spot(box, index, 1))
    best, weight = next(iter(weights.most_common(1)), (0, 0))
    return Cell(text_of(holders[best].node), holders[best]) if weight >= _PROSE else None
