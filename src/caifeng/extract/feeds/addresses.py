"""The feeds that a page offers."""

from collections.abc import Iterator

from caifeng.extract.links import anchors, web_address
from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import load

_WORDS = load("feeds")
_PAGES = (".html", ".htm", ".shtml")


def feed_addresses(page: ParsedPage) -> list[str]:
    """Declared feeds first, then plain links to feeds."""
    offered = (*_declared(page), *_linked(page))
    hrefs = (
        href for href, label in offered if not any(word in f"{href} {label}".lower() for word in _WORDS["comments"])
    )
    return list(dict.fromkeys(filter(None, (web_address(page, href) for href in hrefs))))


def _declared(page: ParsedPage) -> Iterator[tuple[str, str]]:
    for node in page.tree.css("link[rel~=alternate i][href]"):
        if (node.attrs.get("type") or "").partition(";")[0].strip().lower() in _WORDS["types"]:
            yield node.attrs.get("href") or "", node.attrs.get("title") or ""


def _linked(page: ParsedPage) -> Iterator[tuple[str, str]]:
    for anchor in anchors(page):
        path = anchor.href.partition("?")[0].lower().rstrip("/")
        is_named = path.rpartition("/")[2] in _WORDS["files"] or path.endswith((".rss", ".atom"))
        is_filed = path.endswith(".xml") and any(f"/{folder}/" in f"/{path}" for folder in _WORDS["files"])
        # A page called RSS explains feeds, or lists them.
        if is_named or is_filed or (not path.endswith(_PAGES) and anchor.label.lower() in _WORDS["labels"]):
            yield anchor.href, anchor.label
