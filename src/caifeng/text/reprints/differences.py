"""Tell an editor's rewording from a template filled in with other facts."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from caifeng.text.vocabulary import load
from caifeng.text.words import PLAIN, Word, segment

MAX_WORDS = 2000  # aligning takes quadratic time at worst
_SLOT = 8  # words; a longer change at either end is a site's own header or footer
_ALIKE = 0.5
_NAME_TAGS = ("nr", "ns", "nt", "nz")
_DIGITS = {character: value for value, character in enumerate("〇一二三四五六七八九")} | {"零": 0, "两": 2}
_LABEL = re.compile(r"\s\w{2,8}[:：] *\Z")
_NUMBER = re.compile("[0-9]{1,18}|[〇零一二两三四五六七八九十]{1,18}")


@dataclass(frozen=True, slots=True)
class _Slot:
    """Words that the other text has replaced."""

    words: list[Word]
    following: list[Word]  # the next word, if any
    text: str

    @property
    def spelling(self) -> str:
        """Without stop words, which an editor changes freely."""
        return "".join(word.text for word in self.words if word.text not in PLAIN.ignored or self._names(word))

    @property
    def is_name(self) -> bool:
        """Of someone, somewhere or some time."""
        endings, before = tuple(load("reprints")["name_endings"]), self.text[: self.words[0].start]
        return (
            any(map(self._names, self.words))
            or any(word.text.endswith(endings) for word in (self.words[-1], *self.following))
            or before.rfind("《") > before.rfind("》")
        )

    @property
    def is_value(self) -> bool:
        """Whether it follows a label, as in 主讲人：."""
        return _LABEL.search(self.text, max(self.words[0].start - 12, 0), self.words[0].start) is not None

    @property
    def is_noun(self) -> bool:
        return len(self.spelling) > 1 and all(word.tag[0] in "nx" for word in self.words)

    def _names(self, word: Word) -> bool:
        timed = word.text in load("reprints")["times"]
        return timed or word.tag.startswith(_NAME_TAGS) or self.text[word.start].isupper()


def differ_in_fact(text: str, other: str) -> bool:
    """Whether, at some one place, the two texts give different numbers, times or names."""
    if text == other:
        return False
    a, b = segment(text), segment(other)
    start = max(_common_opening(a, b) - 1, 0)
    a, b = a[start : start + MAX_WORDS], b[start : start + MAX_WORDS]
    aligned = SequenceMatcher(None, [word.text for word in a], [word.text for word in b])
    if aligned.ratio() < _ALIKE and not start:
        return False  # as with a rewritten headline, no place in one answers to a place in the other
    return any(
        _clash(_Slot(a[i:j], a[j : j + 1], text), _Slot(b[k:m], b[m : m + 1], other))
        for change, i, j, k, m in aligned.get_opcodes()
        if change == "replace" and not (max(j - i, m - k) > _SLOT and (i == 0 or j == len(a)))
    )


def _common_opening(a: list[Word], b: list[Word]) -> int:
    return next((at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x.text != y.text), min(len(a), len(b)))


def _clash(a: _Slot, b: _Slot) -> bool:
    if _numbers_clash(a.words, b.words):
        return True
    if a.spelling in b.spelling or b.spelling in a.spelling:
        return False
    # jieba takes many a name for a common noun.
    named = (a.is_name and (b.is_name or b.is_noun)) or (b.is_name and a.is_noun)
    return named or (a.is_value and b.is_value)


def _numbers_clash(a: list[Word], b: list[Word]) -> bool:
    """One may say more than the other (2026年5月 and 5月), but not otherwise."""
    ours, theirs = _numbers(a), _numbers(b)
    return not (_among(ours, theirs) or _among(theirs, ours))


def _among(few: list[int], many: list[int]) -> bool:
    rest = iter(many)
    return all(number in rest for number in few)


def _numbers(words: list[Word]) -> list[int]:
    return [_value(numeral) for word in words for numeral in _NUMBER.findall(word.text)]


def _value(numeral: str) -> int:
    tens, ten, ones = numeral.partition("十")
    if ten:
        return _value(tens or "1") * 10 + _value(ones or "0")
    return int("".join(str(_DIGITS.get(character, character)) for character in numeral))
