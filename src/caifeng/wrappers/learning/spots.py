"""The places in a page where an example's value stands."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from itertools import accumulate, chain, islice
from typing import NamedTuple

from caifeng.extract.dates import day_of, find_dates, first_date
from caifeng.wrappers import values
from caifeng.wrappers.dom import HEADINGS, Node, common_ancestor, lineage, squash, tidy
from caifeng.wrappers.labels import is_marked, label_before
from caifeng.wrappers.region import Region

LINKS = ("href", "src", "data-src", "data-original")
_ATTRIBUTES = ("content", "datetime", "title", "alt", "value", *LINKS)
MOST_OCCURRENCES = 300


class Spot(NamedTuple):
    node: Node  # a text node; an element, for an attribute or a value of several texts
    first: int | None  # the number of its first text in the region
    promise: float  # how likely it is to be the place that was meant
    attribute: str | None = None


class Finder:
    """Searches one region for values."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self._texts = [squash(text) for text in region.texts]
        self._starts = [0, *accumulate(map(len, self._texts))]
        self._whole = "".join(self._texts)

    def spots(self, value: str) -> list[Spot]:
        """The likeliest first."""
        wanted = squash(value)
        found = [*self._in_texts(wanted), *self._in_attributes(wanted)] if wanted else []
        return sorted(found or self._in_scripts(value), key=lambda spot: -spot.promise)

    def has(self, value: str) -> bool:
        wanted = squash(value)
        return bool(wanted) and any(chain(self._in_texts(wanted), self._in_attributes(wanted), self._in_scripts(value)))

    def wording(self, value: str, kind: values.FieldType = "text") -> str | None:
        """The value as this region words it: a link may be relative there, and a date or number in another form."""
        if self.has(value.partition("\n")[0] if kind == "list" else value):
            return value
        if (values.is_date(value) or kind == "date") and (day := first_date(value)):
            return next(self._dates(day), None)
        if kind == "number" and (number := values.to_number(value)) is not None:
            amounts = (amount for text in self.region.texts for amount in values.NUMBER.findall(text))
            return next((amount for amount in amounts if values.to_number(amount) == number), None)
        links = (text for _, name, text in self._attributes if name in LINKS)
        return next((link for link in links if self.region.page.resolve(link) == value), None)

    def _dates(self, day: date) -> Iterator[str]:
        for text in chain(self.region.texts, (script.text() for script in self.region.select("script"))):
            yield from (text[start:end] for found, start, end in find_dates(text) if day_of(found) == day_of(day))

    def _in_texts(self, wanted: str) -> Iterator[Spot]:
        start, seen = -1, set[int]()
        while (start := self._whole.find(wanted, start + 1)) >= 0 and len(seen) < MOST_OCCURRENCES:
            end = start + len(wanted)
            first, last = bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1) - 1
            if first not in seen and not self._splits_a_number(start, end, first, last):
                seen.add(first)
                yield self._spot(first, last, len(wanted))

    def _splits_a_number(self, start: int, end: int, first: int, last: int) -> bool:
        wanted = self._whole[start:end]
        if first != last or not wanted.isdigit() or self._texts[first] == wanted:
            return False
        return wanted not in map(squash, re.findall(r"\d+", self.region.texts[first]))

    def _spot(self, first: int, last: int, length: int) -> Spot:
        nodes = self.region.nodes
        node = nodes[first] if first == last else common_ancestor((nodes[first], nodes[last]))
        around = self._starts[last + 1] - self._starts[first] - length
        promise = 1 if around == 0 else 0.3 + 0.5 * (length + 10) / (length + 10 + around)
        tags = {element.tag for element in islice(lineage(node), 3)}
        label = label_before(self.region, first)
        if (label is not None and is_marked(self.region, label)) or tags & HEADINGS or "title" in tags:
            promise *= 1.5 if "h1" in tags else 1.2
        elif "option" in tags or {"li", "a"} <= tags:  # menus list every value that a field can have
            promise *= 0.7
        return Spot(node, first, promise * (1 - 0.35 * first / len(nodes)))

    def _in_attributes(self, wanted: str) -> Iterator[Spot]:
        for (element, name, _), whole in zip(self._attributes, self._squashed_attributes, strict=True):
            if whole == wanted:
                yield Spot(element, None, 0.7 if element.tag == "meta" else 0.45, name)
            elif wanted in whole and len(wanted) > 2:
                yield Spot(element, None, 0.4 if element.tag == "meta" else 0.25, name)

    def _in_scripts(self, value: str) -> Iterator[Spot]:
        """A date that `document.write` prints, or a value that only the page's JSON has."""
        for script in self.region.select("script") if len(value.strip()) > 3 else ():
            if value in script.text():
                yield Spot(script, None, 0.3)

    @cached_property
    def _squashed_attributes(self) -> list[str]:
        return [squash(text) for _, _, text in self._attributes]

    @cached_property
    def _attributes(self) -> list[tuple[Node, str, str]]:
        return [
            (element, name, tidy(text))
            for element in self.region.select("*")
            for name, text in element.attributes.items()
            if text and (name in _ATTRIBUTES or name.startswith("data-"))
        ]
