"""The part of a page that holds one record: all of it, or one row."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from caifeng.extract.page import ParsedPage
from caifeng.limits import DEFAULTS, Limits
from caifeng.wrappers.dom import Node, leaves

if TYPE_CHECKING:
    from caifeng.wrappers.xpath import Mirror

Page = bytes | str | ParsedPage


class Hit(NamedTuple):
    text: str
    node: Node


def fold(text: str) -> str:
    """The form in which labels are compared. Chinese pages pad them with spaces: 姓　名."""
    return text.replace(" ", "").replace("：", ":").lower()


class Region:
    def __init__(self, page: ParsedPage, root: Node, limits: Limits, whole: "Region | None" = None) -> None:
        self.page, self.root, self.limits = page, root, limits
        self._whole = whole
        self._selected: dict[str, list[Node]] = {}

    @classmethod
    def of(cls, page: Page, url: str | None = None, limits: Limits = DEFAULTS) -> "Region":
        parsed = page if isinstance(page, ParsedPage) else ParsedPage(page, url, limits)
        assert parsed.tree.root is not None  # the parser always builds <html>
        return cls(parsed, parsed.tree.root, limits)

    def row(self, root: Node) -> "Region":
        return Region(self.page, root, self.limits, self)

    @property
    def is_row(self) -> bool:
        return self._whole is not None

    def select(self, css: str) -> list[Node]:
        if css not in self._selected:
            self._selected[css] = list({node.mem_id: node for node in self.root.css(css)}.values())
        return self._selected[css]

    def index_of(self, node: Node) -> int | None:
        """The number of a text node, or of an element's first text."""
        first = node if node.is_text_node else next((leaf for leaf, _ in leaves(node)), node)
        return self._indexes.get(first.mem_id)

    @cached_property
    def _indexes(self) -> dict[int, int]:
        return {node.mem_id: index for index, node in enumerate(self.nodes)}

    @cached_property
    def _leaves(self) -> list[tuple[Node, str]]:
        return list(leaves(self.root))

    @cached_property
    def nodes(self) -> list[Node]:
        """The text nodes in reading order; `texts` and `folded` are in step with them."""
        return [node for node, _ in self._leaves]

    @cached_property
    def texts(self) -> list[str]:
        return [text for _, text in self._leaves]

    @cached_property
    def folded(self) -> list[str]:
        return fold("\0".join(self.texts)).split("\0") if self.texts else []

    @cached_property
    def mirror(self) -> "Mirror":
        from caifeng.wrappers.xpath import Mirror

        return self._whole.mirror if self._whole else Mirror(self.page, self.limits)
