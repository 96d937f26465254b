"""What a page calls a value: its label, and its element's name.

When an optional line is missing, a rule that goes by position slides on to the next line. The value that it finds
there is called something else, which is how the slide is noticed.
"""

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
        before = None if index is None else labels.label_before(region, index)
        label = region.folded[before] if before is not None and is_label(region, before, fixed) else None
        element = element_of(node if index is None else region.nodes[index])
        return cls(region, label, next(iter(names(element)), None))

    def is_neighbour(self, other: "Context") -> bool:
        """Whether the other value goes by a label or name that this page gives to something else."""
        if self.label and other.label:
            return self.label != other.label and other.label in self.region.folded
        return bool(self.name and other.name and self.name != other.name and self.region.select(other.name))
