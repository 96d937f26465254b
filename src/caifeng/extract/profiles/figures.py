"""Every number in an introduction, with the words around it and whether it describes the present."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from caifeng.extract.profiles.numbers import ARABIC_NUMBER, CHINESE_NUMBER, ENGLISH_NUMBER, number_value
from caifeng.extract.profiles.passage import Passage
from caifeng.extract.profiles.words import word_pattern, words
from caifeng.extract.vocabulary import load

REACH = 60  # characters either side of a number that may describe it

_WORDS = load("profile")
_TENSE = _WORDS["tense"]
_UNITS = words(unit for section in _WORDS.values() for unit in section.get("units", ()))
_ROUGHLY = words(_WORDS["quantity"]["approximately"])
# A Chinese numeral is a figure only before a unit: 一级 and 三馆 are words. Nor is a date one.
_NUMBER = re.compile(
    rf"(?P<number>{ARABIC_NUMBER}(?![年月日]|\.\d)|{CHINESE_NUMBER}(?={_ROUGHLY}?{_UNITS})|{ENGLISH_NUMBER}){_ROUGHLY}?"
)
CLAUSE_END = re.compile(r"[，；;,]")
_TURN = re.compile(
    "|".join(f"(?P<{tense}>{words(_TENSE[tense])})" for tense in ("past", "planned", "present", "grown"))
)
_NEW_BUILDING = word_pattern(_TENSE["new_building"])
_UNBUILT = word_pattern(_TENSE["unbuilt"])
_CONTINUING = re.compile(rf"{words(_WORDS['quantity']['continuing'])}{{1,6}}$")
NEXT_ITEM = re.compile(r"[、和及与+]| (?:and|with|in|across|including|of which|plus)\b")
_UNIT = re.compile(rf"^{_UNITS}次?(?:[（(/]{_UNITS}[）)]?)?")


class Figure(NamedTuple):
    value: float
    start: int
    end: int
    lead: str  # its clause, from the figure before it
    tail: str  # its clause, up to the figure after it
    earlier: str  # its sentence so far
    runs_on: bool  # nothing parts the tail from the next figure, so it may be that one's label


def present_figures(body: Passage) -> Iterator[Figure]:
    """Leave out what the venue once had and what it plans."""
    text, sentences = body.text, list(body.sentences())
    is_unbuilt = any(_NEW_BUILDING.search(text, *span) and _UNBUILT.search(text, *span) for span in sentences)
    for start, end in sentences:
        tense, position = "present", start
        for figure in _figures(text, start, end):
            for turn in _TURN.finditer(text, position, figure.start):
                tense = "planned" if is_unbuilt and _NEW_BUILDING.match(turn[0]) else _tense_after(turn, tense)
            position = figure.end
            if tense == "present":
                yield figure


def _tense_after(turn: re.Match[str], tense: str) -> str:
    if turn.lastgroup == "grown":
        return "planned" if tense == "planned" else "present"
    return turn.lastgroup or tense


def _figures(text: str, start: int, end: int) -> Iterator[Figure]:
    numbers = list(_NUMBER.finditer(text, start, end))
    edges = [(start, start), *(number.span() for number in numbers), (end, end)]
    lead = ""
    for number, (_, after_last), (before_next, _) in zip(numbers, edges, edges[2:], strict=False):
        before = text[max(after_last, number.start() - REACH) : number.start()]
        lead = _lead(before if after_last == start else _past_last_figure(before), lead)
        tail, *others = CLAUSE_END.split(text[number.end() : min(before_next, number.end() + REACH)])
        earlier = text[max(start, number.start() - 3 * REACH) : number.start()]
        runs_on = before_next < end and not others and not NEXT_ITEM.search(tail)
        yield Figure(number_value(number["number"]), *number.span(), lead, tail, earlier, runs_on)


def _past_last_figure(between: str) -> str:
    """Drop the unit and noun of the figure before: in 16个分馆和50个服务点, 分馆 says nothing of 50."""
    between = _UNIT.sub("", between)
    return between if CLAUSE_END.search(between) else NEXT_ITEM.split(between, maxsplit=1)[-1]


def _lead(before: str, last_lead: str) -> str:
    """The clause before a figure; in 藏品丰富，共计3万件 and 藏书由3万册增至80万册, the one before that too."""
    *others, clause = CLAUSE_END.split(before)
    if not _CONTINUING.match(clause):
        return clause
    return ((others[-1] if others and others[-1] else last_lead) + clause)[-REACH:]
