"""WebPlus, whose pages are `list.htm`, `list2.htm` and so on, unless a script asks its query service for them."""

import json
import re
from urllib.parse import urlencode

from caifeng.extract.lists.pagers.paging import ListPage, Paging

_LIST = re.compile(r"/(listm?)\d{0,6}\.(htm|psp)(?:$|[?#])")
_SERVICE = "/_wp3services/generalQuery?queryObj=articles"
_SITE, _COLUMN = (
    re.compile(rf"""\b{name}["']?\s*+[:=]\s*+["']?(\d{{1,9}})""", re.I) for name in ("siteId", "columnId")
)
_COLUMN_FOLDER = re.compile(r"/(\d{1,9})/list")
_WANTED = [
    {"field": "title", "name": "title"},
    {"field": "publishTime", "pattern": [{"name": "d", "value": "yyyy-MM-dd"}], "name": "publishTime"},
]


def page_numbers(page: ListPage) -> Paging | None:
    parsed = page.outline.page
    if "all_pages" not in parsed.markup:
        return None
    current, count, total = (_number(page, name) for name in ("curr_page", "all_pages", "all_count"))
    if current is None or count is None:
        return None
    name = _LIST.search(parsed.url or "")
    address = parsed.resolve(f"{name[1]}{current + 1}.{name[2]}") if name and current < count else None
    return Paging(address, current < count, count, total)


def general_query(page: ListPage) -> Paging | None:
    parsed = page.outline.page
    if page.has_own_rows or _SERVICE not in page.outline.script:
        return None
    site = _SITE.search(page.outline.script) or _SITE.search(parsed.markup)
    column = _COLUMN.search(page.outline.script) or _COLUMN_FOLDER.search(parsed.url or "")
    if not site or not column or not (address := parsed.resolve(_SERVICE)):
        return None
    fields = {"siteId": site[1], "columnId": column[1], "pageIndex": 1, "rows": 20, "returnInfos": json.dumps(_WANTED)}
    return page.from_start("json", address, urlencode(fields))


def _number(page: ListPage, name: str) -> int | None:
    element = page.outline.page.tree.css_first(f"em.{name}")
    text = element.text().strip() if element else ""
    return int(text) if text.isdecimal() and len(text) < 10 else None
