"""Pages that stand in for the one asked for. Each needs both its own signs and a lack of content."""

import re
from typing import Literal

from caifeng.extract.kinds.declared import Declared
from caifeng.extract.kinds.survey import Survey
from caifeng.extract.lists.columns import title_parts
from caifeng.extract.outline import Outline, Zone, width
from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import any_of, load
from caifeng.records import Article

_WORDS = load("walls")
_CHALLENGE, _LOGIN_TITLE, _LOCKED, _EXTRAS, _ERROR = (
    re.compile(any_of(_WORDS[key]), re.I)
    for key in ("challenge_phrases", "login_titles", "locked_phrases", "extras", "error_phrases")
)
_LOGIN = re.compile(any_of(_WORDS["login_phrases"] + _WORDS["locked_phrases"]), re.I)
_WITHHELD = re.compile(any_of(_WORDS["withheld_phrases"] + _WORDS["locked_phrases"]), re.I)
_GONE = re.compile(any_of(_WORDS["gone_phrases"]), re.I)
_DELETED = re.compile(any_of(_WORDS["gone_phrases"] + _WORDS["deleted_phrases"]), re.I)
_TROUBLE = re.compile(any_of(_WORDS["trouble_phrases"]), re.I)
_ERROR_TITLE = re.compile(rf"\W*+(?:(?:40[0-4]|410|50[0-4])\W*+)?(?:{any_of(_WORDS['error_titles'])}|页面)?\W*+", re.I)
_COOKIE_RELOAD = re.compile(r"document\.cookie\s*+=")
_ALERT = re.compile(r"""alert\(["']([^"'\n]{1,100})""")
_NOTICE = 700  # the width of a wall's own words, at most
_FEW_LINKS = 12
_STAND_IN = 100  # the width of a sentence that stands in for a body, at most


def find_wall(page: Survey) -> Literal["challenge", "login", "error"] | None:
    if _has_content(page):
        return "login" if _is_locked(page) else None
    if _is_challenge(page):
        return "challenge"
    if _is_login(page):
        return "login"
    return "error" if _is_error(page) else None


def find_wall_in_body(declared: Declared, article: Article) -> Literal["login", "error"] | None:
    """For a page with every outward sign of an article: templates fill in those before they check who is asking."""
    if width(article.body) > _STAND_IN or article.images or article.attachments or _EXTRAS.search(article.body):
        return None
    if _GONE.search(article.body) and not _GONE.search(article.title or ""):
        return "error"
    if _WITHHELD.search(article.body):
        return "login"
    return "login" if "password" in declared.page.markup and _asks_only_for_password(Survey(declared)) else None


def says_deleted(page: ParsedPage) -> bool:
    """Whether an error page says that its article is gone, and not that the site is in trouble."""
    text = "\n".join(Outline(page).texts)
    return bool(_DELETED.search(text)) and not _TROUBLE.search(text)


def _asks_only_for_password(page: Survey) -> bool:
    return _has_password(page) and page.byline is None and not page.prose and not page.headlines


def _has_content(page: Survey) -> bool:
    if page.main and not page.main.is_aside and (page.main.is_paged or page.main.follows_trail):
        return True
    if page.byline is not None and (page.headlines or page.has_credits or page.prose):
        return True
    return page.prose > 2 * _NOTICE or bool(page.row and page.row.date and page.is_headed_as_row and page.prose)


def _stands_alone(page: Survey) -> bool:
    return len(page.outline.links) <= _FEW_LINKS and not page.main


def _says(page: Survey, phrases: re.Pattern[str]) -> bool:
    """Whether a phrase is what the page has to say, rather than a line somewhere on it."""
    names = [name for name in page.names if width(name) <= 60]
    if any(map(phrases.search, names)) and page.prose <= _NOTICE and not (page.row and page.is_headed_as_row):
        return True
    if page.main and not page.main.is_aside:
        return False
    if _stands_alone(page) and not page.is_headed_as_row:
        alerts = _ALERT.findall(page.outline.script) if page.is_bare else []
        return any(map(phrases.search, (*page.words, *alerts)))
    owned = ((page.outline.owners[place], page.outline.texts[place]) for place in page.own)
    shown = (text for owner, text in owned if owner.zone is Zone.CONTENT and not owner.link)
    return page.prose <= _NOTICE / 3 and any(phrases.search(text) and not _EXTRAS.search(text) for text in shown)


def _is_challenge(page: Survey) -> bool:
    if not _stands_alone(page):
        return False
    markup = page.outline.page.markup
    if _has_password(page):
        return False
    if page.is_bare and any(mark in markup for mark in _WORDS["challenge_marks"]) and not page.is_headed_as_row:
        return not _says(page, _ERROR)
    if not page.outline.texts and _COOKIE_RELOAD.search(markup) and "location" in markup:
        return True
    return _says(page, _CHALLENGE)


def _is_login(page: Survey) -> bool:
    names = [name for name in (*page.names, *title_parts(page.outline.title)) if _LOGIN_TITLE.search(name)]
    if _has_password(page):
        # Not by its phrases: a login box in the template has its own invitation to log in.
        return bool(names and not page.is_headed_as_row) or (
            _stands_alone(page) and not page.outline.trail and page.prose < _NOTICE / 3
        )
    is_titled = any(width(name) <= 16 for name in names)
    return (is_titled and _stands_alone(page) and not page.prose) or _says(page, _LOGIN)


def _is_locked(page: Survey) -> bool:
    if page.byline is None or page.prose > _NOTICE / 3:
        return False
    below = page.outline.text(page.byline, page.byline + 10)
    return bool(_LOCKED.search(below)) and not _EXTRAS.search(below)


def _is_error(page: Survey) -> bool:
    titled = any(_ERROR_TITLE.fullmatch(name) and any(map(str.isalnum, name)) for name in page.names)
    return (titled or _says(page, _ERROR)) and not page.is_headed_as_row


def _has_password(page: Survey) -> bool:
    return any(box.tag == "input" and box.get("type").lower() == "password" for box in page.outline.boxes)
