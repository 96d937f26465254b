"""The one call that a crawl makes for each page."""

from dataclasses import dataclass, field

from caifeng.extract.articles import NO_TEMPLATE, Template, read_article
from caifeng.extract.kinds import Declared, PageKind, Survey, find_kind
from caifeng.extract.kinds.signals import SOME_PROSE
from caifeng.extract.kinds.walls import find_wall_in_body
from caifeng.extract.page import ParsedPage
from caifeng.records import Article, Listing, Row


@dataclass(frozen=True, slots=True)
class Reading:
    kind: PageKind
    article: Article | None = None  # also for an "other" page with prose, such as About
    listing: Listing | None = None  # also for a home page whose own list goes on to another page
    rows: list[Row] = field(default_factory=list)  # of every list on a list or home page


def read_page(
    page: ParsedPage, row: Row | None = None, template: Template = NO_TEMPLATE, is_home: bool = False
) -> Reading:
    """Tell a page's kind and read what that kind holds. `row` is the row that led here, if one did."""
    declared = Declared(page, row)
    if not is_home and declared.is_plainly_article:
        return _as_article(declared, template)
    survey = Survey(declared)
    kind = find_kind(survey, is_home)
    lists = survey.lists
    if kind == "article":
        return _as_article(declared, template)
    if kind == "other" and survey.prose >= SOME_PROSE:
        return Reading(kind, read_article(page, row, template))
    if kind == "list" or (kind == "home" and lists.listing.has_more):
        return Reading(kind, listing=lists.listing, rows=lists.rows)
    return Reading(kind, rows=lists.rows if kind == "home" else [])


def _as_article(declared: Declared, template: Template) -> Reading:
    article = read_article(declared.page, declared.row, template)
    wall = find_wall_in_body(declared, article)
    return Reading(wall) if wall else Reading("article", article)
