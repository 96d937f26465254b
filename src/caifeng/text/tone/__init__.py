"""Whether a text praises, complains, or only informs, and the words that show it."""

import math
from dataclasses import dataclass

from caifeng.text.tone.learning import Label, ToneModel, learn_tone
from caifeng.text.tone.reading import Cue, leaning, read_cues

__all__ = ["Cue", "Label", "Tone", "ToneModel", "learn_tone", "sentiment", "tone"]

_NEUTRAL = 0.3  # scores nearer to 0 than this
_MAX_CUES = 8


@dataclass(frozen=True, slots=True)
class Tone:
    score: float
    label: Label
    cues: list[Cue]  # the deciding words, the weightiest first


def tone(body: str, model: ToneModel | None = None) -> Tone:
    cues = read_cues(body)
    learnt = model.cues(body) if model else []
    score = math.tanh(leaning(cues, body) + sum(cue.weight for cue in learnt))
    label: Label = "neutral" if abs(score) < _NEUTRAL else "positive" if score > 0 else "negative"
    return Tone(score, label, sorted((*cues, *learnt), key=lambda cue: -abs(cue.weight))[:_MAX_CUES])


def sentiment(body: str) -> float:
    """From -1.0, negative, to 1.0, positive; 0.0 when no word shows either."""
    return tone(body).score
