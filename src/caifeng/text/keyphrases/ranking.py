"""Two ways to weigh candidate keywords."""

import math
from collections import Counter, defaultdict
from itertools import pairwise
from statistics import fmean

from caifeng.text.keyphrases.candidates import Candidate
from caifeng.text.words import TERM, Word, rarity

_DAMPING = 0.85
_ROUNDS = 20
_BY_LENGTH = {1: 0.25, 2: 0.3, 3: 0.8, 4: 1.0, 5: 0.65, 6: 0.6}  # in characters; longer ones are seldom terms


def by_salience(candidates: dict[str, Candidate]) -> dict[str, float]:
    """A keyword comes early and often, stands on its own, and has the shape of a term."""
    return {
        key: candidate.count**0.8 * _prominence(candidate) * _independence(candidate) * _shape(candidate)
        for key, candidate in candidates.items()
    }


def by_textrank(candidates: dict[str, Candidate], runs: list[list[Word]]) -> dict[str, float]:
    """Mihalcea and Tarau (2004): a word matters when it stands beside words that matter."""
    ranks = _pagerank(_neighbours([word.text for run in runs for word in run]))
    return {
        key: fmean(ranks.get(word.text, 1) for word in candidate.words)
        * math.sqrt(candidate.count)
        * _independence(candidate)
        * _shape(candidate)
        for key, candidate in candidates.items()
    }


def _prominence(candidate: Candidate) -> float:
    early = math.pow(3 + candidate.position, -0.35)
    return early * (1.5 if candidate.in_title else 1) * (2 if candidate.quoted else 1)


def _independence(candidate: Candidate) -> float:
    """A piece that only ever occurs inside one longer phrase is better told by that phrase."""
    if candidate.words[1:] and candidate.words[-1].tag == "eng" and candidate.whole < candidate.count / 4:
        return 0.3  # English has no tags here to show that "digital public" breaks off
    if candidate.whole:
        return 1
    if candidate.clipped == candidate.count:
        return 0.15
    return 0.4 if len(candidate.settings) == 1 < candidate.count else 0.55


def _shape(candidate: Candidate) -> float:
    words = candidate.words
    if len(words) == 1 and words[0].tag == TERM:
        return 2
    unusual = 0.5 + fmean(rarity(word.text) for word in words)
    length = _BY_LENGTH.get(candidate.length, 0.2)
    opening = 0.65 if words[0].tag == "v" or len(words[0].text) == 1 else 1
    closing = 1 if words[-1].tag[0] in "nvlej" or words[-1].tag == TERM else 0.5
    return unusual * length * opening * closing


def _neighbours(words: list[str]) -> dict[str, Counter[str]]:
    links: dict[str, Counter[str]] = defaultdict(Counter)
    for a, b in (*pairwise(words), *zip(words, words[2:], strict=False)):
        if a != b:
            links[a][b] += 1
            links[b][a] += 1
    return links


def _pagerank(links: dict[str, Counter[str]]) -> dict[str, float]:
    totals = {word: others.total() for word, others in links.items()}
    ranks = dict.fromkeys(links, 1.0)
    for _ in range(_ROUNDS):
        shares = {word: _DAMPING * rank / totals[word] for word, rank in ranks.items()}
        ranks = {word: 1 - _DAMPING + sum(shares[b] * n for b, n in others.items()) for word, others in links.items()}
    return ranks
