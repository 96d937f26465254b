"""A wrapper for each template among some pages."""

from collections.abc import Sequence

from caifeng.limits import Limits
from caifeng.wrappers.induction.clusters import cluster, marks
from caifeng.wrappers.induction.columns import induce_fields
from caifeng.wrappers.induction.records import main_rows
from caifeng.wrappers.learning.lessons import sample
from caifeng.wrappers.region import Page, Region
from caifeng.wrappers.rules import Rule
from caifeng.wrappers.wrapper import Wrapper

_ROWS = 100


def induce_wrappers(pages: Sequence[Page], limits: Limits) -> list[Wrapper]:
    # Only a sample of each cluster is parsed again and held, so memory doesn't grow with the trees.
    clusters = cluster(Region.of(page, limits=limits) for page in pages)
    found = []
    for group in clusters:
        regions = [Region.of(pages[index], limits=limits) for index in sample(sorted(group.members))]
        rows = Rule(css=css) if (css := main_rows(regions)) else None
        if rows:
            regions = sample([row for page in regions for row in Wrapper((), rows).regions(page)], _ROWS)
        if regions and (fields := induce_fields(regions)):
            found.append(Wrapper(fields, rows, marks=tuple(marks(group, clusters)), limits=limits))
    return found
