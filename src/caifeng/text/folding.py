"""One form for each character, whatever its case, width or script.

Every character becomes exactly one, so an offset into the result is an offset into the original.
"""

import unicodedata
from collections.abc import Callable
from functools import cache

from caifeng.text.vocabulary import load

HAN = "〇\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U000323af"
LETTERS = "a-zß-öø-\u024f\u03ac-\u03ce\u0430-\u045f\u1e00-\u1eff"  # of scripts that put spaces between words


def normalise(text: str) -> str:
    """Lower-case, half-width and simplified, and still correctly spelt.

    >>> normalise("ＡＩ與乾隆")
    'ai与乾隆'
    """
    return text.translate(_NORMAL)


def fold(text: str) -> str:
    """As `normalise`, but also unites 乾 with 干: for comparing, not for showing."""
    return text.translate(_FOLDED)


class _Table(dict[int, str]):
    """A table for `str.translate` that learns each character when it first meets it."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self.convert = convert

    def __missing__(self, code: int) -> str:
        self[code] = self.convert(chr(code))
        return self[code]


def _normal(character: str) -> str:
    if character != "\n" and (character.isspace() or unicodedata.category(character) in ("Cc", "Cs")):
        return " "
    narrow = unicodedata.normalize("NFKC", character)
    lower = (narrow if len(narrow) == 1 else character).lower()[0].replace("ς", "σ")
    if lower in _pairs("shared"):
        return lower
    return _pairs("variants").get(lower) or _simplified(lower)


def _folded(character: str) -> str:
    normal = _normal(character)
    return _pairs("shared").get(normal, normal)


def _simplified(character: str) -> str:
    if character < "\u3400":
        return character
    # Twice, because a few variants lead to another traditional form.
    simple = _converter()(_converter()(character))
    return simple if len(simple) == 1 else character


@cache
def _converter() -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC("hk2s").convert  # the standard traditional forms, and Hong Kong's variants of them


@cache
def _pairs(name: str) -> dict[str, str]:
    return {pair[0]: pair[1] for pair in load("forms")[name]}


_NORMAL = _Table(_normal)
_FOLDED = _Table(_folded)
