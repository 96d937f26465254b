"""How much each line below the headline speaks for its box being the body."""

import re

from caifeng.extract.articles.files import links_to_file, shows_picture
from caifeng.extract.articles.furniture import is_ending, is_furniture
from caifeng.extract.articles.lines import Box, Line
from caifeng.extract.articles.sheet import Sheet

_PUNCTUATED = re.compile(r"[，。；！？、：]|[a-z][,.?!:](?:[ ”\"]|$)")
_PICTURE = 25  # a picture or a file counts as this many characters
_PARAGRAPH = 40
_HEADER_LINES = 8
_HEADER_ROLES = frozenset(("header", "title", "byline"))
_NEAR, _FAR = 0.5, 0.1


def is_prose(line: Line) -> bool:
    return len(line.text) - line.linked > 40 and bool(_PUNCTUATED.search(line.text)) and not line.text[-1].isdigit()


def is_paragraph(line: Line) -> bool:
    """Prose, or a single Chinese sentence."""
    return is_prose(line) or (len(line.text) - line.linked > 15 and line.text.endswith("。"))


def line_values(sheet: Sheet, start: int, weights: list[float]) -> list[float]:
    """Text adds, and links take away."""
    values = [0.0] * len(sheet.lines)
    nearness = _Nearness(start)
    for line in sheet.lines[start:]:
        weight, early = weights[line.index], line.index < start + _HEADER_LINES
        if line.index == nearness.frame_end:
            nearness.fade(0.3)
        if not weight:
            values[line.index] = -1.0
            nearness.fade(0.95)
        elif line.is_link and not (nearness.value > _NEAR and links_to_file(line)):
            values[line.index] = -min(len(line.text), 20) / 2 * weight
            nearness.fade(0.85, before_text=0.97)
        elif nearness.value < _FAR and len(line.text) < _PARAGRAPH:
            values[line.index] = -1.0
        elif len(line.text) < 200 and is_ending(line.text):
            nearness.fade(0.2, before_text=0.3 if early else 1)
        elif not (early and sheet.is_byline(line)):
            values[line.index] = nearness.count(line, _worth(line) * weight)
    return values


class _Nearness:
    """How much text still counts, as links and endings come between it and the start of the article."""

    def __init__(self, start: int) -> None:
        self.value = 1.0
        self.frame_end: int | None = None  # of the box around the headline and the first content
        self._start = start
        self._run = 0
        self._homes: dict[Box | None, float] = {}  # the nearness at which each box first held a paragraph

    def fade(self, factor: float, before_text: float = 1) -> None:
        self._run = 0
        if self.frame_end is not None:
            self.value = max(self.value * factor, 0.02)
        elif self._start:
            self.value = max(self.value * before_text, 0.2)

    def count(self, line: Line, worth: float) -> float:
        if self.frame_end is None and self._start and _begins_content(line, worth):
            frame = next(box for box in line.box.lineage() if box.start < self._start)
            self.frame_end = None if frame.roles & _HEADER_ROLES and worth <= _PICTURE else frame.end
        if worth > _PARAGRAPH:
            # Text that resumes in the same box goes on; several paragraphs in a row are an article anywhere.
            home = line.box.parent if line.box.tag == "p" else line.box
            self._run = self._run + 1 if home in self._homes else 0
            self.value = max(self.value, self._homes.setdefault(home, self.value), 0.4 * (self._run > 1))
        elif line.text and not worth:
            self.fade(0.7)
        return worth * self.value


def _begins_content(line: Line, worth: float) -> bool:
    return worth > 60 or worth == _PICTURE or (worth > 8 and line.text.endswith(("。", "！")))


def _worth(line: Line) -> float:
    text = line.text
    if not text:
        return _PICTURE * shows_picture(line)
    if line.is_link:
        return _PICTURE
    size = len(text) - line.linked / 2
    if size > 100:
        return size
    return 0 if is_furniture(text) else size if _PUNCTUATED.search(text) else size / 2
