"""A fictional book catalogue for trying wrappers on, in two designs."""

from collections.abc import Iterator
from typing import Any

from caifeng.demo.content import read_data
from caifeng.demo.markup import Markup, fill, joined
from caifeng.demo.pages import Response

_ROWS_A_PAGE = 5


def catalogue() -> dict[str, Any]:
    return read_data("catalogue.toml")


def build_catalogue(redesigned: bool = False) -> dict[str, Response]:
    """The redesign turns tables into cards, reorders the fields and renames their labels and the books' addresses."""
    site = catalogue()
    design = site["redesign" if redesigned else "design"]
    return {path: Response("text/html", page.encode()) for path, page in _pages(site, design)}


def _pages(site: dict[str, Any], design: dict[str, str]) -> Iterator[tuple[str, Markup]]:
    def framed(heading: str, main: Markup) -> Markup:
        return fill(design["page"], site=site["name"], heading=heading, main=main)

    books = [book | {"path": design["path"].format(**book)} for book in site["books"]]
    yield "/", framed("首页", Markup(site["welcome"]))
    for book in books:
        yield book["path"], framed(book["title"], fill(design["book"], **book))
    for number, start in enumerate(range(0, len(books), _ROWS_A_PAGE), 1):
        rows = joined(fill(design["row"], **book) for book in books[start : start + _ROWS_A_PAGE])
        pager = Markup(f'<a href="/books/?page={number + 1}">下一页</a>' if start + _ROWS_A_PAGE < len(books) else "")
        yield (
            "/books/" if number == 1 else f"/books/?page={number}",
            framed("馆藏目录", fill(design["list"], rows=rows, pager=pager)),
        )
