"""Tell when two records are one story, printed twice.

Index each record's `band_keys`. Of the records that share keys with a new one, check with `is_reprint` the few
that share the most: notices from one template all share some, and a cap keeps the cost the same at any size.
"""

import re

from caifeng.text.folding import fold
from caifeng.text.reprints.differences import differ_in_fact
from caifeng.text.reprints.shingles import band_keys, shingles, story

__all__ = ["band_keys", "is_reprint"]

_SHARED = 0.65  # of the shorter text
_SHARED_OF_LONGER = 0.4  # a digest that quotes a story is no copy of it
_SHORT = 30  # shingles; 详见附件 is the body of many different notices
_YEAR = re.compile("(?<![0-9])(?:19|20)[0-9]{2}(?![0-9])")


def is_reprint(body: str, other: str, title: str = "", other_title: str = "") -> bool:
    """Whether the texts are nearly the same, and neither has a date, number or name in place of the other's."""
    body, other = sorted((story(body), story(other)))  # so that the order of the two can't matter
    title, other_title = sorted((title, other_title))
    fewer, more = sorted((shingles(body), shingles(other)), key=len)
    shared = len(fewer & more)
    if not shared or shared < _SHARED * len(fewer) or shared < _SHARED_OF_LONGER * len(more):
        return False
    if len(fewer) < _SHORT and shingles(title) != shingles(other_title):
        return False
    return not (_years_clash(title, other_title) or differ_in_fact(body, other) or differ_in_fact(title, other_title))


def _years_clash(title: str, other: str) -> bool:
    """A yearly notice keeps its text, however its headline is worded."""
    ours, theirs = (set(_YEAR.findall(fold(text))) for text in (title, other))
    return bool(ours and theirs) and ours.isdisjoint(theirs)
