"""One page's records, from a file or an address, with nothing stored."""

from functools import partial

from caifeng.crawl.fetcher import Download, Fetcher
from caifeng.crawl.frontier import Entry, HostMemory, Link
from caifeng.crawl.harvest import Harvester, row_record
from caifeng.crawl.options import Options, Settings
from caifeng.crawl.pace import Pace
from caifeng.crawl.reasons import NOT_CONTENT
from caifeng.crawl.scope import is_root
from caifeng.crawl.site import Site
from caifeng.crawl.visit import Visitor
from caifeng.extract.events import load_event_words
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import read_page
from caifeng.records import Problem, Record


def fetch_page(address: str, settings: Settings, memory: HostMemory) -> ParsedPage:
    from caifeng.crawl.spider import with_downloads

    return with_downloads(partial(_fetch, address, settings, memory), settings)


async def _fetch(address: str, settings: Settings, memory: HostMemory, download: Download) -> ParsedPage:
    fetcher = Fetcher(address, Options(own_host=True), settings, download, Pace(memory, settings.limits), memory)
    try:
        arrival = await Visitor(fetcher, settings.limits).open(Entry("", Link(address, "start")), lambda _url: True)
    finally:
        await fetcher.close()
    if not arrival.page:
        raise Problem("page.not_a_page")
    return arrival.page


def page_records(page: ParsedPage, settings: Settings) -> tuple[str, list[Record]]:
    """The page's kind, and its records: a list's are its rows."""
    reading = read_page(page, is_home=page.url is not None and is_root(page.url))
    if reading.kind in NOT_CONTENT or reading.kind == "shell":
        raise Problem(NOT_CONTENT.get(reading.kind, "page.needs_browser"))
    if listing := reading.listing:
        links = (Link(row.url, "row", row.title, row.date, column_name=listing.column or "") for row in listing.items)
        return reading.kind, [row_record(link, link.url) for link in links]
    entry = Entry("", Link(page.url or "", "start"), address=page.url or "")
    return reading.kind, Harvester([], Site(), load_event_words(settings.vocabulary)).records(entry, page, reading)
