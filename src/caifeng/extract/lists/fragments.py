"""Markup that a call returns for a script to put into a list. Unlike a page, it is known to be rows."""

import re

from caifeng.extract.lists import PageLists
from caifeng.extract.lists.rows import read_rows, resolved
from caifeng.extract.lists.runs import find_runs
from caifeng.extract.outline import Outline
from caifeng.extract.page import ParsedPage
from caifeng.limits import Limits
from caifeng.records import Row

_TABLE_PART = re.compile(r"\s*+<(?:tr|tbody)\b", re.I)


def parse_fragment(markup: str, base: str, limits: Limits) -> PageLists:
    # Outside a table, a parser drops the tags of its rows.
    whole = f"<table>{markup}</table>" if _TABLE_PART.match(markup) else markup
    return PageLists(Outline(ParsedPage(whole, base, limits)))


def fragment_rows(lists: PageLists) -> list[Row]:
    """Its list, even if that is one short undated title, which on a page would pass for a menu."""
    if rows := lists.listing.items:
        return rows
    runs = find_runs(lists.outline, [(strip.start, strip.end) for strip in lists.strips])
    longest = max((read_rows(lists.outline, run) for run in runs), key=len, default=[])
    return resolved(lists.outline, [row for _, row in longest])
