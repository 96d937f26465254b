"""Hanweb jpaas, whose column pages are empty but for a tag that says where their list is built."""

import json
import re
from dataclasses import replace
from urllib.parse import urlencode

from w3lib.url import add_or_replace_parameter

from caifeng.extract.lists.pagers.paging import ListPage, Paging, marks, unseen
from caifeng.extract.outline import Box, Zone
from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import any_of, load
from caifeng.records import Listing, Row, Step

_PAIR = re.compile(r"""["'](\w{1,40}+)["']\s*+:\s*+(?:'([^']*+)'|"([^"]*+)"|([\w.-]++))""")
_LIST_UNIT = re.compile(any_of(load("pagers")["list_units"]), re.I)


def unit(page: ListPage) -> Paging | None:
    """Menus and sidebars are units too, so the list is the one that is called so, or else the last in the content."""
    units = [box for box in page.outline.boxes if "querydata" in box.attributes and _address(box)]
    if page.has_own_rows:
        units = [box for box in units if "count" in box.attributes]  # a page with its first rows built in
    own = [box for box in reversed(units) if box.zone is Zone.CONTENT]
    chosen = max(own, key=lambda box: len(_LIST_UNIT.findall(_query(box).get("tagId", ""))), default=None)
    if not chosen or not (query := _query(chosen)) or not (address := page.outline.page.resolve(_address(chosen))):
        return None
    return page.from_start("jpaas", f"{address}{'&' if '?' in address else '?'}{urlencode(query)}")


def read_unit(fragment: ParsedPage, rows: list[Row], step: Step) -> Listing:
    pager = fragment.tree.css_first("[count][rows]")
    count, size = (_number(pager.attrs.get(name)) if pager else None for name in ("count", "rows"))
    new = unseen(rows, step)
    if not (count and size) or step.number * size >= count or not (new or step.number == 1):
        return Listing(new, total=count)
    turn = json.dumps({"pageNo": step.number + 1, "pageSize": size}, separators=(",", ":"))
    url = add_or_replace_parameter(step.url, "paramJson", turn)
    following = replace(step, url=url, number=step.number + 1, state={"shown": marks(rows)})
    return Listing(new, step=following, has_more=True, total=count)


def _address(box: Box) -> str:
    return box.get("url") or box.get("uniturl")


def _query(box: Box) -> dict[str, str]:
    """`queryData` is JSON with single quotes."""
    return {key: "".join(values) for key, *values in _PAIR.findall(box.get("querydata"))}


def _number(text: str | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 10 else None
