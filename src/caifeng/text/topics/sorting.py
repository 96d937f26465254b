"""Sort a batch of documents into topics, in one call."""

from collections.abc import Mapping, Sequence

from caifeng.text.mentions import strength
from caifeng.text.topics import SAMPLE_SIZE, THRESHOLD, Topic
from caifeng.text.topics.fitting import fit_topic
from caifeng.text.topics.model import Model
from caifeng.text.topics.space import Placed, fit_space
from caifeng.text.vectors import Bag, spread

_MARGIN = 0.1
_PLAINLY = 0.74  # the strength of keywords that no rival topic can explain away


def sort_into_topics(documents: Sequence[str], topics: Mapping[str, Sequence[str]]) -> list[list[str]]:
    bags = {index: Bag.of(documents[index]) for index in spread(len(documents), SAMPLE_SIZE)}
    space = fit_space(list(bags.values()))
    sample = {index: space.place(bag) for index, bag in bags.items()}
    models = {name: fit_topic(Topic(keywords), list(sample.values()), space) for name, keywords in topics.items()}
    return [_best_topics(sample.get(index) or space.read(text), models) for index, text in enumerate(documents)]


def _best_topics(text: Placed, rivals: Mapping[str, Model]) -> list[str]:
    """The topics that a text matches, less any that it merely brushes while it matches another far better."""
    scores = {name: model.score(text) for name, model in rivals.items()}
    matched = sorted((name for name in scores if scores[name] >= THRESHOLD), key=lambda name: -scores[name])
    return [name for name in matched if _stands(rivals[name], text, behind=scores[matched[0]] - scores[name])]


def _stands(model: Model, text: Placed, behind: float) -> bool:
    margin = _MARGIN if model.trust else 2 * _MARGIN  # keywords alone rank rivals less surely
    return behind <= margin or strength(model.evidence(text)) >= _PLAINLY
