"""Walk a page once, without recursion, and lay it out in lines and boxes."""

import re
from collections.abc import Iterator
from typing import Literal

from selectolax.lexbor import LexborNode

from caifeng.extract.articles.lines import HEADINGS, Attributes, Box, Line, Mark, tidy
from caifeng.extract.articles.roles import NO_ROLES, Roles, roles_of
from caifeng.extract.articles.scripts import written_text
from caifeng.extract.articles.shortcuts import Horizon, menu_items

_BLOCKS = HEADINGS | {
    "address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "legend", "li", "main", "marquee",
    "menu", "nav", "ol", "p", "pre", "section", "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr",
    "ul",
}  # fmt: skip
_LEAVES = {
    "-comment", "br", "hr", "script", "button", "canvas", "datalist", "dialog", "input", "link", "map", "meta",
    "noembed", "noframes", "noscript", "rp", "rt", "select", "source", "style", "svg", "template", "textarea",
    "title", "xml",
}  # fmt: skip
_PLAYERS = frozenset(("iframe", "embed", "object"))
_MEDIA = frozenset(("img", "iframe", "embed", "video", "audio"))
_MARKED = _MEDIA | _PLAYERS | {"a", "b", "strong", "em", "i", "sub", "sup", "code", "del", "s", "time"}
_MENU_ROLES = frozenset(("aside", "footer", "header"))
_TELLING = frozenset(("id", "itemprop", "style", "hidden", "size", "pdfsrc"))
_TAG_ROLES = {
    **dict.fromkeys(("nav", "aside", "marquee", "menu"), frozenset(("aside",))),
    **dict.fromkeys(("ucapcontent", "founder-content"), frozenset(("content",))),
    "header": frozenset(("header",)),
    "footer": frozenset(("footer",)),
    "figcaption": frozenset(("caption",)),
}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|left\s*:\s*-\d{4}")
# On a block, a size of zero only closes the gaps between its children.
_NO_SIZE = re.compile(r"font-size\s*:\s*0(?:p[xt])?\s*(?:;|$)")
_LARGE_FONTS = frozenset(("4", "5", "6", "7", "+1", "+2", "+3"))
_TITLE = frozenset(("title",))
_ASIDE = frozenset(("aside",))
# A hidden element with this much text may be a tab or a fold that holds the article.
_FOLDED_TEXT = 400
_MOST_FOLDS = 20
_MENU_ITEMS = 20
_SIGN_UP_LINES = 3


def _is_hidden(node: LexborNode, attributes: Attributes, roles: Roles) -> bool:
    if "content" in roles:
        return False  # WeChat serves its text hidden, and shows it by script
    if "unseen" in roles or "hidden" in attributes:
        return True
    style = (attributes.get("style") or "").lower()
    if ("none" in style or "hidden" in style or "absolute" in style) and _HIDDEN.search(style):
        return True
    sizeless = ("size:0" in style or "size: 0" in style) and _NO_SIZE.search(style)
    return bool(sizeless) and node.tag in ("span", "font") and next(node.iter(), None) is None


def _is_anchor(node: LexborNode, attributes: Attributes) -> bool:
    """A site generator names each section after its heading, as in id="social-impact"."""
    name = attributes.get("id") or ""
    heading = next(node.iter(), None) if "-" in name and len(attributes) == 1 else None
    return heading is not None and heading.tag in HEADINGS and heading.text().lower().startswith(name.replace("-", " "))


