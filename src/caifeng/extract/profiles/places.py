"""The venue's province and city, only as the text names them: from its address, else its name, else a mention."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from caifeng.extract.profiles.passage import Fact, Passage
from caifeng.extract.profiles.regions import AMBIGUOUS, CAPITALS, Level, Region, regions_in
from caifeng.extract.profiles.words import word_pattern, words
from caifeng.extract.vocabulary import load

_LONGEST_OPENING = 24

_WORDS = load("regions")
_ADDRESS = re.compile(rf"{words(_WORDS['address_words'])}[^，。；\n]{{2,50}}")
_ENGLISH_NAME = r"(?!The\b)([A-Z][a-z]+(?:[ -][A-Z][a-z]+)?)(?=[,.]| [a-z]|$)"
_ENGLISH_ADDRESS = re.compile(rf"{words(_WORDS['english_address_words'])} (?:central |downtown )?{_ENGLISH_NAME}")
_QUARTER = re.compile("[东南西北中]{1,2}部")
_CLAUSE = re.compile(r"[^，。；\n]+")
_ELSEWHERE = word_pattern(_WORDS["elsewhere"])


class Mention(NamedTuple):
    region: Region
    passage: Passage
    rule: str

    def fact(self) -> Fact:
        return Fact(self.region.text, self.passage, self.region.start, self.region.end, self.rule)


def find_places(body: Passage, name: Fact | None) -> dict[str, Fact | None]:
    stated = [*(list(_in_address(body)) or _opening_address(body)), *(_in_name(name) if name else ())]
    passing = list(_in_passing(body))
    city = _stated_city(stated) or _named_after(name, body) or _passing_city(passing, _province_of(stated))
    province = _province(stated, passing, _province_of([city, *stated] if city else stated))
    return {"province": province.fact() if province else None, "city": city.fact() if city else _english_city(body)}


def _in_address(body: Passage) -> Iterator[Mention]:
    """The first address that names a region; later ones are those of branches and former homes."""
    for address in _ADDRESS.finditer(body.text):
        regions = regions_in(body, *address.span())
        if regions := [region for region in regions if not (region.is_bare and _is_doubtful(region, address))]:
            yield from (Mention(region, body, "address") for region in regions)
            return


def _opening_address(body: Passage) -> list[Mention]:
    """某某省某某市某某县博物馆, as the text's first words."""
    regions = regions_in(body, 0, _LONGEST_OPENING)
    is_address = len(regions) > 2 and regions[0].start == 0 and all(a.end >= b.start for a, b in pairwise(regions))
    return [Mention(region, body, "address") for region in regions if is_address]


def _is_doubtful(region: Region, address: re.Match[str]) -> bool:
    opens_address = region.start - address.start() <= len("坐落于")
    return region.text in AMBIGUOUS and not opens_address


def _in_name(name: Fact) -> Iterator[Mention]:
    for region in regions_in(name.passage, name.start, name.end):
        if region.start == name.start or region.text not in AMBIGUOUS:
            yield Mention(region, name.passage, "name")


def _in_passing(body: Passage) -> Iterator[Mention]:
    for clause in _CLAUSE.finditer(body.text):
        if not _ELSEWHERE.search(clause[0]):
            regions = regions_in(body, *clause.span())
            yield from (Mention(region, body, "mention") for region in regions if region.text not in AMBIGUOUS)


def _stated_city(stated: list[Mention]) -> Mention | None:
    cities = [mention for mention in stated if mention.region.level != Level.PROVINCE]
    return min(cities, key=lambda city: (city.rule != "address", city.region.level), default=None)


def _named_after(name: Fact | None, body: Passage) -> Mention | None:
    """某某县, for 某某博物馆."""
    if not name or not (county := re.search(rf"{re.escape(str(name.value)[:2])}[县市](?![场民])", body.text)):
        return None
    return Mention(Region(county[0], *county.span(), Level.COUNTY, None, False), body, "name")


def _passing_city(passing: list[Mention], province: str | None) -> Mention | None:
    counts = Counter(mention.region.text[:2] for mention in passing)
    cities = [
        mention
        for mention in passing
        if mention.region.level != Level.PROVINCE and _could_be_home(mention.region, province, counts)
    ]
    return max(cities, key=lambda city: (counts[city.region.text[:2]], -city.region.level), default=None)


def _could_be_home(city: Region, province: str | None, counts: Counter[str]) -> bool:
    if province:  # a provincial venue's text names many of the province's cities
        return city.text.startswith(CAPITALS[province]) or (city.province == province and city.text.endswith("市"))
    is_prefecture = city.level == Level.PREFECTURE and CAPITALS[city.province or ""] != city.province
    return not city.is_bare or is_prefecture or counts[city.text[:2]] > 1


def _province_of(mentions: list[Mention]) -> str | None:
    return next((mention.region.province for mention in mentions if mention.region.province), None)


def _province(stated: list[Mention], passing: list[Mention], expected: str | None) -> Mention | None:
    provinces = [mention for mention in (*stated, *passing) if mention.region.level == Level.PROVINCE]
    if not expected:
        named = {mention.region.province for mention in provinces if _is_surely_a_province(mention)}
        expected = named.pop() if len(named) == 1 else None
    fitting = [mention for mention in provinces if mention.region.province == expected]
    return min(fitting, key=lambda mention: mention.region.is_bare, default=None)


def _is_surely_a_province(mention: Mention) -> bool:
    return not mention.region.is_bare or bool(_QUARTER.match(mention.passage.text, mention.region.end))


def _english_city(body: Passage) -> Fact | None:
    match = _ENGLISH_ADDRESS.search(body.text)
    return Fact(match[1], body, *match.span(1), "address") if match else None
