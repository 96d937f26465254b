"""Counts of pages and rows, which show that there is more even when nothing leads to it."""

import math
import re

from caifeng.extract.lists.pagers.paging import ListPage, Paging
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("pagers")
_COUNT, _CURRENT, _TOTAL, _SIZE = (
    re.compile(rf"""\b{any_of(name.lower() for name in _WORDS[key])}["']?\s*+[:=]\s*+["']?(\d{{1,9}})\b""")
    for key in ("count_variables", "current_variables", "total_variables", "size_variables")
)
_MENTIONS_COUNTS = re.compile(r"page|limit")


def in_words(page: ListPage) -> Paging | None:
    if not (strip := page.strip):
        return None
    has_more = None
    if strip.page_count is not None and (strip.current or strip.page_count <= 1):
        has_more = (strip.current or 1) < strip.page_count
    elif strip.total is not None and strip.total <= page.row_count:
        has_more = False
    elif not strip.numbers and page.is_first and not (strip.current or strip.is_spent):
        has_more = (strip.page_count or 0) > 1 or (strip.total or 0) > page.row_count > 0 or None
    return Paging(None, has_more, strip.page_count, strip.total)


def in_script(page: ListPage) -> Paging | None:
    """The settings of a pager that a script draws. Their names are too loosely used to report their values."""
    script = page.outline.script.lower()
    if not _MENTIONS_COUNTS.search(script):
        return None
    count, current, total, size = (_value(pattern, script) for pattern in (_COUNT, _CURRENT, _TOTAL, _SIZE))
    last = count or (math.ceil(total / size) if total and size and total > page.row_count else 0)
    if not last or (current is None and not page.is_first):
        return None
    return Paging(None, max(current or 1, 1) < last)


def _value(pattern: re.Pattern[str], script: str) -> int | None:
    """The first value that isn't a variable's initial zero."""
    values = [int(value) for value in pattern.findall(script)]
    return next(filter(None, values), 0) if values else None
