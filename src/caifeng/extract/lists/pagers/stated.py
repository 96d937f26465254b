"""Counts of pages and rows, which show that there is more even when nothing leads to it."""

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
    elif not strip.numbers and page.is_first and not strip.current:
        has_more = (strip.page_count or 0) > 1 or (strip.total or 0) > page.row_count > 0 or None
    return Paging(None, has_more, strip.page_count, strip.total)


def in_script(page: ListPage) -> Paging | None:
    """The settings of a pager that a script draws."""
    script = page.outline.script.lower()
    if not _MENTIONS_COUNTS.search(script):
        return None
    count, current, total, size = (_value(pattern, script) for pattern in (_COUNT, _CURRENT, _TOTAL, _SIZE))
    if not count and not (total and size):
        return None
    last = count or -(-(total or 0) // (size or 1))
    if current is None and not page.is_first:
        return Paging(None, None, count)
    holds_all = bool(total and size and total <= page.row_count)
    return Paging(None, max(current or 1, 1) < last and not holds_all, count, total if size else None)


def _value(pattern: re.Pattern[str], script: str) -> int | None:
    match = pattern.search(script)
    return int(match[1]) if match else None
