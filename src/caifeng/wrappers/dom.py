"""Small readings of a parsed tree. Nodes are told apart by `mem_id`: their `==` compares markup."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborNode as Node

__all__ = ["Node"]

UNSEEN = frozenset({"script", "style", "noscript", "template", "iframe", "textarea"})
CELLS = frozenset({"td", "th"})
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_GROUPS = ("div", "section", "article", "aside", "header", "footer", "main", "nav", "form", "figure", "center")
_LINES = ("p", "br", "hr", "pre", "blockquote", "address", "ul", "ol", "li", "dl", "dt", "dd", "table", "tr")
BLOCKS = frozenset({*_GROUPS, *_LINES, *CELLS, *HEADINGS})


def squash(text: str | None) -> str:
    """The form in which values are compared: neither width nor spacing counts."""
    return "".join(unicodedata.normalize("NFKC", text or "").split())


def tidy(text: str | None) -> str:
    return " ".join((text or "").split())


def parent_tag(node: Node) -> str:
    parent = node.parent
    return (parent and parent.tag) or ""


def element_of(node: Node) -> Node:
    return (node.parent or node) if node.is_text_node else node


def lineage(node: Node) -> Iterator[Node]:
    """The node's element, then each element around it."""
    current: Node | None = element_of(node)
    while current is not None and current.is_element_node:
        yield current
        current = current.parent


def children(node: Node) -> list[Node]:
    return [child for child in node.iter() if child.is_element_node]


def common_ancestor(nodes: Iterable[Node]) -> Node:
    first, *others = nodes
    chain = list(lineage(first))
    for other in others:
        around = {element.mem_id for element in lineage(other)}
        chain = [element for element in chain if element.mem_id in around]
    return chain[0]


def leaves(root: Node) -> Iterator[tuple[Node, str]]:
    """Each text node that a reader sees, with its tidy text."""
    for node in root.traverse(include_text=True):
        if (raw := node.text_content) and not raw.isspace() and parent_tag(node) not in UNSEEN:
            yield node, " ".join(raw.split())


def own_texts(element: Node) -> list[Node]:
    return [child for child in element.iter(include_text=True) if (child.text_content or "").strip()]


def raw_text(root: Node) -> str:
    """The text under a node, with NUL, which a parsed page never holds, between blocks."""
    if root.is_text_node:
        return root.text_content or ""
    parts = []
    for node in root.traverse(include_text=True):
        previous = node.prev if node.mem_id != root.mem_id else None
        if node.tag in BLOCKS or (previous is not None and previous.tag in BLOCKS):
            parts.append(" " if node.tag in CELLS else "\0")
        if (raw := node.text_content) and (parent_tag(node) not in UNSEEN or root.tag in UNSEEN):
            parts.append(raw)
    return "".join(parts)


def text_of(node: Node) -> str:
    """The text under a node, a line for each block."""
    return "\n".join(filter(None, map(tidy, raw_text(node).split("\0"))))


def place(element: Node) -> int:
    """The element's number among its siblings of the same tag."""
    number, sibling = 1, element.prev
    while sibling is not None:
        number += sibling.tag == element.tag
        sibling = sibling.prev
    return number


def tag_step(element: Node) -> str:
    # Tags such as Word's o:p are not valid in a selector.
    tag = element.tag or ""
    return tag if tag.replace("-", "").isalnum() else "*"


def numbered_step(element: Node, number: int | None = None) -> str:
    tag = tag_step(element)
    if tag == "*" and element.parent:
        return f":nth-child({[child.mem_id for child in children(element.parent)].index(element.mem_id) + 1})"
    return tag if tag in ("html", "head", "body") else f"{tag}:nth-of-type({number or place(element)})"


class CssPaths:
    """Paths to the nodes of one page. Siblings are numbered once, or a long table would take quadratic time."""

    def __init__(self) -> None:
        self._places: dict[int, int] = {}

    def to(self, node: Node) -> str:
        return " > ".join(numbered_step(element, self._place(element)) for element in reversed(list(lineage(node))))

    def _place(self, element: Node) -> int:
        if element.mem_id not in self._places:
            counts: Counter[str | None] = Counter()
            for sibling in children(element.parent) if element.parent else [element]:
                counts[sibling.tag] += 1
                self._places[sibling.mem_id] = counts[sibling.tag]
        return self._places[element.mem_id]
