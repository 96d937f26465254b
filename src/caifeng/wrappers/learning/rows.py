"""Finding all the rows of a list from one or two marked ones."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from caifeng.wrappers.dom import Node, children, common_ancestor, leaves, lineage, tag_step, text_of
from caifeng.wrappers.learning.selectors import names, selectors
from caifeng.wrappers.learning.spots import MOST_OCCURRENCES, Finder
from caifeng.wrappers.region import Region

_ALIKE = 0.5


def outline(element: Node) -> frozenset[str]:
    """The kinds of element inside, by which rows are alike."""
    inner = (node for node in element.traverse() if node.is_element_node and node.mem_id != element.mem_id)
    return frozenset({tag_step(element)}.union(*({tag_step(node), *names(node)[-1:]} for node in inner)))


def is_alike(model: frozenset[str], element: Node) -> bool:
    other = outline(element)
    return len(model & other) >= _ALIKE * max(len(model), len(other))


def holder(finder: Finder, values: Sequence[str]) -> Node | None:
    """The smallest element that holds every one of the values that the page has."""
    places = [spots for value in values if (spots := finder.spots(value))]
    if not places:
        return None
    # The search for a very common value stops early, perhaps short of this row.
    places = [spots for spots in places if len(spots) < MOST_OCCURRENCES] or places
    around = [{e.mem_id: spot.promise for spot in reversed(spots) for e in lineage(spot.node)} for spots in places]
    rarest = min(places, key=len)
    holders = [next(e for e in lineage(spot.node) if all(e.mem_id in ids for ids in around)) for spot in rarest]
    return max(holders, key=lambda e: (_repeats(e), fmean(ids[e.mem_id] for ids in around) > 0.7, -len(text_of(e))))


def _repeats(element: Node) -> bool:
    return any(_has_peer(around) for around in list(lineage(element))[:4])


def _has_peer(element: Node) -> bool:
    model = outline(element)
    siblings = element.parent.iter() if element.parent else iter(())
    return any(s.mem_id != element.mem_id and s.tag == element.tag and is_alike(model, s) for s in siblings)


def marked_rows(holders: Sequence[Node]) -> list[Node]:
    """Each holder, widened to the element that repeats."""
    if len({element.mem_id for element in holders}) < 2:
        return [_repeating(element) for element in holders]
    top = common_ancestor(holders).mem_id
    rows = []
    for element in holders:
        chain = list(lineage(element))
        below = chain[: [around.mem_id for around in chain].index(top)] or [element]
        # In a grid the child of the common ancestor is a line of several cards.
        rows.append(next((around for around in below if _is_row(around)), below[-1]))
    return rows


def _repeating(element: Node) -> Node:
    return next((around for around in lineage(element) if _is_row(around)), element)


def _is_row(element: Node) -> bool:
    is_part = element.tag in ("td", "th", "span", "b", "i", "em") and len(list(leaves(element))) < 2
    return not is_part and _has_peer(element)


def row_selector(marked: Sequence[tuple[Region, Sequence[Node]]]) -> str | None:
    """The selector that takes in every marked row and its like, and the least else."""
    page, (model, *_) = marked[0]
    scored = [(fmean(_merit(css, *one) for one in marked) * prior**0.1, css) for css, prior in _options(model, page)]
    merit, css = max(scored, key=lambda option: option[0])
    if not merit:
        return None
    rows = page.select(css)
    is_marked = rows[0].mem_id in {row.mem_id for row in marked[0][1]}
    return f"{css}:not(:first-child)" if not is_marked and _has_header(rows) else css


def _options(row: Node, page: Region) -> Iterator[tuple[str, float]]:
    yield from ((css, prior) for css, family, prior in selectors(row, page.root) if family != "path")
    if row.parent is not None and row.parent.is_element_node:
        yield from ((f"{css} > {tag_step(row)}", prior * 0.8) for css, _, prior in selectors(row.parent, page.root))


def _merit(css: str, page: Region, rows: Sequence[Node]) -> float:
    found = page.select(css)
    ids = {node.mem_id for node in found}
    if not all(row.mem_id in ids and sum(around.mem_id in ids for around in lineage(row)) == 1 for row in rows):
        return 0  # it misses a marked row, or takes in a box around one
    model, family = outline(rows[0]), _family(rows[0])
    alike = sum(_family(node) == family and is_alike(model, node) for node in found)
    return alike * (alike / len(found)) ** 2


def _family(row: Node) -> list[tuple[str | None, list[str]]]:
    """What rows of one list share, and a look-alike in a side column doesn't: the elements around them."""
    return [(element.tag, [name for name in names(element) if name[0] != "#"][:1]) for element in lineage(row)][1:]


def _has_number(row: Node) -> bool:
    return any(map(str.isdigit, text_of(row)))


def _has_link(row: Node) -> bool:
    return row.css_first("a") is not None


def _has_header(rows: Sequence[Node]) -> bool:
    """Whether the first row names the columns: its cells are headers, or it alone has no number or no link."""
    first, *rest = rows
    if not rest or first.parent is None or children(first.parent)[0].mem_id != first.mem_id:
        return False
    if {cell.tag for cell in children(first)} == {"th"}:
        return True
    traits = (_has_number, _has_link)
    return len(rest) > 1 and any(not trait(first) and all(map(trait, rest)) for trait in traits) and first.tag == "tr"
