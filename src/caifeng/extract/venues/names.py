"""A site's own name, and the shorter forms that people use for it."""

import re
from typing import TYPE_CHECKING

from caifeng.extract.profiles.words import word_pattern, words
from caifeng.extract.vocabulary import load

if TYPE_CHECKING:
    from caifeng.extract.page import ParsedPage

_LONGEST_TITLE = 300
_LONGEST_NAME = 60

_WORDS = load("venue")["site"]
_META_NAMES = ("sitename", "og:site_name", "application-name")
_SEPARATOR = re.compile(r"[_|｜—–·•:：,，!！【】\[\]>]+| - |(?<![A-Za-z])-+|-+(?![A-Za-z])|(?<=[\u3400-\u9fff])\s+")
_PADDING = words([*_WORDS["greetings"], *_WORDS["home_words"]])
_PADDED = re.compile(rf"^(?:{words(_WORDS['greetings'])} ?)|(?:^| ?){_PADDING}{{1,3}}$")
_VENUE = word_pattern(_WORDS["kinds"])
_BODY = word_pattern(_WORDS["other_kinds"])
_PLACE_AND_KIND = re.compile(
    rf"(?:.{{2,7}}?(?:省|自治区|市)(?=.{{2,4}}[市县区]))*(?P<place>.{{2,}}?)(?P<division>[省市县区州旗]?)(?P<kind>{_VENUE.pattern})"
)


def site_name(page: "ParsedPage") -> str | None:
    """The name that a home page gives its site, without greetings and slogans."""
    title = page.tree.css_first("title")
    stated = [page.meta.get(name, "") for name in _META_NAMES] + [title.text() if title else ""]
    return next(filter(None, map(_name_in, stated)), None)


def _name_in(title: str) -> str | None:
    parts = (_PADDED.sub("", " ".join(part.split())) for part in _SEPARATOR.split(title[:_LONGEST_TITLE]))
    names = [part for part in parts if 1 < len(part) <= _LONGEST_NAME]
    return min(names, key=_unlikeness, default=None)


def _unlikeness(name: str) -> tuple[bool, bool]:
    def ends_with(kind: re.Pattern[str]) -> bool:
        return any(match.end() == len(name) or name.isascii() for match in kind.finditer(name))

    return not ends_with(_VENUE), not ends_with(_BODY)


def short_forms(name: str) -> set[str]:
    """For 某某市图书馆: itself, 某某图书馆, 市图书馆 and 某图. All in lower case."""
    name = name.strip().lower().removeprefix("the ")
    parts = _PLACE_AND_KIND.fullmatch(name) if len(name) <= _LONGEST_NAME and not name.isascii() else None
    if not parts:
        return {name} - {""}
    place, division, kind = parts.group("place", "division", "kind")
    forms = {name, place + division + kind, place + kind, place[0] + kind[0]}
    return forms | {division + kind, division + kind[0]} if division else forms
