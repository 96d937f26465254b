"""A page as a reader sees it: lines of text, each in a box. Every later step reads these, not the tree."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborNode

from caifeng.extract.articles.roles import NO_ROLES, Roles, roles_of
from caifeng.extract.articles.scripts import written_text

HEADINGS = frozenset(("h1", "h2", "h3", "h4", "h5", "h6"))
_BLOCKS = HEADINGS | frozenset(
    "address article aside blockquote caption center dd details div dl dt fieldset figcaption figure footer form header"
    " hgroup legend li main marquee menu nav ol p pre section summary table tbody td tfoot th thead tr ul".split()
)
_SKIPPED = frozenset(
    "-comment button canvas datalist dialog input link map meta noembed noframes noscript rp rt select source style"
    " svg template textarea title xml".split()
)
_MEDIA = frozenset(("img", "iframe", "embed", "object", "video", "audio"))
_MARKED = frozenset(("a", "b", "strong", "em", "i", "sub", "sup", "code", "del", "s", "time"))
_TAG_ROLES = {
    **dict.fromkeys(("nav", "aside", "marquee", "menu"), frozenset(("aside",))),
    **dict.fromkeys(("ucapcontent", "founder-content"), frozenset(("content",))),
    "footer": frozenset(("footer",)),
    "figcaption": frozenset(("caption",)),
}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\u200b\ufeff]")
_ASIDE = frozenset(("aside",))
# A hidden element with this much text may be a tab or a fold that holds the article.
_FOLDED_TEXT = 400


class Box:
    """A block element. It holds the lines from `start` up to `end`."""

    __slots__ = ("end", "index", "names", "node", "parent", "roles", "start", "tag")

    def __init__(
        self, node: LexborNode, tag: str, names: str, roles: Roles, parent: "Box | None", start: int, index: int
    ) -> None:
        self.node = node
        self.tag = tag
        self.names = names
        self.roles = roles
        self.parent = parent
        self.start = self.end = start
        self.index = index

    def lineage(self) -> Iterator["Box"]:
        """This box, then each one around it."""
        box: Box | None = self
        while box:
            yield box
            box = box.parent


class Mark(NamedTuple):
    """An inline element worth remembering. It covers its line's parts from `start` up to `end`."""

    tag: str
    node: LexborNode
    roles: Roles
    start: int
    end: int


class Line:
    """A run of text between two breaks. One with no text holds a picture or a player."""

    __slots__ = ("box", "index", "linked", "marks", "parts", "text")

    def __init__(self, text: str, parts: list[str], marks: list[Mark], linked: int, box: Box, index: int) -> None:
        self.text = text
        self.parts = parts
        self.marks = marks
        self.linked = linked  # characters inside links
        self.box = box
        self.index = index

    @property
    def is_link(self) -> bool:
        return self.linked * 4 > len(self.text) * 3

    def text_of(self, mark: Mark) -> str:
        return tidy("".join(self.parts[mark.start : mark.end]))


def tidy(text: str) -> str:
    text = " ".join(text.split())
    return text if text.isprintable() else _INVISIBLE.sub("", text).strip()


class Layout:
    """The lines and boxes of an element, both in document order."""

    def __init__(self, root: LexborNode) -> None:
        self.lines: list[Line] = []
        self.boxes = [Box(root, "body", "", NO_ROLES, None, 0, 0)]
        self._box = self.boxes[0]
        self._parts: list[str] = []
        self._marks: list[Mark] = []
        self._linked = 0
        self._open_links = 0
        self._walk(root)
        self._break()
        self.boxes[0].end = len(self.lines)

    def inside(self, outer: Box) -> Iterator[Box]:
        for index in range(outer.index + 1, len(self.boxes)):
            box = self.boxes[index]
            if box.parent is None or box.parent.index < outer.index:
                return
            yield box

    def children(self, outer: Box) -> list[Box]:
        return [box for box in self.inside(outer) if box.parent is outer]

    def _walk(self, root: LexborNode) -> None:
        # This loop is most of the cost of reading an article, so text nodes are handled in place.
        stack: list[tuple[LexborNode, Box | tuple[str, Roles, list[str], int] | None]] = []
        node = root.first_child
        while node is not None or stack:
            if node is None:
                node, opened = stack.pop()
                if opened is not None:
                    self._close(node, opened)
            elif (tag := node.tag or "-comment") == "-text":
                text = node.text_content or ""
                if self._parts or not text.isspace():
                    self._add(text)
            elif tag == "br" or tag == "hr":
                self._break()
            elif tag == "script":
                self._add_written(node)
            elif tag not in _SKIPPED and (opened := self._open(node, tag)) is not False:
                stack.append((node, opened))
                node = node.first_child
                continue
            node = node.next

    def _open(self, node: LexborNode, tag: str) -> "Box | tuple[str, Roles, list[str], int] | Literal[False] | None":
        """Begin an element: return what `_close` needs, or False if there is nothing inside to read."""
        names, roles = "", NO_ROLES
        if attributes := node.attributes:
            names = attributes.get("class") or ""
            if "id" in attributes or "itemprop" in attributes:
                names = f"{names} {attributes.get('id') or ''} {attributes.get('itemprop') or ''}"
            roles = roles_of(names)
            style = attributes.get("style")
            if ("unseen" in roles or "hidden" in attributes or (style and _HIDDEN.search(style))) and (
                "content" not in roles
            ):
                if len(node.text(strip=True)) < _FOLDED_TEXT:
                    return False
                roles = _ASIDE
        if tag in _TAG_ROLES:
            roles = roles | _TAG_ROLES[tag]
        if tag in _BLOCKS or "content" in roles:
            if self._parts or self._marks:
                self._break()
            self._box = Box(node, tag, names, roles, self._box, len(self.lines), len(self.boxes))
            self.boxes.append(self._box)
            return self._box
        if tag in _MEDIA:
            self._marks.append(Mark(tag, node, roles, len(self._parts), len(self._parts)))
            return False
        if tag == "a":
            if "href" not in attributes:
                return None
            self._open_links += 1
        return (tag, roles, self._parts, len(self._parts)) if roles or tag in _MARKED else None

    def _close(self, node: LexborNode, opened: Box | tuple[str, Roles, list[str], int]) -> None:
        if isinstance(opened, Box):
            if self._parts or self._marks:
                self._break()
            opened.end = len(self.lines)
            self._box = opened.parent or opened
            return
        tag, roles, parts, start = opened
        if tag == "a":
            self._open_links -= 1
        if self._parts or self._marks:
            self._marks.append(Mark(tag, node, roles, start if parts is self._parts else 0, len(self._parts)))
        elif tag == "a" and parts is not self._parts and self.lines:
            last = self.lines[-1]  # the link wraps whole blocks
            last.marks.append(Mark(tag, node, roles, 0, len(last.parts)))

    def _add(self, text: str) -> None:
        if self._box.tag == "pre":
            *whole, text = text.split("\n")
            for line in whole:
                self._parts.append(line)
                self._break()
        self._parts.append(text)
        if self._open_links:
            self._linked += len(text.strip())

    def _add_written(self, script: LexborNode) -> None:
        if text := written_text(script.text()):
            self._add(f" {text} ")

    def _break(self) -> None:
        text = tidy("".join(self._parts))
        if text or any(mark.tag in _MEDIA for mark in self._marks):
            self.lines.append(Line(text, self._parts, self._marks, self._linked, self._box, len(self.lines)))
        self._parts, self._marks, self._linked = [], [], 0
