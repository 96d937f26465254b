"""Comparing words whatever their case, spacing and punctuation."""

import re
from functools import lru_cache

_NOT_LETTERS = re.compile(r"[\W_]+")


@lru_cache(maxsize=256)  # a page's headline is compared many times
def letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).lower()
