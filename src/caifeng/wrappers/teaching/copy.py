"""A page to point at: its texts, numbered, in its own structure, with nothing that loads or runs."""

from collections.abc import Iterator
from contextlib import suppress
from html import escape

import nh3
from selectolax.lexbor import SelectolaxError

from caifeng.wrappers.dom import BLOCKS, UNSEEN, Node, leaves, lineage, squash, tidy
from caifeng.wrappers.learning.spots import Finder
from caifeng.wrappers.region import Region
from caifeng.wrappers.teaching.pointing import picture_address, texts_of
from caifeng.wrappers.wrapper import Wrapper

_KEPT = (BLOCKS - {"form", "center"}) | {
    *("a", "b", "strong", "em", "i", "small", "sub", "sup", "del", "code", "span"),
    *("thead", "tbody", "tfoot", "caption", "figcaption"),
}
_BOXES = {"form", "center", "fieldset", "details", "summary", "title"}
_LEFT_OUT = UNSEEN | {"svg", "select", "object", "video", "audio", "colgroup", "noframes"}
_CLEANER = nh3.Cleaner(
    tags=set(_KEPT),
    attributes={"*": {"class"}, "span": {"data-text", "data-picture"}}
    | {cell: {"colspan", "rowspan"} for cell in ("td", "th")},
    link_rel=None,
)
_MENU_ENTRY = 24  # characters


def copy_of(page: Region) -> str:
    numbers = {node.mem_id: number for number, node in enumerate(page.select("img"))}
    return _CLEANER.clean("".join(_pieces(page, numbers)))


def _pieces(page: Region, pictures: dict[int, int]) -> Iterator[str]:
    waiting: list[Node | str] = [page.root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            yield node
        elif node.is_text_node:
            number, text = page.index_of(node), escape(node.text_content or "")
            yield text if number is None else f'<span data-text="{number}">{text}</span>'
        elif node.tag == "img":
            yield _picture(node, pictures.get(node.mem_id))
        elif node.is_element_node and node.tag not in _LEFT_OUT:
            tag = node.tag if node.tag in _KEPT else "div" if node.tag in _BOXES else ""
            yield f"<{tag}{_attributes(node)}>" if tag else ""
            waiting.append(f"</{tag}>" if tag and tag not in ("br", "hr") else "")
            waiting += reversed(list(node.iter(include_text=True)))


def _picture(element: Node, number: int | None) -> str:
    is_spacer = any(element.attributes.get(side) in ("0", "1") for side in ("width", "height"))
    if is_spacer or not picture_address(element):
        return ""
    return f'<span data-picture="{number}">{escape(tidy(element.attributes.get("alt"))[:40])}</span>'


def _attributes(element: Node) -> str:
    """The site's own classes go, with its styles."""
    if element.tag in ("td", "th"):
        return "".join(f' {name}="{escape(element.attributes.get(name) or "1")}"' for name in ("colspan", "rowspan"))
    if element.tag == "title":
        return ' class="page-title"'
    return ' class="menu"' if element.tag == "ul" and _is_menu(element) else ""


def _is_menu(element: Node) -> bool:
    """With no style sheet, a menu would fill screens."""
    return all(
        len(text) <= _MENU_ENTRY and any(around.tag == "a" for around in lineage(node))
        for node, text in leaves(element)
    )


def places_read(wrapper: Wrapper, page: Region) -> dict[str, list[int]]:
    """For each field, the numbers of the texts that it is read from."""
    places: dict[str, list[int]] = {own.name: [] for own in wrapper.fields}
    for region in wrapper.regions(page):
        for own in wrapper.fields:
            if (reading := own.read(region)) and not reading.rule.attribute:
                places[own.name] += _texts_showing(page, reading.node, reading.text)
    return places


def texts_quoted(page: Region, path: str, words: str, *, is_whole: bool = False) -> list[int]:
    """The texts that evidence quotes: in the element that it names, or else wherever they are likeliest."""
    with suppress(SelectolaxError):  # a tag's name may be anything that the site wrote
        if " > " in path and (element := page.root.css_first(path)):
            own = texts_of(page, element)
            return own if is_whole else _texts_showing(page, element, words) or own
    spots = (spot for spot in Finder(page).spots(words) if spot.first is not None)
    return next((_texts_showing(page, spot.node, words) for spot in spots), [])


def _texts_showing(page: Region, node: Node, value: str) -> list[int]:
    """Those of a node's texts that show the value. One that follows a label may run on past the node."""
    wanted, own = squash(value), texts_of(page, node)
    if whole := [number for number in own if wanted in squash(page.texts[number])]:
        return whole[:1]
    found = [number for number in own if squash(page.texts[number]) in wanted]
    covered = sum(len(squash(page.texts[number])) for number in found)
    for number in range(found[-1] + 1, len(page.texts)) if found else ():
        if covered >= len(wanted) or (text := squash(page.texts[number])) not in wanted:
            break
        found.append(number)
        covered += len(text)
    return found
