"""Labelled values in all their shapes: `地点：…`, `【地点】…`, a key on a line of its own, or in a table's cell."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from caifeng.extract.events.folding import squeeze
from caifeng.extract.events.passage import HAN, Passage
from caifeng.extract.events.words import EventWords

NUMBERING = r"(?:\(?(?:\d\d?|[一二三四五六七八九十]{1,2})[、.)](?!\d)|[①-⑳❶-❿]|\d ?\u20e3|0\d(?= ))"
BULLET = rf"[^\w\n《“「\"(]{{0,8}}+{NUMBERING}?[^\w\n《“「\"(]{{0,4}}+"
_KEY = rf"{HAN}(?: {{1,8}}{HAN}(?!{HAN})){{1,4}}|{HAN}{{2,9}}"
_ENGLISH_KEY = r"[A-Z][A-Za-z &/]{1,22}[a-zA-Z]"
_COLON = r":(?!//)(?:(?<!\d:)|(?!\d\d))"
_BARE_KEYS = (
    rf"^{BULLET}(?P<key>{_KEY}|{_ENGLISH_KEY})(?:[^\w\n:。，]{{0,8}}$| ?\| ?|\t| - | / |——|？)",
    rf"^{BULLET}(?P<key>{_KEY}) +(?![ :])",
    r"[【\[〖](?!<type.*>[】\]〗])(?P<key>[^\n【\[\]】〗]{1,16}?)(?:[\d一二三四五]|\([^()]{1,12}\))?[】\]〗](?! ?:)",
    rf"\t(?P<key>{_KEY})(?=\t)",
    r" (?P<key><key.between_spaces>) +(?=[^\s:])",
    r"^ {0,4}(?P<key>[⌚-➿🌀-🛿])",
)
# A full stop, a key that is not in the vocabulary, a closing 欢迎参加, or the end of a string in a dumped list.
VALUE_END = r"。| [^\s:\d]{2,6}:|(?<=.)<key.closings>|'[,，\]]"
# A card's key and value are neighbouring elements, with nothing between them in the text.
_CARD_TIME = rf"^{HAN}{{0,4}}(?:时间|日期)\d"
_CARD_LINE = rf"^{HAN}{{2}}[^\n，。；！]{{1,60}}$"
_ENGLISH_CARD_LINE = r"^([A-Z][a-z]+) (?=[A-Z\d£$€][^\n]{0,80}(?<!\.)$)"
_CARD_FIELDS = ("time", "place", "presenter", "organizer", "audience", "capacity", "contact", "fee", "deadline")
_LONGEST_CARD_KEY = 6
_KEY_REACH = 28
_LONGEST_VALUE = 200


@dataclass(frozen=True, slots=True)
class Label:
    field: str  # a list of the vocabulary's [label] table
    key: Passage
    rest: Passage  # all that follows, up to the next label

    @property
    def value(self) -> Passage:
        """The first line of the rest."""
        return self.rest.cut(0, _LONGEST_VALUE).before(r"\n").strip()

    def lines(self) -> Iterator[Passage]:
        """The value, then the short lines below that may continue it."""
        for number, line in enumerate(self.rest.cut(0, 3 * _LONGEST_VALUE).find_all(r"\S.*")):
            if number and (len(line) > 50 or line.search(r"(?<!\d):|[。！!？]")):
                return
            yield line.strip()


class _Key(NamedTuple):
    start: int
    end: int  # with its colon or bracket
    field: str


def read_labels(body: Passage) -> list[Label]:
    keys: list[_Key] = []
    for key in sorted([*_before_colons(body), *_bare(body), *_on_card(body)], key=lambda key: (key.start, -key.end)):
        if keys and _is_only_bullet(body, keys[-1], key):
            keys.pop()
        if not keys or key.start >= keys[-1].end:
            keys.append(key)
    return [_label(body, key, following) for key, following in zip_longest(keys, keys[1:])]


def field_of(key: str, words: EventWords) -> str | None:
    """The field that a whole key introduces."""
    key = squeeze(key)
    length, field = _ending(key, words)
    return field if length == len(key) else None


def _label(body: Passage, key: _Key, following: _Key | None) -> Label:
    rest = body.cut(key.end, following.start if following else None)
    if following:  # the next key's bullet, or the unknown start of it, is not part of this value
        last_line = rest.text.rfind("\n")
        if last_line >= 0 and len(rest) - last_line <= 10:
            rest = rest.cut(0, last_line)
    return Label(key.field, body.cut(key.start, key.end), rest.strip(" \t\n:|】]◆◇●■★☆▼▶"))


def _is_only_bullet(body: Passage, key: _Key, following: _Key) -> bool:
    """Whether a key is an emoji that merely decorates the next one."""
    return (
        key.end - key.start == 1 and following.start - key.end <= 2 and "\n" not in body.text[key.end : following.start]
    )


def _before_colons(body: Passage) -> Iterator[_Key]:
    for colon in body.matches(_COLON):
        head = body.cut(max(colon.start() - _KEY_REACH, 0), colon.start())
        head = head.before(r"\([^()]*\)\Z|(?<=[目题人宾间点])[\d一二三四五] ?\Z")  # 时间(Time), 题目2
        head = head.cut(0, len(head.text.rstrip(" 】]")))
        # A space after two characters together ends a value. Those in 主 讲 人 and in English do not.
        length, field = _ending(squeeze(head.after(f"{HAN}{HAN} +(?={HAN}{HAN})").text), body.words)
        if not field:
            continue
        before = head.cut(0, _start_of_last(length, head.text))
        if field == "introduction" and (person := before.find(r"^\W{0,4}(<person.surnames>\w{1,2}<person.roles>?)\Z")):
            yield _Key(person.start - body.start, colon.end(), "biography")  # 张三简介
        elif not _ends_a_phrase(before, head.cut(len(before)), field):
            yield _Key(before.end - body.start, colon.end(), field)


def _bare(body: Passage) -> Iterator[_Key]:
    for shape in _BARE_KEYS:
        for match in body.matches(shape):
            if (field := field_of(match["key"], body.words)) and not _heads_a_table(body, match):
                yield _Key(match.start("key") - match[0].startswith(("【", "[", "〖")), match.end(), field)


def _heads_a_table(body: Passage, key: re.Match[str]) -> bool:
    """Whether a key stands among others on its line, as in `日期 时间 片名`."""
    start, end = key.span()
    others = body.cut(end, end + 40).before(r"\n").split(r"[ |\t]+")[:2]
    if key[0].startswith("\t") and not key[0].endswith("\t"):  # a cell within the row
        others = [body.cut(max(start - 40, 0), start).after(r"[\t\n]"), *others[:1]]
    elif body.text[end - 1] not in " |\t":
        return False
    return bool(others) and all(field_of(other.text, body.words) for other in others)


def _on_card(body: Passage) -> Iterator[_Key]:
    """Keys that run into their values, as in 活动地点三楼报告厅. One alone may be the start of a sentence."""
    lines = body.matches(_CARD_LINE) if body.search(_CARD_TIME) else ()
    keys = [key for line in lines if (key := _opening_key(body, line))] or _english_card_keys(body)
    return iter(keys if len(keys) > 1 else ())


def _english_card_keys(body: Passage) -> list[_Key]:
    """As in "Venue The Granary", when a "Date" or "When" is set the same way."""
    lines = body.matches(_ENGLISH_CARD_LINE) if "Date " in body.text or "When " in body.text else ()
    keys = [_Key(*line.span(), field) for line in lines if (field := field_of(line[1], body.words)) in _CARD_FIELDS]
    return keys if any(key.field == "time" for key in keys) else []


def _opening_key(body: Passage, line: re.Match[str]) -> _Key | None:
    for length in range(min(_LONGEST_CARD_KEY, len(line[0])), 1, -1):
        if field := field_of(line[0][:length], body.words):
            has_value = re.match(r"(?![为是在定])\w", line[0][length:])
            return _Key(line.start(), line.start() + length, field) if has_value and field in _CARD_FIELDS else None
    return None


def _ending(text: str, words: EventWords) -> tuple[int, str | None]:
    """The length and field of the key that ends a squeezed text, with the word that qualifies it."""
    key = _longest_ending(text, words.meanings("label"))
    if not key:
        return 0, None
    qualifiers = words.meanings("qualifier")
    qualifier = _longest_ending(text[: -len(key)], qualifiers)
    field = words.meanings("label")[key]
    is_aside = qualifiers.get(qualifier) == "aside" and field not in ("contact", "remarks", "deadline", "signup")
    return len(qualifier + key), "other" if is_aside else field


def _longest_ending(text: str, known: dict[str, str]) -> str:
    return next((text[start:] for start in range(len(text)) if text[start:] in known), "")


def _start_of_last(count: int, text: str) -> int:
    """Where the last `count` characters begin, spaces aside."""
    return [index for index, character in enumerate(text) if character != " "][-count:][0]


def _ends_a_phrase(before: Passage, key: Passage, field: str) -> bool:
    """Whether a key is only the end of a word or a sentence, as in `update:` and 特举办以下活动：."""
    if key.text.isascii():
        return bool(before.search(r"[A-Za-z]\Z") or (key.text[0].islower() and before.search(r"\w +\Z")))
    if field == "topic" and before.search(rf"^\W{{0,3}}{HAN}{{2}}\Z"):  # a qualifier that the vocabulary lacks
        return False
    return len(key) <= 2 and field in ("name", "topic", "type", "remarks") and bool(before.search(rf"{HAN}\Z"))
