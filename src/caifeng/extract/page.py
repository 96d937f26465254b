"""A page decoded and parsed once, for every extractor to read and none to change."""

import re
from functools import cached_property
from string import punctuation
from typing import Literal
from urllib.parse import quote, urljoin

from resiliparse.parse.encoding import bytes_to_str, detect_encoding
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from caifeng.extract.nesting import nests_deeper
from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Problem

_RAW_TEXT = ("script", "iframe", "textarea", "title", "style")
_LONG_TAG = 8192
_FLOODED_TAG = re.compile(r"""<[a-z][\w:-]*+(?:\s*+[\w:-]++(?:=(?:"[^"]*+"|'[^']*+'|\S*+))?+){300}""", re.I)
_SELF_CLOSED = re.compile(rf"(<({'|'.join(_RAW_TEXT)})\b[^<>]*+)(?<=/)>(?!</\2>)", re.I)


def decode(content: bytes) -> str:
    return bytes_to_str(content, _encoding(content))


def _encoding(content: bytes) -> str:
    return detect_encoding(content) or "utf-8"


def _parse(markup: str) -> LexborHTMLParser:
    return LexborHTMLParser(_without_attribute_floods(markup), options=LexborDocumentOptions.WO_EVENTS)


def _without_attribute_floods(markup: str) -> str:
    """Keep the first attributes of a tag that has thousands: the parser compares each with all the others."""
    kept, reached, searched = [], 0, 0
    for at in range(_LONG_TAG, len(markup), _LONG_TAG):
        if at > searched and markup.find(">", at, at + _LONG_TAG) < 0:
            opening = markup.rfind("<", searched, at)
            searched = end if (end := markup.find(">", at)) >= 0 else len(markup)
            if opening >= 0 and (flood := _FLOODED_TAG.match(markup, opening, searched)):
                kept.append(markup[reached : flood.end()])
                reached = searched
    return "".join([*kept, markup[reached:]]) if kept else markup


def _ends_unclosed(tree: LexborHTMLParser) -> bool:
    """Whether an element of raw text may have swallowed the rest of the page, as XHTML's <script/> does."""
    node = tree.body if tree.body and tree.body.last_child else tree.head
    while node is not None and node.tag not in _RAW_TEXT:
        node = node.last_child
    return node is not None and "</" in node.text()[-20:]


class ParsedPage:
    def __init__(self, page: bytes | str, url: str | None = None, limits: Limits = DEFAULTS) -> None:
        self.url = url
        self._content = page
        self._declared: dict[str, list[LexborNode]] = {}
        self.markup = page if isinstance(page, str) else decode(page)
        if nests_deeper(self.markup, limits.html_depth):
            raise Problem("limit.reached", name="html_depth", value=limits.html_depth)
        self.tree = _parse(self.markup)
        if _ends_unclosed(self.tree) and (mended := _SELF_CLOSED.sub(r"\1></\2>", self.markup)) != self.markup:
            self.tree = ParsedPage(mended, url, limits).tree

    @cached_property
    def base(self) -> str:
        href = next(filter(None, (element.attrs.get("href") for element in self.declared("base"))), "")
        return _join(self.url or "", href) or self.url or ""

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first non-empty content of each meta tag, by its lower-case name."""
        found: dict[str, str] = {}
        for element in self.declared("meta"):
            tag = element.attributes
            name = tag.get("name") or tag.get("property") or tag.get("itemprop") or tag.get("http-equiv")
            if name and (content := (tag.get("content") or "").strip()):
                found.setdefault(name.lower(), content)
        return found

    def declared(self, tag: Literal["base", "meta", "script"]) -> list[LexborNode]:
        """The elements of this tag, wherever a broken head has left them."""
        if tag not in self._declared:
            self._declared[tag] = self.tree.tags(tag)
        return self._declared[tag]

    def resolve(self, href: str) -> str | None:
        """The address that a link on this page means, or None if it is malformed."""
        return _join(self.base, href if href.isascii() else self._with_encoded_query(href))

    def _with_encoded_query(self, href: str) -> str:
        """A browser sends a query's Chinese in the encoding of the page that holds the link."""
        path, mark, query = href.partition("?")
        if query.isascii() or self._query_encoding.startswith("utf"):
            return href
        return path + mark + quote(query, safe=punctuation, encoding=self._query_encoding, errors="xmlcharrefreplace")

    @cached_property
    def _query_encoding(self) -> str:
        return "utf-8" if isinstance(self._content, str) else _encoding(self._content)


def _join(base: str, href: str) -> str | None:
    try:
        return urljoin(base, href.strip())
    except ValueError:
        return None
