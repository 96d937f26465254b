"""A table's members as rows, each with an address."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from caifeng.extract.json_lists.attachments import is_picture
from caifeng.extract.json_lists.details import body_of, draft_of
from caifeng.extract.json_lists.fields import Fields, one_line
from caifeng.extract.json_lists.pages import is_markup, write_page
from caifeng.extract.json_lists.recipe import Recipe
from caifeng.extract.json_lists.tables import Table
from caifeng.extract.json_lists.templates import absolute, fill
from caifeng.records import Row
from caifeng.urls import digest, origin_of

STAND_IN = "/id={id}"
_STAND_IN = re.compile(r"#(?:/.*)?/id=[^/]+$")
_LINK = re.compile(r"[^\s<>/?]*+[/?][^<>]++|[^\s<>]+\.[a-z]{3,5}")
_CUT = re.compile(r"(?:\.\.\.|…)\]?$")


def is_stand_in(url: str) -> bool:
    """Whether the address was made up to identify a row, so that there is nothing to fetch at it."""
    return bool(_STAND_IN.search(url))


def values_of(table: Table, fields: Fields) -> dict[str, Any]:
    """What a template may name: any of the row's keys, and `id` for whichever identifies it."""
    identity = table.id(fields)
    return fields.values | ({"id": identity} if identity else {})


def own_link(table: Table, fields: Fields, base: str) -> str | None:
    return next(_links(fields, table.link_keys, base), None)


def _links(fields: Fields, keys: list[str], base: str) -> Iterator[str]:
    for key in keys:
        href = str(fields.values.get(key, "")).strip().replace("&amp;", "&")
        if _LINK.fullmatch(href) and not is_picture(href) and (url := absolute(base, href)):
            yield url


@dataclass(frozen=True, slots=True)
class RowReader:
    recipe: Recipe
    base: str
    zone: str

    def read(self, *tables: Table) -> list[Row]:
        rows = (self._row(table, fields) for table in tables for fields in table.rows)
        return list({row.url: row for row in rows}.values())

    def _row(self, table: Table, fields: Fields) -> Row:
        title, published = table.title(fields), table.published(fields, self.zone)
        url, detail = self._addresses(table, fields)
        is_whole = not detail and _is_whole(body_of(fields), is_all_there_is=url is None)
        content = write_page(draft_of(fields, title, published, self.zone)) if is_whole else None
        identity = table.id(fields) or digest(f"{title} {published}".encode())[:16]
        return Row(url or self._stand_in(identity), title, published, detail, content)

    def _addresses(self, table: Table, fields: Fields) -> tuple[str | None, str | None]:
        """Where people read the row's article, and where it is as JSON."""
        if (self.recipe.display or self.recipe.detail) and (url := self._outward(fields)):
            return url, None
        values, link = values_of(table, fields), own_link(table, fields, self.base)
        display, detail = (self._filled(template, values) for template in (self.recipe.display, self.recipe.detail))
        return display or link, detail or (link if link and self._is_resource(link) else None)

    def _outward(self, fields: Fields) -> str | None:
        """The link of a row that stands for another site's article, so that this site has no page for it."""
        links = _links(fields, fields.keys("outward"), self.base)
        return next((url for url in links if origin_of(url) != origin_of(self.base)), None)

    def _filled(self, template: str | None, values: dict[str, Any]) -> str | None:
        href = fill(template, values) if template else None
        return absolute(self.base, href) if href else None

    def _is_resource(self, link: str) -> bool:
        """A REST API's rows link to their own JSON, below the list's address."""
        collection = self.recipe.call(self.base).endpoint.rstrip("/")
        return "/api/" in collection and link.startswith(f"{collection}/")

    def _stand_in(self, identity: str) -> str:
        page, _, route = self.base.partition("#")
        # Two columns of one app may number their rows alike, so the route stays.
        route = route.removeprefix("!").rstrip("/") if route.startswith(("/", "!/")) else ""
        return f"{page}#{route}{STAND_IN.format(id=quote(identity, safe=''))}"


def _is_whole(body: str, is_all_there_is: bool) -> bool:
    """Lists often call an excerpt `content`; one that is cut has lost its markup or gained an ellipsis."""
    if not body or _CUT.search(one_line(body[-200:])):
        return False
    return is_all_there_is or (is_markup(body) and body.endswith(">"))
