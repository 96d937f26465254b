"""The columns under a hub page whose address, such as `list.php?cid=1`, says nothing of what lies under it."""

from collections.abc import Iterator
from urllib.parse import urlsplit

from selectolax.lexbor import LexborNode

from caifeng.extract.links import Anchor, anchors, is_label, web_address
from caifeng.extract.page import ParsedPage
from caifeng.urls import page_key, site_of

_MENU_LEVELS = 4  # from a link up to the menu that holds it, at most


def is_same_script(url: str, other: str) -> bool:
    return site_of(url) == site_of(other) and urlsplit(url).path == urlsplit(other).path


def sub_columns(page: ParsedPage) -> Iterator[tuple[str, str]]:
    """Links to the hub's own script, with their labels. Those beside 首页 or its own link are no children of it."""
    here = page.url or ""
    links = [(url, anchor) for anchor in anchors(page) if (url := web_address(page, anchor.href))]
    alike = [(url, anchor) for url, anchor in links if urlsplit(url).query and is_same_script(url, here)]
    own = [anchor.node for url, anchor in alike if page_key(url) == page_key(here)]
    others = [(url, anchor) for url, anchor in alike if page_key(url) != page_key(here)]
    menus = {_menu_of(anchor, [anchor for _, anchor in alike]) for _, anchor in links if is_label(anchor.label, "home")}
    drop_downs = {node.parent.mem_id for node in own if node.parent and node.parent.tag in ("li", "dd")}
    menus |= {
        node.parent.parent.mem_id for node in own if node.parent and node.parent.tag == "li" and node.parent.parent
    }
    for url, anchor in others:
        around = set(_around(anchor.node))
        if around.isdisjoint(menus) or not around.isdisjoint(drop_downs):
            yield url, anchor.label


def _menu_of(home: Anchor, alike: list[Anchor]) -> int | None:
    """The nearest element that holds both the link to the home page and one to a column."""
    holders = {place for anchor in alike for place in _around(anchor.node)}
    menu = next((place for place in list(_around(home.node))[:_MENU_LEVELS] if place in holders), None)
    node = home.node.parent
    # A trail that names no parent column is no menu: what holds it and a column's link is the page's whole content.
    is_trail = (
        node is not None and node.tag != "li" and node.mem_id != menu and len(node.text(strip=True)) > len(home.label)
    )
    return None if is_trail else menu


def _around(node: LexborNode) -> Iterator[int]:
    while node.parent is not None and (node := node.parent).tag != "body":
        yield node.mem_id
