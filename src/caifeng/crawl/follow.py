"""The links that a run takes from a page, each with what the page says about it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import date
from functools import lru_cache
from itertools import pairwise

from caifeng.crawl.frontier import Entry, Link, Role
from caifeng.crawl.options import Options
from caifeng.crawl.scope import Scope
from caifeng.extract.links import anchors, is_file, is_label, web_address
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import Reading
from caifeng.limits import Limits
from caifeng.records import Listing, Row
from caifeng.urls import origin_of, page_key

_PAGE_NUMBER = re.compile(r"\W*(?:page|第)?\s*\d{1,5}\s*页?\W*|[<>«»‹›|]+", re.I)
_FOLDERS = 64
_OLD_PAGES = 2  # a page of old rows may be followed by a new row that is out of order


class Follower:
    def __init__(self, entries: Iterable[Entry], options: Options, limits: Limits) -> None:
        self._options = options
        self._limits = limits
        # The least depth at which each href was offered, for the folders met lately: most links are a menu's.
        self._offered: Callable[[str], dict[str, int]] = lru_cache(_FOLDERS)(lambda _folder: {})
        self._rows: dict[str, set[str]] = defaultdict(set)  # of each column, in this run
        for entry in entries:
            if entry.in_run and entry.state != "waiting" and "rows" in entry.facts:
                self._rows[entry.facts["column"]].update(entry.facts["rows"])

    def links(self, entry: Entry, page: ParsedPage, reading: Reading, scope: Scope) -> Iterator[Link]:
        came = entry.link
        published = reading.article.published if reading.article else None
        if not scope.on_site(entry.address) or (reading.kind == "article" and self._is_too_old(published)):
            return
        onward = Link("", "link", found_on=entry.address, depth=came.depth + 1, hops=came.hops + 1)
        if reading.kind == "article":
            files = set(reading.article.attachments if reading.article else ())
            links = self._plain(page, replace(onward, hops=1), scope)
            yield from (link for link in links if link.url not in files)
            return
        paging = None
        if came.role in ("start", "next", "page") or scope.covers(entry.address) or is_label(came.label, "more"):
            if reading.listing:
                paging = self._paging(entry, reading.listing)
                yield from self._column(page, reading.listing, onward, paging)
            if scope.folder == "/" or not reading.listing:
                yield from self._teasers(page, reading.rows, onward, scope)
        is_hub = came.role == "start" and not reading.listing
        role: Role = "menu" if reading.kind in ("home", "list") or is_hub else "link"
        yield from self._plain(page, replace(onward, role=role), scope, paging, is_hub)

    def _paging(self, entry: Entry, listing: Listing) -> Link:
        """Note a list page's facts, and return the pattern for the links to its column's other pages."""
        came = entry.link
        continued = came.role in ("next", "page")
        column = came.column if continued else entry.key
        label = "" if is_label(came.label, "more") or came.role != "menu" else came.label
        name = came.column_name if continued else listing.column or label
        keys = [page_key(row.url) for row in listing.items]
        fresh = not self._rows[column].issuperset(keys)
        self._rows[column].update(keys)
        idle = 0 if fresh else came.idle + 1
        if self._is_past_since(listing.items):
            idle = max(came.idle + 1, self._limits.pages_without_new_links - _OLD_PAGES + 1)
        entry.facts = {"column": column, "name": name, "rows": keys, "total": listing.total}
        entry.facts["cut"] = listing.has_more and not listing.next and not self._is_past_since(listing.items)
        return Link("", "page", "", None, entry.address, column, name, came.depth, came.hops, idle)

    def _column(self, page: ParsedPage, listing: Listing, onward: Link, paging: Link) -> Iterator[Link]:
        in_column = replace(onward, role="row", column=paging.column, column_name=paging.column_name)
        yield from _rows(page, listing.items, in_column)
        if listing.next and paging.idle < self._limits.pages_without_new_links:
            yield replace(paging, url=listing.next, role="next")

    def _teasers(self, page: ParsedPage, rows: list[Row], onward: Link, scope: Scope) -> Iterator[Link]:
        for link in _rows(page, rows, replace(onward, role="teaser")):
            # Without a date, a block of links to other sites or to files is more likely friends and forms than news.
            if link.date or (scope.on_site(link.url) and not is_file(link.url)):
                yield link

    def _plain(
        self, page: ParsedPage, pattern: Link, scope: Scope, paging: Link | None = None, is_hub: bool = False
    ) -> Iterator[Link]:
        rooted = self._offered(origin_of(page.base))
        relative = self._offered(page.base.partition("?")[0].rpartition("/")[0] + "/")
        for anchor in anchors(page):
            href = anchor.href
            offered = rooted if href.startswith(("/", "http:", "https:")) else relative
            if offered.get(href, pattern.depth + 1) <= pattern.depth:
                continue
            if not href.startswith("?"):
                offered[href] = pattern.depth if self._options.depth is not None else 0
            url = web_address(page, href)
            if not url or is_file(url) or not scope.on_site(url):
                continue
            label = anchor.label
            if paging and _is_pager(label):
                if not self._options.since and paging.idle < self._limits.pages_without_new_links:
                    yield replace(paging, url=url)
            elif scope.covers(url) or (is_hub and is_label(label, "more")):
                yield replace(pattern, url=url, label=label)

    def _is_too_old(self, day: date | None) -> bool:
        since = self._options.since
        return since is not None and day is not None and day.toordinal() < since.toordinal()

    def _is_past_since(self, rows: list[Row]) -> bool:
        """Whether every row is too old, in a list that runs from new to old."""
        days = [row.date.toordinal() for row in rows if row.date]
        if not days or not all(self._is_too_old(row.date) for row in rows):
            return False
        return sum(a < b for a, b in pairwise(days)) <= sum(a > b for a, b in pairwise(days))


def _rows(page: ParsedPage, rows: list[Row], pattern: Link) -> Iterator[Link]:
    for row in rows:
        if url := web_address(page, row.url):
            yield replace(pattern, url=url, label=row.title, date=row.date)


def _is_pager(label: str) -> bool:
    is_year = label.isdecimal() and 1990 <= int(label[:5]) <= 2100  # a link to a year's archive
    return is_label(label, "paging") or (bool(_PAGE_NUMBER.fullmatch(label)) and not is_year)
