"""Where a page leads: its links and frames, and the target of a page that only redirects."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from caifeng.extract.letters import letters
from caifeng.extract.outline.scripts import clicked_address
from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import any_of, load
from caifeng.urls import is_route, site_of

_WORDS = load("links")
_FILE = re.compile(rf"\.{any_of(_WORDS['files'])}$", re.I)
_ACTION = re.compile(any_of(_WORDS["actions"]), re.I)
_LIBRARY = re.compile(any_of(_WORDS["libraries"]), re.I)
_NO_MENU = re.compile(any_of([*_WORDS["libraries"], *_WORDS["programs"]]), re.I)
_COLUMN = re.compile(any_of(_WORDS["columns"]), re.I)
_ACTION_LABEL = re.compile(any_of(_WORDS["action_labels"]), re.I)
_ADDRESS = re.compile(r"(?:https?:/|\.{0,2})/\S+|\S+\.(?:s?html?|aspx?|jsp|php)(?:\?\S*)?", re.I)
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_LITERAL = re.compile(_STRING)
_WRITE = re.compile(rf"document\.write(?:ln)?\s*+\(((?:\s*+\+?\s*+(?:{_STRING}))++)")
_ESCAPE = re.compile(r"\\(.)")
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
    yield from _anchors_in(page.tree)
    if "document.write" in page.markup:
        for script in page.declared("script"):
            yield from written_anchors(script.text())


def written_anchors(script: str) -> Iterator[Anchor]:
    """The links of a menu that a script writes, read from its string literals."""
    if "document.write" in script and "href" in script:
        markup = "".join(_ESCAPE.sub(r"\1", literal[1:-1]) for literal in _written_literals(script))
        yield from _anchors_in(ParsedPage(markup).tree)


def _written_literals(script: str) -> Iterator[str]:
    for call in _WRITE.finditer(script):
        yield from _LITERAL.findall(call[1])


def _anchors_in(tree: LexborHTMLParser) -> Iterator[Anchor]:
    for node in tree.css("a[href], area[href], [onclick], option[value]"):
        attributes = node.attrs
        href = attributes.get("href") or ""
        if href and href != "#" and not href.lower().startswith("javascript:"):
            yield Anchor(href, node)
        elif node.tag == "option":
            if _ADDRESS.fullmatch(value := attributes.get("value") or ""):
                yield Anchor(value, node)
        elif address := clicked_address(f"{attributes.get('onclick') or ''} {href}"):
            yield Anchor(address, node)


def frames(page: ParsedPage) -> list[str]:
    sources = (node.attrs.get("src") or "" for node in page.tree.css("frame[src], iframe[src]"))
    return [url for source in sources if (url := web_address(page, source)) and not is_file(url)]


def own_scripts(page: ParsedPage) -> list[str]:
    """The script files of the page's own site, but for well-known libraries."""
    sources = (node.attrs.get("src") or "" for node in page.declared("script"))
    urls = (web_address(page, source) for source in sources if not _LIBRARY.search(source))
    return [url for url in urls if url and site_of(url) == site_of(page.base)]


def menu_scripts(page: ParsedPage) -> list[str]:
    """Script files that may write a menu into the place where they stand."""
    sources = (node.attrs.get("src") or "" for node in page.declared("script") if node.parent != page.tree.head)
    return [url for source in sources if not _NO_MENU.search(source) and (url := web_address(page, source))]


def web_address(page: ParsedPage, href: str) -> str | None:
    """The absolute address of a link that a crawler may follow."""
    href = href.strip().replace("\\", "/")
    if href.startswith("#") and not is_route(href[1:]):
        return None
    if not href or _OTHER_SCHEME.match(href) or _ACTION.search(href) or "{{" in href or "${" in href:
        return None
    url = page.resolve(href)
    return url if url and url.lower().startswith(("http://", "https://")) and site_of(url) else None


def is_file(url: str) -> bool:
    return bool(_FILE.search(url.partition("?")[0].partition("#")[0]))


def is_label(label: str, meaning: str) -> bool:
    """Whether a link's text is one of the vocabulary's words for `home`, `more` or `paging`."""
    return letters(label) in _WORDS[meaning]


def is_action_label(label: str) -> bool:
    """Whether a click on it may do something, rather than show something."""
    return bool(_ACTION_LABEL.search(label))


def promises_articles(label: str) -> bool:
    """Whether a menu link's text sounds like a column of news or events."""
    return bool(_COLUMN.search(label))


def is_column_name(label: str) -> bool:
    """As `promises_articles`, for a link that may also be a headline or another site's name."""
    return (
        len(label) <= (14 if label.isascii() else 4)
        and promises_articles(label)
        and not is_label(label, "more")
        and "网" not in label
    )


def stub_target(page: ParsedPage) -> str | None:
    """Where a page that only redirects sends the browser."""
    refresh = _REFRESH.match(page.meta.get("refresh", ""))
    if refresh and int(refresh[1][:6]) < _LONGEST_REFRESH and not page.tree.css_first("noscript meta[http-equiv]"):
        return web_address(page, refresh[2]) if int(refresh[1][:6]) == 0 or _is_bare(page) else None
    if "location" not in page.markup or not _is_bare(page):
        return None
    code = [node.text() for node in page.declared("script")]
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
