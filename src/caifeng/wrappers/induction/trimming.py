"""The template inside a text: the words and marks that every value of a slot starts or ends with."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from caifeng.extract.dates import find_dates
from caifeng.wrappers.induction.slots import Cell, Slot
from caifeng.wrappers.labels import has_words

_TOKEN = re.compile(r"[\d.,]*\d|[A-Za-z]+|[^\W\d]+|\s+|.")
_SEPARATED_HEAD = re.compile(r".*(?:[:：|>»【\[(（]|\s[-–—])\s*|\s*[-–—,]\s+", re.S)
_SEPARATED_TAIL = re.compile(r"(?:\s*[|_,:：(（]|\s+[-–—]|[-–—](?=[一-鿿-])).*", re.S)
_BRACKETS = {"(": ")", "（": "）", "[": "]", "【": "】"}
_MOST = 0.9


def trimmed(slot: Slot) -> Iterator[Slot]:
    """The slot without its fixed ends, and then other readings that may be the one wanted."""
    if slot.key.part in ("href", "src", "prose") or len(set(slot.values)) < 2:
        yield slot
        return
    head, tail = _shared_end(slot.values, 1), _shared_end(slot.values, -1)
    # A currency sign or a unit is fixed too, but belongs to the value.
    sure_head = match[0] if (match := _SEPARATED_HEAD.match(head)) else ""
    sure_tail = match[0] if (match := _SEPARATED_TAIL.search(tail)) else ""
    if (closing := _BRACKETS.get(sure_head.strip()[-1:])) and closing in tail:
        sure_tail = tail[tail.index(closing) :]
    elif closing:
        sure_head = ""
    yield (plain := _stripped(slot, sure_head, sure_tail))
    words = head[: head.rfind(" ") + 1]
    if has_words(words[len(sure_head) :]) and len(words.split()) <= 2:  # "by", "Posted on"
        yield _stripped(slot, words, sure_tail)
    if len((dated := _mapped(plain, _date_in)).cells) >= _MOST * len(slot.cells):
        yield dated


def _shared_end(values: Sequence[str], direction: int) -> str:
    rows = [_TOKEN.findall(value[:300] if direction > 0 else value[-300:])[::direction] for value in values]
    shared: list[str] = []
    while True:
        tokens = Counter(row[len(shared)] for row in rows if len(row) > len(shared) + 1)
        token, count = next(iter(tokens.most_common(1)), ("", 0))
        if count < _MOST * len(values) or token[0].isdigit():
            return "".join(shared[::direction])
        rows = [row for row in rows if row[len(shared) : len(shared) + 1] == [token]]
        shared.append(token)


def _stripped(slot: Slot, head: str, tail: str) -> Slot:
    return _mapped(slot, lambda value: value.removeprefix(head).removesuffix(tail).strip())


def _date_in(value: str) -> str:
    return next((value[found.start : found.end] for found in find_dates(value)), "") if len(value) < 120 else ""


def _mapped(slot: Slot, change: Callable[[str], str]) -> Slot:
    changed = ((number, change(cell.value), cell.spot) for number, cell in slot.cells.items())
    return replace(slot, cells={number: Cell(value, spot) for number, value, spot in changed if value})
