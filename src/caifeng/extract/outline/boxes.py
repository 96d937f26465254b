"""An element as the outline keeps it."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache

from selectolax.lexbor import LexborNode

from caifeng.extract.vocabulary import load

_WORDS = load("outline")
_FRAME, _SIDE, _LAYOUT = (frozenset(_WORDS[key]) for key in ("frame", "side", "layout"))
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_FORMATTING = frozenset({"b", "strong", "font", "span", "em", "i", "u", "nobr", "small", "big", "mark", "sup", "sub"})
_INLINE = _FORMATTING | {"a", "time", "label", "code", "abbr", "cite"}
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})


class Zone(IntEnum):
    """How far from the page's own content an element is."""

    CONTENT = 0
    HIDDEN = 1
    SIDE = 2
    FRAME = 3


class Box:
    """An element, holding the outline's texts from `start` up to `end`."""

    __slots__ = (
        "attributes", "block", "end", "href", "last", "link", "names", "node", "order", "parent", "path", "start",
        "tag", "zone",
    )  # fmt: skip

    def __init__(self, node: LexborNode, tag: str, parent: "Box | None", order: int, start: int) -> None:
        self.node = node
        self.tag = tag
        self.parent = parent
        self.order = self.last = order  # its own place among the elements, and its last descendant's
        self.start = self.end = start
        self.attributes = attributes = node.attributes
        self.names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}" if attributes else " "
        self.href: str | None = None
        self.zone = Zone.CONTENT
        self.link: Box | None = parent.link if parent else None  # the link that it is, or is inside
        self.block: Box = parent.block if parent and tag in _INLINE else self
        above: int = parent.path if parent else 0
        # Rows are set in bold or in colour one at a time, so formatting is no part of a path.
        self.path: int = above if tag in _FORMATTING else hash((above, tag))

    def get(self, attribute: str) -> str:
        return (self.attributes.get(attribute) or "").strip()

    @property
    def handler(self) -> str:
        """The call that a click makes, unless it does nothing or only warns."""
        calls = (self.get("onclick"), self.get("href"))
        return next((call for call in calls if "(" in call.replace("void(", "") and "alert(" not in call), "")

    def holds(self, other: "Box") -> bool:
        return self.order <= other.order <= self.last

    def lineage(self, levels: int) -> Iterator["Box"]:
        """This box and its ancestors, at most `levels` boxes in all."""
        box: Box | None = self
        while box and levels:
            yield box
            box, levels = box.parent, levels - 1

    def is_named(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(name_parts(self.names))


@lru_cache(maxsize=4096)
def name_parts(names: str) -> frozenset[str]:
    return frozenset(part.lower() for part in _NAME_PART.findall(names))


@lru_cache(maxsize=4096)
def named_zone(tag: str, names: str) -> Zone:
    if tag in ("nav", "footer"):
        return Zone.FRAME
    if tag in ("html", "body", "main", "article"):
        return Zone.CONTENT
    parts = {part for name in names.split() if _LAYOUT.isdisjoint(own := name_parts(name)) for part in own}
    if parts & _FRAME:
        return Zone.FRAME
    return Zone.SIDE if tag in ("aside", "marquee") or parts & _SIDE else Zone.CONTENT


def width(text: str) -> int:
    """A length that is fair between languages: a Chinese character counts two."""
    return (len(text) + len(text.encode("utf-8", "replace"))) // 2
