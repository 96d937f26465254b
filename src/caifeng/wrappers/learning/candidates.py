"""The rules that could have produced one value at one spot."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from caifeng.wrappers import labels
from caifeng.wrappers.dom import CELLS, Node, element_of, lineage, own_texts, parent_tag, squash, text_of
from caifeng.wrappers.fields import Field
from caifeng.wrappers.learning.cuts import WHOLE, cuts
from caifeng.wrappers.learning.selectors import Family, chain_to, selectors
from caifeng.wrappers.learning.spots import Spot
from caifeng.wrappers.region import Hit, Region
from caifeng.wrappers.rules import REACH, Rule

_LABEL = 1.5
_EMPHASIS = ("b", "strong", "em", "h4", "h5", "h6", *CELLS)
_DEEPEST_MATCH = 12
_LONGEST_SCRIPT = 50_000


class Candidate(NamedTuple):
    rule: Rule
    family: Family
    prior: float  # how well rules of its kind carry over to other pages


class FixedTexts:
    """How widely each text is shared: what most pages have is template."""

    def __init__(self, regions: Sequence[Region]) -> None:
        distinct = {tuple(region.folded) for region in regions}
        self.pages = len(distinct)
        self._counts = Counter(text for texts in distinct for text in set(texts))

    def share(self, folded: str) -> float:
        count = self._counts[folded]
        return count / self.pages if count > 1 else 0


def candidates(field: Field, region: Region, spot: Spot, value: str, fixed: FixedTexts) -> Iterator[Candidate]:
    found = list(_by_css(region, spot))
    if spot.first is not None:
        found += [*_by_label(region, spot, spot.first, fixed), *_by_landmark(region, spot.first, fixed)]
    for candidate in found:
        for aimed, hit in _aimed(candidate, region, spot):
            yield from _cut(field, aimed, hit, value)


def _by_css(region: Region, spot: Spot) -> Iterator[Candidate]:
    element = element_of(spot.node)
    for takes, trust in _takes(element, spot):
        for css, family, prior in selectors(element, region.root):
            yield Candidate(replace(takes, css=css), family, prior * trust)
    if spot.attribute is None and (outer := _outer(element, region)):
        for css, family, prior in selectors(outer, region.root):
            yield Candidate(Rule(css=css), family, prior * 0.85)


def _takes(element: Node, spot: Spot) -> Iterator[tuple[Rule, float]]:
    if not spot.node.is_text_node:
        yield Rule(attribute=spot.attribute), 1
        return
    own = [node.mem_id for node in own_texts(element)]
    number = own.index(spot.node.mem_id) + 1
    alone = squash(text_of(element)) == squash(spot.node.text_content)
    yield Rule(), 1 if alone else 0.7
    yield Rule(text=number), 0.95 if number == 1 else 0.6
    if number == len(own) > 1:
        yield Rule(text=-1), 0.7


def _outer(element: Node, region: Region) -> Node | None:
    """The largest element with no other text, since a link or emphasis around a value comes and goes."""
    text, outer = text_of(element), None
    for around in chain_to(element, region.root)[1:4]:
        if around.tag in ("head", "body") or text_of(around) != text:
            break
        outer = around
    return outer


def _by_label(region: Region, spot: Spot, index: int, fixed: FixedTexts) -> Iterator[Candidate]:
    found = [label for label, _ in labels.inline_labels(region.texts[index])]
    if (before := labels.label_before(region, index)) is not None:
        if is_label(region, before, fixed):
            found.append(labels.bare(region.texts[before]))
        found += [label for label, value in labels.inline_labels(region.texts[before]) if not value]
    if region.root.tag == "tr":
        found += filter(None, map(labels.column_header, chain_to(spot.node, region.root)[-2:-1]))
    for label in filter(labels.key_of, found):
        prior = _LABEL / 2 if labels.is_sentence(label) else _LABEL
        yield Candidate(Rule(label=label, text=1), "label", prior)
        yield Candidate(Rule(label=label), "label", prior * 0.95)


def is_label(region: Region, index: int, fixed: FixedTexts) -> bool:
    if labels.is_marked(region, index):
        return True
    if region.is_row:
        return False
    element, share = element_of(region.nodes[index]), fixed.share(region.folded[index])
    set_off = element.tag in _EMPHASIS or "label" in (element.attributes.get("class") or "").lower()
    if set_off and share >= 0.25:
        return True
    # Among few pages an optional line's label may be seen only once.
    return (share > 0 or fixed.pages < 5) and labels.heads_a_pair(region, index)


def _by_landmark(region: Region, index: int, fixed: FixedTexts) -> Iterator[Candidate]:
    tag = parent_tag(region.nodes[index])
    sides: tuple[tuple[Family, range], ...] = (
        ("after", range(index - 1, -1, -1)),
        ("before", range(index + 1, len(region.nodes))),
    )
    for family, span in sides:
        for landmark in islice((i for i in span[:REACH] if _is_landmark(region, i, fixed)), 3):
            text, distance = region.texts[landmark], index - landmark
            step = 1 if distance > 0 else -1
            alike = sum(parent_tag(region.nodes[i]) == tag for i in range(landmark + step, index + step, step))
            prior = (0.7 if distance == 1 else 0.4) / abs(distance) ** 0.3
            yield Candidate(Rule(near=text, text=distance), family, prior)
            yield Candidate(Rule(near=text, text=alike * step, tag=tag), family, prior * 0.95 / alike**0.2)


def _is_landmark(region: Region, index: int, fixed: FixedTexts) -> bool:
    text = region.folded[index]
    if len(text) > labels.LONGEST or not labels.has_words(text) or region.folded.index(text) != index:
        return False
    return fixed.share(text) >= 0.6 if fixed.pages > 1 else labels.is_marked(region, index)


def _aimed(candidate: Candidate, region: Region, spot: Spot) -> Iterator[tuple[Candidate, Hit]]:
    """The candidate with the `nth` that reaches the spot. The more matches it has, the less it is trusted."""
    hits = list(islice(candidate.rule.hits(region), _DEEPEST_MATCH + 1))
    around = {spot.node.mem_id, *(element.mem_id for element in lineage(spot.node))}
    if spot.first is not None:
        around |= {region.nodes[spot.first].mem_id, *(e.mem_id for e in lineage(region.nodes[spot.first]))}
    for number, hit in enumerate(hits[:_DEEPEST_MATCH], 1):
        if hit.node.mem_id not in around:
            continue
        trust = 1 if len(hits) == 1 else 0.9 / len(hits) ** 0.15 if number == 1 else 0.5 / number**0.3
        yield Candidate(replace(candidate.rule, nth=number), candidate.family, candidate.prior * trust), hit
        if number == len(hits) > 1:
            yield Candidate(replace(candidate.rule, nth=-1), candidate.family, candidate.prior * 0.55), hit


def _cut(field: Field, candidate: Candidate, hit: Hit, value: str) -> Iterator[Candidate]:
    if len(hit.text) > 3 * len(value) + (_LONGEST_SCRIPT if hit.node.tag == "script" else 300):
        return
    ways = [(WHOLE, 1.0)] if field.regex or field.type == "list" else []
    if field.type == "list":
        value = _stretch(hit.text, value.split("\n"))
    for (after, before, regex), trust in [*ways, *cuts(hit.text, value)]:
        rule = replace(candidate.rule, after=after, before=before, regex=regex)
        yield Candidate(rule, candidate.family, candidate.prior * trust)


def _stretch(text: str, parts: list[str]) -> str:
    """The text from a list's first value to its last, or the first alone."""
    start, end = text.find(parts[0]), text.rfind(parts[-1])
    return text[start : end + len(parts[-1])] if 0 <= start <= end else parts[0]
