"""The one shape in which every format's paragraphs and rows are written."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b-\u200f\u202a-\u202e\u2060\ud800-\uf8ff\ufeff\ufffe\uffff]")
# Fonts draw 日 and the radical ⽇ with one glyph, and a PDF often names the radical. Ligatures are as hard to search.
_LOOKALIKE = re.compile("[\u2e80-\u2fd5\ufb00-\ufb06]")
_SIMPLIFIED_RADICALS = str.maketrans(
    "⺠⻄⻅⻆⻉⻋⻓⻔⻘⻙⻚⻛⻜⻝⻢⻣⻤⻥⻦⻨⻩⻬⻮⻰", "民西见角贝车长门青韦页风飞食马骨鬼鱼鸟麦黄齐齿龙"
)
_WIDE = re.compile("[\u2014\u2018-\u201d\u2e80-\u9fff\uff00-\uffef]")


def tidy(text: str) -> str:
    return " ".join(_LOOKALIKE.sub(_ordinary, _INVISIBLE.sub("", text)).split())


def _ordinary(character: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", character[0]).translate(_SIMPLIFIED_RADICALS)


def row_line(cells: Iterable[str]) -> str:
    return "\t".join(map(tidy, cells)).rstrip("\t")


def aligned(lines: Iterable[str]) -> Iterator[str]:
    """Give a row as many cells as those above it. A short row would pass for one that lacks its first cells."""
    tabs = 0
    for line in filter(None, lines):
        count = line.count("\t")
        tabs = max(tabs, count) if count else 0
        yield line + "\t" * (tabs - count)


def unwrap(lines: Iterable[str]) -> str:
    """Join the lines of one paragraph: Chinese runs straight on, and English takes a space."""
    parts: list[str] = []
    for line in filter(None, lines):
        if parts and _needs_space(parts[-1], line):
            parts.append(" ")
        parts.append(line)
    return "".join(parts)


def _needs_space(before: str, after: str) -> bool:
    is_hyphenated = before.endswith("-") and not before.endswith(" -")
    return not (is_hyphenated or _WIDE.search(before[-1] + after[0]))
