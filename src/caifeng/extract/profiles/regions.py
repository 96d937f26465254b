"""The provinces, cities and counties that a stretch of text names."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from caifeng.extract.profiles.passage import HAN, Passage
from caifeng.extract.profiles.words import words
from caifeng.extract.vocabulary import any_of, load


class Level(IntEnum):
    PROVINCE = 0
    PREFECTURE = 1
    COUNTY = 2


class Region(NamedTuple):
    text: str
    start: int
    end: int
    level: Level
    province: str | None  # its short name; None for a county, or a city that the vocabulary lacks
    is_bare: bool  # written without 省, 市 or the like


_WORDS = load("regions")
_PROVINCE_ENDING = any_of(_WORDS["province_endings"])
_PROVINCES = {re.sub(f"{_PROVINCE_ENDING}$", "", name): entry for name, entry in _WORDS["provinces"].items()}
_CITIES = {
    city: (level, province)
    for province, entry in _PROVINCES.items()
    for key, level in (("prefectures", Level.PREFECTURE), ("cities", Level.COUNTY))
    for city in entry.get(key, "").split()
}
CAPITALS = {province: entry["prefectures"].split()[0] for province, entry in _PROVINCES.items()}
AMBIGUOUS = frozenset(_WORDS["ambiguous"].split())

_AFTER_CITY = f"(?<!{any_of({name[-2:] for name in _PROVINCES})})"  # in 新疆某某自治州, the province stands alone
_ENDING = (
    rf"{_PROVINCE_ENDING}|{any_of(_WORDS['city_endings'])}|[{HAN}]{{0,2}}自治州|{_AFTER_CITY}[{HAN}]{{3,8}}?自治州"
)
_KNOWN = re.compile(
    rf"(?P<name>{any_of({*_PROVINCES, *_CITIES})})(?:(?P<ending>{_ENDING})|(?!{words(_WORDS['namesakes'])}))"
)
_COUNTY_LETTER = rf"(?:(?!{words([*_WORDS['not_in_county'], '的', '是', '位于'])})[{HAN}])"
_COUNTY = re.compile(
    rf"(?:(?<![{HAN}])|{'|'.join(f'(?<={word})' for word in _WORDS['before_county'])})"
    rf"(?![于在处址属为由经]|{words(_WORDS['address_words'])}|隶属)"
    rf"(?:{_COUNTY_LETTER}{{2,9}}?自治[县旗州]|{_COUNTY_LETTER}{{1,3}}县|{_COUNTY_LETTER}{{2,3}}(?<![城都超集上])市(?![场民])|{_COUNTY_LETTER}{{2,5}}(?<!红)旗(?=[{HAN}]{{2,3}}[馆镇]))"
)


def regions_in(passage: Passage, start: int, end: int) -> list[Region]:
    known = [region for match in _KNOWN.finditer(passage.text, start, end) for region in _known(match)]
    taken = {offset for region in known for offset in range(region.start, region.end)}
    counties = (
        Region(match[0], *match.span(), Level.COUNTY, None, False)
        for match in _COUNTY.finditer(passage.text, start, end)
        if taken.isdisjoint(range(*match.span()))
    )
    return sorted([*known, *counties], key=lambda region: region.start)


def _known(match: re.Match[str]) -> Iterator[Region]:
    name, ending = match["name"], match["ending"]
    # 吉林 is a province and one of its cities; a municipality is both at once.
    is_municipality = CAPITALS.get(name) == name
    is_province = name in _PROVINCES and (is_municipality or not (ending in _WORDS["city_endings"] and name in _CITIES))
    if is_province:
        yield Region(match[0], *match.span(), Level.PROVINCE, name, not ending)
    if is_municipality or not is_province:
        yield Region(match[0], *match.span(), *_CITIES[name], not ending)
