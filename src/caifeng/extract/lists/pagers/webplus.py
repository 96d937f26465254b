"""WebPlus, whose pages are `list.htm`, `list2.htm` and so on."""

import re

from caifeng.extract.lists.pagers.paging import ListPage, Paging

_LIST = re.compile(r"/(listm?)\d{0,6}\.(htm|psp)(?:$|[?#])")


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


def _number(page: ListPage, name: str) -> int | None:
    element = page.outline.page.tree.css_first(f"em.{name}")
    text = element.text().strip() if element else ""
    return int(text) if text.isdecimal() and len(text) < 10 else None
