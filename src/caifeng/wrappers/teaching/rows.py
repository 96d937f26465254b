"""The repeated element that clicks belong to. They may be in one row or in several."""

from collections.abc import Sequence
from typing import NamedTuple

from caifeng.wrappers.dom import CELLS, Node, children, leaves, lineage, numbered_step
from caifeng.wrappers.learning.rows import is_alike, outline, row_selector
from caifeng.wrappers.region import Region
from caifeng.wrappers.rules import Rule

_MANY = 4  # alike siblings that make a list even of single texts


class Click(NamedTuple):
    column: int
    page: Region
    node: Node


def find_rows(clicks: Sequence[Click]) -> Rule | None:
    page, node = clicks[0].page, clicks[0].node
    repeated = [around for around in lineage(node) if _peers(around) > 1]
    for row in sorted(repeated, key=lambda around: not _looks_like_a_row(around)):
        if (css := row_selector([(page, [row])])) and _explains(Rule(css=css), clicks):
            return Rule(css=css)
    return None


def row_of(rows: Rule, page: Region, node: Node) -> Node | None:
    found = {hit.node.mem_id for hit in rows.hits(page)}
    return next((around for around in lineage(node) if around.mem_id in found), None)


def _peers(element: Node) -> int:
    model = outline(element)
    siblings = children(element.parent) if element.parent else []
    return sum(sibling.tag == element.tag and is_alike(model, sibling) for sibling in siblings)


def _looks_like_a_row(element: Node) -> bool:
    has_parts = len(list(leaves(element))) > 1
    return element.tag not in CELLS and (element.tag in ("tr", "li") or has_parts or _peers(element) >= _MANY)


def _explains(rows: Rule, clicks: Sequence[Click]) -> bool:
    """Each click is in a row, no row has two values of a column, and no two columns are one place in two rows."""
    seen: set[tuple[int, int]] = set()
    places: dict[tuple[str, ...], Click] = {}
    for click in clicks:
        if (row := row_of(rows, click.page, click.node)) is None or (click.column, row.mem_id) in seen:
            return False
        seen.add((click.column, row.mem_id))
        other = places.setdefault(_place_in(row, click.node), click)
        if other.column != click.column and row.mem_id not in {around.mem_id for around in lineage(other.node)}:
            return False
    return True


def _place_in(row: Node, node: Node) -> tuple[str, ...]:
    chain = list(lineage(node))
    inside = chain[: [around.mem_id for around in chain].index(row.mem_id)]
    is_one_of_several = node.is_text_node and (node.prev is not None or node.next is not None)
    return (*map(numbered_step, inside), str(node.mem_id) if is_one_of_several else "")
