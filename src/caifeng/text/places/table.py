"""The table of places, with a user's changes to it."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from importlib.resources import files

from caifeng.records import Problem
from caifeng.text.places.names import key

_CHANGE = re.compile(r"([^=<>]+?)(=|<|->)([^=<>]+)")
_NARROW = str.maketrans("＝＜＞－＃，、；→", "=<>-#,,,>")


@dataclass(frozen=True, slots=True)
class Place:
    code: str  # "142", "NP", "CN-SC", "g1283240" for a city; a user's own place has its name
    zh: str
    en: str
    position: tuple[float, float] | None = None  # latitude and longitude of a point within it
    parents: tuple[str, ...] = ()  # the codes of the regions directly above it

    @property
    def is_city(self) -> bool:
        return is_city(self.code)


def is_city(code: str) -> bool:
    return code[0] == "g" and code[1:].isdigit()


@dataclass(slots=True)
class Table:
    places: dict[str, Place] = field(default_factory=dict)
    codes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by the key of a name
    doubtful: set[str] = field(default_factory=set)  # keys that count only with context

    def lineage(self, code: str) -> list[str]:
        """The code and all those above it, the nearest first."""
        found = [code]
        for each in found:
            found += [parent for parent in self.places[each].parents if parent not in found]
        return found


def read_table(changes: str) -> Table:
    table = Table()
    for line in files(__package__).joinpath("places.tsv").read_text("utf-8").splitlines():
        code, parents, position, zh, en, others, doubtful = (line.split("\t") + [""] * 2)[:7]
        latitude, _, longitude = position.partition(" ")
        point = (float(latitude), float(longitude)) if position else None
        table.places[code] = Place(code, zh or en, en, point, tuple(parents.split()))
        for name in {key(name) for name in (zh, en, *others.split("|")) if name}:
            table.codes[name].append(code)
        table.doubtful.update(key(name) for name in doubtful.split("|") if name)
    for number, line in enumerate(changes.lstrip("\ufeff").splitlines(), 1):
        if change := line.replace("→", "->").translate(_NARROW).partition("#")[0].strip():
            _apply(table, change, number)
    return table


def _apply(table: Table, change: str, line: int) -> None:
    match = _CHANGE.fullmatch(change) if len(change) < 2000 else None
    names = [name.strip() for name in match[3].split(",") if name.strip()] if match else []
    if not match or not names or not key(match[1]) + "".join(map(key, names)):
        raise Problem("place.bad_line", line=line, text=change[:80])
    subject, sign = match[1].strip(), match[2]
    if sign == "<":
        _set_parents(table, subject, names, line)
        return
    code = _code(table, subject, line)
    for name in names:
        table.codes[key(name)] = [code]
        table.doubtful.discard(key(name))
        if sign == "->":
            place = table.places[code]
            is_chinese = any(letter >= "\u3400" for letter in name)
            table.places[code] = replace(place, zh=name) if is_chinese else replace(place, en=name)


def _set_parents(table: Table, subject: str, names: list[str], line: int) -> None:
    parents = tuple(_code(table, name, line) for name in names)
    if subject not in table.places and key(subject) not in table.codes:
        table.places[subject] = Place(subject, subject, subject)
        table.codes[key(subject)] = [subject]
    code = _code(table, subject, line)
    if any(code in table.lineage(parent) for parent in parents):
        raise Problem("place.circular", line=line, name=subject)
    table.places[code] = replace(table.places[code], parents=parents)


def _code(table: Table, name: str, line: int) -> str:
    if name in table.places:
        return name
    codes = widest(table, table.codes.get(key(name), []))
    if len(codes) > 1:
        choices = ", ".join(f"{code} ({table.places[code].zh})" for code in codes)
        raise Problem("place.ambiguous", line=line, name=name, choices=choices)
    if not codes:
        raise Problem("place.unknown", line=line, name=name)
    return codes[0]


def widest(table: Table, codes: list[str]) -> list[str]:
    """Without those that lie within another: 吉林 is the province, which is true of the city too."""
    return [code for code in codes if not any(above in codes for above in table.lineage(code)[1:])]
