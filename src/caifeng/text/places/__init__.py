"""Place names, in Chinese and English, as regions with parents and a position. See CREDITS.md for the data."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from caifeng.text.places.names import TOKEN, key, token_key
from caifeng.text.places.table import Place, is_city, read_table, widest
from caifeng.text.words import segment

__all__ = ["WORLD", "Gazetteer", "Mention", "Place", "gazetteer"]

_WORDS = tomllib.loads(files(__package__).joinpath("namesakes.toml").read_text("utf-8"))
_AFTER = re.compile(
    "|".join(rf" {word}\b" if word.isascii() else f"{word}(?![图圖线網网]|[道市][图圖])" for word in _WORDS["after"])
)
_BEFORE = re.compile(rf"\b(?:{'|'.join(_WORDS['before'])}) $")
_DISTRICT = re.compile("(?<!市)(?:区(?![域划位县])|县(?![域级区市]))")
_STATE = re.compile(r"(?:^|, ?)([A-Z]{2})(?= ?(?:$|[,.;()]|\d{4}))")  # a postal code, alone or after its town
WORLD = "001"


class Mention(NamedTuple):
    place: Place | None  # None when the text names places but they settle on no one region
    text: str


class _Name(NamedTuple):
    text: str
    codes: list[str]
    is_doubtful: bool


class Gazetteer:
    def __init__(self, changes: str = "") -> None:
        self._table = table = read_table(changes)
        table.doubtful.update(key(name) for name in _WORDS["doubtful"] if name not in changes)
        for name in _WORDS["others"]:
            table.codes.setdefault(key(name), [])
        self._beginnings = {name[: space.start()] for name in table.codes for space in re.finditer(" |$", name)}

    def get(self, code: str) -> Place | None:
        return self._table.places.get(code)

    def named(self, name: str) -> list[Place]:
        """Every place with exactly this name or code: what a user may mean by it."""
        codes = [name] if name in self._table.places else widest(self._table, self._table.codes.get(key(name), []))
        return [self._table.places[code] for code in codes]

    def lineage(self, code: str) -> list[Place]:
        """The place and every region above it, the nearest first; empty for an unknown code."""
        return [self._table.places[each] for each in self._table.lineage(code)] if self.get(code) else []

    def path(self, code: str) -> list[Place]:
        """From below the world down to the place, by each one's first parent."""
        found = [self._table.places[code]] if self.get(code) else []
        while found and found[0].parents and found[0].parents[0] != WORLD:
            found.insert(0, self._table.places[found[0].parents[0]])
        return found

    def within(self, code: str) -> list[str]:
        """The codes of the place and of all that lies in it."""
        return [each for each in self._table.places if code in self._table.lineage(each)]

    def find(self, text: str, context: Sequence[str] = ()) -> Mention | None:
        """The region that a title is about, or None if it names no place.

        `context` holds the codes of regions that it is known to stand under, the nearest first.

        >>> gazetteer().find("Georgia (Political)", ["142"]).place.zh
        '格鲁吉亚'
        """
        if not (names := list(self._names(text))):
            return None
        plain = [name.codes[0] for name in names if len(name.codes) == 1 and not name.is_doubtful]
        context = [code for code in context if code != WORLD and self.get(code)]
        settled = [code for name in names if (code := self._settle(name, plain, context))]
        return Mention(self._region_of(settled), ", ".join(dict.fromkeys(name.text for name in names)))

    def _names(self, text: str) -> Iterator[_Name]:
        """The longest name at each point, from the left."""
        tokens = list(TOKEN.finditer(text))
        keys = [token_key(token[0]) for token in tokens]
        states = {match.start(1) for match in _STATE.finditer(text)}
        at = 0
        while at < len(tokens):
            name, end = "", at + 1
            for stop in range(at + 1, len(tokens) + 1):
                if (words := " ".join(keys[at:stop])) not in self._beginnings:
                    break
                if words in self._table.codes:
                    name, end = words, stop
            start, finish = tokens[at].start(), tokens[end - 1].end()
            codes = self._table.codes[name] if name else []
            if codes and _starts_within_word(text, start, finish):
                end = at + 1
            elif not name and start in states and (state := f"US-{tokens[at][0]}") in self._table.places:
                yield _Name(tokens[at][0], [state], is_doubtful=True)
            elif codes and _stands_as_place(text, start, finish) and not self._is_namesake(codes, text, finish):
                is_doubtful = name in self._table.doubtful or bool(is_city(codes[0]) and _DISTRICT.match(text, finish))
                yield _Name(text[start:finish], widest(self._table, codes), is_doubtful)
            at = end

    def _is_namesake(self, codes: list[str], text: str, end: int) -> bool:
        """As in "Lebanon, NH"."""
        letters = match[1] if (match := _STATE.match(text, end)) else ""
        above = {each for code in codes for each in self._table.lineage(code)}
        return f"US-{letters}" in self._table.places and above.isdisjoint((letters, f"US-{letters}"))

    def _settle(self, name: _Name, neighbours: list[str], context: list[str]) -> str | None:
        lineage = self._table.lineage
        if len(name.codes) == 1 and not name.is_doubtful:
            # A city far from its heading is more likely a namesake too small for the table: Paris, under Texas.
            code = name.codes[0]
            is_stray = is_city(code) and context and not {*context, *neighbours} & {*lineage(code)[1:]}
            # The states have towns named for countries, too.
            is_stray = is_stray or (context and context[0].startswith("US-") and len(code) == 2 and code != "US")
            return None if is_stray else code
        for clue in [*neighbours, *context]:
            fitting = [code for code in name.codes if clue in lineage(code) or code in lineage(clue)]
            # China holds several 朝阳, and the table only one: it takes the province to choose it.
            is_close = any(clue in (code, *self._table.places[code].parents) for code in fitting)
            if len(fitting) == 1 and (is_close or not name.is_doubtful):
                return fitting[0]
        return None

    def _region_of(self, codes: list[str]) -> Place | None:
        """The innermost of places that lie within one another; otherwise the nearest region that holds them all."""
        lineages = [self._table.lineage(code) for code in dict.fromkeys(codes)]
        innermost = [line for line in lineages if not any(line[0] in other[1:] for other in lineages)]
        shared = [code for line in innermost[:1] for code in line if all(code in other for other in innermost)]
        return self.get(shared[0]) if shared and (shared[0] != WORLD or len(innermost) == 1) else None


def _starts_within_word(text: str, start: int, end: int) -> bool:
    """As 新北 does in 最新北平全图."""
    if not start or text[start].isascii() or not text[start - 1].isalpha():
        return False
    return _word_ends(text).get(start, end) < end


@lru_cache(maxsize=1)  # asked once for each name in a text
def _word_ends(text: str) -> dict[int, int]:
    """By each place within a word, after its first character."""
    return {at: word.end for word in segment(text) for at in range(word.start + 1, word.end)}


def _stands_as_place(text: str, start: int, end: int) -> bool:
    is_word = text[start].islower() and not text.islower()  # turkey and china, in a text that has capitals
    return not (is_word or _AFTER.match(text, end) or _BEFORE.search(text[max(0, start - 20) : start]))


@lru_cache(maxsize=4)
def gazetteer(changes: str = "") -> Gazetteer:
    """The table with a user's changes, one a line. Raises `Problem` for a line that it cannot follow.

    尼泊尔 = 廓尔喀, Gorkha      more names, which from now on mean this place alone
    塞浦路斯 < 南欧, 中东        new parents; an unknown name becomes a new place
    MM -> 缅甸联邦, Burma        the names to show
    """
    return Gazetteer(changes)
