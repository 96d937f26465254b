"""The repeated records of a list page."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from caifeng.wrappers import labels
from caifeng.wrappers.dom import Node, children, leaves, lineage
from caifeng.wrappers.learning import rows
from caifeng.wrappers.learning.candidates import FixedTexts
from caifeng.wrappers.region import Region

_LEAST_ROWS = 3
_MAIN_SHARE = 0.7
_ROW_TAGS = frozenset({"tr", "li", "div", "dl", "dd", "article", "section", "a", "table", "ul", "figure"})
_FURNITURE = frozenset({"nav", "footer", "header", "select"})


class Run(NamedTuple):
    rows: list[Node]
    weight: float  # the length of its own text


def main_rows(pages: Sequence[Region], fixed: FixedTexts) -> str | None:
    """The selector of the pages' rows, if most of what they say is one list of records."""
    found = [(page, run) for page in pages[:8] if (run := _main_run(page, fixed))]
    if 2 * len(found) <= len(pages[:8]):
        return None
    page, run = max(found, key=lambda pair: len(pair[1].rows))
    css = rows.row_selector([(page, run.rows[1:3])])
    shares = [_share(page, page.select(css), fixed) for page, _ in found] if css else [0]
    # With one page, its menus can't be told from its data, so a smaller share has to do.
    return css if sorted(shares)[len(shares) // 2] >= (_MAIN_SHARE if fixed.pages > 1 else 0.4) else None


def _weights(page: Region, fixed: FixedTexts) -> Counter[int]:
    """The length of the text under each element that is not template."""
    weights: Counter[int] = Counter()
    for node, folded in zip(page.nodes, page.folded, strict=True):
        around = list(lineage(node))
        if fixed.share(folded) < 0.9 and not any(
            element.tag in _FURNITURE or element.tag == "head" for element in around
        ):
            weights.update(dict.fromkeys((element.mem_id for element in around), len(folded)))
    return weights


def _share(page: Region, found: Sequence[Node], fixed: FixedTexts) -> float:
    weights = _weights(page, fixed)
    return sum(weights[row.mem_id] for row in found) / max(weights[page.root.mem_id], 1)


def _main_run(page: Region, fixed: FixedTexts) -> Run | None:
    weights = _weights(page, fixed)
    runs = []
    for group in _groups(page):
        sizes = sorted(weights[row.mem_id] for row in group)
        # The median keeps a page's own sections, of which one holds nearly everything, from passing as rows.
        runs.append(Run(group, sizes[len(sizes) // 2] * len(group)))
    ranked = sorted(runs, key=lambda run: -run.weight)[:10]
    records = [run for run in ranked if run.weight and _are_records(run.rows, page, fixed)]
    # In a grid both the lines and the cards repeat, and the cards are the records.
    return max(
        (run for run in records if run.weight >= 0.8 * records[0].weight and _is_whole(run, records[0])),
        key=lambda run: len(run.rows),
        default=None,
    )


def _is_whole(run: Run, outer: Run) -> bool:
    return run is outer or len(list(leaves(run.rows[-1]))) > 1


def _groups(page: Region) -> Iterator[list[Node]]:
    """Elements of one kind that are siblings, or cousins as in a grid."""
    groups: dict[tuple[int, str | None, str | None], list[Node]] = defaultdict(list)
    for element in page.select(", ".join(sorted(_ROW_TAGS))):
        if (parent := element.parent) and parent.parent:
            groups[parent.mem_id, element.tag, None].append(element)
            if parent.tag == "div" and (kind := element.attributes.get("class")):
                groups[parent.parent.mem_id, element.tag, kind].append(element)
    for group in groups.values():
        if len(group) >= _LEAST_ROWS:
            model = rows.outline(group[len(group) // 2])
            alike = [element for element in group if rows.is_alike(model, element)]
            if len(alike) >= max(_LEAST_ROWS, 0.6 * len(group)):
                yield alike


def _are_records(group: Sequence[Node], page: Region, fixed: FixedTexts) -> bool:
    regions = [page.row(row) for row in group[:30]]
    has_parts = sum(len(region.texts) > 1 or bool(region.select("a[href]")) for region in regions)
    return 2 * has_parts > len(regions) and 2 * _pairs(regions, fixed) <= len(regions)


def _pairs(regions: Sequence[Region], fixed: FixedTexts) -> int:
    """How many rows are a label of their own and its value: these make one record, not many."""
    firsts = {region.folded[0]: region for region in regions if region.texts}
    return sum(
        (labels.is_marked(region, 0) and len(children(region.root)) in (1, 2, 4))
        or (fixed.share(text) >= 0.5 and labels.has_words(text) and not text.isdigit())
        for text, region in firsts.items()
    )
