"""Hot words: those that more records use than did in the period before."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from caifeng.text.vectors import Frequencies

Trend = Literal["rising", "steady", "falling"]

_SURE = 2.0  # standard errors; a smaller change may well be chance
_NOTABLE = 1.25  # in a large collection even a slight change is sure
_SHORTLIST = 4  # times the words asked for are checked against each other


@dataclass(frozen=True, slots=True)
class HotWord:
    word: str
    count: int  # records that use it in the period
    before: int
    rise: float  # the change in its share of records, in standard errors
    trend: Trend
    series: list[int]  # its count in each step of the period


def hot_words(
    steps: Sequence[Frequencies], before: Frequencies, count: int = 20, least: int = 2, *, falling: bool = False
) -> list[HotWord]:
    """The words in at least `least` records, the sharpest rise first; with nothing before, the commonest first.

    `steps` are the period's days, weeks or months, in order. Shares are compared, so a busy week makes nothing hot.
    With `falling`, the words in at least `least` records before, the sharpest fall first.
    """
    now = _total(steps)
    uses, sign = (before.counts, 1) if falling else (now.counts, -1)
    rises = {word: rise(word, now, before) for word in uses if uses[word] >= least}
    ranked = sorted(rises, key=lambda word: (sign * rises[word], -uses[word], word))[: _SHORTLIST * count]
    ranked = _without_echoes(ranked, [*steps, before])[:count]
    return [
        HotWord(
            word=word,
            count=now.counts.get(word, 0),
            before=before.counts.get(word, 0),
            rise=rises[word],
            trend=trend(word, now, before),
            series=[step.counts.get(word, 0) for step in steps],
        )
        for word in ranked
    ]


def rise(word: str, now: Frequencies, before: Frequencies) -> float:
    """The two-proportion z statistic."""
    if not (now.documents and before.documents):
        return 0.0
    pooled = (now.counts.get(word, 0) + before.counts.get(word, 0)) / (now.documents + before.documents)
    variance = pooled * (1 - pooled) * (1 / now.documents + 1 / before.documents)
    return (_share(word, now) - _share(word, before)) / math.sqrt(variance) if variance > 0 else 0.0


def trend(word: str, now: Frequencies, before: Frequencies) -> Trend:
    change = rise(word, now, before)
    if abs(change) < _SURE:
        return "steady"
    lower, higher = sorted((_share(word, now), _share(word, before)))
    if higher < _NOTABLE * lower:
        return "steady"
    return "rising" if change > 0 else "falling"


def _without_echoes(words: list[str], periods: Sequence[Frequencies]) -> list[str]:
    """A part of a longer keyword adds nothing when their counts are always the same."""
    alike = defaultdict(list)
    for word in words:
        alike[tuple(period.counts.get(word, 0) for period in periods)].append(word)
    echoes = {word for group in alike.values() for word in group if any(_is_part(word, other) for other in group)}
    return [word for word in words if word not in echoes]


def _is_part(word: str, other: str) -> bool:
    return word != other and (f" {word} " in f" {other} " if word.isascii() else word in other)


def _share(word: str, period: Frequencies) -> float:
    return period.counts.get(word, 0) / period.documents


def _total(steps: Sequence[Frequencies]) -> Frequencies:
    counts = Counter[str]()
    for step in steps:
        counts.update(step.counts)
    return Frequencies(sum(step.documents for step in steps), counts)
