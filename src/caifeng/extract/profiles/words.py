"""Patterns from word lists that mix Chinese and English."""

import re
from collections.abc import Iterable

from caifeng.extract.vocabulary import any_of


def words(entries: Iterable[str]) -> str:
    """Like `any_of`, but an English entry matches only a whole word, in any case."""
    entries = list(entries)
    english = [entry for entry in entries if entry.isascii() and entry[0].isalpha()]
    chinese = [entry for entry in entries if entry not in english]
    groups = [any_of(chinese)] if chinese else []
    groups += [rf"(?i:(?<![a-z]){any_of(english)}(?![a-z]))"] if english else []
    return f"(?:{'|'.join(groups) or '(?!)'})"


def word_pattern(entries: Iterable[str]) -> re.Pattern[str]:
    return re.compile(words(entries))
