"""The links that a run takes from a page, each with what the page says about it."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from caifeng.crawl.columns import Columns, deeper, row_links
from caifeng.crawl.frontier import Entry, Link
from caifeng.crawl.scope import Scope, is_too_old
from caifeng.crawl.work import Work
from caifeng.extract.hubs import is_same_script, sub_columns
from caifeng.extract.links import (
    Anchor,
    anchors,
    frames,
    is_column_name,
    is_file,
    is_label,
    menu_scripts,
    web_address,
)
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import Reading
from caifeng.records import Row
from caifeng.urls import origin_of

_PAGE_NUMBER = re.compile(r"\W*(?:page|第)?\s*\d{1,5}\s*页?\W*|[<>«»‹›|]+", re.I)
_FOLDERS = 64


class Follower:
    def __init__(self, work: Work, columns: Columns) -> None:
        self._work = work
        self._columns = columns
        # The least depth at which each href was offered, for the folders met lately: most links are a menu's.
        self._offered: Callable[[str], dict[str, int]] = lru_cache(_FOLDERS)(lambda _folder: {})

    def follow(self, entry: Entry, page: ParsedPage, reading: Reading, marks: list[str]) -> None:
        scope = self._work.site.scope
        chosen = self._work.chosen
        if chosen and entry.link.role not in ("next", "page", "row", "teaser") and not chosen.holds(entry):
            return
        if scope and scope.on_site(entry.address):
            is_article = reading.kind == "article"
            links = (
                self._of_article(entry, page, reading, scope)
                if is_article
                else self._of_other(entry, page, reading, scope, marks)
            )
            self._work.offer(link for link in links if not entry.lists_map(link.url))

    def _of_article(self, entry: Entry, page: ParsedPage, reading: Reading, scope: Scope) -> Iterator[Link]:
        if reading.article and not is_too_old(reading.article.published, self._work.options):
            # A chain of previous and next articles is no trap, however long.
            for url, anchor in self._new_anchors(page, entry, scope):
                if scope.covers(url) and url not in reading.article.attachments:
                    yield replace(deeper(entry), url=url, label=anchor.label, hops=1)

    def _of_other(
        self, entry: Entry, page: ParsedPage, reading: Reading, scope: Scope, marks: list[str]
    ) -> Iterator[Link]:
        came, onward = entry.link, deeper(entry)
        is_own = came.role in ("start", "next", "page", "frame") or scope.covers(entry.address)
        # Where a section has no folder, a link is a menu's only if it was found to lie under the section.
        is_under = came.role == "menu" and scope.folder is None and is_same_script(came.url, entry.address)
        is_chosen = bool(self._work.chosen) and not came.row
        is_own = is_own or is_under or is_chosen or is_label(came.label, "more")
        is_top = came.role in ("start", "frame") or is_under
        is_hub = is_top and not reading.listing
        paging = None
        if is_own and reading.listing:
            paging = self._columns.turn(entry, reading.listing, marks)
        if is_own and ((scope.folder == "/" and not is_chosen) or not reading.listing):
            teasers = list(_teasers(reading.rows, onward, scope))
            yield from _headings_as_menu(teasers) if "menu" in self._work.options.only else teasers
        if is_own or came.row:
            yield from _frames(page, came, scope)
        if is_own:
            scripts = filter(scope.on_site, menu_scripts(page))
            yield from (replace(onward, url=url, role="index", depth=came.depth, found_on=page.base) for url in scripts)
        if came.role == "start" and scope.folder == "/":
            yield from _columns_elsewhere(page, replace(onward, role="menu"), scope)
        if is_top and scope.folder is None and not (reading.listing and reading.listing.items):
            yield from (replace(onward, role="menu", url=url, label=label) for url, label in sub_columns(page))
        plain = replace(onward, role="menu") if reading.kind in ("home", "list") or is_hub else onward
        for url, anchor in self._new_anchors(page, entry, scope):
            label = anchor.label
            if reading.listing and _is_pager(label):
                # Only a fallback for a broken chain of next pages, and it would lead past --since.
                if paging and not self._work.options.since:
                    yield replace(paging, url=url)
            elif scope.covers(url) or (is_hub and is_label(label, "more")):
                yield replace(plain, url=url, label=label)

    def _new_anchors(self, page: ParsedPage, entry: Entry, scope: Scope) -> Iterator[tuple[str, Anchor]]:
        rooted = self._offered(origin_of(page.base))
        relative = self._offered(page.base.partition("?")[0].rpartition("/")[0] + "/")
        depth = 0 if self._work.options.depth is None else entry.link.depth
        for anchor in anchors(page):
            href = anchor.href
            offered = rooted if href.startswith(("/", "http:", "https:")) else relative
            if offered.get(href, depth + 1) <= depth:
                continue
            if not href.startswith(("?", "#")):
                offered[href] = depth
            if (url := web_address(page, href)) and not is_file(url) and scope.on_site(url):
                yield url, anchor


def _teasers(rows: Iterable[Row], onward: Link, scope: Scope) -> Iterator[Link]:
    for link in row_links(rows, replace(onward, role="teaser")):
        # With no date, a block of links to other sites or to files is more likely friends and forms than news.
        if link.date or (scope.on_site(link.url) and not is_file(link.url)):
            yield link


def _headings_as_menu(teasers: list[Link]) -> Iterator[Link]:
    """A block's heading may pass for a teaser. A first look follows no teaser, and would miss its column."""
    folders = {link.url.rstrip("/").rpartition("/")[0] + "/" for link in teasers}
    for link in teasers:
        yield replace(link, role="menu", date=None) if is_column_name(link.label) or link.url in folders else link


def _columns_elsewhere(page: ParsedPage, pattern: Link, scope: Scope) -> Iterator[Link]:
    """They aren't fetched, but the report names them."""
    for anchor in anchors(page):
        is_column = anchor.href.startswith(("http", "//")) and is_column_name(label := anchor.label)
        if is_column and (url := web_address(page, anchor.href)) and not scope.on_site(url):
            yield replace(pattern, url=url, label=label)


def _frames(page: ParsedPage, came: Link, scope: Scope) -> Iterator[Link]:
    urls = list(filter(scope.on_site, frames(page)))
    # A row's page that is only a frame has its article inside.
    role = came.role if came.row and len(urls) == 1 else "frame"
    return (replace(came, url=url, role=role, found_on=page.url or "", hops=came.hops + 1) for url in urls)


def _is_pager(label: str) -> bool:
    is_year = label.isdecimal() and 1990 <= int(label[:5]) <= 2100  # a link to a year's archive
    return is_label(label, "paging") or (bool(_PAGE_NUMBER.fullmatch(label)) and not is_year)
