"""What layout may pass over. Menus, sidebars and whatever follows the article are most of a page's elements."""

import re

from caifeng.extract.articles.lines import HEADINGS, Box, Line
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("furniture")["files"]
_BYLINE = load("byline")
# Words that mark a row of links as a byline or a list of attachments.
_KEPT = re.compile(any_of([*_BYLINE["hints"], _WORDS["labels"][0], *(f".{end}" for end in _WORDS["extensions"])]))
_MENU_LINKS = 4
_MOST_TRIES = 8
_PARAGRAPH = 40
_WHOLE_TEXT = 300
_LINKS_AFTER = 12


def menu_items(box: Box, cue: str) -> list[str] | None:
    """The links of a box that is only a menu. A wrapper with a careless name may hold the headline, `cue`, too."""
    # Under many boxes that were tried and were no menus, trying again would take quadratic time.
    links = box.node.css("a") if box.menus < _MOST_TRIES else []
    if len(links) < _MENU_LINKS:
        return None
    text = box.node.text(strip=True)
    if (cue and cue in text) or _KEPT.search(text):
        return None
    items = [link.text(strip=True) for link in links]
    linked = "".join(items)
    if len(text) > len(linked) * 1.3 or text.count("。") > linked.count("。"):
        return None
    return None if box.node.css_first("h1, time") else items


class Horizon:
    """Tells when the headline, a whole text under it, and then a good many links have gone by."""

    def __init__(self, cue: str, title: str) -> None:
        self._cue = cue
        self._title = title
        self._headline_seen = False
        self._sizes: dict[Box, int] = {}
        self._text: Box | None = None
        self._links = 0

    def is_passed(self, line: Line) -> bool:
        if not self._headline_seen:
            # The site's name may be the cue too, but it stands at the very top.
            self._headline_seen = self._cue in line.text and line.index > 2 and self._is_headline(line)
        elif not line.is_link:
            if len(line.text) > _PARAGRAPH:
                self._note_paragraph(line)
        elif self.is_past_text() and not _KEPT.search(line.text):
            self._links += 1 if line.parts else _MENU_LINKS
        return self._links > _LINKS_AFTER

    def is_past_text(self) -> bool:
        return self._text is not None and self._text.end > self._text.start

    def _is_headline(self, line: Line) -> bool:
        headed = line.box.tag in HEADINGS or "title" in line.box.roles
        return bool(self._cue) and (headed or (len(line.text) > 9 and not line.linked and line.text in self._title))

    def _note_paragraph(self, line: Line) -> None:
        home = line.box.parent if line.box.tag == "p" and line.box.parent else line.box
        before = self._sizes.get(home, 0)
        self._sizes[home] = before + len(line.text)
        resumes = self._text is not None and home.names == self._text.names
        # A box that a Chinese publishing system names as content holds the whole text, however short.
        is_whole = ("content" in home.roles and "。" in line.text) or (before and self._sizes[home] > _WHOLE_TEXT)
        if resumes or (self._text is None and is_whole):
            self._text, self._links = home, 0
