"""Walk a page once, without recursion, and lay it out in lines and boxes."""

import re
from collections.abc import Iterator
from typing import Literal

from selectolax.lexbor import LexborNode

from caifeng.extract.articles.lines import HEADINGS, MENU_ROLES, Box, Line, Mark, tidy
from caifeng.extract.articles.roles import NO_ROLES, Roles, roles_of
from caifeng.extract.articles.scripts import written_text
from caifeng.extract.articles.shortcuts import Horizon, menu_items

_BLOCKS = HEADINGS | frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "caption",
        "center",
        "dd",
        "details",
        "div",
        "dl",
        "dt",
        "fieldset",
        "figcaption",
        "figure",
        "footer",
        "form",
        "header",
        "hgroup",
        "legend",
        "li",
        "main",
        "marquee",
        "menu",
        "nav",
        "ol",
        "p",
        "pre",
        "section",
        "summary",
        "table",
        "tbody",
        "td",
        "tfoot",
        "th",
        "thead",
        "tr",
        "ul",
    ]
)
_LEAVES = frozenset(
    [
        "-comment",
        "br",
        "hr",
        "script",
        "button",
        "canvas",
        "datalist",
        "dialog",
        "input",
        "link",
        "map",
        "meta",
        "noembed",
        "noframes",
        "noscript",
        "rp",
        "rt",
        "select",
        "source",
        "style",
        "svg",
        "template",
        "textarea",
        "title",
        "xml",
    ]
)
_PLAYERS = frozenset(("iframe", "embed", "object"))
_MEDIA = frozenset(("img", "iframe", "embed", "video", "audio"))
_MARKED = frozenset(("a", "b", "strong", "em", "i", "sub", "sup", "code", "del", "s", "time"))
_TAG_ROLES = {
    **dict.fromkeys(("nav", "aside", "marquee", "menu"), frozenset(("aside",))),
    **dict.fromkeys(("ucapcontent", "founder-content"), frozenset(("content",))),
    "header": frozenset(("header",)),
    "footer": frozenset(("footer",)),
    "figcaption": frozenset(("caption",)),
}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_ASIDE = frozenset(("aside",))
# A hidden element with this much text may be a tab or a fold that holds the article.
_FOLDED_TEXT = 400
_MOST_FOLDS = 20
_MENU_ITEMS = 20


# A block's box, or an inline element's tag and roles with the parts of its line and its place among them.
_Opened = Box | tuple[str, Roles, list[str], int] | None


def _is_hidden(attributes: dict[str, str | None], roles: Roles) -> bool:
    if "content" in roles:
        return False  # WeChat serves its text hidden, and shows it by script
    style = (attributes.get("style") or "").lower()
    styled = ("none" in style or "hidden" in style) and _HIDDEN.search(style)
    return bool(styled) or "unseen" in roles or "hidden" in attributes


class Layout:
    """The lines and boxes of an element, both in document order. `cue` is how the headline likely begins."""

    def __init__(self, root: LexborNode, cue: str = "") -> None:
        self._cue = cue
        self._horizon = Horizon(cue)
        self._finished = False
        self.lines: list[Line] = []
        self.boxes = [Box(root, "body", "", NO_ROLES, None, 0, 0)]
        self.scripts: list[str] = []
        self.players: list[LexborNode] = []
        self.menu_items: set[str] = set()
        self._box = self.boxes[0]
        self._parts: list[str] = []
        self._marks: list[Mark] = []
        self._linked = 0
        self._folds = 0
        self._open_links = 0
        self._walk(root)
        self._break()
        for box in self._box.lineage():
            box.end = len(self.lines)

    def inside(self, outer: Box) -> Iterator[Box]:
        for index in range(outer.index + 1, len(self.boxes)):
            box = self.boxes[index]
            if box.parent is None or box.parent.index < outer.index:
                return
            yield box

    def _walk(self, root: LexborNode) -> None:
        # This loop is most of the cost of reading an article, so it makes as few calls as it can.
        stack: list[tuple[LexborNode, _Opened]] = []
        node = root.first_child
        while True:
            while node is not None:
                tag = node.tag or "-comment"
                if tag == "-text":
                    if self._parts or not node.is_empty_text_node:
                        self._add(node.text_content or "")
                elif tag in _LEAVES:
                    self._read_leaf(node, tag)
                elif (entered := self._open(node, tag)) is not False:
                    stack.append((node, entered))
                    node = node.first_child
                    continue
                node = node.next
            if not stack or self._finished:
                return
            element, opened = stack.pop()
            if opened is not None:
                self._close(element, opened)
            node = element.next

    def _open(self, node: LexborNode, tag: str) -> _Opened | Literal[False]:
        """Begin an element: return what `_close` needs, or False if there is nothing inside to read."""
        names, roles = "", _TAG_ROLES.get(tag, NO_ROLES)
        if attributes := node.attributes:
            names = attributes.get("class") or ""
            if "id" in attributes or "itemprop" in attributes:
                names = f"{names} {attributes.get('id') or ''} {attributes.get('itemprop') or ''}"
            if "pdfsrc" in attributes or tag in _PLAYERS:
                self.players.append(node)
            if names:
                roles = roles | roles_of(names) if roles else roles_of(names)
            if ("style" in attributes or "hidden" in attributes or "unseen" in roles) and _is_hidden(attributes, roles):
                if self._folds == _MOST_FOLDS or len(node.text(strip=True)) < _FOLDED_TEXT:
                    return False
                self._folds += 1
                roles = _ASIDE
        if tag in _BLOCKS or "content" in roles:
            return self._open_box(node, tag, names, roles)
        if tag in _MEDIA:
            self._marks.append(Mark(tag, node, roles, len(self._parts), len(self._parts)))
            return False
        if tag == "a":
            if "href" not in attributes:
                return None
            self._open_links += 1
        return (tag, roles, self._parts, len(self._parts)) if roles or tag in _MARKED else None

    def _open_box(self, node: LexborNode, tag: str, names: str, roles: Roles) -> Box | Literal[False]:
        if self._parts or self._marks:
            self._break()
        box = Box(node, tag, names, roles, self._box, len(self.lines), len(self.boxes))
        self.boxes.append(box)
        if box.menus and (tag == "ul" or not roles.isdisjoint(MENU_ROLES)) and (items := menu_items(box, self._cue)):
            self._add_menu(box, items)
            return False
        self._box = box
        return box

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

    def _read_leaf(self, node: LexborNode, tag: str) -> None:
        if tag == "br" or tag == "hr":
            self._break()
        elif tag == "script" and (script := node.text()):
            self.scripts.append(script)
            if text := written_text(script):
                self._add(f" {text} ")

    def _add_menu(self, box: Box, items: list[str]) -> None:
        """A menu is one line with no parts."""
        self.menu_items.update(items)
        text = " ".join(items[:_MENU_ITEMS])
        self._add_line(Line(text, [], [], len(text), box, len(self.lines)))
        box.end = len(self.lines)

    def _add_line(self, line: Line) -> None:
        self.lines.append(line)
        self._finished = self._horizon.is_passed(line)

    def _break(self) -> None:
        text = tidy("".join(self._parts))
        if text or any(mark.tag in _MEDIA for mark in self._marks):
            self._add_line(Line(text, self._parts, self._marks, self._linked, self._box, len(self.lines)))
        self._parts, self._marks, self._linked = [], [], 0
