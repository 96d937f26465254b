"""An archived page made safe to look at: its text and structure, with nothing that runs or loads."""

from contextlib import suppress
from html import escape

import nh3
from selectolax.lexbor import SelectolaxError

from caifeng.extract.page import ParsedPage
from caifeng.store.models import Record
from caifeng.store.pages import archived_content

_EVIDENCE = "data-evidence"
_CLEANER = nh3.Cleaner(
    tags=(nh3.ALLOWED_TAGS | {"section", "main", "font"}) - {"img", "map", "area"},
    clean_content_tags={"script", "style", "title", "iframe", "noscript", "select", "textarea", "svg", "template"},
    attributes={"*": {_EVIDENCE}, "a": {"href"}, "td": {"colspan", "rowspan"}, "th": {"colspan", "rowspan"}},
    set_tag_attribute_values={"a": {"target": "_blank"}},
    url_schemes={"http", "https"},
)


def sanitised_copy(record: Record) -> str:
    """The elements that the record's values were read from carry `data-evidence`."""
    page = ParsedPage(archived_content(record.source_id, record.key), record.url)
    if page.markup.lstrip("\ufeff \t\r\n").startswith(("{", "[")):  # an article that came as JSON
        return f"<pre>{escape(page.markup)}</pre>"
    for _, _, _, where, _ in record.evidence:
        if " > " in where:
            _mark(page, where)
    for link in page.tree.css("a[href]"):
        address = page.resolve(link.attributes["href"] or "") or ""
        link.attrs["href"] = address if address.lower().startswith("http") else "about:blank"
    for picture in page.tree.css("img"):
        picture.replace_with(f"[{alt}]" if (alt := picture.attributes.get("alt")) else "")
    return _CLEANER.clean(page.tree.html or "")


def _mark(page: ParsedPage, path: str) -> None:
    with suppress(SelectolaxError):  # a tag's name may be anything that the site wrote
        if element := page.tree.css_first(path):
            element.attrs[_EVIDENCE] = ""
