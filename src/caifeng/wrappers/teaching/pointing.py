"""From a click, a selection or a typed value to an example, and back to its place in the page."""

from dataclasses import replace

from caifeng.records import Problem
from caifeng.wrappers import labels
from caifeng.wrappers.dom import HEADINGS, Node, common_ancestor, leaves, lineage, squash, text_of, tidy
from caifeng.wrappers.learning.spots import Finder
from caifeng.wrappers.region import Region
from caifeng.wrappers.teaching.plan import Example

_PICTURE_ADDRESSES = ("data-original", "data-src", "src")  # a lazy picture's `src` is a placeholder
_LONGEST_LABEL = 20


def clicked(key: str, page: Region, first: int, last: int, part: str = "") -> Example:
    """The texts from `first` to `last`, or the `part` of them that was selected."""
    if not 0 <= first <= last < len(page.texts) or squash(part) not in _squashed(page, first, last):
        raise Problem("teach.page_changed")
    value = tidy(part) or (_without_label(page, first) if first == last else _whole(page, first, last))
    return Example(key, value, first, last, has_link=_link_around(page.nodes[first]) is not None)


def typed_in(key: str, page: Region, value: str, near: Example | None = None) -> Example:
    """Within the example that it trims, if it is there; else at its likeliest place."""
    if near and not near.attribute and squash(value) in _squashed(page, near.first, near.last):
        return clicked(key, page, near.first, near.last, value)
    for spot in Finder(page).spots(value):
        if spot.first is not None:
            return clicked(key, page, spot.first, max(texts_of(page, spot.node)), value)
    raise Problem("teach.not_on_page", value=value[:80])


def picture(key: str, page: Region, number: int) -> Example:
    pictures = page.select("img")
    if not (0 <= number < len(pictures) and (address := picture_address(pictures[number]))):
        raise Problem("teach.page_changed")
    return Example(key, address, number, number, "src")


def picture_address(element: Node) -> str:
    addresses = (tidy(element.attributes.get(name)) for name in _PICTURE_ADDRESSES)
    return next((address for address in addresses if address and not address.startswith("data:")), "")


def link_of(page: Region, example: Example) -> Example:
    nodes = nodes_of(page, example)
    if not (link := _link_around(nodes[0]) if nodes else None):
        raise Problem("teach.page_changed")
    return replace(example, value=tidy(link.attributes["href"]), attribute="href", has_link=False)


def widened(page: Region, example: Example) -> Example:
    """All of the text that it is part of, or else the next element around it that has more."""
    if example.attribute or not (nodes := nodes_of(page, example)):
        raise Problem("teach.page_changed")
    spans = ([example.first, example.last], *(texts_of(page, around) for around in lineage(common_ancestor(nodes))))
    first, last = next(
        ((span[0], span[-1]) for span in spans if _squashed(page, span[0], span[-1]) != squash(example.value)),
        (example.first, example.last),
    )
    return replace(example, value=_whole(page, first, last), first=first, last=last)


def nodes_of(page: Region, example: Example) -> list[Node]:
    """None if the page has been collected again and the value is no longer there."""
    if example.attribute == "src":
        return [node for node in page.select("img")[example.first :][:1] if picture_address(node) == example.value]
    nodes = page.nodes[example.first : example.last + 1]
    if example.attribute:
        link = _link_around(nodes[0]) if nodes else None
        return [link] if link and tidy(link.attributes["href"]) == example.value else []
    if squash(example.value) in _squashed(page, example.first, example.last):
        return nodes
    return [spot.node for spot in Finder(page).spots(example.value)[:1]]


def texts_of(page: Region, node: Node) -> list[int]:
    found = [node] if node.is_text_node else [leaf for leaf, _ in leaves(node)]
    return [index for leaf in found if (index := page.index_of(leaf)) is not None]


def label_of(page: Region, example: Example) -> str:
    """What the page itself calls the value, if it does."""
    if example.attribute:
        return ""
    index, wanted = example.first, squash(example.value)
    found = [label for label, value in labels.inline_labels(page.texts[index]) if wanted in squash(value)]
    before = labels.label_before(page, index)
    if (cell := next((around for around in lineage(page.nodes[index]) if around.tag == "td"), None)) is not None:
        found.append(_header_of(cell))
    if before is not None and (labels.is_marked(page, before) or labels.heads_a_pair(page, before)):
        found.append(page.texts[before])
    return next((labels.bare(label) for label in found if 0 < len(label) <= _LONGEST_LABEL), "")


def _header_of(cell: Node) -> str:
    table = next((around for around in lineage(cell) if around.tag == "table"), None)
    top = table.css_first("tr") if table else None
    return labels.column_header(cell) or "" if top and top.css_first("td") is None else ""


def _squashed(page: Region, first: int, last: int) -> str:
    return squash("".join(page.texts[first : last + 1]))


def _whole(page: Region, first: int, last: int) -> str:
    around = text_of(common_ancestor((page.nodes[first], page.nodes[last])))
    return around if squash(around) == _squashed(page, first, last) else " ".join(page.texts[first : last + 1])


def _without_label(page: Region, index: int) -> str:
    """A click on "Price: 12" means 12, but a headline keeps what stands before its colon."""
    text = page.texts[index]
    is_headline = any(around.tag in {*HEADINGS, "a", "title"} for around in lineage(page.nodes[index]))
    pairs = [] if is_headline else labels.inline_labels(text)
    is_labelled = len(pairs) == 1 and text.startswith(pairs[0][0]) and not labels.is_sentence(pairs[0][0])
    return (pairs[0][1] if is_labelled else text.lstrip(":： ")) or text


def _link_around(node: Node) -> Node | None:
    link = next((around for around in lineage(node) if around.tag == "a"), None)
    address = tidy(link.attributes.get("href")) if link else ""
    return link if address and not address.lower().startswith(("#", "javascript:")) else None
