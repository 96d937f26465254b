"""A text made easy to match, which can still point back into the original."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from caifeng.records import Evidence

HAN = "\u3400-\u9fff"
_SHORTEST_WRAPPED_LINE = 10

_HALF_WIDTH = str.maketrans("０１２３４５６７８９．＋\u3000\xa0\r", "0123456789.+   ")
_SPACE = re.compile(r"\s+")
_LABEL = re.compile(r"[^\n，。,.：:\d]{2,10}[：:]|\|")
_CHINESE = re.compile(rf"[{HAN}，。、；：（）㎡]")
_SENTENCE = re.compile(r"(?:[^。！？!?\n.]|\.(?! [A-Z]))+")


class Passage:
    """`text` is the original without hard line breaks, spaces inside Chinese, or full-width digits."""

    def __init__(self, original: str, where: str) -> None:
        self.original = original
        self.where = where
        plain = original.translate(_HALF_WIDTH)
        kept = list(_kept_characters(plain))
        self.text = "".join(character for _, character in kept)
        self._offsets = [offset for offset, _ in kept]

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        return self._offsets[start], self._offsets[end - 1] + 1

    def sentences(self) -> Iterator[tuple[int, int]]:
        return (match.span() for match in _SENTENCE.finditer(self.text))


class Fact(NamedTuple):
    value: str | float
    passage: Passage
    start: int
    end: int
    rule: str

    def evidence(self, field: str) -> Evidence:
        span = self.passage.original_span(self.start, self.end)
        return Evidence(field, self.passage.original[slice(*span)], self.rule, self.passage.where, span)


def _kept_characters(text: str) -> Iterator[tuple[int, str]]:
    position = line_start = 0
    for gap in _SPACE.finditer(text):
        yield from enumerate(text[position : gap.start()], position)
        position = gap.end()
        if gap.start() and position < len(text) and (kept := _gap_as(text, gap, line_start)):
            yield gap.start(), kept
        if "\n" in gap[0]:
            line_start = position
    yield from enumerate(text[position:], position)


def _gap_as(text: str, gap: re.Match[str], line_start: int) -> str:
    """What a run of white space means: a new line, a space between words, or nothing."""
    if "\n" in gap[0] and not _is_wrapped(text, gap, line_start):
        return "\n"
    if gap[0] == "\t":  # between a table's cells
        return "|"
    before, after = text[gap.start() - 1], text[gap.end()]
    is_split_number = "\n" in gap[0] and before in "0123456789." and after in "0123456789."
    return "" if is_split_number or _CHINESE.match(before) or _CHINESE.match(after) else " "


def _is_wrapped(text: str, gap: re.Match[str], line_start: int) -> bool:
    """Whether a line break falls inside a sentence, as in text copied from print."""
    line = text[line_start : gap.start()]
    if len(line) < _SHORTEST_WRAPPED_LINE or gap[0].count("\n") > 1 or line[-1] in "。！？!?":
        return False
    is_labelled = "|" in line or "\t" in line.strip() or _LABEL.match(line) or _LABEL.match(text, gap.end())
    starts_english_line = line.isascii() and text[gap.end()].isupper()
    return not (is_labelled or starts_english_line)
