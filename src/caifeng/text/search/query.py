"""A query as a tree, and what it means."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from caifeng.text.folding import fold
from caifeng.text.words import term_pattern


@dataclass(frozen=True, slots=True)
class Term:
    """Folded text, found anywhere; but an English word only whole, and a space stands for any white space."""

    text: str
    open_start: bool = field(default=False, repr=False)  # it may begin inside an English word, as *brary asks
    open_end: bool = field(default=False, repr=False)


@dataclass(frozen=True, slots=True)
class And:
    parts: "tuple[Query, ...]"


@dataclass(frozen=True, slots=True)
class Or:
    parts: "tuple[Query, ...]"


@dataclass(frozen=True, slots=True)
class Not:
    part: "Query"


Query = Term | And | Or | Not


def matches(query: Query, *texts: str) -> bool:
    """Whether a record with these texts (title, body, attachments) answers the query. No phrase spans two."""
    return _holds(query, "\0".join(map(fold, texts)))  # folding leaves no NUL in a term


def joined(kind: type[And] | type[Or], parts: list[Query]) -> Query | None:
    """The parts under one node, without repeats or needless nesting; None when there are none."""
    flat = tuple(dict.fromkeys(leaf for part in parts for leaf in (part.parts if isinstance(part, kind) else [part])))
    return kind(flat) if len(flat) > 1 else next(iter(flat), None)


def wanted_terms(query: Query, wanted: bool = True) -> list[Term]:
    """The terms that a matching record may show, as against those that it must lack."""
    if isinstance(query, Term):
        return [query] if wanted else []
    if isinstance(query, Not):
        return wanted_terms(query.part, not wanted)
    return [term for part in query.parts for term in wanted_terms(part, wanted)]


@lru_cache(maxsize=1024)
def pattern(term: Term) -> re.Pattern[str]:
    return re.compile(term_pattern(term.text, open_start=term.open_start, open_end=term.open_end))


def _holds(query: Query, folded: str) -> bool:
    match query:
        case Term():
            return pattern(query).search(folded) is not None
        case Not(part):
            return not _holds(part, folded)
        case And(parts):
            return all(_holds(part, folded) for part in parts)
        case Or(parts):
            return any(_holds(part, folded) for part in parts)
