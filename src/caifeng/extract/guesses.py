"""Addresses that a list's next page may have, when its pager gives none. Each must be checked for new rows."""

import re
from collections.abc import Iterator

from w3lib.url import add_or_replace_parameter

from caifeng.extract.lists import PageLists, addresses
from caifeng.extract.outline import Outline
from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import any_of, load

_WORDS = load("lists")
_OFFSETS = frozenset(_WORDS["offset_keys"])
_IN_QUERY = re.compile(rf"(?<=[?&])({any_of([*_WORDS['page_keys'], *_OFFSETS])})=(\d{{1,6}})(?=&|$)", re.I)
_IN_PATH = re.compile(r"(?:(?<=[/_-])|(?<=/p)|(?<=page)|(?<=list)|(?<=index))\d{1,4}(?=(?:\.\w{3,5}|/)?$)", re.I)
_NAMED = re.compile(rf"""(?:[?&]|name=["'])({any_of(set(_WORDS["page_keys"]) - _OFFSETS)})[="']""", re.I)
_STATIC_ENDING = re.compile(r"(?=\.[sj]?html?$)")


def guessed_pages(page: ParsedPage, is_first: bool) -> list[str]:
    """The likeliest first."""
    lists = PageLists(Outline(page))
    guesses = dict.fromkeys(_guesses(page, is_first, len(lists.listing.items)))
    # After `/list/1.html`, `/list/2.html` may be the next column. Its rows would be new too, but a menu has it.
    named = _linked_outside_pagers(lists)
    return [url for url in guesses if not any(addresses.is_same_page(url, other) for other in named)]


def _guesses(page: ParsedPage, is_first: bool, row_count: int) -> Iterator[str]:
    url = (page.url or "").partition("#")[0]
    if counter := _IN_QUERY.search(url):
        stride = row_count if counter[1].lower() in _OFFSETS else 1
        yield f"{url[: counter.start(2)]}{int(counter[2]) + stride}{url[counter.end(2) :]}"
        return
    number = _IN_PATH.search(url.partition("?")[0])
    # On a first page, a number above 1 is the column's own.
    if number and (not is_first or int(number[0]) <= 1):
        yield f"{url[: number.start()]}{int(number[0]) + 1:0{len(number[0])}}{url[number.end() :]}"
    if is_first or not number:
        yield from _second_pages(url, page.markup)


def _second_pages(url: str, markup: str) -> Iterator[str]:
    """1 comes before 2: where pages count from 0, going straight to 2 would skip one."""
    for name in [*_NAMED.findall(markup)[:1], "page"]:
        yield from (add_or_replace_parameter(url, name, number) for number in "12")
    if "?" not in url:
        file = f"{url}index.html" if url.endswith("/") else url
        yield from (_STATIC_ENDING.sub(f"_{number}", file) for number in "12" if _STATIC_ENDING.search(file))
        if url.endswith("/"):
            yield f"{url}page/2/"


def _linked_outside_pagers(lists: PageLists) -> set[str]:
    outline = lists.outline
    paging = {place for strip in lists.strips for place in range(strip.start, strip.end)}
    hrefs = {link.href for link in outline.links if link.href and link.end > link.start and link.start not in paging}
    return set(filter(None, map(outline.page.resolve, hrefs)))
