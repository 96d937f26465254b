"""Selectors by which a learned template's pages are told from the site's others."""

from collections.abc import Iterator, Sequence
from itertools import islice

from caifeng.wrappers.dom import Node, lineage
from caifeng.wrappers.fields import Field
from caifeng.wrappers.learning.candidates import FixedTexts
from caifeng.wrappers.learning.selectors import names
from caifeng.wrappers.region import Region

MOST_MARKS = 6
_USUAL = 0.7


def learn_marks(
    fields: Sequence[Field], examples: Sequence[Region], others: Sequence[Region], fixed: FixedTexts
) -> tuple[str, ...]:
    """The names around an example's values and its own text, which its like have and the fewest other pages do."""
    page = examples[0]
    nodes = [reading.node for field in fields if not field.optional and (reading := field.read(page))]
    own = [index for index, text in enumerate(page.folded) if not fixed.share(text)]
    nodes += [page.nodes[index] for index in sorted(own, key=lambda index: -len(page.texts[index]))[:2]]
    alike = [*examples, *(other for other in others if all(field.optional or field.read(other) for field in fields))]
    found = dict.fromkeys(name for node in nodes for name in islice(_names_around(node), 2))
    usual = [name for name in found if _share(name, examples) == 1 and _share(name, alike) >= _USUAL]
    # A single name would turn away a page that differs by a detail.
    return tuple(sorted(usual, key=lambda name: _share(name, others))[:MOST_MARKS]) if len(usual) > 1 else ()


def _names_around(node: Node) -> Iterator[str]:
    return (own[0] for element in lineage(node) if element.tag not in ("html", "body") and (own := names(element)))


def _share(css: str, pages: Sequence[Region]) -> float:
    return sum(bool(page.select(css)) for page in pages) / max(len(pages), 1)
