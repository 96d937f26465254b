"""Running text with a sentence for each event, under a headline that promises several."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from caifeng.extract.events.kinds import nouns
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import QUOTED, Passage, first
from caifeng.extract.events.programmes.items import promises_several

# After a name, a clause that starts with a day is the next item, and one with 均 or 每场 speaks for all.
_NEXT_ITEM = r"(?<=[》”])，(?=\d\d?[月日]|[本下]?周|<half.*>)|，(?=\w{0,4}[均都]|每场)"


def dated_sentences(notice: Part) -> Iterator[Part]:
    if first(notice.labelled("time")) or not promises_several(notice.heading):
        return
    periods = [period for period in notice.periods if period.opens or (period.dated and not period.vague)]
    day: date | None = None
    for sentence in (piece for whole in notice.sentences for piece in whole.split(_NEXT_ITEM)):
        own = [period for period in periods if sentence.holds(period.passage)]
        if own and day and not own[0].dated:  # only an hour, on the day last mentioned
            own[0] = replace(own[0], dated=True, first=day)
        day = own[0].first if own else day
        if own and _names_an_event(sentence):
            item = Part(sentence.cut(0, 0), sentence, [], notice.calendar)
            item.periods = own
            yield item


def _names_an_event(sentence: Passage) -> bool:
    is_named = sentence.search(QUOTED) or (first(nouns(sentence)) and sentence.search("<verb.happens>|有"))
    return bool(is_named) and not sentence.before(rf"{QUOTED}|<type.*>").search("<time.former>|<subject.steps>")
