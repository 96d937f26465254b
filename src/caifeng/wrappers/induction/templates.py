"""A wrapper for each template among some pages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from caifeng.limits import Limits
from caifeng.wrappers.induction.clusters import Cluster, cluster, marks
from caifeng.wrappers.induction.columns import induce_fields
from caifeng.wrappers.induction.records import main_rows
from caifeng.wrappers.learning.candidates import FixedTexts
from caifeng.wrappers.learning.lessons import sample
from caifeng.wrappers.region import Page, Region
from caifeng.wrappers.rules import Rule
from caifeng.wrappers.wrapper import Wrapper

_ROWS = 100
_TRIED_PAGES = 5
_VARIANT_FILL = 0.7
_LISTING_VARIANT_FILL = 0.9  # an article that is mostly a table, rather than a list page


@dataclass
class Template:
    cluster: Cluster
    pages: list[Region]  # a sample of the cluster
    wrapper: Wrapper
    has_grown: bool = False

    def reads(self, pages: Sequence[Region], least: float) -> bool:
        """Whether its usual fields are on these pages too, which makes them a variant of it."""
        usual = [field for field in self.wrapper.fields if not field.optional]
        found = [bool(field.read(page)) for page in sample(pages, _TRIED_PAGES) for field in usual]
        return not self.wrapper.rows and bool(found) and fmean(found) >= least

    def absorb(self, other: Cluster) -> None:
        self.cluster.add(other.members, other.counts)
        self.has_grown = True


def induce_wrappers(pages: Sequence[Page], limits: Limits) -> list[Wrapper]:
    def sampled(group: Cluster) -> list[Region]:
        # Only a sample is parsed again and held, so memory doesn't grow with the trees.
        return [Region.of(pages[index], limits=limits) for index in sample(sorted(group.members))]

    templates: list[Template] = []
    clusters = cluster(Region.of(page, limits=limits) for page in pages)
    for group in clusters:
        _place(templates, group, sampled(group), alone=len(clusters[0].members) == 1)
    for template in templates:
        if template.has_grown:
            template.wrapper = _induce(sampled(template.cluster), None)
    return _told_apart(templates, [group for group in clusters if not _is_absorbed(group, templates)])


def _place(templates: list[Template], group: Cluster, pages: list[Region], *, alone: bool) -> None:
    # A lone page's menus are known for template only by the site's other pages.
    neighbours = templates[0].pages if templates and len(pages) == 1 else []
    rows = main_rows(pages, FixedTexts(pages + neighbours))
    least = _LISTING_VARIANT_FILL if rows else _VARIANT_FILL
    if owner := next((template for template in templates if template.reads(pages, least)), None):
        owner.absorb(group)
    elif (rows or alone or len(pages) > 1) and (wrapper := _induce(pages, rows)).fields:
        templates.append(Template(group, pages, wrapper))


def _induce(pages: list[Region], rows: str | None) -> Wrapper:
    wrapper = Wrapper((), Rule(css=rows) if rows else None, limits=pages[0].limits)
    regions = sample([region for page in pages for region in wrapper.regions(page)], _ROWS)
    return replace(wrapper, fields=induce_fields(regions) if regions else ())


def _is_absorbed(group: Cluster, templates: Sequence[Template]) -> bool:
    return any(one.cluster is not group and group.members[0] in one.cluster.members for one in templates)


def _told_apart(templates: Sequence[Template], clusters: list[Cluster]) -> list[Wrapper]:
    """The wrappers with their marks, less any so vague that it also fits a commoner template's pages."""
    wrappers = []
    for number, template in enumerate(templates):
        wrapper = replace(template.wrapper, marks=tuple(marks(template.cluster, clusters)))
        if wrapper.fields and not any(_fits_most(wrapper, commoner.pages) for commoner in templates[:number]):
            wrappers.append(wrapper)
    return wrappers


def _fits_most(wrapper: Wrapper, pages: Sequence[Region]) -> bool:
    return fmean(wrapper.fits(page.page) for page in sample(pages, _TRIED_PAGES)) > 0.5
