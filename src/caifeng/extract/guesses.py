"""Addresses that a list's next page may have, when its pager gives none. Each must be checked for new rows."""

import re

from w3lib.url import add_or_replace_parameter

from caifeng.extract.page import ParsedPage
from caifeng.extract.vocabulary import any_of, load

_KEY = any_of(load("lists")["page_keys"])
_IN_QUERY = re.compile(rf"(?<=[?&])({_KEY}=)(\d{{1,6}})(?=&|$)", re.I)
_IN_PATH = re.compile(r"((?:/page/|/p/|[_-]|/list|/index|/))(\d{1,4})(?=(?:\.\w{3,5}|/)?$)", re.I)
_NAMED = re.compile(rf"""(?:[?&]|name=["'])({_KEY})(?:=|["'])""", re.I)


def guessed_pages(page: ParsedPage, is_first: bool) -> list[str]:
    url = (page.url or "").partition("#")[0]
    if _IN_QUERY.search(url):
        return [_IN_QUERY.sub(_following, url, count=1)]
    path, mark, query = url.partition("?")
    number = _IN_PATH.search(path)
    # On a first page, a number above 1 is the column's own.
    if number and (not is_first or int(number[2]) <= 1):
        return [_IN_PATH.sub(_following, path, count=1) + mark + query]
    names = dict.fromkeys([*_NAMED.findall(page.markup)[:1], "page"])
    guesses = [add_or_replace_parameter(url, name, "2") for name in names]
    if not query and (numbered := re.sub(r"(?=\.s?html?$)", "_2", path)) != path:
        guesses += [numbered.replace("_2.", "_1."), numbered]
    return guesses


def _following(match: re.Match[str]) -> str:
    return f"{match[1]}{int(match[2]) + 1}"
