"""The part of a notice that tells of one event: all of it, or one item of a programme."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from caifeng.extract.events.days import Calendar
from caifeng.extract.events.labels import Label
from caifeng.extract.events.passage import SENTENCE_END, Passage
from caifeng.extract.events.periods import Period, read_periods

# Prose states its facts at the start or the end. What lies between in a long text is background.
_OPENING, _CLOSING = 1500, 500
EARLIEST_YEAR = 1990  # of an event that a web page could be about
_OTHER_ISSUE = r"(?:^|[。！])(<time.other_issues>[^。！\n]*)"
_BYLINE = r"\(\w{0,4}<person.bylines>[^()\n]{2,40}\)"
_OPENING_YEAR = r"(?:^|[，,]|曾于|早在) ?((?:1\d|20)\d\d) ?年"


@dataclass
class Part:
    heading: Passage  # the title, or the item's own heading; it may be empty
    body: Passage
    labels: list[Label]
    calendar: Calendar

    def labelled(self, *fields: str) -> Iterator[Label]:
        """The labels that have a value, in the order of the fields."""
        return (label for field in fields for label in self._filled_labels if label.field == field)

    @cached_property
    def _filled_labels(self) -> list[Label]:
        """征稿时间 is the event's time only where there is no 展览时间."""
        filled = (label for label in self.labels if label.rest)
        return sorted(filled, key=lambda label: bool(label.key.search("<qualifier.call>")))

    def values(self, *fields: str) -> Iterator[Passage]:
        return (label.value for label in self.labelled(*fields))

    @cached_property
    def prose(self) -> Passage:
        """The body without biographies and unwanted values, whose dates, places and names are not the event's."""
        asides = [
            self.body.between(
                label.key.start, (label.rest if label.field == "biography" else label.value.before("[。；)]")).end
            )
            for label in self.labels
            if label.field in ("biography", "other", "deadline", "published")
        ]
        prose = self.body.blank(asides)
        if len(prose) > _OPENING + _CLOSING:
            prose = prose.blank([prose.cut(_OPENING, -_CLOSING)])
        return prose.blank(prose.find_all(f"{_OTHER_ISSUE}|{_BYLINE}"))

    @cached_property
    def sentences(self) -> list[Passage]:
        return self.prose.split(rf"{SENTENCE_END}| {{6,}}")

    @cached_property
    def key_sentences(self) -> list[Passage]:
        """The sentences that say that an event takes place."""
        return [
            sentence
            for sentence in self.sentences
            if sentence.search("<verb.happens>|<verb.hosts>|<verb.invites>|<verb.organizes>")
            and not self._recalls(sentence)
        ]

    def _recalls(self, sentence: Passage) -> bool:
        """Whether a sentence tells of an earlier year, as an artist's 1956年举办首次个展 does."""
        recent = self.calendar.anchor.year - 1 if self.calendar.anchor else EARLIEST_YEAR
        years = [int(year.text) for year in sentence.find_all(_OPENING_YEAR)]
        return bool(years) and max(years) < recent and not sentence.search("本次|此次|将")

    def is_in_key_sentence(self, period: Period) -> bool:
        return any(sentence.holds(period.passage) for sentence in self.key_sentences)

    @cached_property
    def periods(self) -> list[Period]:
        periods: list[Period] = []
        previous = None
        for sentence in self.sentences:
            periods += read_periods(sentence, self.calendar, previous=previous)
            previous = (periods[-1].first if periods else None) or previous
        return periods
