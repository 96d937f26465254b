"""A value together with the rule that found it and the element that it stands in."""

import re
from collections.abc import Iterable
from typing import Any, Generic, NamedTuple, TypeVar

from selectolax.lexbor import LexborNode

from caifeng.records import Evidence

T = TypeVar("T")

_PLAIN_NAME = re.compile(r"[A-Za-z][\w-]*", re.ASCII)
_LONGEST_TEXT = 200
_LONGEST_PATH = 30


class Found(NamedTuple, Generic[T]):
    value: T
    text: str
    rule: str
    where: LexborNode | str


def evidence_of(values: Iterable[tuple[str, Found[Any]]]) -> list[Evidence]:
    """The evidence for each field and its value."""
    paths = _Paths()
    return [
        Evidence(field, text[:_LONGEST_TEXT], rule, where if isinstance(where, str) else paths.to(where))
        for field, (_, text, rule, where) in values
    ]


def meta_path(name: str) -> str:
    return f'meta[name="{name}" i], meta[property="{name}" i], meta[itemprop="{name}" i]'


class _Paths:
    """Selectors for elements of one page. They share ancestors and siblings, so each is worked out once."""

    def __init__(self) -> None:
        self._paths: dict[int, str] = {}
        self._positions: dict[int, int] = {}

    def to(self, node: LexborNode, depth: int = 1) -> str:
        """A selector that starts from the nearest id above the element."""
        if (key := node.mem_id) not in self._paths:
            self._paths[key] = self._new(node, depth)
        return self._paths[key]

    def _new(self, node: LexborNode, depth: int) -> str:
        tag, parent = node.tag or "", node.parent
        if parent is None or tag in ("body", "head", "html"):
            return tag
        tag = tag if _PLAIN_NAME.fullmatch(tag) else "*"
        if (name := node.id) and _PLAIN_NAME.fullmatch(name):
            return f"{tag}#{name}"
        if node.mem_id not in self._positions:
            children = (child for child in parent.iter() if child.is_element_node)
            self._positions.update({child.mem_id: number for number, child in enumerate(children, 1)})
        step = f"{tag}:nth-child({self._positions[node.mem_id]})"
        above = self.to(parent, depth + 1) if depth < _LONGEST_PATH else ""
        return f"{above} > {step}" if 0 < len(above) < _LONGEST_PATH * 20 else step