class Layout:
    """The lines and boxes of an element, both in document order. `title` likely begins with the headline."""

    def __init__(self, root: LexborNode, title: str = "") -> None:
        self._cue = title[: 12 if title.isascii() else 6]
        self._horizon = Horizon(self._cue, title)
        self._finished = False
        self.lines: list[Line] = []
        self.boxes = [Box(root, "body", "", NO_ROLES, None, 0, 0)]
        self.scripts: list[str] = []
        self.players: list[LexborNode] = []
        self.unshown: list[tuple[int, LexborNode]] = []  # each with the number of the line that follows it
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
        # This loop is much of the cost of reading an article, so it makes as few calls as it can.
        stack: list[tuple[LexborNode, Box | Mark | None, list[str]]] = []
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
                    stack.append((node, entered, self._parts))
                    node = node.first_child
                    continue
                node = node.next
            if not stack or self._finished:
                return
            element, opened, parts = stack.pop()
            if opened is not None:
                self._close(opened, parts)
            node = element.next

    def _open(self, node: LexborNode, tag: str) -> Box | Mark | Literal[False] | None:
        """Begin an element: return what is to be closed, if anything, or False if there is nothing inside to read."""
        names, roles = "", _TAG_ROLES.get(tag, NO_ROLES)
        if attributes := node.attributes:
            names = attributes.get("class") or ""
            if names:
                roles = roles | roles_of(names) if roles else roles_of(names)
            if "unseen" in roles or not _TELLING.isdisjoint(attributes):
                if (told := self._told(node, attributes, names, roles)) is None:
                    return False
                names, roles = told
        if tag in _BLOCKS or "content" in roles:
            return self._open_box(node, tag, names, roles)
        return self._open_mark(node, tag, attributes, roles) if roles or tag in _MARKED else None

    def _told(self, node: LexborNode, attributes: Attributes, names: str, roles: Roles) -> tuple[str, Roles] | None:
        """The names and roles in the light of attributes other than the class. None for an element to pass over."""
        if "id" in attributes or "itemprop" in attributes:
            names = f"{names} {attributes.get('id') or ''} {attributes.get('itemprop') or ''}"
            if (tag := node.tag or "") != "section" or not _is_anchor(node, attributes):
                roles = _TAG_ROLES.get(tag, NO_ROLES) | roles_of(names)
        elif attributes.get("size") in _LARGE_FONTS:
            roles = _TITLE
        if "pdfsrc" in attributes:
            self.players.append(node)
        if _is_hidden(node, attributes, roles):
            folded = self._roles_of_hidden(node, roles)
            return None if folded is None else (names, folded)
        return names, roles

    def _open_mark(
        self, node: LexborNode, tag: str, attributes: Attributes, roles: Roles
    ) -> Mark | Literal[False] | None:
        at = len(self._parts)
        if tag == "a":
            if "href" not in attributes:
                return None
            self._open_links += 1
        elif tag in _PLAYERS:
            self.players.append(node)
        if tag in _MEDIA:
            self._marks.append(Mark(tag, node, attributes, roles, at, at))
            return False
        if tag == "object" and not node.css_first("embed, img"):
            return False  # its text is only for a browser that cannot play it
        return Mark(tag, node, attributes, roles, at)

    def _roles_of_hidden(self, node: LexborNode, roles: Roles) -> Roles | None:
        """The roles under which to read a hidden element after all, or None to pass over it."""
        text = node.text(strip=True) if self._folds < _MOST_FOLDS else ""
        is_rest = "fold" in roles and text.endswith(("。", "."))
        if not is_rest and len(text) < _FOLDED_TEXT:
            self.unshown += [(len(self.lines), node)] if text else []
            return None
        self._folds += 1
        return roles if is_rest else _ASIDE

    def _open_box(self, node: LexborNode, tag: str, names: str, roles: Roles) -> Box | Literal[False]:
        if self._parts or self._marks:
            self._break()
        box = Box(node, tag, names, roles, self._box, len(self.lines), len(self.boxes))
        self.boxes.append(box)
        if named := roles and not roles.isdisjoint(_MENU_ROLES):
            box.menus += 1
        if (named or (tag == "ul" and self._is_among_menus(box))) and (items := menu_items(box, self._cue)):
            self._add_menu(box, items)
            return False
        self._box = box
        return box

    def _is_among_menus(self, box: Box) -> bool:
        """Whether a list is inside a box named as a menu, or outside the text."""
        return bool(box.menus) or self._horizon.is_outside_text()

    def _close(self, opened: Box | Mark, parts: list[str]) -> None:
        """`parts` are those of the line on which the element began."""
        if type(opened) is Box:
            if self._parts or self._marks:
                self._break()
            opened.end = len(self.lines)
            self._box = opened.parent or opened
        elif type(opened) is Mark:
            self._open_links -= opened.tag == "a"
            if self._parts or self._marks:
                opened.start, opened.end = opened.start if parts is self._parts else 0, len(self._parts)
                self._marks.append(opened)
            elif opened.tag == "a" and parts is not self._parts and self.lines:
                last = self.lines[-1]  # the link wraps whole blocks
                opened.start, opened.end = 0, len(last.parts)
                last.marks.append(opened)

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
        elif tag in ("textarea", "noscript", "template"):
            self.unshown.append((len(self.lines), node))
        elif tag == "input" and node.attrs.get("type") == "email":
            self._note_sign_up()

    def _note_sign_up(self) -> None:
        """A heading, a line or two and then a field for an address invite the reader to a newsletter."""
        for box in self._box.lineage(3):
            held = self.lines[box.start : box.start + _SIGN_UP_LINES + 1]
            if 0 < len(held) <= _SIGN_UP_LINES and held[0].box.tag in HEADINGS - {"h1"}:
                box.roles = _ASIDE
                return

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
