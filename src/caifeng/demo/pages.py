"""A site's content set in its layout: every address that it answers, and the answer."""

from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from caifeng.demo import files
from caifeng.demo.content import Content, DemoArticle
from caifeng.demo.markup import Markup, body_html, fill, joined

_ROWS_A_PAGE = 4
_ROWS_A_TEASER = 3
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".txt": "text/plain"}


class Response(NamedTuple):
    media_type: str
    content: bytes


def build_pages(site: Content) -> dict[str, Response]:
    """The responses of a site, by path and query."""
    return dict(_Pages(site))


class _Pages:
    def __init__(self, site: Content) -> None:
        self.site = site
        self.paths: dict[str, str] = site.layout["paths"]
        self.templates: dict[str, str] = site.layout["templates"]

    def __iter__(self) -> Iterator[tuple[str, Response]]:
        yield "/", self._home()
        yield self.site.about.path, self._about()
        for column in self.site.columns:
            yield from self._lists(column)
        for article in self.site.articles:
            yield article.path, self._article(article)
            yield from self._files(article)
        for path, text in self.site.layout["assets"].items():
            yield path, Response(_MEDIA_TYPES[PurePosixPath(path).suffix], text.encode(self.site.layout["encoding"]))

    def _home(self) -> Response:
        teasers = (
            self._fill("teaser", **self._column(column), rows=self._rows(self.site.rows_of(column)[:_ROWS_A_TEASER]))
            for column in self.site.columns
        )
        return self._page("home", teasers=joined(teasers))

    def _about(self) -> Response:
        about = self.site.about
        return self._page("about", title=about.title, body=body_html(about.body, self.templates["paragraph"]))

    def _lists(self, column: str) -> Iterator[tuple[str, Response]]:
        rows = self.site.rows_of(column)
        pages = [rows[start : start + _ROWS_A_PAGE] for start in range(0, len(rows), _ROWS_A_PAGE)]
        for index, shown in enumerate(pages):
            pager = self._pager(column, index, len(pages), len(rows))
            page = self._page("list", **self._column(column), rows=self._rows(shown), pager=pager)
            yield self._list_path(column, index), page

    def _pager(self, column: str, index: int, count: int, total: int) -> Markup:
        def link(template: str, target: int) -> str:
            is_shown = template in self.templates and 0 <= target < count  # a script pager has no links
            return self._fill(template, path=self._list_path(column, target)) if is_shown else ""

        links = {"previous": link("previous_page", index - 1), "next": link("next_page", index + 1)}
        return self._fill("pager", index=index, number=index + 1, count=count, total=total, **links)

    def _rows(self, rows: Iterable[DemoArticle]) -> Markup:
        return joined(self._fill("row", article=row, pin=self._fill("pin") if row.pinned else "") for row in rows)

    def _article(self, article: DemoArticle) -> Response:
        return self._page(
            "article",
            **self._column(article.column),
            article=article,
            credit=self._fill("credit", credit=article.credit) if article.credit else "",
            body=body_html(article.body, self.templates["paragraph"]),
            poster=self._fill("poster", path=self._file_path("poster", article)) if article.poster else "",
            attachment=self._attachment(article) if article.attachment else "",
            previous=self._neighbour("previous_article", article, -1),
            next=self._neighbour("next_article", article, 1),
        )

    def _attachment(self, article: DemoArticle) -> Markup:
        return self._fill("attachment", path=self._file_path("attachment", article), name=article.attachment)

    def _neighbour(self, template: str, article: DemoArticle, step: int) -> str:
        siblings = [row for row in self.site.rows_of(article.column) if not row.is_outside]
        index = siblings.index(article) + step
        return self._fill(template, article=siblings[index]) if 0 <= index < len(siblings) else ""

    def _files(self, article: DemoArticle) -> Iterator[tuple[str, Response]]:
        if article.poster:
            yield self._file_path("poster", article), Response("image/svg+xml", files.poster(article.title))
        if article.attachment:
            yield self._file_path("attachment", article), Response("application/pdf", files.one_page_pdf())

    def _page(self, kind: str, **values: Any) -> Response:
        latest = sorted(self.site.articles, key=lambda article: article.published.isoformat())[-_ROWS_A_TEASER:]
        page = self._fill(
            "page",
            head=self._fill(f"{kind}_head", **values),
            main=self._fill(kind, **values),
            menu=joined(self._fill("menu_item", **self._column(column)) for column in self.site.columns),
            latest=joined(self._fill("latest", article=article) for article in reversed(latest)),
        )
        return Response("text/html", page.encode(self.site.layout["encoding"]))

    def _column(self, column: str) -> dict[str, str]:
        return {"column": self.site.columns[column], "column_path": self._list_path(column, 0)}

    def _list_path(self, column: str, index: int) -> str:
        return self.paths["later_list" if index else "list"].format(column=column, index=index, number=index + 1)

    def _file_path(self, kind: str, article: DemoArticle) -> str:
        return self.paths[kind].format(id=article.id, published=article.published)

    def _fill(self, template: str, /, **values: Any) -> Markup:
        return fill(self.templates[template], site=self.site, **values)
