"""Find the lexicon's entries in a text. Each list of the lexicon is a role."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from caifeng.text.vocabulary import load
from caifeng.text.words import Word

WEIGHTS = {
    "very_positive": 1.6,
    "positive": 1.0,
    "faintly_positive": 0.25,
    "faintly_negative": -0.3,
    "negative": -1.1,
    "very_negative": -1.8,
}
_MAX_JOINED = 5  # words in one entry
_MAX_PARTED = 8  # characters in a word that may be several entries
_SUBJECTS = ("tone_positive", "tone_negative", "tone_grammar", "tone_english")
_ENDINGS = ("s", "es", "ed", "ing", "ly")


class Entry(NamedTuple):
    role: str  # empty for a word that the lexicon lacks
    start: int
    end: int


def entries(words: list[Word]) -> Iterator[Entry]:
    """The words of one clause, joined or parted to fit the lexicon, the longest entry first."""
    at = 0
    while at < len(words):
        runs = (words[at:end] for end in range(min(at + _MAX_JOINED, len(words)), at, -1))
        if run := next((run for run in runs if _spelling(run) in roles()), None):
            yield Entry(roles()[_spelling(run)], run[0].start, run[-1].end)
        else:
            yield from _within(words[at])
        at += len(run) if run else 1


@cache
def roles() -> dict[str, str]:
    return {entry: role for subject in _SUBJECTS for role, listed in load(subject).items() for entry in listed}


def _spelling(run: list[Word]) -> str:
    return (" " if run[0].tag == "eng" else "").join(word.text for word in run)


def _within(word: Word) -> Iterator[Entry]:
    if word.tag == "eng":
        yield Entry(_inflected(word.text), word.start, word.end)
        return
    at = word.start
    for part in _parts(word.text) or _halves(word.text) or (word.text,):
        yield Entry(roles().get(part, ""), at, at := at + len(part))


def _inflected(word: str) -> str:
    if word.endswith("n't"):
        return "negators"
    stems = (word.removesuffix(ending) + e for ending in _ENDINGS if word.endswith(ending) for e in ("", "e"))
    return next((roles()[stem] for stem in stems if len(stem) > 3 and stem in roles()), "")


@lru_cache(maxsize=20_000)
def _parts(word: str) -> tuple[str, ...]:
    """A word made wholly of entries: jieba takes 不太好 and 差极了 for one word each."""
    if word in roles():
        return (word,)
    for cut in range(len(word) - 1, 0, -1) if len(word) <= _MAX_PARTED else ():
        if word[:cut] in roles() and (rest := _parts(word[cut:])):
            return (word[:cut], *rest)
    return ()


def _halves(word: str) -> tuple[str, ...]:
    """A compound that ends or begins with an entry, such as 交通事故."""
    for cut in range(1, len(word) - 1):
        if word[cut:] in roles():
            return word[:cut], word[cut:]
    return next(((word[:cut], word[cut:]) for cut in range(len(word) - 1, 1, -1) if word[:cut] in roles()), ())
