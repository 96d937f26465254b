"""Ways to cut a value out of a longer text."""

import re
from collections.abc import Iterator
from itertools import product

from caifeng.wrappers.dom import squash
from caifeng.wrappers.labels import has_words

Cut = tuple[str | None, str | None, str | None]  # after, before, regex
WHOLE: Cut = (None, None, None)

_TOKEN = re.compile(r"\d+|[^\W\d]+|\s+|.")
_SHAPE = re.compile(r"(?P<amount>\d+(?:,\d{3})*\.\d+|\d+(?:,\d{3})+)|(?P<digits>\d+)|(?P<word>[A-Za-z]+)|\s+|.")
_LONGEST_MARK = 30


def cuts(text: str, value: str) -> Iterator[tuple[Cut, float]]:
    """Each cut that may leave the value, with how far it can be trusted."""
    if squash(text) == squash(value):
        yield WHOLE, 1
        return
    span = _span(text, value)
    if span is None:
        return
    head, middle, tail = text[: span[0]], text[span[0] : span[1]], text[span[1] :]
    for after, before in product(_marks(head, at_end=True), _marks(tail, at_end=False)):
        yield (after, before, None), _trust(after, head) * _trust(before, tail)
    if shape := _shape(middle):
        yield (None, None, shape), 0.85 if len(_TOKEN.findall(middle)) > 2 else 0.6
        yield from (((after, None, shape), 0.88) for after in _marks(head, at_end=True) if after and has_words(after))
    if not tail and (mark := head.rstrip()[-1:]) and not has_words(mark) and head.count(mark) > 1:
        yield (None, None, f"[^{re.escape(mark)}]+$"), 0.7


def _span(text: str, value: str) -> tuple[int, int] | None:
    value = value.strip()
    if whole_word := re.search(rf"(?<![0-9A-Za-z]){re.escape(value)}(?![0-9A-Za-z])", text):
        return whole_word.span()
    offsets = [offset for offset, character in enumerate(text) for _ in squash(character)]
    wanted = squash(value)
    start = "".join(map(squash, text)).find(wanted)
    return (offsets[start], offsets[start + len(wanted) - 1] + 1) if start >= 0 else None


def _marks(context: str, *, at_end: bool) -> list[str | None]:
    """Ever longer stretches of the text beside the value, short of any number, which is likely to change."""
    if not context.strip():
        return [None]
    tokens = _TOKEN.findall(context[-_LONGEST_MARK:])[::-1] if at_end else _TOKEN.findall(context[:_LONGEST_MARK])
    marks: list[str | None] = []
    mark = ""
    for token in tokens[:6]:
        if token.isdigit():
            break
        mark = token + mark if at_end else mark + token
        if not token.isspace() or not marks or not has_words(mark):
            marks.append(mark)
    return marks[:4]


def _trust(mark: str | None, context: str) -> float:
    if mark is None:
        return 1
    if mark.strip() == context.strip():
        return 0.95
    if has_words(mark):
        return 0.9 if ":" in mark or "：" in mark else 0.8  # other words beside a value may be data too
    return 0.6 if mark.isspace() else 0.83 + len(mark) / 100


def _shape(value: str) -> str | None:
    """A regex for values of this one's form, if it is a number, a date or a code."""
    if len(value) > 30 or sum(map(str.isdigit, value)) * 4 < len(value):
        return None
    if value.isdigit() and len(value) >= 4:
        return rf"\d{{{len(value)}}}"
    forms = {"amount": r"\d+(?:,\d{3})*(?:\.\d+)?", "digits": r"\d+", "word": "[A-Za-z]+"}
    return "".join(
        forms.get(token.lastgroup or "") or (r"\s*" if token[0].isspace() else re.escape(token[0]))
        for token in _SHAPE.finditer(value)
    )
