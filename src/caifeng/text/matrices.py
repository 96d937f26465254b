"""A collection as a matrix of documents by words."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from caifeng.text.vectors import Bag, Frequencies, weigh

Array = NDArray[Any]
Sparse = Any  # scipy ships no types

_MAX_VOCABULARY = 20_000


def shared_words(frequencies: Frequencies) -> list[str]:
    """The commonest of the words that can link one document to another."""
    counts = frequencies.counts
    return sorted((word for word in counts if counts[word] > 1), key=lambda w: (-counts[w], w))[:_MAX_VOCABULARY]


def word_matrix(bags: Sequence[Bag], words: Sequence[str], frequencies: Frequencies) -> Sparse:
    """A row for each document. Its length is under 1 by as much as the document has other words."""
    from scipy.sparse import csr_matrix

    places = {word: place for place, word in enumerate(words)}
    values: list[float] = []
    columns: list[int] = []
    ends = [0]
    for bag in bags:
        known = {word: value for word, value in weigh(bag.counts, frequencies.weight).items() if word in places}
        values += known.values()
        columns += map(places.__getitem__, known)
        ends.append(len(values))
    return csr_matrix((values, columns, ends), shape=(len(bags), len(words)), dtype=np.float32)


def unit_rows(rows: Array) -> Array:
    scaled: Array = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)
    return scaled
