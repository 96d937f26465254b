"""One way to a value: find a place in the page, take its text, and cut the value out."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from caifeng.wrappers import patterns
from caifeng.wrappers.dom import own_texts, parent_tag, text_of, tidy
from caifeng.wrappers.labels import has_words, labelled
from caifeng.wrappers.region import Hit, Region, fold

LOCATORS = ("css", "xpath", "label", "near")
REACH = 40  # the most texts between a landmark and its value


@dataclass(frozen=True, slots=True)
class Rule:
    css: str | None = None
    xpath: str | None = None
    label: str | None = None
    near: str | None = None  # a fixed text that is only a landmark, so its absence says nothing
    text: int | None = None  # one text alone, counted in the element or from the landmark; negative counts back
    tag: str | None = None  # with `near`, count only the texts of this tag
    attribute: str | None = None
    nth: int = 1  # which match; -1 is the last
    after: str | None = None
    before: str | None = None
    regex: str | None = None
    weight: float = 1

    def __str__(self) -> str:
        return next(f"{name}: {value}" for name in LOCATORS if (value := getattr(self, name)))

    def hits(self, region: Region) -> Iterator[Hit]:
        """Every match, uncut."""
        for hit in self._places(region):
            if self.attribute:
                hit = _attribute(hit, self.attribute)
            if hit.text or self.label:
                yield hit

    def pick(self, region: Region) -> Hit | None:
        """The match that `nth` names, uncut."""
        if self.nth > 0:
            return next(islice(self.hits(region), self.nth - 1, None), None)
        hits = list(self.hits(region))
        return hits[self.nth] if len(hits) >= -self.nth else None

    def cut(self, text: str, region: Region) -> str | None:
        # Punctuation may be absent, as with one name in "A / B". Words may not.
        if any(mark and mark not in text and has_words(mark) for mark in (self.after, self.before)):
            return None
        if self.after:
            text = text.split(self.after, 1)[-1].lstrip()
        if self.before:
            text = text.partition(self.before)[0]
        if self.regex:
            text = patterns.search(self.regex, text, region.limits) or ""
        return text.strip() or None

    def _places(self, region: Region) -> Iterator[Hit]:
        if self.css:
            yield from self._selected(region, self.css)
        elif self.xpath:
            yield from region.mirror.find(self.xpath, region.root)
        elif self.label:
            yield from labelled(region, self.label, first_text=self.text == 1)
        elif self.near:
            yield from self._beside(region, fold(tidy(self.near)))

    def _selected(self, region: Region, css: str) -> Iterator[Hit]:
        for element in region.select(css):
            if self.text is None:
                yield Hit("" if self.attribute else text_of(element), element)
            elif abs(self.text) <= len(texts := own_texts(element)):
                node = texts[self.text - (self.text > 0)]
                yield Hit(tidy(node.text_content), node)

    def _beside(self, region: Region, landmark: str) -> Iterator[Hit]:
        if landmark not in region.folded:
            return
        start, count = region.folded.index(landmark), self.text or 1
        span = range(start + 1, len(region.nodes)) if count > 0 else range(start - 1, -1, -1)
        counted = (i for i in span[:REACH] if not self.tag or parent_tag(region.nodes[i]) == self.tag)
        for index in islice(counted, abs(count) - 1, abs(count)):
            yield Hit(region.texts[index], region.nodes[index])


def _attribute(hit: Hit, name: str) -> Hit:
    """The attribute of the element, or of the first one inside that has it, as a cell's link does."""
    elements = [hit.node.parent or hit.node] if hit.node.is_text_node else hit.node.traverse()
    holder = next((node for node in elements if node.is_element_node and name in node.attributes), None)
    return Hit(tidy(holder.attributes[name]), holder) if holder else Hit("", hit.node)
