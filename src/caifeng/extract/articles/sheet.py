"""One page made ready for reading: its layout, and what is known about it beforehand."""

import re
from functools import cached_property
from itertools import accumulate
from typing import Any

from caifeng.extract.articles.labels import is_byline
from caifeng.extract.articles.layout import Layout
from caifeng.extract.articles.lines import Box, Line, plain
from caifeng.extract.articles.scripts import linked_data, scripted_article
from caifeng.extract.articles.template import Template, line_key
from caifeng.extract.articles.wechat import is_wechat
from caifeng.extract.page import ParsedPage
from caifeng.records import Row

OUTSIDE = frozenset(("aside", "comments", "footer", "masthead"))
_MARGIN_DEPTH = 24
_HAN = re.compile("[\u4e00-\u9fff]")


class Sheet:
    def __init__(self, page: ParsedPage, row: Row | None, template: Template) -> None:
        self.page = page
        self.row = row
        self.template = template
        self.tab_title = _tab_title(page)
        self.layout = Layout(page.tree.body or page.tree.create_node("body"), self.tab_title)
        self.lines = self.layout.lines
        self._bylines: dict[int, bool] = {}

    @cached_property
    def linked_data(self) -> dict[str, Any]:
        return linked_data(self.page)

    @cached_property
    def scripted_article(self) -> dict[str, str]:
        return scripted_article(self.page)

    @cached_property
    def _sizes(self) -> list[int]:
        return [0, *accumulate([len(line.text) - line.linked for line in self.lines])]

    def size(self, start: int, end: int) -> int:
        """The characters outside links in these lines, in constant time."""
        return self._sizes[end] - self._sizes[start]

    def in_margin(self, line: Line) -> bool:
        """Whether a menu, a footer or the like holds the line."""
        named = [box for box in line.box.lineage(_MARGIN_DEPTH) if not OUTSIDE.isdisjoint(box.roles)]
        return not all(map(self.is_wrapper, named))

    def is_wrapper(self, box: Box) -> bool:
        """A box that holds half of the page is no margin, whatever its name."""
        count, whole = box.end - box.start, len(self.lines)
        return count * 2 >= whole or (count > 3 and self.size(box.start, box.end) * 2 > self.size(0, whole))

    @cached_property
    def is_chinese(self) -> bool:
        sample = self.lines[:: len(self.lines) // 20 + 1]
        return sum(bool(_HAN.search(line.text, 0, 40)) for line in sample) * 4 > len(sample)

    @cached_property
    def is_wechat(self) -> bool:
        return is_wechat(self.page, self.layout.boxes)

    @cached_property
    def repeated(self) -> frozenset[int]:
        """The lines that belong to the site's template."""
        keys = self.template.lines
        lines = self.lines if keys else ()
        return frozenset(line.index for line in lines if line.text and not line.is_link and line_key(line) in keys)

    def is_byline(self, line: Line) -> bool:
        if line.index not in self._bylines:
            self._bylines[line.index] = line.index not in self.repeated and is_byline(line)
        return self._bylines[line.index]


def _tab_title(page: ParsedPage) -> str:
    element = page.tree.css_first("title")
    if element is None or (element.parent and element.parent.tag in ("svg", "symbol")):
        return ""
    return plain(element.text()[:2000])[:500]


def roles_apart(line: Line, anchor: int) -> set[str]:
    """The roles of the boxes that hold this line but not line number `anchor`."""
    roles: set[str] = set()
    for box in line.box.lineage():
        if box.start <= anchor < box.end:
            break
        roles |= box.roles
    return roles
