"""Split Chinese and English into words."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from caifeng.text.folding import HAN, LETTERS, normalise
from caifeng.text.vocabulary import load

Span = tuple[int, int]

MAX_CHARACTERS = 20_000  # a text's subject is plain long before this; search alone reads to the end
TERM = "term"  # the tag of a user's own term
_ALPHANUMERIC = f"[{LETTERS}0-9]"
_ADDRESS = r"(?:https?://|www\.)[!-~]+|[a-z0-9][a-z0-9._+-]{0,63}@[a-z0-9-]+(?:\.[a-z0-9-]+)+"
_SPELT = rf"{_ALPHANUMERIC}+(?:[-'&]{_ALPHANUMERIC}+|\.[0-9]+)*(?:\+\+)?"
_LETTER = re.compile(f"[{LETTERS}]")
_SENTENCE = re.compile(r"""\S(?:[^。！？!?\n.]|\.(?!\s))*[。！？!?.]*[”’」』"）)]*""")
_FUNCTION_TAGS = frozenset("cpruyeoqmdf")  # by first letter: conjunctions, prepositions, pronouns, particles…


class Word(NamedTuple):
    text: str  # normalised
    tag: str  # jieba's part of speech, "eng" for a spelt word, or TERM
    start: int
    end: int


@dataclass(frozen=True)
class Glossary:
    """A user's own terms, which are never split, and stop words, which are never keywords."""

    terms: frozenset[str] = frozenset()
    stop_words: frozenset[str] = frozenset()

    @cached_property
    def ignored(self) -> frozenset[str]:
        shipped = load("stop_words")
        return (shipped["chinese"] | shipped["english"]) - _tidy(self.terms) | _tidy(self.stop_words)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return _any_term(_tidy(self.terms))


PLAIN = Glossary()
_PIECE = re.compile(rf"{_ADDRESS}|(?P<han>[{HAN}]+)|(?P<spelt>{_SPELT})")


def segment(text: str, glossary: Glossary = PLAIN) -> list[Word]:
    """The words of a text, with their places in it. Punctuation and web and mail addresses are left out."""
    # Terms are cut out first. jieba's `add_word` would take a 25 MB dictionary for each glossary, and no spaces.
    normal, words, done = normalise(text[:MAX_CHARACTERS]), list[Word](), 0
    for term in glossary.pattern.finditer(normal) if glossary.terms else ():
        words += _words_between(normal, done, term.start())
        words.append(Word(" ".join(term[0].split()), TERM, *term.span()))
        done = term.end()
    return [*words, *_words_between(normal, done, len(normal))]


def content_words(text: str, glossary: Glossary = PLAIN) -> list[str]:
    """The words that say what a text is about, in order and with repeats."""
    return [word.text for word in segment(text, glossary) if is_content(word, glossary)]


def is_content(word: Word, glossary: Glossary) -> bool:
    if word.text in glossary.ignored:
        return False
    return word.tag == TERM or (len(word.text) > 1 and word.tag not in ("m", "mq") and not is_function_word(word))


def is_function_word(word: Word) -> bool:
    return word.tag != "eng" and word.tag[0] in _FUNCTION_TAGS


@lru_cache(maxsize=50_000)
def rarity(word: str) -> float:
    """How unusual a word is in general text, from 0 to 1, by the counts in jieba's own dictionary."""
    import rjieba

    if _LETTER.match(word):
        return 0.7  # the dictionary knows no English
    return max(0.0, 1 - math.log1p(rjieba.suggest_freq(word)) / 13)


def sentences(text: str) -> list[Span]:
    return [found.span() for found in _SENTENCE.finditer(text[:MAX_CHARACTERS])]


def term_pattern(term: str, ending: str = "", *, open_start: bool = False, open_end: bool = False) -> str:
    """A regex for a folded term: anywhere in Chinese, but an English word only whole, or with `ending`."""
    before = f"(?<![{LETTERS}])" if _LETTER.match(term[0]) and not open_start else ""
    after = f"{ending}(?![{LETTERS}])" if _LETTER.match(term[-1]) and not open_end else ""
    return before + r"\s+".join(map(re.escape, term.split())) + after


def _any_term(terms: Iterable[str]) -> re.Pattern[str]:
    """A regex for any of the terms, the longest first."""
    return re.compile("|".join(map(term_pattern, sorted(terms, key=lambda term: (-len(term), term)))) or "(?!)")


def _words_between(normal: str, start: int, end: int) -> Iterator[Word]:
    import rjieba

    for piece in _PIECE.finditer(normal, start, end):
        if piece["spelt"]:
            yield Word(piece[0], "eng" if _LETTER.search(piece[0]) else "m", *piece.span())
        elif piece["han"]:
            at = piece.start()
            for text, tag in rjieba.tag(piece[0]):
                yield Word(text, tag, at, at := at + len(text))


def _tidy(entries: Iterable[str]) -> frozenset[str]:
    return frozenset(" ".join(normalise(entry).split()) for entry in entries) - {""}
