"""Keywords, as phrases and single words, for one text or several."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from caifeng.text.keyphrases.candidates import find_candidates
from caifeng.text.keyphrases.ranking import by_salience, by_textrank
from caifeng.text.vectors import Frequencies
from caifeng.text.words import PLAIN, Glossary

Method = Literal["salience", "textrank"]

OVERLAP = 0.6  # what is left of a phrase's weight once a part of it, or a longer form, is chosen
SHORTLIST = 50


@dataclass(frozen=True, slots=True)
class Keyword:
    text: str  # as first written
    key: str  # normalised, for counting across texts
    weight: float  # 1 for a text's best


def keywords(
    body: str,
    title: str = "",
    count: int = 5,
    *,
    method: Method = "salience",
    glossary: Glossary = PLAIN,
    frequencies: Frequencies | None = None,
) -> list[str]:
    """The phrases that best say what a text is about, the best first.

    With a collection's `frequencies`, words that most of its texts use give way to this text's own.
    """
    found = weighted_keywords(body, title, count, method=method, glossary=glossary, frequencies=frequencies)
    return [keyword.text for keyword in found]


def weighted_keywords(
    body: str,
    title: str = "",
    count: int = 5,
    *,
    method: Method = "salience",
    glossary: Glossary = PLAIN,
    frequencies: Frequencies | None = None,
) -> list[Keyword]:
    candidates, runs = find_candidates(title, body, glossary)
    weights = by_textrank(candidates, runs) if method == "textrank" else by_salience(candidates)
    if frequencies is not None:
        weights = {key: weights[key] * max(frequencies.idf(w.text) for w in candidates[key].words) for key in weights}
    best = max(weights.values(), default=1)
    return [Keyword(candidates[key].text, key, weight / best) for key, weight in _varied(weights, count, OVERLAP)]


def common_keywords(
    texts: Iterable[tuple[str, str]],
    count: int = 10,
    *,
    glossary: Glossary = PLAIN,
    frequencies: Frequencies | None = None,
) -> list[str]:
    """The keywords that several texts, each a title and a body, share: those of a run or a cluster."""
    totals, uses, spellings = defaultdict[str, float](float), Counter[str](), dict[str, str]()
    for title, body in texts:
        for keyword in weighted_keywords(body, title, SHORTLIST, glossary=glossary, frequencies=frequencies):
            totals[keyword.key] += math.sqrt(keyword.weight)
            uses[keyword.key] += 1
            spellings.setdefault(keyword.key, keyword.text)
    weights = {key: total * uses[key] for key, total in totals.items()}
    return [spellings[key] for key, _ in _varied(weights, count, 0)]


def _varied(weights: dict[str, float], count: int, overlap: float) -> list[tuple[str, float]]:
    """The heaviest, though one that repeats another counts for less."""
    left = {key: weights[key] for key in sorted(weights, key=weights.__getitem__, reverse=True)[: count * 6]}
    chosen: list[tuple[str, float]] = []
    while left and len(chosen) < count:
        best = max(left, key=left.__getitem__)
        chosen.append((best, left.pop(best)))
        left = {key: kept for key, weight in left.items() if (kept := weight * _novelty(key, best, overlap))}
    return chosen


def _novelty(key: str, chosen: str, overlap: float) -> float:
    shorter, longer = sorted((key, chosen), key=len)
    if shorter.isascii() and " " in longer:
        # Half of a Chinese term is often a term; "public" says nothing after "public library".
        return overlap / 4 if f" {shorter} " in f" {longer} " else 1
    return overlap if shorter in longer else 1
