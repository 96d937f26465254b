"""How full a field is and what its values look like, and whether that has changed by more than chance."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date

from caifeng.records import Note
from caifeng.wrappers.values import is_date

_CONFIDENCE = 2.0  # standard errors, on each of the two samples
_LEAST_COUNT = 5
_FIGURE = re.compile(r"\D{0,3}\d[\d\s.,:/+-]*\D{0,3}")
_LONG = 100


@dataclass(frozen=True, slots=True)
class Health:
    """One field over a set of records. `asdict` of it is plain JSON, and `Health(**that)` brings it back."""

    count: int = 0
    shapes: dict[str, int] = field(default_factory=dict)  # the values there are, counted by shape
    commonest: int = 0  # how many are the one most frequent value

    @classmethod
    def of(cls, values: Iterable[object]) -> "Health":
        """Pass None for each page that should have given the field and gave no record."""
        every = list(values)
        present = [value for value in every if value not in (None, "", [])]
        repeats = Counter(map(str, present))
        return cls(len(every), dict(Counter(map(_shape, present))), max(repeats.values(), default=0))

    @property
    def filled(self) -> int:
        return sum(self.shapes.values())

    @property
    def fill(self) -> float:
        return self.filled / self.count if self.count else 0


def _shape(value: object) -> str:
    if isinstance(value, list | tuple):
        return "list"
    text = str(value)
    if isinstance(value, date) or is_date(text):
        return "date"
    if text.startswith(("http://", "https://")):
        return "link"
    return "number" if _FIGURE.fullmatch(text) else "long" if len(text) > _LONG else "short"


def broken_fields(usual: Mapping[str, Health], now: Mapping[str, Health]) -> dict[str, Note]:
    """The fields that have emptied, changed shape or become one repeated value, each with the reason."""
    found = {name: _fault(name, usual[name], now[name]) for name in usual if name in now}
    return {name: note for name, note in found.items() if note}


def _fault(name: str, usual: Health, now: Health) -> Note | None:
    if _halved(usual.filled, usual.count, now.filled, now.count):
        return Note("wrapper.emptied", {"field": name, "usual": usual.fill, "now": now.fill})
    main = [shape for shape, count in usual.shapes.items() if count >= 0.1 * usual.filled]
    before, after = (sum(health.shapes.get(shape, 0) for shape in main) for health in (usual, now))
    if _halved(before, usual.filled, after, now.filled):
        return Note("wrapper.reshaped", {"field": name})
    if _is_stuck(usual, now):
        return Note("wrapper.stuck", {"field": name, "count": now.filled})
    return None


def _is_stuck(usual: Health, now: Health) -> bool:
    # One run's records may well share a day or a credit, so only a field that never repeats can be stuck.
    distinctive = usual.filled >= _LEAST_COUNT and usual.commonest <= 1 + usual.filled // 50
    wordy = not now.shapes.keys() & {"date", "number"}
    return distinctive and wordy and now.filled >= _LEAST_COUNT and now.commonest >= 0.9 * now.filled


def _halved(before: int, of_before: int, after: int, of_after: int) -> bool:
    """Whether a share that was most of the records has fallen by half, and by more than chance would make it."""
    if min(of_before, of_after) < _LEAST_COUNT or after / of_after > before / of_before / 2:
        return False
    # Records come in runs from one column, so a sparse field can be missing from many in a row.
    if before / of_before < 0.7 and (after or of_after < 100):
        return False
    return _bounds(after, of_after)[1] < _bounds(before, of_before)[0]


def _bounds(hits: int, count: int) -> tuple[float, float]:
    """Wilson's interval, which holds for small samples."""
    square = _CONFIDENCE**2
    middle = (hits + square / 2) / (count + square)
    spread = _CONFIDENCE * math.sqrt(hits * (count - hits) / count + square / 4) / (count + square)
    return middle - spread, middle + spread
