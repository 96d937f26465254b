"""How deeply markup nests, judged before parsing: the parser's time grows with the square of the depth."""

import re
from collections import defaultdict

_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style|textarea|title|xmp)\b.*?(?:</\1|\Z)|(/?)([a-z][^\s/<>]*+)([^<>]*+))",
    re.I | re.S,
)
# Elements that hold nothing, or that the parser opens only once.
_FLAT = {
    "area", "base", "basefont", "bgsound", "body", "br", "col", "colgroup", "embed", "form", "frame", "head", "hr",
    "html", "image", "img", "input", "keygen", "link", "meta", "param", "source", "track", "wbr",
}  # fmt: skip
_BLOCKS = {
    "article", "aside", "blockquote", "center", "dd", "div", "dl", "dt", "fieldset", "figure", "footer", "h1", "h2",
    "h3", "h4", "h5", "h6", "header", "li", "main", "nav", "object", "ol", "p", "pre", "section", "table", "tbody",
    "td", "tfoot", "th", "thead", "tr", "ul",
}  # fmt: skip
# The parser opens these again in every later block, until their end tag comes or their table cell ends.
_FORMATTING = {"b", "big", "code", "em", "font", "i", "s", "small", "strike", "strong", "tt", "u"}
_STRETCH = 8192
_CELLS = ("td", "th")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
# Opening the key closes an open element of the first kinds, unless one of the second kinds was opened since.
_IMPLIED: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "li": (("li",), ("ul", "ol", "table", "section", "blockquote")),
    **dict.fromkeys(("dd", "dt"), (("dd", "dt"), ("dl", "table", "section", "blockquote"))),
    **dict.fromkeys(_CELLS, (_CELLS, ("table",))),
    **dict.fromkeys(_HEADINGS, (_HEADINGS, ("div", "table", "section", "li"))),
    **{tag: ((tag,), ("table",)) for tag in ("tr", "tbody", "thead", "p", "button", "select")},
    **{tag: ((tag,), ("table", "div")) for tag in ("a", "nobr", "option", "optgroup")},
    "table": (("table",), (*_CELLS, "caption")),
}


def nests_deeper(markup: str, limit: int) -> bool:
    """Whether more than about `limit` elements are open at once, allowing for end tags that HTML implies."""
    if _plainly_shallow(markup, limit):
        return False
    elements = _OpenElements()
    for match in _TAG.finditer(markup):
        _, closing, name, rest = match.groups()
        if not name or (name := name.lower()) in _FLAT:
            continue
        if closing:
            elements.close(name)
        elif not (rest.endswith("/") and (name == "svg" or elements.latest(("svg", "math")) >= 0)):
            elements.open(name, rest)
            if len(elements.stack) > limit or elements.reopened > limit * limit // 4 + len(markup) // 8:
                return True
    return False


def _plainly_shallow(markup: str, limit: int) -> bool:
    """Clear an ordinary page by counting brackets. Stray end tags fool a count, so it never clears a huge page."""
    stretches = range(0, len(markup), _STRETCH)
    counts = [markup.count("<", start, start + _STRETCH) for start in stretches]
    tags = sum(counts)
    if tags <= limit or tags > 8 * limit:
        return tags <= limit
    unclosed = 0
    for start, count in zip(stretches, counts, strict=True):
        ends = markup.count("</", start, start + _STRETCH) if count else 0
        unclosed += count - ends
        if unclosed > limit or unclosed * tags > 2 * limit * limit:
            return False
        unclosed = max(unclosed - ends, 0)
    return True


class _OpenElements:
    def __init__(self) -> None:
        self.stack: list[str] = []
        self.positions: defaultdict[str, list[int]] = defaultdict(list)
        self.blocks: list[int] = []
        self.reopened = 0  # copies of formatting elements that the parser will make
        self._formatting: dict[str, dict[str, None]] = {}  # the distinct attributes of those not yet ended

    def latest(self, names: tuple[str, ...]) -> int:
        return max((found[-1] for name in names if (found := self.positions[name])), default=-1)

    def open(self, name: str, attributes: str) -> None:
        if name in _FORMATTING:
            self._formatting.setdefault(name, {})[attributes] = None
        elif name in _CELLS:
            self._formatting.clear()
        elif name in _BLOCKS:
            self.reopened += sum(map(len, self._formatting.values()))
        if name in _IMPLIED:
            closed, shields = _IMPLIED[name]
            if (position := self.latest(closed)) >= 0 and position > self.latest(shields):
                self._cut(position)
        if name in _BLOCKS:
            self.blocks.append(len(self.stack))
        self.positions[name].append(len(self.stack))
        self.stack.append(name)

    def close(self, name: str) -> None:
        if unended := self._formatting.get(name):
            unended.popitem()
        found = self.positions[name]
        if not found:
            return
        # An inline end tag cannot close a block, though an unclosed paragraph soon ends by itself.
        if name in _BLOCKS or not self.blocks or self.blocks[-1] < found[-1] or self.stack[self.blocks[-1]] == "p":
            self._cut(found[-1])

    def _cut(self, position: int) -> None:
        while len(self.stack) > position:
            self.positions[self.stack.pop()].pop()
        while self.blocks and self.blocks[-1] >= position:
            self.blocks.pop()
