"""Match records to topics.

Fit a `space.Space` to a sample of the collection, then a `model.Model` for each `Topic` with `fitting.fit_topic`.
Both are kept as plain data, and score any later record on its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass

THRESHOLD = 0.5  # scores run from 0 to 1
SAMPLE_SIZE = 3000  # documents enough to fit on, however large the collection


@dataclass(frozen=True, slots=True)
class Topic:
    keywords: Sequence[str] = ()  # any of them
    must: Sequence[str] = ()  # all of them
    must_not: Sequence[str] = ()
    relevant: Sequence[str] = ()  # example texts, and those of records marked relevant
    irrelevant: Sequence[str] = ()  # texts of records marked not relevant
