"""What a crawled page has of maps, and what is left of its reading without them."""

import re
from dataclasses import replace
from functools import lru_cache

from caifeng.extract.links import is_file, web_address
from caifeng.extract.maps.addresses import service_addresses
from caifeng.extract.maps.hints import may_list_maps
from caifeng.extract.maps.words import FORMATS, TITLE_PARTS
from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import Reading
from caifeng.records import Article, ListedMap, Row

_MARKS_OF_SERVICES = ("wms", "wfs", "wcs", "wmts", "/ows", "/rest/services", "request=", "mapserv")
_MARK_OF_FILES = re.compile(rf"\.(?:{'|'.join(FORMATS)}|json)|download")
_WRITTEN = re.compile(r"https?://[!#-&(-;=?-~]+")
_SERIES = 3  # maps; fewer, on a page with a date, are what a piece of news is about


def maps_on(page: ParsedPage, place_changes: str = "") -> list[ListedMap]:
    if not _MARK_OF_FILES.search(" ".join(_hrefs(page)).lower()) or not may_list_maps(page):
        return []
    from caifeng.extract.maps.index_pages import listed_maps  # most crawls never need its patterns compiled

    return listed_maps(page, place_changes)


def service_links(page: ParsedPage) -> list[str]:
    """The addresses that look like a service's, whether linked or written out to be copied."""
    hrefs = _hrefs(page)
    if not _may_name_service(" ".join([*hrefs, *_WRITTEN.findall(page.markup)])):
        return []
    hrefs = [*hrefs, *_written_addresses(page)]
    urls = (web_address(page, href) for href in dict.fromkeys(hrefs) if _may_name_service(href))
    return [url for url in urls if url and service_addresses(url)]


def _written_addresses(page: ParsedPage) -> list[str]:
    """Not those in scripts, which are of the base maps that any site may embed."""
    tree = page.tree.clone()
    tree.strip_tags(["script", "style", "a"])
    texts = [
        tree.text(separator=" "),
        *(node.attrs.get("value") or "" for node in tree.css("input:not([type=hidden])")),
    ]
    return [url.rstrip(".,;:)") for url in _WRITTEN.findall(" ".join(texts))]


def _may_name_service(text: str) -> bool:
    return any(map(text.lower().__contains__, _MARKS_OF_SERVICES))


@lru_cache(maxsize=1)
def _hrefs(page: ParsedPage) -> list[str]:
    """One pass over the links spares most pages any other."""
    return [node.attrs.get("href") or "" for node in page.tree.css("a[href]")]


def without_maps(reading: Reading, maps: list[ListedMap]) -> Reading:
    """An index page is no article, and its files are no column's rows."""
    if reading.kind == "article" and reading.article and _is_news(reading.article, maps):
        return reading
    urls = {each.url for each in maps}
    listing, rows = reading.listing, _other_rows(reading.rows, urls)
    if listing and 2 * len(others := _other_rows(listing.items, urls)) > len(listing.items):
        return replace(reading, listing=replace(listing, items=others, total=None), rows=rows)
    if reading.kind == "home":
        return Reading("home", rows=[row for row in rows if not is_file(row.url)])
    return Reading("list")


def _is_news(article: Article, maps: list[ListedMap]) -> bool:
    listed = sum(map(len, {f"{each.title} {each.description or ''}" for each in maps}))
    return article.published is not None and (len(maps) < _SERIES or 2 * listed < len(article.body))


def _other_rows(rows: list[Row], urls: set[str]) -> list[Row]:
    return [row for row in rows if row.url.partition("#")[0] not in urls]


def heading_of(page: ParsedPage) -> str:
    headings = (" ".join(node.text().split()) for node in page.tree.css("h1"))
    title = node.text() if (node := page.tree.css_first("title")) else ""
    first = TITLE_PARTS.split(" ".join(title.split()))[0].strip()
    return next((heading for heading in headings if heading and heading in first), first)
