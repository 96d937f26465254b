"""A page decoded and parsed once, for every extractor to read and none to change."""

from functools import cached_property
from urllib.parse import urljoin

from resiliparse.parse.encoding import bytes_to_str, detect_encoding
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from caifeng.extract.nesting import nests_deeper
from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Problem


class ParsedPage:
    def __init__(self, page: bytes | str, url: str | None = None, limits: Limits = DEFAULTS) -> None:
        self.url = url
        self.markup = page if isinstance(page, str) else bytes_to_str(page, detect_encoding(page))
        if nests_deeper(self.markup, limits.html_depth):
            raise Problem("limit.reached", name="html_depth", value=limits.html_depth)
        self.tree = LexborHTMLParser(self.markup, options=LexborDocumentOptions.WO_EVENTS)

    @cached_property
    def base(self) -> str:
        element = self.tree.css_first("base[href]")
        return _join(self.url or "", element.attrs.get("href") or "" if element else "") or self.url or ""

    @cached_property
    def meta(self) -> dict[str, str]:
        """The first non-empty content of each meta tag, by its lower-case name."""
        found: dict[str, str] = {}
        for element in self.tree.css("meta[content]"):
            tag = element.attributes
            name = tag.get("name") or tag.get("property") or tag.get("itemprop") or tag.get("http-equiv")
            if name and (content := (tag["content"] or "").strip()):
                found.setdefault(name.lower(), content)
        return found

    def resolve(self, href: str) -> str | None:
        """The address that a link on this page means, or None if it is malformed."""
        return _join(self.base, href)


def _join(base: str, href: str) -> str | None:
    try:
        return urljoin(base, href.strip())
    except ValueError:
        return None
