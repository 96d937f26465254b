"""Which slots are worth a column."""

from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import fmean, median

from caifeng.wrappers.dom import HEADINGS, element_of, lineage, parent_tag, squash
from caifeng.wrappers.induction.slots import Cell, Slot, align, prose_slot
from caifeng.wrappers.induction.trimming import trimmed
from caifeng.wrappers.learning.candidates import FixedTexts
from caifeng.wrappers.learning.selectors import names
from caifeng.wrappers.region import Region

_LEAST_WORTH = 0.06
_NEARBY = 150  # texts from the headline, at which a slot's worth has halved


class Subject:
    """What a page is about: its title, and the place of the headline that repeats it."""

    def __init__(self, region: Region, fixed: FixedTexts) -> None:
        titles = [
            text for node, text in zip(region.nodes[:3], region.texts, strict=False) if parent_tag(node) == "title"
        ]
        self.title = squash(titles[0]).lower() if titles else ""
        own = [i for i in range(bool(titles), len(region.texts)) if fixed.share(region.folded[i]) < 0.9]
        self.headline = max(own, key=lambda index: self._prominence(region, index), default=0)

    def names(self, value: str) -> bool:
        return len(value) > 1 and squash(value).lower() in self.title

    def _prominence(self, region: Region, index: int) -> float:
        text = region.texts[index]
        tags = {element.tag for element in list(lineage(region.nodes[index]))[:2]} if len(text) < 200 else set()
        return (len(text) if self.names(text) else 0.1 * ("h1" in tags)) * (2 if tags & HEADINGS else 1)


def ranked_slots(regions: Sequence[Region], fixed: FixedTexts) -> Iterator[Slot]:
    """The slots that hold data, the best first, without those that only repeat better ones."""
    subjects = [Subject(region, fixed) for region in regions]
    least = min(len(regions), max(2, len(regions) // 10))
    slots = [slot for slot in align(regions, fixed) if len(slot.cells) >= least and _is_data(slot, regions, subjects)]
    prose = None if regions[0].is_row else prose_slot(regions, fixed)
    scored = [(1.0, prose)] if prose else []
    for slot in slots:
        worth = _worth(slot, regions, subjects) * (0.2 if prose and not slot.label and _inside(slot, prose) else 1)
        if worth >= _LEAST_WORTH:
            scored += [(worth * (0.6 if rank else 1), reading) for rank, reading in enumerate(trimmed(slot))]
    return _distinct([slot for _, slot in sorted(scored, key=lambda pair: -pair[0])])


def _is_data(slot: Slot, regions: Sequence[Region], subjects: Sequence[Subject]) -> bool:
    if len(set(slot.values)) > 1:
        return True
    # A value that never changes is template, unless a label calls it a field, or one page is all there is to go by.
    if len(regions) == 1:
        return bool(slot.label) or _is_heading(slot)
    is_plain = slot.key.part and len(slot.values[0]) < 40 and parent_tag(_first(slot).spot.node) != "a"
    is_banner = all(subject.names(slot.label or "") for subject in subjects)  # the site's name, in every title
    return bool(slot.label and is_plain and not is_banner) and _closeness(slot, subjects) > 0.7


def _worth(slot: Slot, regions: Sequence[Region], subjects: Sequence[Subject]) -> float:
    count, distinct = len(slot.cells), len(set(slot.values))
    fill = count / len(regions)
    variety = 0.25 if distinct == 1 < count else 0.5 + 0.5 * min(1, 2 * distinct / count)
    brevity = 1 if median(map(len, slot.values)) < 150 else 0.5
    if regions[0].is_row:
        return fill * variety * (1.2 if slot.label else 1) / sqrt(slot.repeats)
    echo = fmean(subjects[number].names(cell.value) for number, cell in slot.cells.items())
    if echo < 0.5 and 2 * distinct <= count and _is_menu(slot):
        return 0
    return float(_standing(slot, fill) * (1 + echo) * variety * brevity * _closeness(slot, subjects))


def _standing(slot: Slot, fill: float) -> float:
    if slot.label:
        return float(fill**0.5 * (1.2 if slot.key.part else 0.7) / slot.repeats**0.3)
    element = element_of(_first(slot).spot.node)
    kind = 1.3 if _is_heading(slot) else 0.9 if names(element) or slot.key.path.endswith("]") else 0.7
    return float(kind * fill / slot.repeats**0.5 / slot.key.nth**0.3 * (0.9 if slot.key.part == "" else 1))


def _first(slot: Slot) -> Cell:
    return next(iter(slot.cells.values()))


def _is_menu(slot: Slot) -> bool:
    around = list(lineage(_first(slot).spot.node))
    is_entry = not slot.label and {"a", "li"} <= {element.tag for element in around[:3]}
    return is_entry and (slot.repeats > 2 or any(element.tag == "nav" for element in around))


def _is_heading(slot: Slot) -> bool:
    return any(element.tag in HEADINGS for element in list(lineage(_first(slot).spot.node))[:2])


def _closeness(slot: Slot, subjects: Sequence[Subject]) -> float:
    gaps = (abs((cell.spot.first or 0) - subjects[number].headline) for number, cell in slot.cells.items())
    return 1 / (1 + median(gaps) / _NEARBY)


def _inside(slot: Slot, prose: Slot) -> bool:
    shared = slot.cells.keys() & prose.cells.keys()
    around = ((prose.cells[n].spot.node.mem_id, lineage(slot.cells[n].spot.node)) for n in shared)
    inside = sum(any(element.mem_id == box for element in chain) for box, chain in around)
    # A headline or a date may share the box with the paragraphs, but it isn't one of many.
    return 2 * inside > len(shared) and slot.repeats > 1.5


def _distinct(slots: Sequence[Slot]) -> Iterator[Slot]:
    kept: list[dict[int, str]] = []
    labelled: set[tuple[int, int]] = set()
    for slot in slots:
        values = {number: squash(cell.value) for number, cell in slot.cells.items()}
        places = {(number, cell.spot.node.mem_id) for number, cell in slot.cells.items()}
        if not values or any(_repeats(values, other, slot) for other in kept):
            continue
        # Optional lines shift a path's values from one label's to another's.
        if not slot.label and len(places & labelled) >= 0.8 * len(places) and slot.repeats >= 2:
            continue
        kept.append(values)
        labelled |= places if slot.label else set()
        yield slot


def _repeats(values: dict[int, str], other: dict[int, str], slot: Slot) -> bool:
    # Two labels with one constant value, such as "Yes", are still two fields.
    return values.items() <= other.items() and not (slot.label and slot.key.part and len(set(values.values())) < 3)
