"""A stretch of the title or the body that remembers where it lies, so that every value has a span."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Generic, TypeVar

from caifeng.extract.events.folding import fold
from caifeng.extract.events.words import EventWords
from caifeng.records import Evidence

T = TypeVar("T")

HAN = "[\u4e00-\u9fff]"
QUOTED = r"(?:《[^《》\n]{1,80}》|“[^“”\n]{1,80}”|「[^「」\n]{1,80}」|\"[^\"\n]{1,80}\")"
# An English full stop ends a sentence unless it ends an initial, a title or a.m.
_FULL_STOP = r"\.(?<!\b[A-Za-z]\.)(?<!\b[DMS][rst]\.)(?<!Mrs\.)(?<!Prof\.)(?= [A-Z])"
SENTENCE_END = rf"[。！？!?；\n]|{_FULL_STOP}"
_CLAUSE_END = rf"[。！？!?；;，\n]|{_FULL_STOP}"
_PUNCTUATION = " \t\n，,。；;、:|"
_LONGEST_LIST = 50
_REACH = 40  # how far a clause is followed on either side of a value


@dataclass(slots=True)
class Passage:
    text: str  # folded
    start: int
    where: str
    source: str  # the whole title or body, as written
    words: EventWords

    @classmethod
    def of(cls, source: str, where: str, words: EventWords) -> "Passage":
        return cls(fold(source), 0, where, source, words)

    def __len__(self) -> int:
        return len(self.text)

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def written(self) -> str:
        return self.source[self.start : self.end]

    def cut(self, start: int, end: int | None = None) -> "Passage":
        return Passage(self.text[start:end], self.start + start, self.where, self.source, self.words)

    def between(self, start: int, end: int) -> "Passage":
        """Like `cut`, by offsets into the source."""
        return self.cut(max(start - self.start, 0), max(end - self.start, 0))

    def strip(self, characters: str = _PUNCTUATION) -> "Passage":
        start = len(self.text) - len(self.text.lstrip(characters))
        return self.cut(start, len(self.text.rstrip(characters)))

    def blank(self, pieces: Iterable["Passage"], fill: str = " ") -> "Passage":
        """The passage with the pieces, which come in order, filled over."""
        kept, done = [], 0
        for piece in pieces:
            start, end = max(piece.start - self.start, done), min(piece.end - self.start, len(self))
            kept += [self.text[done:start], fill * (end - start)]
            done = max(start, end)
        return Passage("".join(kept) + self.text[done:], self.start, self.where, self.source, self.words)

    def masked(self) -> "Passage":
        """The passage with its quotations struck out, so that no pattern finds words or gaps in them."""
        return self.blank((quoted.cut(1, -1) for quoted in self.find_all(QUOTED)), "_")

    def holds(self, piece: "Passage") -> bool:
        return self.start <= piece.start < self.end

    def search(self, template: str) -> re.Match[str] | None:
        return self.words.pattern(template).search(self.text)

    def match(self, template: str) -> re.Match[str] | None:
        return self.words.pattern(template).match(self.text)

    def fullmatch(self, template: str) -> re.Match[str] | None:
        return self.words.pattern(template).fullmatch(self.text)

    def matches(self, template: str) -> Iterator[re.Match[str]]:
        return self.words.pattern(template).finditer(self.text)

    def find_all(self, template: str) -> Iterator["Passage"]:
        """Each match, or its last group if it has any."""
        return (self.cut(*match.span(match.lastindex or 0)) for match in self.matches(template))

    def find(self, template: str) -> "Passage | None":
        return next(self.find_all(template), None)

    def before(self, template: str) -> "Passage":
        """What precedes the first match, or all."""
        match = self.search(template)
        return self.cut(0, match.start()) if match else self

    def after(self, template: str) -> "Passage":
        """What follows the last match, or all."""
        return self.cut(max((match.end() for match in self.matches(template)), default=0))

    def without_prefix(self, template: str) -> "Passage":
        match = self.match(template)
        return self.cut(match.end()) if match else self

    def split(self, template: str) -> list["Passage"]:
        """The stripped pieces between matches, without the empty ones."""
        edges = [0, *(edge for match in self.matches(template) for edge in match.span()), len(self.text)]
        pieces = (self.cut(start, end).strip() for start, end in zip(edges[::2], edges[1::2], strict=True))
        return [piece for piece in pieces if piece]

    def lines(self) -> list["Passage"]:
        return self.split(r"\n")

    def lead_in(self, piece: "Passage") -> "Passage":
        """The part of a piece's clause that precedes it."""
        return self.between(piece.start - _REACH, piece.start).after(_CLAUSE_END)

    def lead_out(self, piece: "Passage") -> "Passage":
        """The part of a piece's clause that follows it."""
        return self.between(piece.end, piece.end + _REACH).before(_CLAUSE_END)


@dataclass(frozen=True, slots=True)
class Found(Generic[T]):
    """A value, the words that gave it, and the rule that read them."""

    value: T
    passage: Passage
    rule: str

    def evidence(self, field: str) -> Evidence:
        passage = self.passage
        span = None if passage.where == "column" else (passage.start, passage.end)  # a record has no such text
        return Evidence(field, passage.written, self.rule, passage.where, span)


def verbatim(passages: Iterable[Passage | None], rule: str) -> Iterator[Found[str]]:
    return (Found(passage.written, passage, rule) for passage in passages if passage)


def first(*signals: Iterable[T]) -> T | None:
    """The first finding of the strongest signal that has any. Generators that are not needed never run."""
    return next(chain(*signals), None)


def distinct(findings: Iterable[Found[str]]) -> list[Found[str]]:
    """Each value once. The cap keeps the work linear where every item of a programme inherits the list."""
    kept: dict[str, Found[str]] = {}
    for found in islice(findings, _LONGEST_LIST):
        kept.setdefault(found.value, found)
    return list(kept.values())
