"""Sitemaps and their indexes. `lastmod` is not read: it is when a page was rebuilt, not when it was published."""

import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lxml import etree

from caifeng.extract.json_lists.data import text_of
from caifeng.extract.json_lists.templates import absolute
from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Problem

_GZIP = b"\x1f\x8b"
_ROOT = re.compile(r"<(?:\w+:)?(?:urlset|sitemapindex)[\s>/]")
_ADDRESS = re.compile(r"https?://\S+")
_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)", re.S)
_PROLOG = 8192


@dataclass(frozen=True, slots=True)
class Sitemap:
    pages: list[str] = field(default_factory=list)
    sitemaps: list[str] = field(default_factory=list)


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
    pages, sitemaps = ([href for parent, href in found if parent == kind] for kind in ("url", "sitemap"))
    return Sitemap(_addresses(url, pages), _addresses(url, sitemaps))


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


def _locations(text: str, limits: Limits) -> Iterator[tuple[str, str]]:
    """Each `loc` with its parent's name. That of a picture or a video has another parent."""
    # Sitemaps that are written by templates leave the & in their addresses bare.
    stream = io.BytesIO(_AMPERSAND.sub(lambda match: match[1] or "&amp;", text).encode())
    events = etree.iterparse(stream, ("start", "end"), resolve_entities=False, no_network=True, recover=True)
    names: list[str] = []
    for event, element in events:
        if event == "start":
            names.append(str(element.tag).rpartition("}")[2].rpartition(":")[2])
            if len(names) > limits.data_depth:
                raise Problem("page.limit", name="data_depth", value=limits.data_depth)
            continue
        if names.pop() == "loc" and names and element.text:
            yield names[-1], element.text
        element.clear()


def _addresses(base: str, hrefs: Iterable[str]) -> list[str]:
    urls = (href if _ADDRESS.fullmatch(href) else absolute(base, href) for href in map(str.strip, hrefs) if href)
    return list(dict.fromkeys(filter(None, urls)))
