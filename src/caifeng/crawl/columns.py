"""Turning a column's pages: each page's rows, and whether to go on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise
from typing import Any

from caifeng.crawl.frontier import Entry, Link
from caifeng.crawl.quick import stop_at, whole_of
from caifeng.crawl.scope import is_too_old
from caifeng.crawl.work import Work
from caifeng.extract.editions import Sheet, edition_day, on_day
from caifeng.extract.links import is_label
from caifeng.records import Listing, Row
from caifeng.urls import digest, page_key, site_of

_OLD_PAGES = 2  # one page of old rows may still be followed by a new row that is out of order


class Columns:
    def __init__(self, work: Work) -> None:
        self._work = work
        self._titles: set[int] = set()  # of every row met: addresses alone may be new each time
        self._rows: dict[str, set[str]] = defaultdict(set)  # of each column, in this run
        self._pages: dict[str, dict[str, Entry]] = defaultdict(dict)
        for entry in work.agenda.entries.values():
            if entry.in_run and entry.state != "waiting" and "rows" in entry.facts:
                self._rows[entry.facts["column"]].update(entry.facts["rows"])
                self._pages[entry.facts["column"]][entry.key] = entry

    @property
    def row_count(self) -> int:
        return len(self._titles)

    def adds_to(self, column: str, listing: Listing) -> bool:
        return any(page_key(row.url) not in self._rows[column] for row in listing.items)

    def ended(self, entry: Entry, listing: Listing) -> Listing:
        """A last page alone can't tell that the rows which it counts were all on the pages before it."""
        if listing.has_more and listing.total and not (listing.next or listing.step) and entry.link.role == "next":
            seen = self._rows[entry.link.column].union(page_key(row.url) for row in listing.items)
            return replace(listing, has_more=len(seen) < listing.total)
        return listing

    def turn(self, entry: Entry, listing: Listing, marks: Iterable[str] = ()) -> Link | None:
        """Offer a list page's rows and next page. Returns the pattern for its numbered pages, unless paging ends.

        `marks` stand for rows that have no address.
        """
        came = entry.link
        column, name = (came.column, came.column_name) if came.role in ("next", "page") else _heading(entry, listing)
        keys = {page_key(row.url) for row in listing.items}
        # A site that ignores the page number gives its first page again and again.
        is_stuck = came.role == "next" and keys == self._rows[column] and (listing.total or 0) > len(keys) > 0
        idle = 0 if (seen := keys.union(marks)) - self._rows[column] else came.idle + 1
        self._rows[column] |= seen
        known = self.row_count
        self._titles.update(hash((row.title, row.date)) for row in listing.items)
        if self.row_count > known:
            entry.link = came = replace(came, hops=0)  # no trap has new rows to show
        has_news = any(key not in self._work.agenda.entries for key in keys)
        most = self._work.limits.pages_without_new_links
        if is_past := self._is_past_since(listing.items):
            idle = max(came.idle + 1, most - _OLD_PAGES + 1)
        is_cut = is_stuck or (listing.has_more and not (listing.next or listing.step or is_past))
        entry.facts = list_facts(column, name, listing) | {"cut": is_cut}
        self._pages[column][entry.key] = entry
        paging = Link(
            "", "page", "", None, _address(entry), column, name, came.depth, came.hops, idle, score=entry.score
        )
        self._work.offer(row_links(listing.items, replace(deeper(entry), role="row", column=column, column_name=name)))
        if idle >= most:
            return None
        if url := listing.next or (listing.step and listing.step.url):
            whole = None if entry.items else whole_of(self._work, column)
            pages = [page for page in self._pages[column].values() if page is not entry and "rows" in page.facts]
            if whole and whole.has_nothing_beyond([*pages, entry], self._rows[column]):
                stop_at(self._work, entry, whole, self._rows[column], len(pages) + 1)
                return None
            following = replace(paging, url=url, role="next", step=None if listing.next else listing.step)
            self._work.offer([following])
            if has_news:
                self._work.agenda.refresh(following)
            return None if whole else paging
        return paging

    def turn_sheet(self, entry: Entry, sheet: Sheet) -> None:
        """A printed page is a column across all the days; the day's first leads to the day before."""
        came, name = entry.link, sheet.name or entry.link.label
        column = digest(name.encode())
        entry.facts = list_facts(column, name, Listing(sheet.rows))
        self._work.offer(row_links(sheet.rows, replace(deeper(entry), role="row", column=column, column_name=name)))
        same_day = Link("", "edition", date=sheet.day, found_on=entry.address, depth=came.depth, hops=came.hops)
        self._work.offer(replace(same_day, url=url, label=label) for url, label in sheet.sheets)
        self.day_before(replace(same_day, url=sheet.sheets[0][0]), idle=0)
        if sheet.earlier:  # it may lie beyond a gap that is longer than the days tried
            self._work.offer([replace(same_day, url=sheet.earlier, date=edition_day(sheet.earlier))])

    def day_before(self, link: Link, idle: int) -> None:
        if link.date and idle < self._work.limits.days_without_edition:
            day = link.date - timedelta(days=1)
            self._work.offer([replace(link, url=on_day(link.url, day), label="", date=day, idle=idle + 1)])

    def _is_past_since(self, rows: list[Row]) -> bool:
        """Whether every row is too old, in a list that runs from new to old."""
        if not rows or not all(is_too_old(row.date, self._work.options) for row in rows):
            return False
        steps = list(pairwise((row.date or date.min).toordinal() for row in rows))
        return sum(a < b for a, b in steps) <= sum(a > b for a, b in steps)


def deeper(entry: Entry) -> Link:
    """The pattern for a link that is one click on from this entry."""
    return Link(
        "", "link", found_on=_address(entry), depth=entry.link.depth + 1, hops=entry.link.hops + 1, score=entry.score
    )


def row_links(rows: Iterable[Row], pattern: Link) -> Iterator[Link]:
    for row in rows:
        if row.url.lower().startswith(("http://", "https://")) and site_of(row.url):
            yield replace(pattern, url=row.url, label=row.title, date=row.date, detail=row.detail, content=row.content)


def list_facts(column: str, name: str, listing: Listing) -> dict[str, Any]:
    rows = listing.items
    return {
        "column": column,
        "name": name,
        "rows": sorted({page_key(row.url) for row in rows}),
        # By what a reader sees: under a session id, the same rows have new addresses each time.
        "opening": digest(ascii([(row.title, row.date) for row in rows]).encode()) if rows else "",
        "newest": max((row.date.isoformat()[:10] for row in rows if row.date), default=""),
        "total": listing.total,
        "page_count": listing.page_count,
    }


def _address(entry: Entry) -> str:
    return entry.link.step.base if entry.link.step else entry.address or entry.link.url


def _heading(entry: Entry, listing: Listing) -> tuple[str, str]:
    came = entry.link
    label = came.label if came.role in ("menu", "frame") and not is_label(came.label, "more") else ""
    return entry.key, listing.column or label
