"""What a page's markup declares about it. All of this is cheap: none of it needs the outline."""

import re
from functools import cached_property

from caifeng.extract.letters import letters
from caifeng.extract.lists import addresses
from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import any_of, load
from caifeng.records import Row

_WORDS = load("kinds")
_BODIES = ",".join(_WORDS["bodies"])
_SCHEMA = re.compile(rf'"@type" ?: ?\[? ?"{any_of(_WORDS["article_schemas"])}"')
_SHORTEST_STEM = 8


class Declared:
    def __init__(self, page: ParsedPage, row: Row | None) -> None:
        self.page = page
        self.row = row

    @cached_property
    def is_plainly_article(self) -> bool:
        """Whether so many signs agree that the page's lists need not be looked at."""
        url = self.page.url or ""
        if addresses.suggests_list(url) or addresses.is_root(url) or self.is_archive:
            return False
        if self.is_titled_as_dated_row and self.is_article:
            return True
        shows_row = self.is_titled_as_dated_row or bool(
            self.row and self.row.date and self.row.title in self.page.markup
        )
        return addresses.suggests_article(url) and (self.is_article or shows_row) and self.has_body

    @cached_property
    def has_body(self) -> bool:
        # Lists quote the start of each article, markup and all.
        return 1 <= len(self.page.tree.css(_BODIES)) <= 3

    @cached_property
    def is_article(self) -> bool:
        meta = self.page.meta
        if self.is_archive or self.is_standing:
            return False
        if meta.get("articletitle", meta.get("columnname")) != meta.get("columnname") and "pubdate" in meta:
            return True
        if "article:published_time" in meta or not self._classes.isdisjoint(_WORDS["article_classes"]):
            return True
        return len(_SCHEMA.findall(self.page.markup)) == 1

    @cached_property
    def is_archive(self) -> bool:
        return not self._classes.isdisjoint(_WORDS["archive_classes"])

    @cached_property
    def is_standing(self) -> bool:
        return len(self._classes.intersection(_WORDS["standing_classes"])) > 1 or "node-type-page" in self._classes

    @cached_property
    def is_titled_as_dated_row(self) -> bool:
        if not self.row or not self.row.date or len(stem := letters(self.row.title)) < _SHORTEST_STEM:
            return False
        return any(stem in letters(title) for title in self.titles)

    @cached_property
    def titles(self) -> list[str]:
        """The page's name as its metadata give it, and last its `<title>`."""
        element = self.page.tree.css_first("title")
        named = (self.page.meta.get(name, "") for name in ("articletitle", "og:title"))
        return [*filter(None, named), " ".join(element.text().split()) if element else ""]

    @cached_property
    def _classes(self) -> frozenset[str]:
        body = self.page.tree.body
        return frozenset((body.attributes.get("class") or "").split() if body else ())
