"""A form as a browser would submit it."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from string import punctuation
from urllib.parse import quote, quote_plus, urlencode

from selectolax.lexbor import LexborNode

from caifeng.extract.lists.pagers.paging import ListPage, Paging
from caifeng.extract.page import ParsedPage

Fields = list[tuple[str, str]]

_UNSENT = frozenset({"submit", "button", "image", "reset", "file", "password"})
_ASCII = re.compile(r"[\x00-\x7f]+")


def enclosing_form(node: LexborNode | None) -> LexborNode | None:
    while node is not None and node.tag != "form":
        node = node.parent
    return node


def inputs(form: LexborNode) -> list[LexborNode]:
    # A form that opens between a table's rows is left empty by the parser, with its inputs beside it.
    holder = form if form.first_child or not form.parent else form.parent
    return holder.css("input[name], select[name]")


def submitted(page: ListPage, form: LexborNode, changes: Mapping[str, str], action: str | None = None) -> Paging | None:
    """The page that the form asks for with these fields set: a step if it posts, and otherwise an address."""
    parsed = page.outline.page
    action = action or (form.attrs.get("action") or "").strip()
    address = ((parsed.resolve(action) if action else parsed.url) or "").partition("#")[0]
    if not address.lower().startswith(("http://", "https://")):
        return None
    fields = [*(field for field in _fields(form) if field[0] not in changes), *changes.items()]
    encoded = _encoded(parsed, form, fields)
    if (form.attrs.get("method") or "").lower() != "post":
        return page.leading_to(f"{address.partition('?')[0]}?{encoded}")
    return Paging(has_more=True, step=page.first_step("form", address, encoded))


def _fields(form: LexborNode) -> Iterator[tuple[str, str]]:
    for node in inputs(form):
        attributes = node.attributes
        name, kind = attributes["name"] or "", (attributes.get("type") or "").lower()
        if not name or "disabled" in attributes or kind in _UNSENT:
            continue
        if node.tag == "select":
            if option := node.css_first("option[selected]") or node.css_first("option"):
                yield name, option.attributes.get("value", option.text().strip()) or ""
        elif kind not in ("checkbox", "radio"):
            yield name, attributes.get("value") or ""
        elif "checked" in attributes:
            yield name, attributes.get("value") or "on"


def _encoded(page: ParsedPage, form: LexborNode, fields: Fields) -> str:
    if charsets := (form.attrs.get("accept-charset") or "").replace(",", " ").split():
        with suppress(LookupError, ValueError):
            return urlencode(fields, encoding=charsets[0], errors="xmlcharrefreplace")
    # Otherwise a form is sent in its page's encoding, just as a link's query is.
    query = "&".join(f"{_ascii_quoted(name)}={_ascii_quoted(value)}" for name, value in fields)
    return quote((page.resolve(f"?{query}") or "").partition("?")[2], safe=punctuation, errors="replace")


def _ascii_quoted(text: str) -> str:
    return _ASCII.sub(lambda run: quote_plus(run[0]), text)
