"""Pages whose content is left to scripts, told from pages that are simply empty."""

import re

from caifeng.extract.kinds.signals import SOME_PROSE
from caifeng.extract.kinds.survey import Survey
from caifeng.extract.outline import Box, Zone
from caifeng.extract.outline.scripts import opened_address
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("walls")
_SCRIPT_NEEDED = re.compile(any_of(_WORDS["script_needed"]), re.I)
_LOADING = re.compile(rf".{{0,6}}{any_of(_WORDS['loading'])}.{{0,12}}", re.I)
_PLACEHOLDER = re.compile(r"\{\{[^{}]{1,80}\}\}|\$\{[\w.]{1,40}\}")
_REPEATS = frozenset(_WORDS["repeat_attributes"])
_LIST_NAMES = frozenset(_WORDS["list_names"])
_MEDIA = frozenset({"img", "video", "audio", "embed", "object"})
_LONGEST_REDIRECT = 1500
_MOST_EMPTY_LISTS = 30


def is_blank(page: Survey) -> bool:
    return not page.outline.texts and not _has_media(page)


def is_shell(page: Survey, is_home: bool = False) -> bool:
    if not page.outline.page.tree.css_first("script"):
        return False
    if page.is_bare and not any(link.href for link in page.outline.links):
        return not _is_signpost(page) and _has_program(page)
    if page.prose >= SOME_PROSE or (page.main and not page.main.is_aside):
        return False
    return _has_unfilled_template(page) or (not is_home and (_has_list_to_fill(page) or _has_article_to_fill(page)))


def _has_media(page: Survey) -> bool:
    return any(box.tag in _MEDIA for box in page.outline.boxes)


def _is_signpost(page: Survey) -> bool:
    """Whether the page only redirects to another, or frames others."""
    parsed, script = page.outline.page, page.outline.script
    if "refresh" in parsed.meta or parsed.tree.css_first("frame[src], iframe[src]"):
        return True
    return len(script) < _LONGEST_REDIRECT and bool(opened_address(script) or "refresh" in script.lower())


def _has_program(page: Survey) -> bool:
    if _SCRIPT_NEEDED.search(page.outline.page.markup) or _has_unfilled_template(page):
        return True
    return sum(map(len, page.outline.texts)) < 20 and not _has_media(page)


def _has_unfilled_template(page: Survey) -> bool:
    outline = page.outline
    if any(box.zone is Zone.CONTENT and not _REPEATS.isdisjoint(box.attributes) for box in outline.boxes):
        return True
    texts = (outline.texts[place] for place in page.own)
    return any(_PLACEHOLDER.search(text) or _LOADING.fullmatch(text) for text in texts)


def _has_list_to_fill(page: Survey) -> bool:
    outline = page.outline
    empty = [box for box in outline.boxes if _is_empty_list(box)][:_MOST_EMPTY_LISTS]
    if empty and _makes_requests(page):
        selectors = {f"{sign}{name}" for box in empty for name in box.names.split()[:5] for sign in "#.'\""}
        if any(selector in outline.script for selector in selectors):
            return True
    # A list is given an id for a script's sake, even when that script is in another file.
    has_hook = any(box.tag != "div" and box.get("id") and box.is_named(_LIST_NAMES) for box in empty)
    return has_hook and not page.lists.strips and not page.prose


def _has_article_to_fill(page: Survey) -> bool:
    """A row's page that shows not even the row's title, and has an empty place that a script can find."""
    if not page.row or page.is_headed_as_row or page.prose or page.byline is not None:
        return False
    return _makes_requests(page) and any(_is_empty(box) and box.get("id") for box in page.outline.boxes)


def _makes_requests(page: Survey) -> bool:
    return any(mark in page.outline.page.markup for mark in _WORDS["request_marks"])


def _is_empty(box: Box) -> bool:
    return box.start == box.end and box.last == box.order and box.zone is Zone.CONTENT and box.tag not in _MEDIA


def _is_empty_list(box: Box) -> bool:
    is_list = box.tag in ("ul", "tbody") or (box.tag in ("div", "table") and box.is_named(_LIST_NAMES))
    return is_list and _is_empty(box)
