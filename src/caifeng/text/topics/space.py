"""A latent semantic space: words that keep the same company lie close together."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from caifeng.text.matrices import Array, shared_words, unit_rows, word_matrix
from caifeng.text.vectors import Bag, Frequencies, Vector, weigh
from caifeng.text.words import PLAIN, Glossary

_MAX_DIMENSIONS = 100
_MIN_DOCUMENTS = 15  # fewer say nothing about which words go together
_STORED = "<f2"  # a fresh space is rounded to this too, so it scores just as a stored one does


@dataclass(frozen=True, slots=True, eq=False)
class Placed:
    """A text as a space sees it. One serves every topic."""

    folded: str
    vector: Vector
    point: Array
    space: str  # its digest


@dataclass(frozen=True, eq=False)
class Space:
    frequencies: Frequencies
    axes: Array  # a row for each word of `frequencies`, in order; the broadest dimension first
    glossary: Glossary = PLAIN

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.frequencies.counts)}

    @cached_property
    def digest(self) -> str:
        """Changes whenever models fitted in this space must be fitted again."""
        return hashlib.sha256(self.axes.tobytes()).hexdigest()[:16]

    def read(self, text: str) -> Placed:
        return self.place(Bag.of(text, self.glossary))

    def place(self, bag: Bag) -> Placed:
        vector = weigh(bag.counts, self.frequencies.weight)
        known = [word for word in vector if word in self.rows]
        point = np.array([vector[word] for word in known]) @ self.axes[[self.rows[word] for word in known]]
        return Placed(bag.folded, vector, point, self.digest)

    def to_data(self) -> dict[str, Any]:
        """Values that JSON can hold: at most about 6 MB."""
        return {
            "documents": self.frequencies.documents,
            # Pairs, since a database may reorder an object's keys.
            "words": [[word, count] for word, count in self.frequencies.counts.items()],
            "dimensions": self.axes.shape[1],
            "axes": base64.b64encode(self.axes.tobytes()).decode(),
            "terms": sorted(self.glossary.terms),
            "stop_words": sorted(self.glossary.stop_words),
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        axes = np.frombuffer(base64.b64decode(data["axes"]), _STORED).reshape(len(data["words"]), data["dimensions"])
        glossary = Glossary(frozenset(data["terms"]), frozenset(data["stop_words"]))
        return cls(Frequencies(data["documents"], dict(data["words"])), axes, glossary)


def fit_space(sample: Sequence[Bag], glossary: Glossary = PLAIN) -> Space:
    """`glossary` is the one that the sample was read with."""
    seen = Frequencies.of(bag.counts for bag in sample)
    words = shared_words(seen)
    frequencies = Frequencies(seen.documents, {word: seen.counts[word] for word in words})
    dimensions = min(_MAX_DIMENSIONS, len(sample) // 3, len(words)) if len(sample) >= _MIN_DOCUMENTS else 0
    axes = _axes(sample, frequencies, dimensions) if dimensions else np.zeros((len(words), 0))
    return Space(frequencies, axes.astype(_STORED), glossary)


def _axes(sample: Sequence[Bag], frequencies: Frequencies, dimensions: int) -> Array:
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    matrix = normalize(word_matrix(sample, list(frequencies.counts), frequencies))
    axes: Array = randomized_svd(matrix, dimensions, random_state=0)[2].T
    return axes


def cosines(points: Array, direction: Array) -> Array:
    """Of one point or many, in only as many dimensions as the direction has."""
    found: Array = unit_rows(points[..., : len(direction)]) @ direction
    return found
