"""What texts are about, and their tone. Chinese and English; values in, values out."""

from collections.abc import Mapping, Sequence

from caifeng.text.keyphrases import keywords
from caifeng.text.tone import sentiment

__all__ = ["cluster", "keywords", "match_topics", "sentiment"]


def match_topics(documents: Sequence[str], topics: Mapping[str, Sequence[str]]) -> list[list[str]]:
    """The names of the topics that each document belongs to, the best first; often none.

    >>> match_topics(["今晚有篮球赛", "明天多云"], {"体育": ["篮球", "足球"]})
    [['体育'], []]
    """
    from caifeng.text.topics.sorting import sort_into_topics  # loads numpy

    return sort_into_topics(documents, topics)


def cluster(documents: Sequence[str], count: int | None = None) -> list[int]:
    """A cluster number for each document, from 0 for the largest. Without `count`, it finds how many there are."""
    from caifeng.text.clusters import cluster_numbers  # loads scikit-learn

    return cluster_numbers(documents, count)
