"""Whether a text announces its event or reports it."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from caifeng.extract.dates import day_of
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import first

_TITLE_VOTES = 3


@dataclass(frozen=True, slots=True)
class Tense:
    """What a notice's wording says, read once for all its events."""

    today: date | None
    backward: int  # how much more it looks back than forward

    @classmethod
    def of(cls, notice: Part) -> "Tense":
        backward = _votes(notice, "<stage.reported>") - _votes(notice, "<stage.announced>")
        if first(notice.labelled("time")):
            backward -= 2
        elif notice.heading.search("<verb.happens>"):
            backward += 1
        return cls(notice.calendar.today, backward)

    def stage(self, start: date | None) -> Literal["announced", "reported"]:
        day = start and day_of(start)
        if not (day and self.today) or day == self.today:
            return "reported" if self.backward > 0 else "announced"
        # A notice may be posted after its event has begun, and still invite people to it.
        return "reported" if day < self.today and self.backward > -2 else "announced"


def _votes(notice: Part, words: str) -> int:
    return _TITLE_VOTES * bool(notice.heading.search(words)) + len({word.text for word in notice.prose.find_all(words)})
