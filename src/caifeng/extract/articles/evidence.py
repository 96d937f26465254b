"""A value together with the rule that found it and the element that it stands in."""

import re
from dataclasses import dataclass
from typing import Generic, TypeVar

from selectolax.lexbor import LexborNode

from caifeng.records import Evidence

T = TypeVar("T")

_PLAIN_NAME = re.compile(r"[A-Za-z][\w-]*", re.ASCII)
_LONGEST_TEXT = 200
_LONGEST_PATH = 30
_MOST_SIBLINGS = 500


@dataclass(frozen=True, slots=True)
class Found(Generic[T]):
    value: T
    text: str
    rule: str
    where: LexborNode | str

    def evidence(self, field: str) -> Evidence:
        where = self.where if isinstance(self.where, str) else css_path(self.where)
        return Evidence(field, self.text[:_LONGEST_TEXT], self.rule, where)


def meta_path(name: str) -> str:
    return ", ".join(f'meta[{attribute}="{name}" i]' for attribute in ("name", "property", "itemprop"))


def css_path(element: LexborNode) -> str:
    """A selector for the element, starting from the nearest id above it."""
    steps: list[str] = []
    node: LexborNode | None = element
    while node is not None and len(steps) < _LONGEST_PATH:
        tag = node.tag if _PLAIN_NAME.fullmatch(node.tag or "") else "*"
        if tag in ("body", "head", "html"):
            steps.append(tag)
            break
        if (name := node.id) and _PLAIN_NAME.fullmatch(name):
            steps.append(f"{tag}#{name}")
            break
        steps.append(f"{tag}{_position(node)}")
        node = node.parent
    return " > ".join(reversed(steps))


def _position(node: LexborNode) -> str:
    """Left out far down a long run of siblings, where counting for each picture would take quadratic time."""
    position, sibling = 1, node.prev
    while sibling is not None and position < _MOST_SIBLINGS:
        position += sibling.is_element_node
        sibling = sibling.prev
    return f":nth-child({position})" if sibling is None else ""
