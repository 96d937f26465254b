"""The one call that a crawl makes for each page."""

from dataclasses import dataclass, field

from caifeng.extract.articles import NO_TEMPLATE, Template, read_article
from caifeng.extract.dates import day_of, first_date
from caifeng.extract.kinds import Declared, PageKind, Survey, find_kind
from caifeng.extract.kinds.signals import SOME_PROSE
from caifeng.extract.kinds.walls import find_wall_in_body
from caifeng.extract.lists.addresses import suggests_list
from caifeng.extract.page import ParsedPage
from caifeng.records import Article, Listing, Row

_SOME_TEXT = 150  # characters
_TAIL = 400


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
    article = read_article(page, row, template) if row and row.date and not is_home else None
    if not is_home and ((row and article and _agree(article, row, page.url)) or declared.is_plainly_article):
        return _as_article(declared, template, article)
    survey = Survey(declared)
    kind = find_kind(survey, is_home)
    lists = survey.lists
    if kind == "article":
        return _as_article(declared, template, article)
    if kind == "other" and survey.prose >= SOME_PROSE:
        return Reading(kind, article or read_article(page, row, template))
    if kind == "list" or (kind == "home" and lists.listing.has_more):
        return Reading(kind, listing=lists.listing, rows=lists.rows)
    return Reading(kind, rows=lists.rows if kind == "home" else [])


def _agree(article: Article, row: Row, url: str | None) -> bool:
    """The page itself shows the row's title and day above some text, which spares it a survey of its lists."""
    if not url or suggests_list(url) or article.html.count("<a ") > 1 or first_date(article.body[-_TAIL:]):
        return False  # a list's heading and rows can pass for all that
    is_own = all(found.where != "row" for found in article.evidence)
    is_same_day = article.published and row.date and day_of(article.published) == day_of(row.date)
    return is_own and bool(is_same_day) and article.title == row.title and len(article.body) >= _SOME_TEXT


def _as_article(declared: Declared, template: Template, article: Article | None) -> Reading:
    article = article or read_article(declared.page, declared.row, template)
    wall = find_wall_in_body(declared, article)
    return Reading(wall) if wall else Reading("article", article)
