"""What the index holds for a text, and what to ask it for a query."""

import re
from collections.abc import Callable, Iterable, Iterator
from operator import add

from caifeng.text.folding import LETTERS, fold
from caifeng.text.search.query import And, Not, Or, Query, Term, joined
from caifeng.text.vectors import spread

Join = Callable[[Iterable[str]], str]

MAX_WORD = 16  # characters; hex-coded, a longer token could pass MySQL's limit of 84
_MAX_TERM_TOKENS = 12  # more narrow nothing further

# Digits go by character, like Chinese, so that 第3 finds 第35届.
_RUN = re.compile(rf"([{LETTERS}]+)|([^\W_{LETTERS}]+)")


def index_tokens(*texts: str) -> list[str]:
    """The distinct characters, pairs of characters and English words, sorted. Each is only letters and digits."""
    tokens: set[str] = set()
    for text in texts:
        for word, characters in _RUN.findall(fold(text)):
            tokens.update(characters, map(add, characters, characters[1:]), [word[:MAX_WORD]])
    return sorted(tokens - {""})


def index_query(query: Query) -> Query | None:
    """A tree of `And` and `Or` over single tokens that every match satisfies, though others may too.

    A token with an open end stands for all that begin with it.
    None means that the index can't help, as with `-取消` or `%`: check every record.
    """
    return _narrowed(query, wanted=True)


def spelled(tokens: Query, term: Callable[[Term], str], all_of: Join, any_of: Join) -> str:
    """An `index_query` in one database's syntax."""
    assert not isinstance(tokens, Not)
    if isinstance(tokens, Term):
        return term(tokens)
    join = all_of if isinstance(tokens, And) else any_of
    return f"({join(spelled(part, term, all_of, any_of) for part in tokens.parts)})"


def _narrowed(query: Query, wanted: bool) -> Query | None:
    if isinstance(query, Not):
        return _narrowed(query.part, not wanted)
    if isinstance(query, Term):
        # A record may have all of a term's tokens and yet lack the term, so an unwanted term rules nothing out.
        tokens = list(_term_tokens(query)) if wanted else []
        return joined(And, [tokens[at] for at in spread(len(tokens), _MAX_TERM_TOKENS)])
    parts = [part for child in query.parts if (part := _narrowed(child, wanted))]
    if isinstance(query, And) == wanted:
        return joined(And, parts)
    return joined(Or, parts) if len(parts) == len(query.parts) else None


def _term_tokens(term: Term) -> Iterator[Term]:
    for run in _RUN.finditer(term.text):
        word, characters = run.groups()
        if characters:
            yield from map(Term, map(add, characters, characters[1:]) if len(characters) > 1 else [characters])
        elif not (term.open_start and run.start() == 0):
            yield Term(word[:MAX_WORD], open_end=term.open_end and run.end() == len(term.text))
