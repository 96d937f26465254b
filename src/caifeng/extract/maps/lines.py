"""A page as the lines that a reader sees, with its links to files among them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, takewhile

from selectolax.lexbor import LexborNode

from caifeng.extract.maps.words import field_of, is_file, is_plain
from caifeng.extract.page import ParsedPage

_SKIPPED = {"script", "style", "nav", "footer", "select", "noscript", "template", "svg", "-comment"}
_INLINE = {
    "a",
    "b",
    "strong",
    "i",
    "em",
    "span",
    "font",
    "small",
    "big",
    "u",
    "sup",
    "sub",
    "cite",
    "time",
    "img",
    "code",
    "abbr",
}
_RANKS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6, "caption": 7, "summary": 7, "legend": 7}
_BOLD_RANK = 8
_LONGEST_HEADING = 80


@dataclass(slots=True)
class Link:
    url: str
    node: LexborNode
    line: int
    start: int  # where its label lies in its line's text
    end: int = 0
    label: str = ""
    picture: LexborNode | None = None

    @property
    def is_named(self) -> bool:
        return not is_plain(self.label)


@dataclass(slots=True)
class Line:
    block: LexborNode
    column: str = ""  # the field that its table's header names
    text: str = ""
    bold: str = ""
    links: list[Link] = field(default_factory=list)
    has_other_link: bool = False
    is_label: bool = False  # of the value that follows it, as a term or a row's first cell may be

    @property
    def rank(self) -> int | None:
        """How high a heading it is, from 1; None for other lines."""
        if self.links or self.is_label or not 0 < len(self.text.strip()) <= _LONGEST_HEADING:
            return None
        is_bold = self.bold.split() == self.text.split() and self.block.tag not in ("th", "dd")
        following = self.block.last_child
        while following is not None and following.tag == "-text":
            following = following.prev
        leads_list = self.block.tag == "li" and following is not None and following.tag in ("ul", "ol")
        is_classed = re.search(r"(?i)(?<![a-z])(?:tit|title|head|heading|hd)\b", self.block.attrs.get("class") or "")
        if leads_list:
            return _BOLD_RANK + 1 + _list_depth(self.block)
        if self.block.tag == "dt":
            return _BOLD_RANK + 1
        is_band = self.block.tag in ("td", "th") and "colspan" in self.block.attrs and _is_alone(self.block)
        return _RANKS.get(self.block.tag or "") or (_BOLD_RANK if is_bold or is_classed or is_band else None)


class Lines:
    def __init__(self, page: ParsedPage) -> None:
        self.lines: list[Line] = []
        self.links: list[Link] = []
        self.spans: dict[int, range] = {}  # the lines of each block, by its `mem_id`
        self._page = page
        self._columns: dict[int, str] = {}
        self._bold = 0
        if page.tree.body is not None:
            self._walk(page.tree.body)

    def _walk(self, body: LexborNode) -> None:
        # A stack, not recursion: old pages leave hundreds of tags open.
        self.lines.append(Line(body))
        stack: list[tuple[LexborNode, Line | Link | None, int]] = [(body, None, -1)]
        while stack:
            node, state, first = stack.pop()
            if first >= 0:
                self._leave(node, state, first)
            elif node.tag == "-text":
                self._write(node.text_content or "")
            elif node.tag not in _SKIPPED:
                stack.append((node, self._enter(node), len(self.lines) - 1))
                stack += [(child, None, -1) for child in reversed(list(node.iter(include_text=True)))]

    def _enter(self, node: LexborNode) -> Line | Link | None:
        line = self.lines[-1]
        self._bold += node.tag in ("b", "strong")
        if node.tag == "a":
            return self._link(node, line)
        if node.tag in _INLINE:
            return None
        if node.tag == "table":
            self._name_columns(node)
        self.lines.append(Line(line.block if node.tag == "br" else node, self._columns.get(node.mem_id, line.column)))
        self.lines[-1].is_label = _is_label(node)
        return None if node.tag == "br" else line

    def _leave(self, node: LexborNode, state: Line | Link | None, first: int) -> None:
        self._bold -= node.tag in ("b", "strong")
        if node.tag == "span":
            self._write(" ")
        if isinstance(state, Link):
            state.end = len(self.lines[state.line].text)
            rest = [self.lines[state.line].text[state.start :], *(line.text for line in self.lines[state.line + 1 :])]
            state.label = " ".join(next((text for text in rest if text.strip()), "").split())
            self.spans[node.mem_id] = range(first, len(self.lines))
        elif state:
            self.spans[node.mem_id] = range(first, len(self.lines))
            self.lines.append(Line(state.block, state.column))

    def _link(self, node: LexborNode, line: Line) -> Link | None:
        href = (node.attrs.get("href") or "").strip()
        url = self._page.resolve(href.replace("\\", "/")) if is_file(href, node.text()[:200]) else None
        if not url or re.match(r"(?i)(?!https?:|ftp:)[a-z][a-z\d+.-]*:", url):
            line.has_other_link |= bool(href)
            return None
        link = Link(url.partition("#")[0], node, len(self.lines) - 1, len(line.text), picture=node.css_first("img"))
        line.links.append(link)
        self.links.append(link)
        return link

    def _write(self, text: str) -> None:
        line = self.lines[-1]
        first, *rest = text.split("\n") if line.block.tag == "pre" else [text]
        line.text += first
        line.bold += first if self._bold else " " * first.isspace()
        self.lines += [Line(line.block, text=each) for each in rest]

    def _name_columns(self, table: LexborNode) -> None:
        names: list[str] = []
        for row in (row for part in table.iter() for row in part.iter() if row.tag == "tr"):
            cells = list(row.iter())
            fields = [field_of(cell.text()[:40].strip()) for cell in cells] if not names else []
            if sum(map(bool, fields)) > 1:
                names = fields
            elif len(cells) == len(names):
                self._columns.update(zip((cell.mem_id for cell in cells), names, strict=True))


def _is_label(node: LexborNode) -> bool:
    """A term that heads no link, or the first of a row's two cells."""
    if node.tag == "dt":
        following = takewhile(lambda each: each.tag == "dd", _later_siblings(node))
        return is_plain(node.text()) or not any(each.css_first("a[href]") for each in following)
    if node.tag not in ("th", "td") or node.parent is None or len(list(islice(node.parent.iter(), 3))) != 2:
        return False
    value = next(_later_siblings(node), None)
    return value is not None and bool(field_of(node.text()[:40].strip())) and not field_of(value.text()[:40].strip())


def _later_siblings(node: LexborNode) -> Iterator[LexborNode]:
    while (following := node.next) is not None:
        node = following
        if node.is_element_node:
            yield node


def _is_alone(cell: LexborNode) -> bool:
    return cell.parent is not None and len(list(cell.parent.iter())) == 1


def _list_depth(node: LexborNode) -> int:
    depth = 0
    while (parent := node.parent) is not None:
        depth, node = depth + (parent.tag == "li"), parent
    return depth
