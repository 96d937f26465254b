"""Which page of a site introduces the venue itself."""

import re

from caifeng.extract.profiles import read_profile
from caifeng.extract.profiles.words import word_pattern, words
from caifeng.extract.vocabulary import load
from caifeng.records import Profile

_LONGEST_HEADING = 60
_SHORTEST_TEXT = 40
_CUE_REACH = 3000  # characters of the text that are searched for cues
_MOST_CUES = 9  # so that cues only order pages whose headings are equally good

_WORDS = load("venue")["introduction"]
_KIND = words(load("venue")["site"]["kinds"])
_NAME = rf"[\w '’]{{2,40}}{_KIND}"
_SHORT_NAME = rf"[\u4e00-\u9fff]{{1,2}}{words(_WORDS['short_kinds'])}"  # 青图
_HEADING = words(_WORDS["headings"])
_OPENER = rf"{words(_WORDS['openers'])} ?"
# Worst first, each with the cues that its text must have. A named venue may be another one, in the news.
_HEADINGS = (
    (re.compile(words(_WORDS["history"])), 2),
    (re.compile(rf"{_OPENER}{_SHORT_NAME}|{_SHORT_NAME}{_HEADING}"), 2),
    (re.compile(rf"{_HEADING}|{words(_WORDS['bare'])}"), 1),
    (re.compile(rf"{_NAME}{_HEADING}|{_OPENER}{_NAME}"), 1),
    (re.compile(rf"{words(_WORDS['standard'])}|(?:{words(_WORDS['subjects'])}|{_KIND}){_HEADING}|{_OPENER}{_KIND}"), 0),
)
_VENUE_NAME = re.compile(_NAME)
_PART = word_pattern(_WORDS["parts"])
_ADDRESS = re.compile(rf"/{words(_WORDS['addresses'])}(?:/index)?(?:\.\w{{3,5}}|/)?$")
_CUE = word_pattern(_WORDS["cues"])
_SITE_SUFFIX = re.compile(r"[_|｜—]| [-–] |(?<![a-z])-")
_SPACE_IN_CHINESE = re.compile(r"(?<=[^\x00-\x7f])\s+")


def introduction_rank(title: str | None, label: str, url: str, text: str) -> int:
    """0 unless this page is the site's own introduction; higher for a better one. `label` is the link's text."""
    found = _heading_rank(_heading(title or ""), _heading(label), url)
    if not found or len(text) < _SHORTEST_TEXT:
        return 0
    rank, cues_needed = found
    cues = len({cue.lower() for cue in _CUE.findall(text, 0, _CUE_REACH)})
    return rank * (_MOST_CUES + 1) + min(cues, _MOST_CUES) if cues >= cues_needed else 0


def venue_profile(text: str, title: str, site_name: str) -> Profile:
    """A profile in which the site's name stands in where the text only says 我馆."""
    return read_profile(text, title, site_name)


def _heading(text: str) -> str:
    return _SPACE_IN_CHINESE.sub("", _SITE_SUFFIX.split(text[: _LONGEST_HEADING + 1])[0]).strip(" >·•【】[]")


def _heading_rank(title: str, label: str, url: str) -> tuple[int, int] | None:
    if found := _rank_of(title):
        return found
    # A menu's 本馆概况 may lead to 馆长致辞: a page with a subject of its own is judged by that.
    if title and (_PART.search(title) or not _VENUE_NAME.fullmatch(title)):
        return None
    return _rank_of(label) or ((1, 2) if _ADDRESS.search(url) else None)


def _rank_of(heading: str) -> tuple[int, int] | None:
    for rank, (pattern, cues_needed) in reversed(list(enumerate(_HEADINGS, 1))):
        if pattern.fullmatch(heading):
            return None if _PART.search(heading) else (rank, cues_needed)
    return None
