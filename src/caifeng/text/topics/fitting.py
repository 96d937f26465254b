"""Learn a topic from its keywords, its marks, and the sample's best matches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from caifeng.text.matrices import Array, unit_rows
from caifeng.text.mentions import folded_keywords, strength
from caifeng.text.topics import Topic
from caifeng.text.topics.model import Model
from caifeng.text.topics.space import Placed, Space, cosines
from caifeng.text.vectors import Vector, centre, heaviest

_SEED_EVIDENCE = 1.1  # more than a passing mention
MAX_MARKS = 200  # of each kind, the last given
_PROFILE_WORDS = 400
_MAX_TRUST = 0.85
_AGREEMENT = 0.5  # the keyword strength of a sound topic's closest texts
_MIN_DIMENSIONS = 8
_BREADTH = 1.2  # dimensions, for each time that the topic fits into the sample


@dataclass(frozen=True, slots=True)
class _Lesson:
    """The sample and then the marked texts, with what is known of each."""

    texts: Sequence[Placed]
    points: Array
    strengths: Array
    seeds: Array  # how surely each is on topic, or 0
    marked: Array  # 1 for relevant, -1 for not, else 0


def fit_topic(topic: Topic, sample: Sequence[Placed], space: Space) -> Model:
    """In a large collection, add the keywords' search hits to a random sample, so that a rare topic is in it."""
    must, must_not = folded_keywords(topic.must), folded_keywords(topic.must_not)
    # These two only filter: a text that they bar may still teach the subject's words.
    model = _learn(folded_keywords(topic.keywords) or must, topic, sample, space)
    return replace(model, must=must, must_not=must_not)


def _learn(keywords: tuple[str, ...], topic: Topic, sample: Sequence[Placed], space: Space) -> Model:
    relevant = [space.read(text) for text in topic.relevant[-MAX_MARKS:]]
    irrelevant = [space.read(text) for text in topic.irrelevant[-MAX_MARKS:]]
    model = Model(keywords, space.digest, like=_profile(relevant))
    if irrelevant:
        model = replace(model, unlike=_contrast(irrelevant, relevant or _matches(model, sample, irrelevant)))
    lesson = _lesson(model, sample, relevant, irrelevant)
    seeds = np.count_nonzero(lesson.seeds)
    if not space.axes.size or not 2 <= seeds < len(lesson.texts):
        return model
    # A broad topic shows in the first few dimensions; in so few, a narrow one would swallow its neighbours.
    dimensions = max(_MIN_DIMENSIONS, int(_BREADTH * len(lesson.texts) / seeds))
    first = _aim(model, lesson, lesson.seeds, dimensions)
    return _aim(model, lesson, _feedback(first, lesson), dimensions)


def _profile(texts: Sequence[Placed]) -> Vector:
    return heaviest(centre(text.vector for text in texts), _PROFILE_WORDS)


def _matches(model: Model, sample: Sequence[Placed], irrelevant: Sequence[Placed]) -> list[Placed]:
    marked = {text.folded for text in irrelevant}
    return [text for text in sample if text.folded not in marked and model.evidence(text) > _SEED_EVIDENCE]


def _contrast(these: Sequence[Placed], those: Sequence[Placed]) -> Vector:
    a, b = _profile(these), _profile(those)
    return {word: a.get(word, 0) - b.get(word, 0) for word in a | b}


def _lesson(model: Model, sample: Sequence[Placed], relevant: list[Placed], irrelevant: list[Placed]) -> _Lesson:
    texts = [*sample, *relevant, *irrelevant]
    marked = np.repeat([0, 1, -1], [len(sample), len(relevant), len(irrelevant)])
    amounts = np.array([model.evidence(text) * (1 - model.doubt(text)) for text in texts])
    # One mark, or one text that is little but keywords, must not outweigh all the rest.
    seeds = np.where(marked == 0, np.clip(amounts - _SEED_EVIDENCE, 0, 3), marked > 0)
    points = np.array([text.point for text in texts])
    return _Lesson(texts, points, np.array([*map(strength, amounts)]), seeds, marked)


def _feedback(model: Model, lesson: _Lesson) -> Array:
    """New weights that drop stray keyword hits and take in close texts that lack the keywords."""
    scores = np.array([model.score(text) for text in lesson.texts])
    return np.where(lesson.marked == 0, np.maximum(scores - 0.4, 0) * (lesson.strengths + 0.2), lesson.seeds / 2)


def _aim(model: Model, lesson: _Lesson, weights: Array, dimensions: int) -> Model:
    """Rocchio's method: towards the weighted texts, and away from the rest."""
    others = weights == 0
    if others.all() or not others.any():
        return model
    points = unit_rows(lesson.points[:, :dimensions])
    direction = unit_rows(np.average(points, axis=0, weights=weights) - points[others].mean(axis=0))
    found = cosines(points, direction)
    far, near = float(np.median(found[others])), float(np.average(found, weights=weights))
    if near - far < 0.1:
        return model
    trust = _trust(lesson, np.clip((found - far) / (near - far), 0, 1))
    return replace(model, direction=tuple(direction.tolist()), far=far, near=near, trust=trust)


def _trust(lesson: _Lesson, closeness: Array) -> float:
    """Little when few texts taught the direction, or when those that lie along it seldom use the keywords."""
    taught = lesson.seeds.sum() / (lesson.seeds.sum() + 1)
    agreement = np.average(lesson.strengths, weights=np.maximum(closeness - 0.5, 0))
    return float(_MAX_TRUST * taught * min(1, agreement / _AGREEMENT) ** 2)
