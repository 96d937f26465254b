"""Plain keyword matching: how much a text dwells on a list of keywords."""

import re
from collections.abc import Iterable
from functools import lru_cache

from caifeng.text.folding import fold
from caifeng.text.words import term_pattern

HEAD = 40  # characters; a mention in the headline counts twice
_USUAL_LENGTH = 800
_HALF_WAY = 0.8  # the evidence that scores 0.5


def folded_keywords(keywords: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (" ".join(fold(keyword).split()) for keyword in keywords))))


def mentions(keyword: str, folded: str) -> int:
    if keyword.partition(" ")[0] not in folded:  # the usual case, and far quicker than a regex
        return 0
    return sum(2 if found.start() < HEAD else 1 for found in _pattern(keyword).finditer(folded))


def evidence(keywords: tuple[str, ...], folded: str) -> float:
    """Up to 1 for each keyword. As in BM25, repeats count less and less, and a mention counts less in a long text."""
    if not keywords:
        return 0.0
    damping = 0.2 + min(len(folded) / _USUAL_LENGTH, 3)
    counts = (mentions(keyword, folded) for keyword in keywords)
    # Someone who gives one keyword means it; in a long list, some are loose.
    return sum(count / (count + damping) for count in counts) * (0.85 + 1 / len(keywords))


def strength(amount: float) -> float:
    """An amount of evidence, from 0 to 1."""
    return amount / (amount + _HALF_WAY)


@lru_cache(maxsize=4096)
def _pattern(keyword: str) -> re.Pattern[str]:
    return re.compile(term_pattern(keyword, ending="(?:e?s)?"))
