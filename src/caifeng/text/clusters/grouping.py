"""Decide which documents go together."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.preprocessing import normalize

from caifeng.text.clusters import graph
from caifeng.text.matrices import Array, Sparse, shared_words, word_matrix
from caifeng.text.vectors import Bag, Frequencies, spread
from caifeng.text.words import Glossary

SAMPLE_SIZE = 5000  # further documents join the nearest of the sample's clusters

Place = tuple[int, int, float]  # a document, its cluster, and how well it fits there


class Collection:
    """Documents, and a sample of them as a matrix."""

    def __init__(self, documents: Sequence[str], glossary: Glossary) -> None:
        self.documents, self.glossary = documents, glossary
        self.sampled = spread(len(documents), SAMPLE_SIZE)
        bags = self.bags(self.sampled)
        self.frequencies = Frequencies.of(bag.counts for bag in bags)
        self.words = shared_words(self.frequencies)
        self.matrix = word_matrix(bags, self.words, self.frequencies)

    def bags(self, indexes: list[int]) -> list[Bag]:
        return [Bag.of(self.documents[index], self.glossary) for index in indexes]


def group(collection: Collection, count: int | None, detail: float = 1) -> list[list[int]]:
    """Each cluster's documents: the largest cluster first, and its most typical document first."""
    if count is not None and count < 1:
        raise ValueError("count must be at least 1")
    total = len(collection.documents)
    if not collection.words or (count or 0) >= total:
        step = min(count or total, total)
        return [list(range(start, total, step)) for start in range(step)]
    matrix = collection.matrix
    labels = graph.split(graph.neighbour_graph(matrix), count) if count else _discover(matrix, detail)
    groups: dict[int, list[int]] = {}
    for index, label, _ in sorted(_places(collection, labels), key=lambda place: -place[2]):
        groups.setdefault(label, []).append(index)
    return sorted(groups.values(), key=lambda members: (-len(members), min(members)))


def _discover(matrix: Sparse, detail: float) -> Array:
    linked = graph.related(matrix)
    labels = np.arange(len(linked)) + len(linked)
    if size := int(linked.sum()):
        labels[linked] = graph.communities(graph.neighbour_graph(matrix[linked]), detail * _resolution(size))
    return np.unique(labels, return_inverse=True)[1]


def _resolution(size: int) -> float:
    # Modularity overlooks small groups in a large graph, but above 1 it parts a small graph that is all one group.
    return max(min(0.8 + size / 200, 1.5), math.sqrt(size / 300))


def _places(collection: Collection, labels: Array) -> Iterator[Place]:
    centres = normalize(graph.membership(labels) @ collection.matrix)
    fits = (collection.matrix @ centres.T).tocsr()[np.arange(len(labels)), labels]
    yield from zip(collection.sampled, labels, np.asarray(fits).ravel(), strict=True)
    rest = sorted(set(range(len(collection.documents))) - set(collection.sampled))
    for start in range(0, len(rest), graph.BLOCK):
        block = rest[start : start + graph.BLOCK]
        rows = word_matrix(collection.bags(block), collection.words, collection.frequencies)
        fits = (rows @ centres.T).toarray()
        yield from zip(block, fits.argmax(axis=1), fits.max(axis=1), strict=True)
