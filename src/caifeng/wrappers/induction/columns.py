"""From slots to named fields."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice

from caifeng.wrappers import labels
from caifeng.wrappers.dom import HEADINGS, Node, element_of, squash, text_of
from caifeng.wrappers.fields import Field, Scores
from caifeng.wrappers.induction.ranking import ranked_slots
from caifeng.wrappers.induction.slots import Slot
from caifeng.wrappers.learning.candidates import FixedTexts, candidates
from caifeng.wrappers.learning.fields import USUAL_FILL
from caifeng.wrappers.learning.lessons import sample, with_type
from caifeng.wrappers.learning.selectors import chain_to, names
from caifeng.wrappers.region import Region
from caifeng.wrappers.rules import Rule

_MOST_COLUMNS = 60
_MOST_TRIES = 40
_PARTS = {"href": "link", "src": "image", "prose": "body"}
_BLANK = Field("")


def induce_fields(regions: Sequence[Region]) -> tuple[Field, ...]:
    """The regions' columns, in reading order."""
    fixed = FixedTexts(regions)
    found = list(islice(_ruled(regions, fixed), _MOST_COLUMNS))
    fields: dict[str, tuple[Slot, Field]] = {}
    for slot, rule in found:
        fill = len(slot.cells) / len(regions)
        field = Field("", (rule,), optional=fill < USUAL_FILL, scores=Scores(fill=round(fill, 2)))
        field = with_type(field, regions)
        name = _name(slot, field, regions)
        name = next(n for n in (name if i == 1 else f"{name}_{i}" for i in count(1)) if n not in fields)
        fields[name] = slot, replace(field, name=name)
    return tuple(field for _, field in sorted(fields.values(), key=lambda pair: _position(pair[0])))


def _position(slot: Slot) -> float:
    places = sorted(cell.spot.first for cell in slot.cells.values() if cell.spot.first is not None)
    return places[len(places) // 2] if places else float("inf")


def _ruled(regions: Sequence[Region], fixed: FixedTexts) -> Iterator[tuple[Slot, Rule]]:
    used: set[Rule] = set()
    for slot in islice(ranked_slots(regions, fixed), 2 * _MOST_COLUMNS):
        if (rule := _rule(slot, regions, fixed)) and rule not in used:
            used.add(rule)
            yield slot, rule


def _rule(slot: Slot, regions: Sequence[Region], fixed: FixedTexts) -> Rule | None:
    """The most trustworthy of the rules that best reproduce the slot."""
    proposed = [
        candidate
        for number, cell in sample(list(slot.cells.items()), 2)
        for candidate in candidates(_BLANK, regions[number], cell.spot, cell.value, fixed)
    ]
    rules = dict.fromkeys(candidate.rule for candidate in sorted(proposed, key=lambda candidate: -candidate.prior))
    best, allowed = None, 0.4 * len(slot.cells)
    for rule in islice(rules, _MOST_TRIES):
        if (cost := _cost(rule, slot, regions, allowed)) < allowed:
            best, allowed = rule, cost
        if not allowed:
            break
    return best


def _cost(rule: Rule, slot: Slot, regions: Sequence[Region], allowed: float) -> float:
    cost = 0.0
    for number, region in enumerate(regions):
        hit, cell = _BLANK.read_by(rule, region), slot.cells.get(number)
        if cell:
            cost += squash(hit and hit.text) != squash(cell.value)
        elif hit and slot.key.part != "prose":
            cost += 0.5  # the slot's own path may have been too narrow
        if cost >= allowed:
            break
    return cost


def _name(slot: Slot, field: Field, regions: Sequence[Region]) -> str:
    if label := slot.label or field.rules[0].label or _header(slot, regions):
        return f"{label}_{_PARTS[slot.key.part]}" if slot.key.part in _PARTS else label
    if slot.key.part in _PARTS:
        return _PARTS[slot.key.part]
    number, cell = next(iter(slot.cells.items()))
    chain = chain_to(element_of(cell.spot.node), regions[number].root)[:2]
    if meaning := chain[0].attributes.get("itemprop") or chain[0].attributes.get("property"):
        return meaning.rpartition(":")[2]
    return _by_markup(chain, regions[number]) or field.type


def _by_markup(chain: Sequence[Node], region: Region) -> str | None:
    if chain[0].tag == "title":
        return "page_title"
    for element in chain:
        if element.tag == "h1":
            return "title"
        if element.mem_id != region.root.mem_id and (own := names(element)):
            return re.split("[#.]", own[0])[-1]
        if element.tag in HEADINGS:
            return "title"
    return "title" if region.is_row and chain[0].tag == "a" else None


def _header(slot: Slot, regions: Sequence[Region]) -> str | None:
    chains = (chain_to(cell.spot.node, regions[n].root) for n, cell in slot.cells.items() if regions[n].is_row)
    cells = [cell for chain in chains for cell in chain[-2:-1]]
    headers = Counter(map(labels.column_header, cells))
    header = next(iter(headers.most_common(1)), (None, 0))[0]
    # A table with no header row has a record at its top.
    is_record = header in slot.values or any(header == text_of(cell) for cell in cells)
    return header if header and not is_record and len(header) <= labels.LONGEST else None
