"""Read what a person types into a search box. Nothing is a syntax error."""

import re
import unicodedata
from collections import deque
from collections.abc import Iterator
from itertools import islice

from caifeng.text.folding import fold
from caifeng.text.search.query import And, Not, Or, Query, Term, joined

_MAX_CHARACTERS = 1000
_MAX_PIECES = 100
_MAX_DEPTH = 8

_PIECE = re.compile(r'"[^"]*"?|(?P<sign>[()|]|-(?=[^\s)|-]))|[^\s()|"]+')
_OPERATORS = {"AND": "&", "&": "&", "&&": "&", "OR": "|", "NOT": "-"}

Pieces = deque[Term | str]  # a string is one of ( ) | & -


def parse(text: str) -> Query | None:
    """The query, or None when it asks for nothing.

    Words side by side must all occur. `OR` (or `|`) binds less tightly than that, and `NOT` (or `-`) more.
    A `*` at either end lets an English word go on there.
    Operators are upper-case. Stray ones are dropped, open quotes and brackets close at the end, and
    what lies beyond the limits above is ignored.

    >>> parse("讲座 -取消")
    And(parts=(Term(text='讲座'), Not(part=Term(text='取消'))))
    """
    return _alternatives(deque(_balanced(islice(_pieces(text[:_MAX_CHARACTERS]), _MAX_PIECES))))


def _pieces(text: str) -> Iterator[Term | str]:
    for found in _PIECE.finditer(fold(text)):
        typed = unicodedata.normalize("NFKC", text[slice(*found.span())])
        words = found[0].strip('"').split()
        if sign := found["sign"] or _OPERATORS.get(typed):
            yield sign
        elif words and found[0] != "-":
            yield Term(" ".join(words)) if found[0].startswith('"') else _unquoted(found[0])


def _unquoted(word: str) -> Term:
    core = word.strip("*")
    return Term(core, word.startswith("*"), word.endswith("*")) if core else Term(word)


def _balanced(pieces: Iterator[Term | str]) -> Iterator[Term | str]:
    """Without `&`, which goes without saying, and without brackets that close nothing or lie too deep."""
    depth = 0
    for piece in pieces:
        if piece == "(":
            depth += 1
            keep = depth <= _MAX_DEPTH
        elif piece == ")":
            keep = 0 < depth <= _MAX_DEPTH
            depth = max(depth - 1, 0)
        else:
            keep = piece != "&"
        if keep:
            yield piece


def _alternatives(pieces: Pieces) -> Query | None:
    parts = [_conjunction(pieces)]
    while pieces and pieces.popleft() == "|":  # or else the bracket that closes these
        parts.append(_conjunction(pieces))
    return joined(Or, [part for part in parts if part])


def _conjunction(pieces: Pieces) -> Query | None:
    parts: list[Query] = []
    negated = False
    while pieces and pieces[0] not in ("|", ")"):
        piece = pieces.popleft()
        if piece == "-":
            negated = not negated
            continue
        if part := piece if isinstance(piece, Term) else _alternatives(pieces):
            parts.append(Not(part) if negated else part)
        negated = False
    return joined(And, parts)
