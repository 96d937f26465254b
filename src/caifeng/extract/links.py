"""Where a page leads: its links and frames, and the target of a page that only redirects."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from selectolax.lexbor import LexborNode

from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("links")
_FILE = re.compile(rf"\.{any_of(_WORDS['files'])}$", re.I)
_ACTION = re.compile(any_of(_WORDS["actions"]), re.I)
_OTHER_SCHEME = re.compile(r"(?!https?:)[a-z][a-z\d+.-]*:", re.I)
_REFRESH = re.compile(r"\s*(\d+)[\d.]*\s*[;,]\s*(?:url\s*=\s*)?['\"]?([^'\"]+)", re.I)
_SCRIPT_REDIRECT = re.compile(
    r"""location(?:(?:\.href)?\s*=|\.(?:replace|assign)\s*\()\s*['"]([^'"\s]+)['"]\s*(?![\s+])"""
)
_DEVICE_TEST = re.compile(r"(?i)userAgent|mobile|android|iphone|screen\.width")
_STUB_TEXT = 200  # characters: "redirecting, click here" and no more
_STUB_LINKS = 3
_LONGEST_REFRESH = 100  # seconds; a longer one is a page that keeps itself fresh


class Anchor(NamedTuple):
    href: str
    node: LexborNode

    @property
    def label(self) -> str:
        return " ".join((self.node.text() or self.node.attrs.get("title") or "")[:400].split())[:200]


def anchors(page: ParsedPage) -> Iterator[Anchor]:
    """Each link as it is written: resolving one costs more than all the rest, so callers skip known ones first."""
    for node in page.tree.css("a[href], area[href]"):
        yield Anchor(node.attrs.get("href") or "", node)
    for node in page.tree.css("frame[src], iframe[src]"):
        yield Anchor(node.attrs.get("src") or "", node)


def web_address(page: ParsedPage, href: str) -> str | None:
    """The absolute address of a link that a crawler may follow."""
    href = href.strip().replace("\\", "/")
    if not href or href[0] == "#" or _OTHER_SCHEME.match(href) or _ACTION.search(href) or "{{" in href or "${" in href:
        return None
    url = page.resolve(href)
    return url if url and url.lower().startswith(("http://", "https://")) else None


def with_encoded_query(url: str, encoding: str) -> str:
    """A browser sends a query's Chinese in the encoding of the page that holds the link."""
    path, mark, query = url.partition("?")
    return path + mark + re.sub(r"[^\0-\x7f]+", lambda run: quote(run[0], encoding=encoding, errors="replace"), query)


def is_file(url: str) -> bool:
    return bool(_FILE.search(url.partition("?")[0].partition("#")[0]))


def is_label(label: str, meaning: str) -> bool:
    """Whether a link's text is one of the vocabulary's words for `home`, `more` or `paging`."""
    return re.sub(r"[\W_]", "", label).lower() in _WORDS[meaning]


def stub_target(page: ParsedPage) -> str | None:
    """Where a page that only redirects sends the browser."""
    refresh = _REFRESH.match(page.meta.get("refresh", ""))
    if refresh and int(refresh[1][:6]) < _LONGEST_REFRESH and not page.tree.css_first("noscript meta[http-equiv]"):
        return web_address(page, refresh[2]) if int(refresh[1][:6]) == 0 or _is_bare(page) else None
    if "location" not in page.markup or not _is_bare(page):
        return None
    code = [node.text() for node in page.tree.css("script")]
    code += [node.attrs.get("onload") or "" for node in page.tree.css("body[onload]")]
    for script in code:
        targets = _SCRIPT_REDIRECT.findall(script)
        if _DEVICE_TEST.search(script):
            targets = targets[1:]  # the phone's branch comes first; an `else` holds the desktop's
        if targets and "document.cookie" not in script:
            return web_address(page, targets[-1])
    return None


def _is_bare(page: ParsedPage) -> bool:
    body = page.tree.body
    if body is None or len(body.css("a[href]")) > _STUB_LINKS:
        return False
    hidden = sum(len(node.text(strip=True)) for node in body.css("script, style"))
    return len(body.text(strip=True)) - hidden <= _STUB_TEXT
