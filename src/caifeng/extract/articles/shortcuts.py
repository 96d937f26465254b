"""What layout may pass over. Menus, sidebars and whatever follows the article are most of a page's elements."""

import re

from caifeng.extract.articles.lines import HEADINGS, Box, Line
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("furniture")["files"]
_BYLINE = load("byline")
# Words that mark a row of links as a byline or a list of attachments.
_HINT = re.compile(any_of([*_BYLINE["hints"], _WORDS["labels"][0]]))
_FILE = re.compile(rf"\.{any_of(_WORDS['extensions'])}")
_SENTENCE = re.compile(r"。|\.(?<=[a-z]\.)\n")
_MENU_LINKS = 4
_MOST_TRIES = 8
_PARAGRAPH = 40
_WHOLE_TEXT, _WHOLE_CHINESE_TEXT = 300, 120
_LINKS_AFTER = 10


def menu_items(box: Box, cue: str) -> list[str] | None:
    """The texts of a box that is only a menu. A wrapper with a careless name may hold the headline, `cue`, too."""
    # Under many boxes that were tried and were no menus, trying again would take quadratic time.
    if box.menus >= _MOST_TRIES or (links := len(box.node.css("a"))) < _MENU_LINKS:
        return None
    text = box.node.text(separator="\n", strip=True, skip_empty=True)
    if (cue and cue in text) or _is_kept(text):
        return None
    items = text.split("\n")
    # An item of a menu may have a date or a bullet beside its link, but no sentence.
    if len(items) > links * (2.2 if box.menus and box.tag == "ul" else 1.3) or _SENTENCE.search(text):
        return None
    return items if box.tag in ("ul", "nav") or not box.node.css_first("h1, time") else None


def _is_kept(text: str) -> bool:
    return bool(("." in text and _FILE.search(text)) or (not text.isascii() and _HINT.search(text)))


def _goes_on(text: Box, line: Line) -> bool:
    """A plain paragraph beside the box shows that the box was only a part of the text."""
    box = line.box
    return box.tag == "p" and not box.names and box.parent is text.parent and line.text.endswith(("。", "：", ".", ":"))


class Horizon:
    """Tells when the headline, a whole text under it, and then a good many links have gone by."""

    def __init__(self, cue: str, title: str) -> None:
        self._cue = cue
        self._title = title
        self._headline_seen = False
        self._awaited = bool(cue)  # only links and scraps have gone by
        self._sizes: dict[Box, int] = {}
        self._text: Box | None = None
        self._links = 0

    def is_passed(self, line: Line) -> bool:
        if not self._headline_seen:
            # The site's name may be the cue too, but it stands at the very top.
            self._headline_seen = self._cue in line.text and line.index > 2 and self._is_headline(line)
            self._awaited = self._awaited and (line.is_link or (len(line.text) < 16 and self._cue not in line.text))
        elif line.linked * 2 <= len(line.text):
            if len(line.text) > _PARAGRAPH:
                self._note_paragraph(line)
            elif self._text and _goes_on(self._text, line):
                self._text, self._links = line.box.parent, 0
        elif self._is_past_text() and not _is_kept(line.text):
            self._links += 1 if line.parts else _MENU_LINKS
        return self._links > _LINKS_AFTER

    def is_outside_text(self) -> bool:
        """Whether the headline is known to be still to come, or the text is over."""
        return self._awaited or bool(self._text and self._text.names and self._is_past_text())

    def _is_past_text(self) -> bool:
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
        is_chinese = "。" in line.text
        enough = _WHOLE_CHINESE_TEXT if is_chinese and home.names else _WHOLE_TEXT
        is_whole = (is_chinese and "content" in home.roles) or (before and self._sizes[home] > enough)
        if resumes or (self._text is None and is_whole):
            self._text, self._links = home, 0
