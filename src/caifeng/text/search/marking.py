"""Where a query's terms are in a text, as offsets into the text as it is stored."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from itertools import islice, pairwise

from caifeng.text.folding import LETTERS, fold
from caifeng.text.search.query import Query, pattern, wanted_terms
from caifeng.text.search.tokens import MAX_WORD
from caifeng.text.words import Span

MAX_HITS = 500  # of one term
_MAX_WINDOWS = 200
_CUT_WORD = re.compile(rf"[{LETTERS}]+\Z")


@dataclass(frozen=True, slots=True)
class Snippet:
    span: Span
    marks: list[Span]  # within `span`, and like it counted from the start of the whole text

    def pieces(self, text: str) -> list[tuple[str, bool]]:
        """The snippet's text in order, each piece with whether it is marked: ready to escape and show."""
        edges = [self.span[0], *(edge for mark in self.marks for edge in mark), self.span[1]]
        return [(text[a:b], bool(at % 2)) for at, (a, b) in enumerate(pairwise(edges)) if a < b]


def highlights(query: Query, text: str) -> list[Span]:
    """In order, and merged where they touch."""
    folded = fold(text)
    hits = (hit.span() for term in set(wanted_terms(query)) for hit in islice(pattern(term).finditer(folded), MAX_HITS))
    merged: list[Span] = []
    for start, end in sorted(hits):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def snippets(query: Query, text: str, count: int = 1, width: int = 100) -> list[Snippet]:
    """The stretches that show the most different terms, in order; or the opening, when the text has none."""
    marks = highlights(query, text)
    firsts = {fold(text[start:end]): start for start, end in reversed(marks)}
    anchors = sorted({*firsts.values(), *(start for start, _ in marks[:_MAX_WINDOWS])}) or [0]
    windows = [_window(anchor, marks, text, width) for anchor in anchors]
    chosen: list[Snippet] = []
    for window in sorted(windows, key=lambda window: -len({fold(text[a:b]) for a, b in window.marks})):
        apart = all(window.span[1] <= other.span[0] or other.span[1] <= window.span[0] for other in chosen)
        if apart and len(chosen) < count:
            chosen.append(window)
    return sorted(chosen, key=lambda window: window.span)


def _window(anchor: int, marks: list[Span], text: str, width: int) -> Snippet:
    start = max(min(anchor - width // 4, len(text) - width), 0)
    start, end = _word_start(text, start), _word_start(text, min(start + width, len(text)))
    near = marks[max(bisect_left(marks, (start, 0)) - 1, 0) : bisect_left(marks, (end, 0))]
    return Snippet((start, end), [(max(a, start), min(b, end)) for a, b in near if b > start])


def _word_start(text: str, at: int) -> int:
    """`at`, or just before it where that would cut an English word in two."""
    earliest = max(at - MAX_WORD, 0)
    around = fold(text[earliest : at + 1])
    word = _CUT_WORD.search(around) if at < len(text) else None
    return earliest + word.start() if word and word.start() else at
