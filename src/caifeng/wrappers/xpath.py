"""XPath, by lxml over lexbor's serialised tree, so that a path copied from a browser finds its `tbody`."""

import re
from functools import lru_cache
from typing import Any

from lxml import etree

from caifeng.extract.page import ParsedPage
from caifeng.wrappers.dom import Node, text_of, tidy
from caifeng.wrappers.region import Hit

_NUMBER = "data-caifeng-number"
_LITERAL = re.compile(r""""[^"]*"|'[^']*'""")
_CALL_OR_PREFIX = re.compile(r"(?P<name>[^\W\d][\w.-]*)\s*\(|\$|[^\W\d][\w.-]*:(?!:)")
# XPath 1.0's own functions, node tests and operators. None reads anything but the page.
_KNOWN = re.compile(
    "last|position|count|id|local-name|namespace-uri|name|string|concat|starts-with|contains|substring"
    "|substring-before|substring-after|string-length|normalize-space|translate|boolean|not|true|false|lang"
    "|number|sum|floor|ceiling|round|text|node|comment|processing-instruction|and|or|div|mod"
)


@lru_cache(maxsize=512)
def _compiled(path: str) -> etree.XPath:
    # EXSLT's regexes would run with no time limit.
    return etree.XPath(path, regexp=False)


def is_valid(path: str) -> bool:
    try:
        _compiled(path)(etree.Element("html"))
    except (etree.XPathError, ValueError):
        return False
    return True


def foreign_name(path: str) -> int | None:
    """The offset of the first function, variable or prefix that XPath 1.0 lacks."""
    blanked = _LITERAL.sub(lambda literal: " " * len(literal[0]), path)
    uses = _CALL_OR_PREFIX.finditer(blanked)
    return next((use.start() for use in uses if not _KNOWN.fullmatch(use["name"] or "")), None)


class Mirror:
    """A page's lxml twin, whose elements lead back to the page's own."""

    def __init__(self, page: ParsedPage) -> None:
        originals = page.tree.css("*")
        copy = page.tree.clone()
        for number, element in enumerate(copy.css("*")):
            element.attrs[_NUMBER] = str(number)
        parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, no_network=True)
        self._root = etree.fromstring((copy.html or "").encode(), parser)
        self._nodes: dict[Any, Node] = {}
        for twin in self._root.iter(etree.Element):
            if stamp := twin.attrib.pop(_NUMBER, ""):
                self._nodes[twin] = originals[int(stamp)]
        self._twins = {node.mem_id: twin for twin, node in self._nodes.items()}

    def find(self, path: str, root: Node) -> list[Hit]:
        try:
            found = _compiled(path)(self._twins.get(root.mem_id, self._root))
        except etree.XPathEvalError:  # wrong arguments in a predicate show only on a page that reaches it
            return []
        return [self._hit(result, root) for result in (found if isinstance(found, list) else [found])]

    def _hit(self, result: Any, root: Node) -> Hit:
        if etree.iselement(result):
            node = self._nodes.get(result)
            return Hit(text_of(node), node) if node else Hit(tidy(result.text), root)
        owner = result.getparent() if hasattr(result, "getparent") else None
        if owner is not None and result.is_tail:
            owner = owner.getparent()
        text = str(result).removesuffix(".0") if isinstance(result, float) else str(result)
        return Hit("" if result != result else tidy(text), self._nodes.get(owner, root))  # NaN is no value
