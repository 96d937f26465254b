"""The breadcrumb trail: where the page says it is within its site."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from caifeng.extract.outline.boxes import Box
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("outline")
_LABEL = re.compile(rf"\W{{0,3}}[您你]?[当现]?[前在]?{any_of(_WORDS['trail_labels'])}[是为]?[：:]?", re.I)
_NAMED = re.compile(any_of(_WORDS["trail_names"]), re.I)
_HOME = frozenset(_WORDS["home"])
_SEPARATOR = re.compile(r"-{0,2}[>＞»›→》/\\]++|^[-–—]++$")
_MOST_TEXTS = 20


class Trail(NamedTuple):
    names: list[str]
    start: int
    end: int


def find_trail(texts: Sequence[str], owners: Sequence[Box]) -> Trail | None:
    for index, text in enumerate(texts):
        if _opens_trail(text, owners[index], texts[index + 1 : index + 2]):
            end = _end(texts, owners, index)
            label = _LABEL.match(text)
            steps = [text[label.end() :] if label else text, *texts[index + 1 : end]]
            names = [
                name
                for step in steps
                for part in _SEPARATOR.split(step)
                if (name := " ".join(part.split()).strip(" -|:：·"))
            ]
            return Trail(names, index, end)
    return None


def _opens_trail(text: str, owner: Box, following: Sequence[str]) -> bool:
    if text in _HOME:
        arrow = any(_SEPARATOR.match(after) for after in following)
        return arrow or any(_NAMED.search(box.names) for box in owner.lineage(5))
    return _LABEL.match(text) is not None


def _end(texts: Sequence[str], owners: Sequence[Box], start: int) -> int:
    """The trail fills the rest of the smallest element that holds more than its opening."""
    if _SEPARATOR.search(texts[start]) and owners[start].end == start + 1:
        return start + 1
    box = next((box for box in owners[start].lineage(6) if box.end > start + 2 or _is_whole(box, start)), None)
    if box and box.end - start <= _MOST_TEXTS and not _has_second_block(owners, start, box.end):
        return box.end
    end = start + 1
    while end < min(len(texts), start + _MOST_TEXTS) and owners[end].block is owners[start + 1].block:
        end += 1
    return end


def _is_whole(box: Box, start: int) -> bool:
    return box.end > start + 1 and box.block is box and box.tag != "li"


def _has_second_block(owners: Sequence[Box], start: int, end: int) -> bool:
    return len({owner.block.path for owner in owners[start + 1 : end]}) > 1
