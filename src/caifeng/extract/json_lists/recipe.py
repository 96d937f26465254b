"""How to read one JSON list: plain data, to be saved on a source."""

import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import Any, Self

from caifeng.extract.json_lists.calls import Call
from caifeng.extract.json_lists.counters import rewound
from caifeng.extract.json_lists.templates import PLACEHOLDER, absolute
from caifeng.records import Problem, Step
from caifeng.urls import digest

_COUNTER = re.compile(r"\{(page|page0|offset)\}")
_ADDRESS = re.compile(r"(?:https?://[^\s/?#{}]+(?=[/?#]|$)|[/#?]|\.\.?/)[^\n]*", re.I)
_FORM = "application/x-www-form-urlencoded; charset=UTF-8"


@dataclass(frozen=True, slots=True)
class Recipe:
    url: str  # with `body`, the request for the first page, or a template with {page}, {page0} or {offset}
    body: str | None = None
    detail: str | None = None  # templates that name a row's keys
    display: str | None = None
    headers: dict[str, str] = field(default_factory=dict, hash=False)
    rows: tuple[str, ...] | None = None  # where the rows are, when a browser showed which array it is
    page: str | None = None  # the key of the page parameter, when its name doesn't give it away

    @classmethod
    def stated(
        cls, list_url: str, body: str | None = None, detail: str | None = None, display: str | None = None
    ) -> Self:
        """A recipe from a user's settings, checked so that a mistake is named before anything is fetched."""
        body, detail, display = ((text or "").strip() or None for text in (body, detail, display))
        recipe = cls(list_url.strip(), body, detail, display)
        _check_request(recipe)
        for template in filter(None, (detail, display)):
            _check_row_template(template)
        if recipe.is_template:
            return recipe
        # An address copied from a browser's tools is usually page 2's: turning the page is what showed it.
        first = rewound(Call(recipe.url, body))
        return cls(first.url, first.body, detail, display)

    def to_data(self) -> dict[str, Any]:
        return asdict(self) | {"rows": None if self.rows is None else list(self.rows)}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        known = {part.name: data[part.name] for part in fields(cls) if part.name in data}
        known["rows"] = None if data.get("rows") is None else tuple(data["rows"])
        return cls(**known)

    @property
    def is_template(self) -> bool:
        return bool(_COUNTER.search(f"{self.url} {self.body}"))

    def call(self, base: str, pages: int = 0, rows: int = 0) -> Call:
        """The request that follows so many pages and rows."""
        counters = {"page": pages + 1, "page0": pages, "offset": rows}
        url, body = (_COUNTER.sub(lambda name: str(counters[name[1]]), text or "") for text in (self.url, self.body))
        return Call(absolute(base, url) or url, None if self.body is None else body)


def first_step(recipe: Recipe, base: str) -> Step:
    call = recipe.call(base)
    headers = dict(recipe.headers)
    if call.body is not None and "content-type" not in map(str.lower, headers):
        headers["Content-Type"] = "application/json" if call.is_json else _FORM
    name = digest(f"{call.url} {call.body}".encode())[:12]
    return Step("json", call.url, base, name=name, body=call.body, headers=headers, state={"recipe": recipe.to_data()})


def _check_request(recipe: Recipe) -> None:
    _check_address(recipe.url)
    for template in (recipe.url, recipe.body or ""):
        if stray := PLACEHOLDER.search(_COUNTER.sub("1", template)):
            raise Problem("json_list.unknown_placeholder", template=template, name=stray[1])
    call = recipe.call("")
    if call.is_json:
        try:
            json.loads(call.body or "")
        except (ValueError, RecursionError):
            raise Problem("json_list.bad_body", template=recipe.body) from None
    elif (recipe.body or "").count("{") != (recipe.body or "").count("}"):
        raise Problem("json_list.bad_braces", template=recipe.body)


def _check_row_template(template: str) -> None:
    _check_address(PLACEHOLDER.sub("/", template, count=1) if template.startswith("{") else template, template)
    if "{}" in template or "{{" in template or "{ " in template:
        raise Problem("json_list.bad_braces", template=template)
    if not PLACEHOLDER.search(template):
        raise Problem("json_list.no_placeholder", template=template)


def _check_address(address: str, template: str | None = None) -> None:
    if address.count("{") != address.count("}"):
        raise Problem("json_list.bad_braces", template=template or address)
    if not _ADDRESS.fullmatch(address) or not absolute("", address):
        raise Problem("json_list.bad_address", template=template or address)
