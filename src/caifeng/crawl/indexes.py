"""What lists a site's pages without being one: feeds, sitemaps, JSON, and scripts that write menus."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from caifeng.crawl.columns import Columns, deeper, row_links
from caifeng.crawl.fetcher import Fetcher
from caifeng.crawl.frontier import Entry, Link
from caifeng.crawl.scope import Scope
from caifeng.crawl.visit import Arrival
from caifeng.crawl.work import Work
from caifeng.extract.feeds import Sitemap, feed_addresses, read_feed, read_sitemap
from caifeng.extract.json_lists import Recipe, first_step
from caifeng.extract.links import is_file, web_address, written_anchors
from caifeng.extract.page import ParsedPage, decode
from caifeng.extract.steps import read_step
from caifeng.net.client import Call
from caifeng.records import Listing, Problem
from caifeng.urls import origin_of, page_key, site_of


class Indexes:
    def __init__(self, work: Work, fetcher: Fetcher, columns: Columns) -> None:
        self._work = work
        self._fetcher = fetcher
        self._columns = columns

    def call(self, url: str) -> Call:
        limits = self._work.limits
        return Call(url, limits.sitemap_bytes, limits.page_seconds, "sitemap_bytes")

    def look_for(self, entry: Entry, page: ParsedPage) -> None:
        """Offer the feeds and sitemaps of a whole site: they reach articles that no list links to."""
        sitemaps = self._fetcher.robots.sitemaps(entry.address) or [f"{origin_of(entry.address)}/sitemap.xml"]
        urls = filter(self._work.is_on_site, (*feed_addresses(page), *sitemaps))
        self._work.offer(replace(deeper(entry), url=url, role="index", depth=0) for url in urls)

    def take_start(self, entry: Entry, arrival: Arrival) -> bool:
        """Whether the source's own address is a feed, a sitemap or a JSON list."""
        work = self._work
        if not arrival.content or (arrival.page and b"<html" in arrival.content[:2048].lower()):
            return False
        sites = list(dict.fromkeys((site_of(work.target.url), site_of(arrival.url))))
        if listing := read_feed(arrival.content, arrival.url, work.target.zone, work.limits) or self._json(arrival):
            work.site.scope = Scope(sites, None)
            self._columns.turn(entry, listing)
        elif sitemap := read_sitemap(arrival.content, arrival.url, work.limits):
            work.site.scope = Scope(sites, None)
            self._offer_sitemap(entry, sitemap)
        else:
            return False
        work.keep_site()
        self._done(entry, arrival)
        return True

    def take(self, entry: Entry, arrival: Arrival) -> None:
        work = self._work
        if feed := read_feed(arrival.content, arrival.url, work.target.zone, work.limits):
            if entry.link.role == "next":
                self._columns.turn(entry, feed)
            else:
                links = row_links(feed.items, replace(deeper(entry), role="teaser"))
                work.offer(link for link in links if work.is_on_site(link.url))
        elif sitemap := read_sitemap(arrival.content, arrival.url, work.limits):
            self._offer_sitemap(entry, sitemap)
        elif b"document.write" in arrival.content and not arrival.page:
            self._offer_menu(entry, decode(arrival.content))
        self._done(entry, arrival)

    def _done(self, entry: Entry, arrival: Arrival) -> None:
        entry.kind = "index"
        self._work.settle_unarchived(entry, arrival.content)

    def _json(self, arrival: Arrival) -> Listing | None:
        work = self._work
        step = first_step(Recipe.stated(**{"list_url": arrival.url} | work.target.json_list), arrival.url)
        try:
            return read_step(arrival.content, step, work.target.zone, work.limits)
        except Problem:
            return None

    def _offer_sitemap(self, entry: Entry, sitemap: Sitemap) -> None:
        work, came = self._work, entry.link
        pages = (url for url in sitemap.pages if work.is_on_site(url) and not is_file(url))
        work.offer(self._dated(deeper(entry), pages, sitemap))
        if sitemap.sitemaps and came.idle >= work.limits.sitemap_depth:
            raise Problem("page.limit", name="sitemap_depth", value=work.limits.sitemap_depth)
        inner = replace(came, role="index", found_on=came.url, idle=came.idle + 1, parent=entry.key)
        work.offer(self._dated(inner, filter(work.is_on_site, sitemap.sitemaps), sitemap))

    def _dated(self, pattern: Link, urls: Iterable[str], sitemap: Sitemap) -> Iterator[Link]:
        """What was last changed before `since` carries that day, and so is skipped unless another link leads to it."""
        since = self._work.options.since
        for url in urls:
            day = sitemap.changed.get(url)
            if not (since and day and (since - day).days > 1):  # a day's slack, for the sitemap's time zone
                yield replace(pattern, url=url, date=None)
            elif page_key(url) not in self._work.agenda.entries:
                yield replace(pattern, url=url, date=day)

    def _offer_menu(self, entry: Entry, script: str) -> None:
        scope = self._work.site.scope
        host_page = ParsedPage("", entry.link.found_on)  # a written link is relative to the page, not to the script
        for anchor in written_anchors(script):
            if (url := web_address(host_page, anchor.href)) and not is_file(url) and scope and scope.covers(url):
                self._work.offer([replace(deeper(entry), url=url, role="menu", label=anchor.label)])
