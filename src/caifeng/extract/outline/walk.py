"""The one pass over a page's tree."""

import re
from functools import cached_property
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from caifeng.extract.dates import first_date
from caifeng.extract.outline.boxes import Box, Zone, named_zone, width
from caifeng.extract.outline.scripts import Functions, clicked_address, stored_records, written_markup
from caifeng.extract.outline.trail import Trail, find_trail
from caifeng.extract.page import ParsedPage

_UNSEEN = frozenset(
    {"-comment", "style", "noscript", "template", "svg", "select", "textarea", "iframe", "title", "link", "meta", "br"}
)
_NO_ADDRESS = re.compile(r"$|#(?![/!])|javascript|mailto:|tel:|about:", re.I)
_HIDDEN = re.compile(r"display\s*:\s*none", re.I)
_BLANK = " \t\r\n\xa0\u3000\ufeff\u200b\u2002\u2003"
_MOST_LINK_TEXTS = 24
_MOST_HEADLINES = 10
_LONGEST_MENU_ITEM = 16  # characters


class Outline:
    """A page's visible texts in order, the element that owns each, and its links."""

    def __init__(self, page: ParsedPage) -> None:
        self.page = page
        self.raw: list[str] = []
        self.texts: list[str] = []
        self.owners: list[Box] = []
        self.boxes: list[Box] = []
        self.links: list[Box] = []
        if root := _root(page):
            self._walk(root)
            self._drop_wrappers()
            self._mark_zones()
            self._follow_calls()

    def text(self, start: int, end: int) -> str:
        return " ".join("".join(self.raw[start:end]).split()).strip(_BLANK)

    def text_of(self, box: Box) -> str:
        return self.texts[box.start] if box.end == box.start + 1 else self.text(box.start, box.end)

    def size(self, start: int, end: int) -> int:
        """The number of characters in a stretch of texts."""
        return self._sizes[end] - self._sizes[start]

    def inside(self, box: Box) -> list[Box]:
        return self.boxes[box.order : box.last + 1]

    @cached_property
    def trail(self) -> Trail | None:
        return find_trail(self.texts, self.owners)

    @cached_property
    def title(self) -> str:
        element = self.page.tree.css_first("title")
        return " ".join(element.text().split()) if element else ""

    @cached_property
    def headline_places(self) -> list[int]:
        """Where the page shows, unlinked, a long text that its `<title>` opens with or that is its one `<h1>`."""
        title, found = self.title, []
        headings = [box for box in self.boxes if box.tag == "h1" and box.end > box.start]
        only_heading = headings[0] if len(headings) == 1 else None
        for place, (text, owner) in enumerate(zip(self.texts, self.owners, strict=True)):
            least = 16 if title.startswith(text) else 26 if owner.block is only_heading else None
            if least and not owner.link and width(text) >= least and not _is_in_row(owner):
                found.append(place)
        return found[:_MOST_HEADLINES]

    @cached_property
    def script(self) -> str:
        """The inline scripts, without the lines that are commented out."""
        lines = (line for element in self.page.tree.css("script") for line in element.text().splitlines())
        return "\n".join(line for line in lines if not line.lstrip().startswith("//"))

    @cached_property
    def functions(self) -> Functions:
        return Functions(self.script)

    @cached_property
    def _sizes(self) -> list[int]:
        return [0, *accumulate(map(len, self.texts))]

    def _walk(self, root: LexborNode) -> None:
        box = self._open(root, "body", None)
        node = root.first_child
        above: list[tuple[Box, LexborNode | None]] = []
        while node is not None or above:
            if node is None:
                self._close(box)
                box, node = above.pop()
            elif (tag := node.tag or "-comment") == "-text":
                self._add_text(node.text_content or "", box)
                node = node.next
            elif tag in _UNSEEN:
                node = node.next
            else:
                above.append((box, node.next))
                box = self._open(node, "span" if tag == "script" else tag, box)
                node = self._written(node) if tag == "script" else node.first_child
        self._close(box)

    def _open(self, node: LexborNode, tag: str, parent: Box | None) -> Box:
        box = Box(node, tag, parent, len(self.boxes), len(self.texts))
        self.boxes.append(box)
        if box.attributes and parent and (tag == "a" or "onclick" in box.attributes or "data-href" in box.attributes):
            box.href = _address(box)
            if box.href or not box.link:
                box.link = box
                self.links.append(box)
        return box

    def _close(self, box: Box) -> None:
        if box.tag == "time" and not first_date(self.text(box.start, box.start + 6)) and box.get("datetime"):
            self._add_text(box.get("datetime"), box)
        box.end, box.last = len(self.texts), len(self.boxes) - 1

    def _add_text(self, raw: str, owner: Box) -> None:
        if text := raw.strip(_BLANK):
            self.raw.append(raw)
            self.texts.append(text)
            self.owners.append(owner)
        elif owner.link and self.raw and self.raw[-1][-1] != " ":
            self.raw[-1] += " "

    def _written(self, script: LexborNode) -> LexborNode | None:
        markup = written_markup(script.text())
        body = LexborHTMLParser(markup).body if markup else None
        return body.first_child if body else None

    def _drop_wrappers(self) -> None:
        """A named anchor, or a click handler around half the page, doesn't make its contents a link."""
        if wrappers := {link for link in self.links if _is_wrapper(link)}:
            self.links = [link for link in self.links if link not in wrappers]
            for box in self.boxes:
                if box.link in wrappers:
                    box.link = box.href = None

    def _follow_calls(self) -> None:
        for link in self.links:
            if not link.href and link.handler:
                link.href = self.functions.called_address(link.handler)

    def _mark_zones(self) -> None:
        weights = [0, *accumulate(map(_weight, self.texts, self.owners))]
        most = max(400, 0.7 * weights[-1])
        dated = [place for place in self.headline_places if first_date(self.text(place + 1, place + 8)[:300])]
        for box in self.boxes[1:]:
            zone = box.parent.zone if box.parent else Zone.CONTENT
            if zone is not Zone.FRAME and (own := _own_zone(box)) > zone:
                # An unclosed tag or a loose name can put a page's whole content "in the menu".
                is_content = weights[box.end] - weights[box.start] > most and not self._is_sidebar(box)
                is_content = is_content or any(box.start <= place < box.end for place in dated)
                zone = zone if is_content else own
            box.zone = zone

    def _is_sidebar(self, box: Box) -> bool:
        """Beside a short article or an empty column, a real sidebar does hold most of the text."""
        if box.tag != "aside" and "sidebar" not in box.names.lower():
            return False
        return all(len(text) < 80 for text in self.texts[box.start : min(box.end, box.start + 500)])


def _root(page: ParsedPage) -> LexborNode | None:
    if "<datastore" in page.markup[:200] and "<script" not in page.markup[:200] and stored_records(page.markup):
        return LexborHTMLParser(written_markup(page.markup)).body
    return page.tree.body


def _address(box: Box) -> str | None:
    href = box.get("href")
    if not _NO_ADDRESS.match(href):
        return href
    return box.get("data-href") or box.get("data-url") or clicked_address(f"{box.get('onclick')};{href}")


def _is_in_row(owner: Box) -> bool:
    return any(box.tag == "li" for box in owner.lineage(4))


def _is_wrapper(link: Box) -> bool:
    is_target = link.tag == "a" and "name" in link.attributes and not ("href" in link.attributes or link.handler)
    return is_target or link.end - link.start > _MOST_LINK_TEXTS


def _weight(text: str, owner: Box) -> int:
    return 0 if owner.link and len(text) <= _LONGEST_MENU_ITEM else width(text)


def _own_zone(box: Box) -> Zone:
    zone = named_zone(box.tag, box.names)
    if zone is Zone.CONTENT and "style" in box.attributes and _HIDDEN.search(box.get("style")):
        return Zone.HIDDEN
    return zone
