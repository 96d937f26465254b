"""One page made ready for reading: its layout, and what is known about it beforehand."""

import re
from functools import cached_property
from typing import Any

from caifeng.extract.articles.labels import is_byline
from caifeng.extract.articles.layout import Layout
from caifeng.extract.articles.lines import Line
from caifeng.extract.articles.scripts import linked_data
from caifeng.extract.articles.template import Template, line_key
from caifeng.extract.page import ParsedPage
from caifeng.records import Row

OUTSIDE = frozenset(("aside", "comments", "footer", "masthead"))
_HAN = re.compile("[\u4e00-\u9fff]")


class Sheet:
    def __init__(self, page: ParsedPage, row: Row | None, template: Template) -> None:
        self.page = page
        self.row = row
        self.template = template
        self.layout = Layout(
            page.tree.body or page.tree.create_node("body"), self.tab_title[: 12 if self.tab_title.isascii() else 6]
        )
        self.lines = self.layout.lines
        self._bylines: dict[int, bool] = {}

    @cached_property
    def linked_data(self) -> dict[str, Any]:
        return linked_data(self.page)

    @cached_property
    def tab_title(self) -> str:
        element = self.page.tree.css_first("title")
        return " ".join(element.text().split())[:500] if element else ""

    @cached_property
    def is_chinese(self) -> bool:
        sample = self.lines[:: len(self.lines) // 20 + 1]
        return sum(bool(_HAN.search(line.text, 0, 40)) for line in sample) * 4 > len(sample)

    @cached_property
    def is_wechat(self) -> bool:
        return any("rich_media" in box.names for box in self.layout.boxes[:60])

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


def roles_apart(line: Line, anchor: int) -> set[str]:
    """The roles of the boxes that hold this line but not line number `anchor`."""
    roles: set[str] = set()
    for box in line.box.lineage():
        if box.start <= anchor < box.end:
            break
        roles |= box.roles
    return roles
