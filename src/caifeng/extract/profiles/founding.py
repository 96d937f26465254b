"""The year in which a venue, or its predecessor, was set up or first opened."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from caifeng.extract.profiles.numbers import year_value
from caifeng.extract.profiles.passage import Fact, Passage
from caifeng.extract.profiles.words import word_pattern, words
from caifeng.extract.vocabulary import load

REACH = 60  # characters either side of a year that may say what happened in it
_FIRST_CHINESE_VENUE = 1868  # what was 始建 before this is a monument
_MODERN = 1949  # what was 始建 after this is seldom one

_WORDS = load("profile")["founding"]
_KINDS = ("set_up", "opened", "built", "finished")
_VERB = re.compile("|".join(f"(?P<{kind}>{words(_WORDS[kind])})" for kind in _KINDS))
# 民国十七年（1928年）; founded on 3 May 1894; but not opened in a mill built in 1820
_ERA_OR_DAY = rf"[^，,（(]{{0,10}}[（(]|公元|(?:(?!\d{{4}}|{words(_WORDS['of_a_building'])})[ a-zA-Z\d]){{0,40}} "
_VERB_BEFORE = re.compile(rf"(?:{_VERB.pattern}){words(_WORDS['links'])}{{0,3}}(?:{_ERA_OR_DAY})?$")
_YEAR_DIGITS = r"1[5-9]\d\d|20\d\d|[一二][〇零○八九][〇零○一二三四五六七八九]{2}"
_YEAR = re.compile(rf"(?<![\d.])(?:{_YEAR_DIGITS})(?=年(?!代)|[-./）),，| ]|$)")
_DATE_REST = re.compile(r"年?(?:[（(][^）)]{0,15})?[）)]?(?:[\d一二三四五六七八九十]{1,3}[月日]){0,2}")
_CLAUSE_END = re.compile(r"[，；;,]")
_VENUE = word_pattern(_WORDS["venues"])
_SUBJECT = re.compile(rf"(?P<building>{words(_WORDS['buildings'])})|{_VENUE.pattern}")
_OTHER_BODY = word_pattern(_WORDS["other_bodies"])
_LATER_NAME = word_pattern(_WORDS["later_names"])
_PREDECESSOR = word_pattern(_WORDS["predecessor"])
_ENDS_IN_OPENING = re.compile(rf"{words(_WORDS['opened'])}(?:\[\d+\])?$")
_FILLER = re.compile(rf"{_VERB.pattern}|{words(_WORDS['fillers'])}|[经由][^，]*|[（(][^）)]*[）)]?|[\W\d]")


class Statement(NamedTuple):
    """What a sentence says happened in a year."""

    year: int
    kind: str  # of its verb
    clause: str  # without the date
    earlier: str  # the sentence before the year
    later: str  # and after it


def find_founding(body: Passage) -> Fact | None:
    found = [
        (statement.kind == "finished", Fact(statement.year, body, *span, statement.kind))
        for span, statement in _statements(body)
        if _is_about_the_venue(statement)
    ]
    return min(found, key=lambda entry: (entry[0], entry[1].value))[1] if found else None


def _statements(body: Passage) -> Iterator[tuple[tuple[int, int], Statement]]:
    for start, end in body.sentences():
        for year in _YEAR.finditer(body.text, start, end):
            earlier = body.text[max(start, year.start() - REACH) : year.start()]
            later = _DATE_REST.sub("", body.text[year.end() : min(end, year.end() + REACH)], count=1)
            if said := _verb_before(earlier, later) or _verb_after(earlier, later):
                yield year.span(), Statement(year_value(year[0]), *said, earlier, later)


def _verb_before(earlier: str, later: str) -> tuple[str, str] | None:
    """成立于1951年, 建馆时间：1979年, founded in 1894."""
    lead = _CLAUSE_END.split(earlier)[-1]
    verb = _VERB_BEFORE.search(lead)
    if not verb or not verb.lastgroup:
        return None
    named = _CLAUSE_END.split(later)[0] if later.startswith("的") else ""
    return verb.lastgroup, lead[: verb.end(verb.lastgroup)] + named


def _verb_after(earlier: str, later: str) -> tuple[str, str] | None:
    """1958年建馆; 1956年，经省政府批准，博物馆正式成立."""
    lead = _CLAUSE_END.split(earlier)[-1]
    first, *others = _CLAUSE_END.split(_YEAR.split(later)[0])
    # A year that stands alone dates the whole sentence; any other, only its own clause.
    for clause in [first] if _FILLER.sub("", first) else [first, *others]:
        if kinds := [verb.lastgroup or "" for verb in _VERB.finditer(clause)]:
            return min(kinds, key=_KINDS.index), lead + clause
    return None


def _is_about_the_venue(statement: Statement) -> bool:
    if _is_about_a_building(statement):
        return False
    if _PREDECESSOR.search(statement.clause):
        return True
    if _OTHER_BODY.search(statement.clause):
        return False
    has_no_subject = not _FILLER.sub("", statement.clause)
    if has_no_subject or _ENDS_IN_OPENING.search(statement.clause):
        return not _OTHER_BODY.match(statement.earlier)
    return bool(_VENUE.search(statement.clause) or _LATER_NAME.search(statement.later))


def _is_about_a_building(statement: Statement) -> bool:
    if statement.kind == "built" and statement.year < _FIRST_CHINESE_VENUE:
        return True
    is_old = statement.kind in ("built", "finished") and statement.year < _MODERN
    subjects = list(_SUBJECT.finditer(statement.earlier + statement.clause if is_old else statement.clause))
    if not subjects:
        return is_old
    return subjects[-1].lastgroup == "building" and (statement.kind != "set_up" or statement.clause.isascii())
