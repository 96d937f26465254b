"""A fitted topic, which scores one text at a time."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np

from caifeng.text.mentions import evidence, mentions, strength
from caifeng.text.topics.space import Placed, Space, cosines
from caifeng.text.vectors import Vector, dot, heaviest

_LIKENESS = 7  # turns a cosine with the examples into evidence: related texts reach about 0.13
_UNLIKENESS = 5
_CLOSENESS = 1.2  # lets a text match by its vocabulary alone, with none of the keywords


@dataclass(frozen=True, slots=True)
class Model:
    keywords: tuple[str, ...]
    space: str  # the digest of the space that it was fitted in
    must: tuple[str, ...] = ()
    must_not: tuple[str, ...] = ()
    like: Vector = field(default_factory=dict)  # the relevant texts' words
    unlike: Vector = field(default_factory=dict)  # what sets the irrelevant texts apart from the matches
    direction: tuple[float, ...] = ()  # in the space, from other texts towards the best matches
    far: float = 0  # the usual cosine with `direction` of other texts
    near: float = 1  # and of the best matches
    trust: float = 0  # the cosine's share of a score; plain matching has the rest

    def score(self, text: Placed) -> float:
        """From 0 to 1; `THRESHOLD` is half way."""
        if text.space != self.space:
            raise ValueError("the topic was fitted in another space")
        if not self.admits(text):
            return 0.0
        blended = self.trust * _CLOSENESS * self.closeness(text) + (1 - self.trust) * strength(self.evidence(text))
        return min(blended, 1.0) * (1 - self.doubt(text))

    def admits(self, text: Placed) -> bool:
        barred = any(mentions(keyword, text.folded) for keyword in self.must_not)
        return not barred and all(mentions(keyword, text.folded) for keyword in self.must)

    def evidence(self, text: Placed) -> float:
        """What keywords and examples say, with no help from the space."""
        return evidence(self.keywords, text.folded) + _LIKENESS * dot(text.vector, self.like)

    def closeness(self, text: Placed) -> float:
        if not self.direction:
            return 0.0
        return _clip((float(cosines(text.point, np.array(self.direction))) - self.far) / (self.near - self.far))

    def doubt(self, text: Placed) -> float:
        return _clip(_UNLIKENESS * dot(text.vector, self.unlike))

    def explain(self, text: Placed, space: Space, count: int = 8) -> list[str]:
        """The text's words that speak for the topic: its keywords, then those that it shares with other matches."""
        found = {keyword: mentions(keyword, text.folded) for keyword in (*self.must, *self.keywords)}
        named = sorted(filter(found.__getitem__, found), key=found.__getitem__, reverse=True)
        pulls = {word: value * self._pull(word, space) for word, value in text.vector.items() if word not in found}
        return [*named, *heaviest({word: pull for word, pull in pulls.items() if pull > 1e-4}, count)][:count]

    def _pull(self, word: str, space: Space) -> float:
        row = space.rows.get(word)
        latent = 0.0 if row is None else float(space.axes[row, : len(self.direction)] @ np.array(self.direction))
        return self.trust * latent + self.like.get(word, 0)

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        values: dict[str, Any] = {name: tuple(v) if isinstance(v, list) else v for name, v in data.items()}
        return cls(**values)


def _clip(value: float) -> float:
    return min(max(value, 0.0), 1.0)
