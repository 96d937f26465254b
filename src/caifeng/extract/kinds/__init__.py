"""What kind of page this is."""

from typing import Literal

from caifeng.extract.kinds import shells, signals, walls
from caifeng.extract.kinds.declared import Declared
from caifeng.extract.kinds.survey import Survey
from caifeng.extract.lists import addresses

__all__ = ["Declared", "PageKind", "Survey", "find_kind"]

PageKind = Literal["article", "list", "home", "login", "error", "challenge", "shell", "other"]

_ENOUGH = 2.5  # the weight of signs that an article needs


def find_kind(survey: Survey, is_home: bool) -> PageKind:
    if wall := walls.find_wall(survey):
        return wall
    if is_home or _is_front_page(survey):
        return "shell" if shells.is_shell(survey, is_home=True) else "home"
    if shells.is_blank(survey) and not signals.calls_for_rows(survey):
        return "shell" if shells.is_shell(survey) else "other"
    return "other" if signals.is_utility(survey) else _kind_of_content(survey)


def _kind_of_content(survey: Survey) -> PageKind:
    for_article, for_list = signals.weigh(survey)
    is_article = for_article >= _ENOUGH and for_article > for_list
    # A row and an address can promise an article that only a script would show.
    if not (is_article and signals.shows_article(survey)):
        if not is_article and signals.calls_for_rows(survey):
            return "list"
        if shells.is_shell(survey):
            return "shell"
    if is_article:
        return "other" if signals.is_standing(survey) else "article"
    return "list" if signals.shows_list(survey) or signals.is_empty_column(survey) else "other"


def _is_front_page(survey: Survey) -> bool:
    """A site's root is its home, unless all that it shows is one paged list."""
    return (
        addresses.is_root(survey.url) and not (survey.main and survey.main.is_paged) and not survey.declared.is_article
    )
