"""Texts and terms in a form where a match is a plain substring, which any database can test for."""

import re

from caifeng.text.folding import LETTERS, fold
from caifeng.text.search.query import Term

_EDGE = "\x1f"  # of an English word; folding leaves no control character in a text
_WORD = re.compile(f"([{LETTERS}]+)")


def searchable(*texts: str) -> str:
    """A line for each text, so that no phrase spans two."""
    return "\n".join(_edged(fold(text)) for text in texts)


def needle(term: Term) -> str:
    """What `searchable` texts contain exactly when they have the term."""
    edged = _edged(term.text)
    edged = edged.removeprefix(_EDGE) if term.open_start else edged
    return edged.removesuffix(_EDGE) if term.open_end else edged


def _edged(folded: str) -> str:
    return _EDGE.join(_WORD.split(" ".join(folded.split())))
