"""Read a text's tone from the lexicon, clause by clause, minding negation, degree and contrast."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from caifeng.text.tone.lexicon import WEIGHTS, Entry, entries
from caifeng.text.words import MAX_CHARACTERS, Span, Word, segment

REACH = 3  # words between a negator or a degree and what it changes
_DEGREES = {"intensifiers": 1.5, "too": 1.5, "softeners": 0.7}
_BARE_NEGATOR = -0.25  # people who are content seldom say what didn't happen
_FIRM = 0.5
_FAINT_LIMIT = 0.15
_PLAIN_LENGTH = 60  # characters; in a longer text each cue counts for less
_CLAUSE_END = re.compile(r"[，,。.；;！!？?：:\n…~～]")
_SENTENCE_END = re.compile(r"[。.！!？?\n]")


@dataclass(frozen=True, slots=True)
class Cue:
    text: str  # as written, with its negator or degree
    span: Span
    weight: float


def read_cues(text: str) -> list[Cue]:
    return [cue for sentence in _parted(segment(text), text, _SENTENCE_END) for cue in _sentence(sentence, text)]


def leaning(cues: list[Cue], text: str) -> float:
    """The cues' sum, between -2 and 2. A word counts less each time that it is repeated."""
    uses = Counter(cue.text for cue in cues)
    scale = 0.6 / max(min(len(text), MAX_CHARACTERS) / _PLAIN_LENGTH, 1) ** 0.65
    firm = sum(scale * cue.weight / math.sqrt(uses[cue.text]) for cue in cues if abs(cue.weight) >= _FIRM)
    faint = sum(scale * cue.weight / math.sqrt(uses[cue.text]) for cue in cues if abs(cue.weight) < _FIRM)
    # Officialese is full of faint praise; no amount of it alone leaves neutral.
    return min(max(firm + _FAINT_LIMIT * math.tanh(faint / _FAINT_LIMIT), -2), 2)


def _parted(words: list[Word], text: str, mark: re.Pattern[str]) -> Iterator[list[Word]]:
    start = 0
    for at in range(1, len(words) + 1):
        if at == len(words) or mark.search(text, words[at - 1].end, words[at].start):
            yield words[start:at]
            start = at


def _sentence(words: list[Word], text: str) -> list[Cue]:
    """What follows "but" is the writer's point."""
    clauses = [list(entries(clause)) for clause in _parted(words, text, _CLAUSE_END)]
    cues = [cue for clause in clauses for cue in _Clause(text).read(clause)]
    turns = [entry.start for clause in clauses for entry in clause if entry.role == "contrasts"]
    if not turns or all(cue.span[0] < turns[-1] for cue in cues):
        return cues
    return [replace(cue, weight=cue.weight * (1.3 if cue.span[0] > turns[-1] else 0.5)) for cue in cues]


class _Clause:
    def __init__(self, text: str) -> None:
        self.text = text
        self.cues: list[Cue] = []
        self.pending: list[Entry] = []  # negators and degrees that have yet to find their word
        self.distance = 0
        self.measure: Entry | None = None  # the last thing named that can rise or fall
        self.remedy: Entry | None = None

    def read(self, clause: list[Entry]) -> list[Cue]:
        for entry in clause:
            if entry.role == "suppositions":
                break  # 如遇故障 and 严禁吸烟 tell of nothing that happened
            self._take(entry)
        self._drop_pending()
        return self.cues

    def _take(self, entry: Entry) -> None:
        if entry.role in WEIGHTS:
            self._weigh(entry)
        elif entry.role in ("rises", "falls"):
            self._move(entry)
        elif entry.role == "negators" or entry.role in _DEGREES:
            if self.distance > 1:  # in 没有电梯房间很好, the 很 begins another thought
                self._drop_pending()
            self.pending.append(entry)
            self.distance = 0
        elif entry.role == "remedies":
            self.remedy = entry
        else:
            self.measure = entry if entry.role in ("wanted", "unwanted") else self.measure
            self.distance += 1
            if self.distance > REACH:
                self._drop_pending()

    def _weigh(self, entry: Entry) -> None:
        weight = WEIGHTS[entry.role]
        if weight < 0 and self.remedy:  # 打击诈骗 is no bad news
            self._add(self.remedy.start, entry.end, WEIGHTS["faintly_positive"])
        else:
            self._add(entry.start, entry.end, weight)
            self.measure = entry if weight < -1 else self.measure

    def _move(self, entry: Entry) -> None:
        """利润下降 is bad and 事故下降 good. With nothing named, up is faintly good."""
        direction = 1 if entry.role == "rises" else -1
        if not (measure := self.measure):
            self._add(entry.start, entry.end, 0.4 * direction)
            return
        self.cues = [cue for cue in self.cues if cue.span[1] <= measure.start]
        self._add(measure.start, entry.end, direction if measure.role == "wanted" else -direction)
        self.measure = None

    def _add(self, start: int, end: int, weight: float) -> None:
        if sum(entry.role == "negators" for entry in self.pending) % 2:
            # "Not good" is bad, however faint the praise denied; "not bad" is only a little good.
            weight = -max(weight, 0.8) if weight > 0 else -0.4 * weight
        else:
            weight *= math.prod({_DEGREES.get(entry.role, 1) for entry in self.pending})
        start = min([start, *(entry.start for entry in self.pending)])
        self.cues.append(Cue(self.text[start:end], (start, end), weight))
        self.pending = []

    def _drop_pending(self) -> None:
        """A negator, or a 太, that came before no word of the lexicon still hints at a complaint."""
        if entry := next((entry for entry in self.pending if entry.role in ("negators", "too")), None):
            self.cues.append(Cue(self.text[entry.start : entry.end], (entry.start, entry.end), _BARE_NEGATOR))
        self.pending = []
