"""Whether a title is a map's own, or only speaks of maps."""

import re

from caifeng.extract.maps.words import TITLE_PARTS, WORDS, is_collection_name, names_map, pattern
from caifeng.text.folding import HAN

_MAP = f"(?:{pattern(WORDS['maps'])})"
_DATA = pattern(WORDS["collections"])
_ASIDE = re.compile(r"[(\[（【][^()\[\]（）【】]*[)\]）】]")
_PARTS = re.compile(r"[,;:，；：·]|\s[-–—]\s|——|—")
# Chinese puts the noun last, before any number of a sheet or an edition.
_NUMBERING = r"[\da-zA-Z一二三四五六七八九十第之卷上中下东西南北全分彩色高清年版幅张号期部册集》”\s._-]*"
_CHINESE = re.compile(rf"[图圖]{_NUMBERING}$")
_ENGLISH_LAST = re.compile(rf"{_MAP}(?: (?:sheet|series|edition|no\.?|part|\S*\d\S*|[A-Z]{{1,4}}))*\W*$", re.I)
_ENGLISH_FIRST = re.compile(rf"^(?:\S+ ){{0,4}}{_MAP} (?:of|showing|from|illustrating)\b|^{_MAP} \S*\d", re.I)
_HOLDINGS = re.compile(rf"(?:{_MAP}|{_DATA}) ?(?:{pattern(WORDS['holdings'])})|(?:{_DATA})$", re.I)
_ABOUT_MAPS = re.compile(rf"^(?:{pattern(WORDS['doings'])})|\?|？", re.I)
_WORD = re.compile(rf"[{HAN}]{{1,2}}|[^\W\d_{HAN}]{{2,}}")
_BESIDE_A_PLACE = 2  # words, as in "Nepal Land Use"


def is_titled_map(title: str) -> bool:
    """
    >>> is_titled_map("Road map of Kenya, 1965"), is_titled_map("Map projections"), is_titled_map("舆图述略")
    (True, False, False)
    """
    if not names_map(title) or _ABOUT_MAPS.search(title):
        return False
    asides = [aside[1:-1] for aside in _ASIDE.findall(title)]
    parts = (part.strip() for part in (*_PARTS.split(_ASIDE.sub(" ", title)), *asides))
    return any(
        _CHINESE.search(part) or _ENGLISH_LAST.search(part) or _ENGLISH_FIRST.search(part)
        for part in parts
        if names_map(part)
    )


def heads_maps(heading: str) -> bool:
    """As "Asia Maps" and "Map Library" do, and "Map Society" doesn't."""
    parts = (part.strip() for part in TITLE_PARTS.split(heading) if is_collection_name(part))
    return any(is_titled_map(part) or _HOLDINGS.search(part) for part in parts)


def is_titled_place(title: str, names: str) -> bool:
    """Whether it says little more than the names of its places, which are joined by commas."""
    rest = _ASIDE.sub(" ", title).strip()
    is_drawing = rest.endswith(("图", "圖"))
    for name in names.split(", "):
        rest = rest.replace(name, " ")
    words = [word for word in _WORD.findall(rest) if word.lower() not in ("and", "of", "the")]
    return is_drawing or len(words) <= _BESIDE_A_PLACE
