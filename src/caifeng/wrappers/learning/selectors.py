"""CSS selectors that lead to an element, in families that a redesign breaks in different ways."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal

from caifeng.wrappers.dom import HEADINGS, Node, lineage, numbered_step, tag_step

Family = Literal["label", "before", "after", "name", "attribute", "tags", "path", "head", "kept"]
Selector = tuple[str, Family, float]

_NAME = re.compile(r"[A-Za-z_][\w-]*")
_SERIAL = re.compile(r"\d{4}")
_PLAIN = re.compile(r"[^\"\\\n\r\f]{1,60}")
_MEANINGFUL = ("itemprop", "property", "name", "rel", "headers", "data-field", "data-label", "data-testid", "role")
_LOOKS = ("color", "size", "bgcolor", "width", "height", "align", "colspan", "style")
_FOLDER = re.compile(r"(?:https?://[^/]+)?(/?[A-Za-z_./-]{3,40}[/?])")
_ANCHORS = 4


def names(element: Node) -> list[str]:
    """Steps that name the element by its id or a class."""
    attributes = element.attributes
    found = [f"#{name}" for name in (attributes.get("id") or "").split()[:1] if _is_name(name)]
    classes = [name for name in (attributes.get("class") or "").split() if _is_name(name)]
    return found + [f"{tag_step(element)}.{name}" for name in classes[:3]]


def _is_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and not _SERIAL.search(name)


def _traits(element: Node, wanted: tuple[str, ...]) -> list[str]:
    attributes = element.attributes
    stated = [(name, attributes.get(name) or "") for name in wanted]
    return [f"{tag_step(element)}[{name}='{text}']" for name, text in stated if _is_plain(text)]


def _is_plain(text: str) -> bool:
    return bool(_PLAIN.fullmatch(text)) and "'" not in text


def chain_to(element: Node, root: Node) -> list[Node]:
    """The element and those around it, up to the root."""
    chain = []
    for around in lineage(element):
        chain.append(around)
        if around.mem_id == root.mem_id:
            break
    return chain


def selectors(element: Node, root: Node) -> Iterator[Selector]:
    chain = chain_to(element, root)
    if element.tag in ("title", "meta"):
        yield from ((css, "head", 0.9) for css in _traits(element, _MEANINGFUL) or [tag_step(element)])
        return
    if element.tag == "script":
        yield from ((css, "attribute", 0.6) for css in _traits(element, ("type",)))
    yield from _named(chain)
    yield from _by_attribute(chain)
    for length in (1, 2, 3, 5, 8):
        if length <= len(chain):
            yield _down(chain[:length]), "tags", (0.8 if element.tag in HEADINGS else 0.45) - length / 100
    yield _down(chain[:2], numbered=1), "path", 0.25
    yield " > ".join([tag_step(chain[-1]), *map(numbered_step, reversed(chain[:-1]))]), "path", 0.2


def _down(chain: list[Node], numbered: int = 0) -> str:
    """The steps from the chain's last element to its first, of which the lowest `numbered` state their place."""
    steps = [numbered_step(element) if depth < numbered else tag_step(element) for depth, element in enumerate(chain)]
    return " > ".join(reversed(steps))


def _named(chain: list[Node]) -> Iterator[Selector]:
    own = names(chain[0])
    yield from ((name, "name", 1.0) for name in own)
    anchors = ((depth, found) for depth, element in enumerate(chain) if depth and (found := names(element)))
    for rank, (depth, found) in enumerate(islice(anchors, _ANCHORS)):
        for anchor in found[: 1 if rank else 3]:
            yield from ((f"{anchor} {name}", "name", 0.97 - rank / 50) for name in own[:2])
            yield f"{anchor} > {_down(chain[:depth])}", "name", 0.85 - min(depth, 8) / 20
            if depth > 1:
                yield f"{anchor} {tag_step(chain[0])}", "name", 0.8 - min(depth, 8) / 20
        yield f"{found[0]} > {_down(chain[:depth], numbered=depth)}", "path", 0.35 - rank / 50


def _by_attribute(chain: list[Node]) -> Iterator[Selector]:
    for depth, element in enumerate(chain[:3]):
        below = f" > {_down(chain[:depth])}" if depth else ""
        yield from ((trait + below, "attribute", 1.1 - depth / 5) for trait in _traits(element, _MEANINGFUL))
        yield from ((trait + below, "attribute", 0.5 - depth / 20) for trait in _traits(element, _LOOKS)[:2])
        if element.tag == "a" and (folder := _FOLDER.match(element.attributes.get("href") or "")):
            yield f"a[href*='{folder[1]}']{below}", "attribute", 0.5
