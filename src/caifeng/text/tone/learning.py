"""Learn from a user's corrections how far each word moves the tone from what the lexicon says."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

from caifeng.text.tone.lexicon import roles
from caifeng.text.tone.reading import Cue, leaning, read_cues
from caifeng.text.vectors import Vector, heaviest
from caifeng.text.words import PLAIN, Span, is_content, segment

Label = Literal["positive", "neutral", "negative"]

MAX_CORRECTIONS = 5000  # the last given
MAX_WORDS = 20_000
_CAUTION = 0.15  # ridge's penalty: small, so that a corrected text comes out as corrected


@dataclass(frozen=True, slots=True)
class ToneModel:
    weights: Vector

    def cues(self, body: str) -> list[Cue]:
        found = _features(body)
        return [
            Cue(body[slice(*span)], span, self.weights[word] / math.sqrt(len(found)))
            for word, span in found.items()
            if word in self.weights
        ]

    def to_data(self) -> dict[str, Any]:
        return {"weights": self.weights}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(data["weights"])


def learn_tone(corrections: Sequence[tuple[str, Label]]) -> ToneModel:
    """One correction is enough, and texts that share no word with any keep their tone."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import Ridge

    recent = corrections[-MAX_CORRECTIONS:]
    rows = [{word: len(found) ** -0.5 for word in found} for found in (_features(body) for body, _ in recent)]
    if not any(rows):
        return ToneModel({})
    vectorizer = DictVectorizer()
    ridge = Ridge(_CAUTION, fit_intercept=False, solver="lsqr")
    ridge.fit(vectorizer.fit_transform(rows), [_shortfall(body, label) for body, label in recent])
    weights = zip(vectorizer.feature_names_, ridge.coef_.round(4).tolist(), strict=True)
    return ToneModel(heaviest({word: weight for word, weight in weights if weight}, MAX_WORDS))


def _shortfall(body: str, label: Label) -> float:
    """How far the lexicon is from saying `label` firmly."""
    said = leaning(read_cues(body), body)
    return {"positive": max(1 - said, 0), "neutral": -said, "negative": min(-1 - said, 0)}[label]


def _features(body: str) -> dict[str, Span]:
    """Each distinct word and its first place. A negated word is another word."""
    found: dict[str, Span] = {}
    words = segment(body)
    for before, word in zip([None, *words], words, strict=False):
        if before and roles().get(before.text) == "negators":
            found.setdefault(f"{before.text} {word.text}", (before.start, word.end))
        elif is_content(word, PLAIN) or word.tag == "a":
            found.setdefault(word.text, (word.start, word.end))
    return found
