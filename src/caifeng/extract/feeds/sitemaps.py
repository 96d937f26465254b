"""Sitemaps and their indexes. `lastmod` is when a page was rebuilt: it was published then at the latest."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date

from lxml import etree

from caifeng.extract.ampersands import escape_bare_ampersands
from caifeng.extract.json_lists.data import text_of
from caifeng.extract.json_lists.templates import absolute
from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Problem

_GZIP = b"\x1f\x8b"
_ROOT = re.compile(r"<(?:\w+:)?(?:urlset|sitemapindex)[\s>/]")
_ADDRESS = re.compile(r"https?://\S+")
_UNCLOSED_TAG = re.compile(r"<(?![!?])(?=[^<>]*(?:<|\Z))")
_PROLOG = 8192
_LISTED = ("url", "sitemap")
_FIRST_YEAR = 1995  # a template writes an empty time as 1970


@dataclass(frozen=True, slots=True)
class Sitemap:
    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)
    changed: dict[str, date] = field(default_factory=dict, compare=False)  # by address, where it is stated


def read_sitemap(content: bytes, url: str, limits: Limits = DEFAULTS) -> Sitemap | None:
    """The addresses in a sitemap, or None if this is not one."""
    content = _inflated(content, limits.sitemap_bytes) if content.startswith(_GZIP) else content
    if len(content) > limits.sitemap_bytes:
        raise Problem("page.limit", name="sitemap_bytes", value=limits.sitemap_bytes)
    text = text_of(content)
    root = _ROOT.search(text, 0, _PROLOG)
    if root is None:
        return _plain_text(text)
    found = list(_locations(text[root.start() :], limits))  # without the prolog, so that there is no DTD
    pages, sitemaps = ([href for parent, href, _ in found if parent == kind] for kind in ("url", "sitemap"))
    changed = {address: day for _, href, day in found if day for address in _addresses(url, [href])}
    return Sitemap(_addresses(url, pages), _addresses(url, sitemaps), changed)


def _inflated(content: bytes, most: int) -> bytes:
    """At most one byte over the limit is inflated. A damaged file gives nothing."""
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(content)) as file:
            return file.read(most + 1)
    except (OSError, EOFError, zlib.error):
        return b""


def _plain_text(text: str) -> Sitemap | None:
    lines = [line for line in map(str.strip, text.splitlines()) if line and not line.startswith("#")]
    pages = [line for line in lines if _ADDRESS.fullmatch(line)]
    return Sitemap(list(dict.fromkeys(pages))) if 2 * len(pages) > len(lines) else None


def _locations(text: str, limits: Limits) -> Iterator[tuple[str, str, date | None]]:
    """Each `loc` with its parent's name and `lastmod`. That of a picture or a video has another parent."""
    text = escape_bare_ampersands(text)
    # The parser would hold a run of tags with no > back, and then nest them all before the depth is checked.
    stream = io.BytesIO(_UNCLOSED_TAG.sub("&lt;", text).encode())
    events = etree.iterparse(stream, ("start", "end"), resolve_entities=False, no_network=True, recover=True)
    names: list[str] = []
    hrefs: list[str] = []
    day = None
    for event, element in events:
        if event == "start":
            names.append(str(element.tag).rpartition("}")[2].rpartition(":")[2])
            if len(names) > limits.data_depth:
                raise Problem("page.limit", name="data_depth", value=limits.data_depth)
            continue
        name = names.pop()
        if name in _LISTED:
            yield from ((name, href, day) for href in hrefs)
            hrefs, day = [], None
        elif name == "loc" and names and names[-1] in _LISTED and element.text:
            hrefs.append(element.text)
        elif name == "lastmod":
            day = _day(element.text or "")
        element.clear()
    if names and names[-1] in _LISTED:  # the file is cut off
        yield from ((names[-1], href, None) for href in hrefs)


def _day(text: str) -> date | None:
    try:
        day = date.fromisoformat(text.strip()[:10])
    except ValueError:
        return None
    return day if day.year >= _FIRST_YEAR else None


def _addresses(base: str, hrefs: Iterable[str]) -> list[str]:
    urls = (href if _ADDRESS.fullmatch(href) else absolute(base, href) for href in map(str.strip, hrefs) if href)
    return list(dict.fromkeys(filter(None, urls)))
