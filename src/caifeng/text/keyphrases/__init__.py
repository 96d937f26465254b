"""Keywords, as phrases and single words, for one text or several."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from caifeng.text.folding import HAN
from caifeng.text.keyphrases.candidates import find_candidates
from caifeng.text.keyphrases.ranking import by_salience, by_textrank
from caifeng.text.vectors import Frequencies
from caifeng.text.words import MAX_CHARACTERS, PLAIN, Glossary, is_function_word, segment

Method = Literal["salience", "textrank"]

OVERLAP = 0.6  # what is left of a phrase's weight once a part of it, or a longer form, is chosen
_SHORTLIST = 50
_FULLER = 0.7  # of a keyword's texts must have a longer form, for that to be shown instead
_LEAST_USES = 5  # before a character that precedes them all is taken for a part of the keyword
_HAN_END = re.compile(f"[{HAN}]{{2}}$")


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
    method: Method = "salience",
    glossary: Glossary = PLAIN,
    frequencies: Frequencies | None = None,
) -> list[str]:
    """The keywords that several texts, each a title and a body, share: those of a run or a cluster."""
    totals, uses, spellings = defaultdict[str, float](float), Counter[str](), dict[str, str]()
    texts = list(texts)
    for title, body in texts:
        found = weighted_keywords(body, title, _SHORTLIST, method=method, glossary=glossary, frequencies=frequencies)
        for keyword in found:
            totals[keyword.key] += math.sqrt(keyword.weight)
            uses[keyword.key] += 1
            spellings.setdefault(keyword.key, keyword.text)
    weights = {key: total * uses[key] for key, total in totals.items()}
    fullest = [_fullest(key, uses) for key, _ in _varied(weights, 2 * count, 0)]
    kept = [key for at, key in enumerate(fullest) if all(_novelty(key, better, 0) for better in fullest[:at])]
    return [_with_its_start(spellings[key], texts, glossary) for key in kept[:count]]


def _with_its_start(keyword: str, texts: list[tuple[str, str]], glossary: Glossary) -> str:
    """An unknown name loses its first character when that is a word too, as 望 of 望舒县. It then always precedes."""
    uses = [use for parts in texts for part in parts for use in _before(keyword, part[:MAX_CHARACTERS])]
    if len(uses) < _LEAST_USES or len({use[-1:] for use in uses}) > 1 or not _HAN_END.search(uses[0] + keyword[0]):
        return keyword
    for use in uses[:_LEAST_USES]:
        word = next((word for word in segment(use + keyword, glossary) if word.end == len(use)), None)
        if not word or len(word.text) > 1 or is_function_word(word) or word.text in glossary.ignored:
            return keyword
    return uses[0][-1] + keyword


def _before(keyword: str, text: str) -> list[str]:
    return [piece[-6:] for piece in text.split(keyword)[:-1]]


def _fullest(key: str, uses: Counter[str]) -> str:
    """The longest phrase that a keyword is nearly always a part of: 青澜市图书馆 for 市图书馆."""
    least = max(_FULLER * uses[key], 2)
    forms = (other for other in uses if uses[other] >= least and key in other and not _novelty(key, other, 0))
    return max(forms, key=len, default=key)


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
        ours, theirs = shorter.split(), longer.split()
        is_chained = ours[0] == theirs[-1] or ours[-1] == theirs[0]  # nor does "library card"
        return overlap / 4 if f" {shorter} " in f" {longer} " else overlap if is_chained else 1
    return overlap if shorter in longer else 1
