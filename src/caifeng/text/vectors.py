"""Texts as weighted words."""

import heapq
import math
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from caifeng.text.folding import fold
from caifeng.text.words import MAX_CHARACTERS, PLAIN, Glossary, content_words, rarity

Vector = dict[str, float]

MAX_WORDS = 500  # of one text, so that a sample's memory is bounded


@dataclass(frozen=True, slots=True)
class Bag:
    """A text, segmented once for all that follows. Put the title first."""

    folded: str
    counts: dict[str, int]

    @classmethod
    def of(cls, text: str, glossary: Glossary = PLAIN) -> Self:
        counts = Counter(content_words(text, glossary))
        return cls(fold(text[:MAX_CHARACTERS]), dict(counts.most_common(MAX_WORDS)))


@dataclass(frozen=True, slots=True)
class Frequencies:
    """In how many of a collection's documents each word occurs. A word that is left out counts as unseen."""

    documents: int
    counts: Mapping[str, int]

    @classmethod
    def of(cls, documents: Iterable[Iterable[str]]) -> Self:
        total, counts = 0, Counter[str]()
        for words in documents:
            total += 1
            counts.update(dict.fromkeys(words, 1))
        return cls(total, counts)

    def idf(self, word: str) -> float:
        return 1 + math.log((1 + self.documents) / (1 + min(self.counts.get(word, 0), self.documents)))

    def weight(self, word: str) -> float:
        # A sample is too small to know every everyday word, so the language's own frequencies have a say too.
        return self.idf(word) * math.sqrt(rarity(word))


def weigh(counts: Mapping[str, int], weight: Callable[[str], float]) -> Vector:
    return unit({word: (1 + math.log(count)) * weight(word) for word, count in counts.items()})


def unit(vector: Vector) -> Vector:
    length = math.hypot(*vector.values())
    return {word: value / length for word, value in vector.items()} if length else {}


def dot(a: Vector, b: Vector) -> float:
    shorter, longer = sorted((a, b), key=len)
    return math.fsum(value * longer[word] for word, value in shorter.items() if word in longer)


def centre(vectors: Iterable[Vector]) -> Vector:
    total: Vector = defaultdict(float)
    for vector in vectors:
        for word, value in vector.items():
            total[word] += value
    return unit(total)


def heaviest(vector: Vector, count: int) -> Vector:
    return dict(heapq.nsmallest(count, vector.items(), key=lambda entry: (-abs(entry[1]), entry[0])))


def spread(total: int, count: int) -> list[int]:
    """At most `count` of the numbers below `total`, in order: a random sample, but the same each time."""
    return sorted(random.Random(0).sample(range(total), min(total, count)))
