"""What a spot check's verdicts come to."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist
from typing import Self

from caifeng.store.models.checks import Sampled

_Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True, slots=True)
class Share:
    right: int
    judged: int

    @classmethod
    def of(cls, verdicts: Sequence[str]) -> Self:
        """What couldn't be told counts neither way."""
        return cls(verdicts.count("right"), verdicts.count("right") + verdicts.count("wrong"))

    @property
    def value(self) -> float:
        return self.right / self.judged

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% score interval, which holds for small samples and for shares near 0 or 1."""
        square = _Z**2
        middle = (self.right + square / 2) / (self.judged + square)
        reach = _Z * sqrt(self.right * (1 - self.value) + square / 4) / (self.judged + square)
        return max(middle - reach, 0), min(middle + reach, 1)


@dataclass(frozen=True, slots=True)
class Accuracy:
    name: str
    overall: Share
    filled: Share  # of the values that aren't empty: a field that is rarely stated is otherwise right by default
    unsure: int

    @property
    def wrong(self) -> int:
        return self.filled.judged - self.filled.right

    @property
    def missed(self) -> int:
        return self.overall.judged - self.overall.right - self.wrong


def accuracy_of(name: str, sample: Sequence[Sampled]) -> Accuracy:
    judged = [(row.values[name], row.verdicts[name]) for row in sample if name in row.verdicts]
    verdicts = [verdict for _, verdict in judged]
    filled = [verdict for value, verdict in judged if value not in (None, "", [])]
    return Accuracy(name, Share.of(verdicts), Share.of(filled), verdicts.count("unsure"))


def wholly_right(sample: Sequence[Sampled]) -> Share:
    """Records are what was drawn at random. Their fields err together, so those are never pooled."""
    return Share.of([_worst(list(row.verdicts.values())) for row in sample if row.is_judged and row.verdicts])


def _worst(verdicts: list[str]) -> str:
    return next(verdict for verdict in ("wrong", "unsure", "right") if verdict in verdicts)
