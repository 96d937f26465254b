"""JSON that a page embeds for its own scripts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from caifeng.extract.json_lists.built_links import display_template
from caifeng.extract.json_lists.data import decoded, unpacked
from caifeng.extract.json_lists.details import body_of, draft_of, find_article
from caifeng.extract.json_lists.envelope import Envelope
from caifeng.extract.json_lists.fields import one_line
from caifeng.extract.json_lists.javascript import Group, Token, evaluate, positions, split, tokenize
from caifeng.extract.json_lists.pages import write_page
from caifeng.extract.json_lists.recipe import Recipe
from caifeng.extract.json_lists.rows import RowReader
from caifeng.extract.json_lists.tables import Table, find_tables, main_table
from caifeng.extract.json_lists.variables import Scope, inline_scripts
from caifeng.extract.page import ParsedPage
from caifeng.records import Listing, Problem

_MAY_HOLD_DATA = re.compile(r"[=:(]\s*+[\[{]|JSON\.parse")
_SHORTEST_TEXT = 80  # characters; less, with no date, is a description for search engines


def embedded_listing(page: ParsedPage, zone: str = "Asia/Shanghai") -> Listing | None:
    """The list in a page's data. An article's page has none, whatever it lists beside the article."""
    data = _embedded_data(page)
    table = main_table(find_tables(data))
    if table is None or not table.rows or table.is_aside or _article(data, zone):
        return None
    recipe = Recipe(page.url or "", display=None if table.link_keys else display_template(page, Scope(page)))
    rows = RowReader(recipe, page.base if table.link_keys or recipe.display else page.url or "", zone).read(table)
    envelope = Envelope(data, table.path)
    total, page_count = envelope.count("total"), envelope.count("page_count")
    has_more = envelope.has_more if envelope.has_more is not None else (total or 0) > len(rows) or (page_count or 0) > 1
    return Listing(rows, has_more=has_more, page_count=page_count, total=total)


def embedded_article(page: ParsedPage, zone: str = "Asia/Shanghai") -> str | None:
    """The article in a page's data, as a whole page."""
    return _article(_embedded_data(page), zone)


def _article(data: dict[str, Any], zone: str) -> str | None:
    article = find_article(_without_lists(data))
    if article is None or not (title := article.line("title")):
        return None
    body, published = body_of(article), article.published(zone)
    is_written = len(one_line(body)) >= _SHORTEST_TEXT or (published and body)
    return write_page(draft_of(article, title, published, zone)) if is_written or article.is_event else None


def _without_lists(data: Any, name: str = "") -> Any:
    """A row that carries its text is not the page's article, though it be the only row of a last page."""
    if isinstance(data, dict):
        return {key: _without_lists(value, key) for key, value in data.items()}
    if not isinstance(data, list):
        return data
    table = Table((name,), [member for member in data if isinstance(member, dict)])
    is_list = (len(data) > 1 or (table.is_usual and name != "data")) and table.holds_articles()
    return [] if is_list else [_without_lists(member, name) for member in data]


def _embedded_data(page: ParsedPage) -> dict[str, Any]:
    """Each value by the name that the page gives it, since a name such as `menuList` says what it is."""
    found: dict[str, Any] = {}
    for name, value in (*_declared(page), *_assigned(page)):
        if value and isinstance(value, dict | list):
            found[name if name not in found else f"{name} {len(found)}"] = value
    return found


def _declared(page: ParsedPage) -> Iterator[tuple[str, Any]]:
    for script in page.declared("script"):
        if (script.attrs.get("type") or "").lower().endswith("json"):
            text = script.text().strip()
            with suppress(Problem):
                data = unpacked(decoded(unquote(text) if text.startswith(("%7B", "%5B")) else text))
                yield "data", _without_outline(data)


def _without_outline(data: Any) -> Any:
    """Schema.org data with a list's wrappers opened, and without its trail of parent pages."""
    if isinstance(data, list):
        return list(map(_without_outline, data))
    if not isinstance(data, dict) or not ("@type" in data or "@graph" in data):
        return data
    if data.get("@type") == "BreadcrumbList":
        return None
    if isinstance(data.get("item"), dict):
        return data["item"]
    if isinstance(graph := data.get("@graph"), list):
        return {f"node{index}": _without_outline(node) for index, node in enumerate(graph)}
    return {key: _without_outline(value) for key, value in data.items()}


def _assigned(page: ParsedPage) -> Iterator[tuple[str, Any]]:
    for script in filter(_MAY_HOLD_DATA.search, inline_scripts(page)):
        with suppress(Problem):
            for token, tokens, index in positions(tokenize(script)):
                if token == "=" and index:
                    name = tokens[index - 1]
                    value = _value(list(tokens[index + 1 : index + 4]))
                    yield name.rpartition(".")[2] if isinstance(name, str) else "data", unpacked(value)


def _value(tokens: list[Token]) -> Any:
    match tokens:
        case [Group("(", ["function", Group() as names, Group() as body, Group() as values]), *_]:
            return _returned(names, body, values)
        case [Group("(", ["function", Group() as names, Group() as body]), Group() as values, *_]:
            return _returned(names, body, values)
        case ["new", "Vue", Group("(", [Group("{") as options])]:
            return evaluate([options], {})
        case ["JSON.parse", Group(), *_]:
            return evaluate(tokens[:2], {})
    return evaluate(tokens[:1], {})


def _returned(names: Group, body: Group, values: Group) -> Any:
    """Nuxt writes its state as a function, whose arguments are the values that occur more than once."""
    given = (evaluate(value, {}) for value in split(values.tokens, ","))
    variables = {
        str(name[0]): value
        for name, value in zip(split(names.tokens, ","), given, strict=False)
        if not isinstance(value, dict | list)
    }
    return evaluate(body.tokens[-1:], variables) if "return" in body.tokens else None
