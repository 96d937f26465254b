"""A page as a reader sees it: lines of text, each in a box. Every step after layout reads these, not the tree."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from caifeng.extract.articles.roles import Roles

Attributes = dict[str, str | None]

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\xad\u200b\u200e\u200f\u2060\ufeff]")
_FORMATTING = re.compile(r"</?(?:br|b|strong|font|span|p|em|i)\b[^<>]*>", re.I)
_ENTITY = re.compile(r"&#?\w{2,8};")


class Box:
    """A block element. It holds the lines from `start` up to `end`."""

    __slots__ = ("end", "index", "menus", "names", "node", "parent", "roles", "start", "tag")

    def __init__(
        self, node: LexborNode, tag: str, names: str, roles: Roles, parent: "Box | None", start: int, index: int
    ) -> None:
        self.node = node
        self.tag = tag
        self.names = names
        self.roles = roles
        self.parent = parent
        self.start = self.end = start
        # How many of this box and those around it are named as menus are.
        self.menus: int = parent.menus if parent else 0
        self.index = index

    def lineage(self, most: int = -1) -> Iterator["Box"]:
        """This box, then each one around it. Callers that ask for every line give a `most`."""
        box: Box | None = self
        while box and most:
            yield box
            box, most = box.parent, most - 1


@dataclass(slots=True, eq=False)
class Mark:
    """An inline element worth remembering. It covers its line's parts from `start` up to `end`."""

    tag: str
    node: LexborNode
    attributes: Attributes
    roles: Roles
    start: int
    end: int = 0


class Line:
    """A run of text between two breaks. One with no text holds a picture or a player."""

    __slots__ = ("box", "index", "is_link", "linked", "marks", "parts", "text")

    def __init__(self, text: str, parts: list[str], marks: list[Mark], linked: int, box: Box, index: int) -> None:
        self.text = text
        self.parts = parts
        self.marks = marks
        self.linked = linked  # characters inside links
        self.box = box
        self.index = index
        self.is_link = linked * 4 > len(text) * 3

    def text_of(self, mark: Mark) -> str:
        return tidy("".join(self.parts[mark.start : mark.end]))


def tidy(text: str) -> str:
    text = text.strip()
    if text.isprintable() and "  " not in text:
        return text
    return " ".join(_INVISIBLE.sub("", text).split())


def plain(text: str) -> str:
    """A title from the page's head, where systems leave tags in and escape twice."""
    return tidy(_FORMATTING.sub("", _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)))
