"""Keeping the maps that pages list, and going on from such a page."""

from dataclasses import replace

from caifeng.crawl.columns import deeper
from caifeng.crawl.frontier import Entry, Link
from caifeng.crawl.maps.services import service_links_to
from caifeng.crawl.maps.values import DEAD, Description, description, file_record, fullest
from caifeng.crawl.work import Work
from caifeng.extract.lists import read_listing
from caifeng.extract.maps.pages import heading_of, maps_on, service_links, without_maps
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import Reading
from caifeng.records import ListedMap, Note
from caifeng.text.places import gazetteer
from caifeng.urls import without_tracking

LISTED = Note("page.map_listed")


def sift(work: Work, entry: Entry, page: ParsedPage, reading: Reading) -> tuple[Reading, list[ListedMap]]:
    """The page's reading without its maps, and those. An article that is on record stays one."""
    maps = maps_on(page, work.target.places)
    return without_maps(reading, maps) if maps and not entry.fingerprint else reading, maps


def shelve(work: Work, entry: Entry, page: ParsedPage, maps: list[ListedMap]) -> None:
    if not (maps or entry.maps):
        return
    heading, address = heading_of(page), without_tracking(entry.address)
    pattern = Link("", "map", found_on=address, depth=entry.link.depth)
    links = {(link := replace(pattern, url=each.url, label=each.title)).key: (link, each) for each in maps}
    before, entry.maps = entry.maps, list(links)
    if not work.options.keeps("map"):
        return
    for link, found in links.values():
        _describe(work, _file(work, link), entry, description(found, address, heading))
    for key in set(before).difference(links):
        if file := work.agenda.entries.get(key):
            _describe(work, file, entry, None)


def _file(work: Work, link: Link) -> Entry:
    """A new file costs no request, unless files are saved."""
    if known := work.agenda.entries.get(link.key):
        return known
    file = work.agenda.offer(link)
    file.kind = "map"
    if not work.options.files:
        work.agenda.settle(file, "skipped", LISTED)
    return file


def _describe(work: Work, file: Entry, page: Entry, about: Description | None) -> None:
    descriptions = file.facts.setdefault("descriptions", {})
    if descriptions.get(page.key) == about and not page.reread:
        return
    if about:
        descriptions[page.key] = about
    else:
        descriptions.pop(page.key, None)
    file.facts["unlisted"] = None if descriptions else work.began.timestamp()
    keep_file(work, file)


def keep_file(work: Work, file: Entry) -> None:
    descriptions, flags = file.facts["descriptions"], [DEAD] if file.withdrawn else []
    records = [file_record(fullest(descriptions), gazetteer(work.target.places), flags)] if descriptions else []
    work.agenda.batch.records[file.key] = records
    work.agenda.batch.entries[file.key] = file


class Onward:
    """Offers the services that a page links to, and an index page's next page."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._turned: set[tuple[str, int]] = set()

    def follow(self, entry: Entry, page: ParsedPage, reading: Reading) -> None:
        if self._work.options.keeps("map") and self._work.is_on_site(entry.address):
            for url in service_links(page):
                self._work.offer(service_links_to(url, deeper(entry)))
            if entry.maps and reading.kind != "article" and not reading.listing:
                self._turn(entry, page)

    def _turn(self, entry: Entry, page: ParsedPage) -> None:
        came = entry.link
        column = came.column if came.role == "next" else entry.key
        if (shown := (column, hash(tuple(entry.maps)))) in self._turned:
            return  # a site that is asked for a page past its last gives that again
        self._turned.add(shown)
        listing = read_listing(page)
        if listing.next:
            self._work.offer([Link(listing.next, "next", "", None, entry.address, column, "", came.depth, came.hops)])
        elif listing.has_more or listing.step:
            entry.facts["more_maps"] = True
