"""What a page calls a value: its label, and its element's name.

When an optional line is missing, a rule that goes by position slides on to the next line. The value that it finds
there is called something else, which is how the slide is noticed.
"""

import re
from typing import NamedTuple

from caifeng.wrappers import labels
from caifeng.wrappers.dom import Node, element_of
from caifeng.wrappers.learning.candidates import FixedTexts, is_label
from caifeng.wrappers.learning.selectors import names
from caifeng.wrappers.region import Region


class Context(NamedTuple):
    region: Region
    label: str | None
    name: str | None

    @classmethod
    def of(cls, region: Region, node: Node, fixed: FixedTexts) -> "Context":
        index = region.index_of(node)
        label = None if index is None else _label(region, index, fixed)
        element = element_of(node if index is None else region.nodes[index])
        return cls(region, label, next(iter(names(element)), None))

    def mentions(self, field: str) -> bool:
        """Whether the page calls the value what the user does."""
        words = [word for word in re.split(r"[\W_]+", field.lower()) if len(word.encode()) > 2]
        return any(word in f"{self.label or ''} {self.name or ''}".lower() for word in words)

    def is_neighbour(self, other: "Context") -> bool:
        """Whether the other value goes by a label or name that this page gives to something else."""
        if self.name and self.name == other.name and len(self.region.select(self.name)) == 1:
            return False  # one element with two labels, as a price has in a sale
        if self.label and other.label:
            return self.label != other.label and bool(labels.labelled(self.region, other.label, first_text=True))
        return bool(self.name and other.name and self.name != other.name and self.region.select(other.name))


def _label(region: Region, index: int, fixed: FixedTexts) -> str | None:
    before = labels.label_before(region, index)
    if before is not None and is_label(region, before, fixed):
        return labels.key_of(region.texts[before])
    inline = labels.inline_labels(region.texts[index])
    return labels.key_of(inline[0][0]) if len(inline) == 1 else None
