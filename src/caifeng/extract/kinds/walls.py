"""Pages that stand in for the one asked for. Each needs both its own signs and a lack of content."""

import re
from typing import Literal

from caifeng.extract.kinds.survey import Survey
from caifeng.extract.lists.columns import title_parts
from caifeng.extract.outline import Zone, width
from caifeng.extract.outline.scripts import opened_address
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("walls")
_CHALLENGE, _LOGIN_TITLE, _LOGIN, _ERROR, _SCRIPT_NEEDED = (
    re.compile(any_of(_WORDS[key]), re.I)
    for key in ("challenge_phrases", "login_titles", "login_phrases", "error_phrases", "script_needed")
)
_ERROR_TITLE = re.compile(rf"\W*+(?:(?:40[0-4]|410|50[0-4])\W*+)?(?:{any_of(_WORDS['error_titles'])}|页面)?\W*+", re.I)
_LOADING = re.compile(rf"\W*+.{{0,4}}{any_of(_WORDS['loading'])}.{{0,6}}\W*+", re.I)
_PLACEHOLDER = re.compile(r"\{\{[^{}]{1,80}\}\}|\$\{[\w.]{1,40}\}")
_COOKIE_RELOAD = re.compile(r"document\.cookie\s*+=")
_ALERT = re.compile(r"""alert\(["']([^"'\n]{1,100})""")
_LIST_NAMES = frozenset(_WORDS["list_names"])
_MEDIA = frozenset({"img", "video", "audio", "embed", "object"})
_BARE_PAGE = 120  # characters of visible text
_NOTICE = 700  # the width of a wall's own words, at most
_FEW_LINKS = 12


def find_wall(page: Survey) -> Literal["challenge", "login", "error"] | None:
    if _has_content(page):
        return None
    if _is_challenge(page):
        return "challenge"
    if _is_login(page):
        return "login"
    return "error" if _is_error(page) else None


def is_blank(page: Survey) -> bool:
    outline = page.outline
    return not outline.texts and not any(box.tag in _MEDIA for box in outline.boxes)


def is_shell(page: Survey, is_home: bool = False) -> bool:
    """Whether the page's content is left to scripts."""
    outline = page.outline
    if "<script" not in outline.page.markup and "<SCRIPT" not in outline.page.markup:
        return False
    if _is_bare(page) and not any(link.href for link in outline.links):
        return not _is_signpost(page) and _has_program(page)
    if any(not block.is_aside for block in page.lists.blocks) if is_home else page.main and not page.main.is_aside:
        return False
    if page.prose > _NOTICE / 2:
        return False
    return _has_unfilled_template(page) or (not is_home and _has_list_to_fill(page))


def _has_content(page: Survey) -> bool:
    if page.main and not page.main.is_aside and (page.main.is_paged or page.main.follows_trail):
        return True
    if page.byline is not None and (page.headlines or page.has_credits):
        return True
    return page.prose > 2 * _NOTICE or bool(page.row and page.row.date and page.is_headed_as_row and page.prose)


def _is_bare(page: Survey) -> bool:
    return page.outline.size(0, len(page.outline.texts)) <= _BARE_PAGE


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
        alerts = _ALERT.findall(page.outline.script) if _is_bare(page) else []
        return any(map(phrases.search, (*page.words, *alerts)))
    shown = (page.outline.texts[place] for place in page.own if page.outline.owners[place].zone is Zone.CONTENT)
    return page.prose <= _NOTICE / 3 and any(phrases.search(text) for text in shown if text in page.words)


def _is_challenge(page: Survey) -> bool:
    if not _stands_alone(page):
        return False
    markup = page.outline.page.markup
    if _has_password(page):
        return False
    if _is_bare(page) and any(mark in markup for mark in _WORDS["challenge_marks"]) and not page.is_headed_as_row:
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


def _is_error(page: Survey) -> bool:
    titled = any(_ERROR_TITLE.fullmatch(name) and any(map(str.isalnum, name)) for name in page.names)
    return (titled and not page.is_headed_as_row) or _says(page, _ERROR)


def _has_password(page: Survey) -> bool:
    return any(box.tag == "input" and box.get("type").lower() == "password" for box in page.outline.boxes)


def _is_signpost(page: Survey) -> bool:
    """Whether the page only redirects to another, or frames others."""
    parsed = page.outline.page
    if "refresh" in parsed.meta or parsed.tree.css_first("frame[src], iframe[src]"):
        return True
    script = page.outline.script
    return len(script) < 1500 and bool(opened_address(script) or "refresh" in script.lower())


def _has_program(page: Survey) -> bool:
    outline = page.outline
    if _SCRIPT_NEEDED.search(outline.page.markup) or _has_unfilled_template(page):
        return True
    shown = [text for text in outline.texts if not _LOADING.fullmatch(text)]
    return sum(map(len, shown)) < 20 and not any(box.tag in _MEDIA for box in outline.boxes)


def _has_unfilled_template(page: Survey) -> bool:
    if any(_PLACEHOLDER.search(text) or (len(text) < 20 and _LOADING.fullmatch(text)) for text in page.words):
        return True
    return any(mark in page.outline.page.markup for mark in _WORDS["template_marks"])


def _has_list_to_fill(page: Survey) -> bool:
    """An empty element that a script names, in a page whose scripts make requests."""
    script = page.outline.script
    is_fetching = any(mark in script for mark in _WORDS["request_marks"])
    empty = [
        box for box in page.outline.boxes if box.start == box.end and box.last == box.order and box.zone is Zone.CONTENT
    ]
    for box in empty[:200]:
        if box.tag in ("ul", "tbody") or (box.tag in ("div", "table") and box.is_named(_LIST_NAMES)):
            selectors = [f"{sign}{name}" for name in box.names.split() for sign in "#.'\""]
            if is_fetching and any(selector in script for selector in selectors):
                return True
            # A template gives a list an id for a script's sake, even when that script is in another file.
            if box.get("id") and box.is_named(_LIST_NAMES) and not page.lists.strips and not page.prose:
                return True
    return False
