"""Exact search over an index that any database can keep.

Index each record's `index_tokens`. For a query, `parse` it, fetch the records that satisfy its `index_query`, keep
those that it `matches`, and show each one's `snippets`. A database can do the matching itself, by looking for each
term's `needle` in the `searchable` text.
"""

from caifeng.text.search.marking import Snippet, highlights, snippets
from caifeng.text.search.parsing import parse
from caifeng.text.search.query import And, Not, Or, Query, Term, matches
from caifeng.text.search.substrings import needle, searchable
from caifeng.text.search.tokens import index_query, index_tokens, spelled

__all__ = [
    "And",
    "Not",
    "Or",
    "Query",
    "Snippet",
    "Term",
    "highlights",
    "index_query",
    "index_tokens",
    "matches",
    "needle",
    "parse",
    "searchable",
    "snippets",
    "spelled",
]
