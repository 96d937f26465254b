"""Signs that a page is an article, and signs that it is a list, each with its weight."""

import re
from collections.abc import Callable

from caifeng.extract.kinds.survey import Survey
from caifeng.extract.lists import addresses
from caifeng.extract.lists.columns import title_parts
from caifeng.extract.lists.runs import NEIGHBOUR
from caifeng.extract.lists.vacancy import says_empty
from caifeng.extract.outline import width
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("kinds")
_TRAIL_END = re.compile(rf".{{0,2}}{any_of(_WORDS['trail_ends'])}")
_INTRODUCTION = re.compile(rf"[^\x00-\x7f]{{0,12}}{any_of(_WORDS['introductions'])}", re.I)
_UTILITY = re.compile(rf"{any_of(_WORDS['utilities'])}|search results for.*|you searched for.*", re.I)
SOME_PROSE = 150
_MUCH_PROSE = 600
_LONG_PROSE = 1400
_HEADLINE_WIDTH = 20
_LONGEST_STANDING_NAME = 30

Signal = Callable[[Survey], object]


def _has_byline(page: Survey) -> bool:
    return page.byline is not None


def _has_neighbours(page: Survey) -> bool:
    return any(map(NEIGHBOUR.match, page.outline.texts))


def _trail_ends_in_text(page: Survey) -> bool:
    trail = page.outline.trail
    return bool(trail and trail.names and _TRAIL_END.fullmatch(trail.names[-1]))


def _has_headline(page: Survey) -> bool:
    return bool(page.headlines) and not page.is_in_menu and page.name not in page.small_print


def _prose_outweighs_list(page: Survey) -> bool:
    listed = page.outline.size(page.main.start, page.main.end) if page.main and not page.main.is_aside else 0
    return page.prose >= max(_MUCH_PROSE, listed)


def _row_leads_to_article(page: Survey) -> bool:
    """Rows also lead to columns, which the menu knows."""
    return bool(page.row) and (not page.is_in_menu or addresses.suggests_article(page.url))


def _has_dated_row(page: Survey) -> bool:
    return bool(page.row and page.row.date) and _row_leads_to_article(page)


def _follows_article(page: Survey) -> bool:
    return bool(page.main and page.byline is not None and page.byline < page.main.start)


def _is_paged_list(page: Survey) -> bool:
    """Articles have pagers too, for their own pages, their comments or a feed below them."""
    if not page.main or not page.main.is_paged or _follows_article(page):
        return False
    return len(page.main.rows) > 1 or not _prose_outweighs_list(page)


def _list_comes_first(page: Survey) -> bool:
    """Whether the main list is the first content, where an article's lists come after its byline or beside it."""
    main = page.main
    if not main or main.is_aside or _follows_article(page):
        return False
    return main.follows_trail or (main.dated > 0.5 and len(main.rows) > 2 and page.byline is None)


def _has_many_lists(page: Survey) -> bool:
    blocks = [block for block in page.lists.blocks if not block.is_aside and len(block.rows) > 2]
    return len(blocks) > 2 and page.byline is None and not _prose_outweighs_list(page)


_FOR_ARTICLE: tuple[tuple[Signal, float], ...] = (
    (_has_byline, 2.5),
    (_has_neighbours, 2.5),
    (_trail_ends_in_text, 1.5),
    (_has_headline, 0.5),
    (lambda page: _has_headline(page) and width(page.name) >= _HEADLINE_WIDTH, 0.7),
    (_prose_outweighs_list, 1.1),
    (lambda page: page.prose >= SOME_PROSE, 1.3),
    (lambda page: page.prose >= _LONG_PROSE, 0.4),
    (lambda page: page.has_credits, 1),
    (lambda page: page.has_credits and _has_headline(page), 0.5),
    (lambda page: page.declared.is_article, 2.5),
    (lambda page: page.declared.has_body, 1.5),
    (lambda page: addresses.suggests_article(page.url), 1.2),
    (lambda page: _row_leads_to_article(page) and page.is_headed_as_row, 1.5),
    (_has_dated_row, 1.3),
    (lambda page: _has_dated_row(page) and not page.main, 1.3),
)
_FOR_LIST: tuple[tuple[Signal, float], ...] = (
    (_list_comes_first, 2.5),
    (_has_many_lists, 1.5),
    (lambda page: page.main and page.main.is_paged, 1),
    (_is_paged_list, 2.5),
    (lambda page: page.declared.is_archive, 4.5),
    (lambda page: addresses.is_archive(page.url), 3),
    (lambda page: addresses.suggests_list(page.url), 1.5),
    (lambda page: page.main and page.is_in_menu, 1.5),
)


def weigh(page: Survey) -> tuple[float, float]:
    """The weight of the signs for an article, and of those for a list."""
    article, listing = (sum(weight for signal, weight in side if signal(page)) for side in (_FOR_ARTICLE, _FOR_LIST))
    return article, listing


def is_standing(page: Survey) -> bool:
    """Whether a page of prose stands in the site's menus, like About, rather than being published in a column."""
    if (page.row and page.row.date) or (_row_leads_to_article(page) and page.is_headed_as_row) or _has_neighbours(page):
        return False
    if _has_byline(page):
        return bool(_INTRODUCTION.fullmatch(page.name)) and page.is_in_menu
    if page.declared.is_standing or _is_introduction(page):
        return True
    is_short = width(page.name) <= _LONGEST_STANDING_NAME
    return page.is_in_menu and is_short and not (page.declared.is_article or _trail_ends_in_text(page))


def _is_introduction(page: Survey) -> bool:
    trail = page.outline.trail
    return any(map(_INTRODUCTION.fullmatch, [page.name, *(trail.names[-1:] if trail else [])]))


def is_utility(page: Survey) -> bool:
    """Whether it is a site map, a search, a form or small print."""
    if page.row and page.row.date and page.is_headed_as_row:
        return False
    # Templates head their search box "Search" too, so beside an article's text only the title counts.
    heading = [page.name] if page.prose < SOME_PROSE or page.name in page.outline.title else []
    title = [] if _has_byline(page) else title_parts(page.outline.title)[:1]
    return any(map(_UTILITY.fullmatch, [*heading, *title]))


def shows_article(page: Survey) -> bool:
    return _has_byline(page) or page.is_headed_as_row or _has_headline(page) or page.prose >= SOME_PROSE


def shows_list(page: Survey) -> bool:
    main = page.main
    if not main:
        return False
    if (
        page.prose >= SOME_PROSE
        and not main.is_paged
        and (_is_introduction(page) or page.declared.is_standing)
        and main.dated < 0.5
    ):
        return False
    if main.is_paged or _list_comes_first(page) or page.declared.is_archive or addresses.is_archive(page.url):
        return True
    if page.prose >= SOME_PROSE and main.is_aside:
        return False
    is_lone_row = page.is_in_menu and not page.prose and not main.is_aside and not _is_introduction(page)
    return (len(main.rows) > 1 or main.dated > 0 or is_lone_row) and not _prose_outweighs_list(page)


def calls_for_rows(page: Survey) -> bool:
    """Whether it says how to ask for a list's rows, though it may show none."""
    return page.prose < _MUCH_PROSE and not _is_introduction(page) and page.lists.listing.step is not None


def is_empty_column(page: Survey) -> bool:
    if page.prose >= SOME_PROSE or page.declared.has_body or _is_introduction(page):
        return False
    if page.lists.strips or page.declared.is_archive or any(map(says_empty, page.words)):
        return True
    is_column = page.outline.trail or addresses.suggests_list(page.url)
    return bool(is_column) and not page.prose and not page.outline.page.tree.css_first("textarea")
