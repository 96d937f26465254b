"""Addresses that a site makes without end: calendars, search facets, session ids."""

import re
from collections import Counter

from caifeng.crawl.frontier import Link
from caifeng.limits import Limits

_DATED = re.compile(r"(?:19|20)\d\d[/-]?[01]?\d(?!\d{3})")


class Barren:
    """Counts, for each shape of address, the pages in a row that brought no new row, article or item."""

    def __init__(self, limits: Limits) -> None:
        self._most = limits.barren_pages
        self._in_a_row: Counter[str] = Counter()

    def is_spent(self, link: Link) -> bool:
        shape = _shape(link)
        return shape is not None and self._in_a_row[shape] >= self._most

    def note(self, link: Link, is_fruitful: bool) -> None:
        if (shape := _shape(link)) is not None:
            self._in_a_row[shape] = 0 if is_fruitful else self._in_a_row[shape] + 1


def _shape(link: Link) -> str | None:
    """None for what is always worth a request: a row, a pager's page, the home page's menu, a plain path."""
    path, mark, _query = link.url.partition("?")
    if link.role not in ("menu", "link", "teaser") or link.depth < 2 or not (mark or _DATED.search(path)):
        return None
    return re.sub(r"\d+", "0", path) + mark
