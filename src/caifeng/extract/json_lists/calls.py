"""A request's parameters, wherever they are: in its path, its query, a form, or JSON inside any of these."""

import base64
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self
from urllib.parse import quote, unquote_plus

from caifeng.extract.json_lists.data import Path, decoded

_URL = re.compile(r"((?:https?://[^/?#]*)?)([^?#]*)\??([^#]*)")
_PATH_NUMBER = re.compile(r"(?:(?<=[/_-])|(?<=/p)|(?<=page))\d{1,9}(?=[/.]|$)", re.I)
_LAST_WORD = re.compile(r"(?<![a-z])([a-z]++)[/_-]?$", re.I)
_NUMBER = re.compile(r"\d{1,9}", re.A)
_BASE64 = re.compile(r"(?:[M-O][A-Za-z\d]{3}){0,2}[M-O][A-Za-z\d](?:==|[A-Za-z\d]=|[A-Za-z\d]{2})")
_DEEPEST = 5


class Parameter(NamedTuple):
    place: Literal["path", "query", "form", "json"]
    path: Path  # its name, then the keys of any JSON inside it; in a URL's path, which of the numbers it is
    value: Any

    @property
    def key(self) -> str:
        return ".".join((self.place, *self.path))

    @property
    def name(self) -> str:
        """`page[number]` is itself, but `query.pageNo` and `pagination[page]` are their last parts."""
        last = self.path[-1]
        return last if last.startswith("page[") else re.split(r"[.\[]", last)[-1].rstrip("]")

    @property
    def number(self) -> int | None:
        text = base64.b64decode(self.value).decode("latin-1") if self.is_base64 else str(self.value)
        return int(text) if _NUMBER.fullmatch(text) else None

    @property
    def is_base64(self) -> bool:
        return isinstance(self.value, str) and bool(_BASE64.fullmatch(self.value))


@dataclass(frozen=True, slots=True)
class Call:
    """Changing one parameter leaves the others byte for byte, since they may be in any encoding."""

    url: str
    body: str | None = None

    @property
    def _parts(self) -> tuple[str, ...]:
        match = _URL.match(self.url)
        return match.groups() if match else ("", "", "")

    @property
    def endpoint(self) -> str:
        return "".join(self._parts[:2])

    @property
    def path(self) -> str:
        return self._parts[1]

    @property
    def is_json(self) -> bool:
        return (self.body or "").lstrip().startswith(("{", "["))

    @property
    def parameters(self) -> list[Parameter]:
        _origin, path, query = self._parts
        found = [
            Parameter("path", (str(index), _word_before(path, match.start())), match[0])
            for index, match in enumerate(_PATH_NUMBER.finditer(path))
        ]
        found += [Parameter("query", *leaf) for leaf in _form_leaves(query)]
        if self.is_json:
            return found + [Parameter("json", *leaf) for leaf in _leaves(self.body, ()) if leaf[0]]
        return found + [Parameter("form", *leaf) for leaf in _form_leaves(self.body or "")]

    def with_number(self, parameter: Parameter, number: int) -> Self:
        """Written as the old value was: a number, text or base64."""
        text = base64.b64encode(str(number).encode()).decode() if parameter.is_base64 else str(number)
        return self.with_value(parameter, text if isinstance(parameter.value, str) else number)

    def with_value(self, parameter: Parameter, value: Any) -> Self:
        """Set or add the parameter. None takes it out."""
        origin, path, query = self._parts
        if parameter.place == "json":
            return replace(self, body=_set(self.body, parameter.path, value))
        if parameter.place == "form":
            return replace(self, body=_form_with(self.body or "", parameter.path, value))
        if parameter.place == "query":
            query = _form_with(query, parameter.path, value)
        else:
            start, end = list(_PATH_NUMBER.finditer(path))[int(parameter.path[0])].span()
            path = f"{path[:start]}{value}{path[end:]}"
        return replace(self, url=origin + path + (f"?{query}" if query else ""))

    def adding(self, name: str, value: Any) -> Self:
        place: Literal["query", "form", "json"] = "json" if self.is_json else "form" if self.body else "query"
        return self.with_value(Parameter(place, (name,), value), value)


def _word_before(path: str, place: int) -> str:
    """What names a number in a path, as in `/page/2` and `/column/7`."""
    word = _LAST_WORD.search(path, 0, place)
    return word[1] if word else "number"


def _pairs(form: str) -> Iterator[tuple[str, str, str]]:
    for pair in filter(None, form.split("&")):
        name, _, value = pair.partition("=")
        yield pair, unquote_plus(name), unquote_plus(value)


def _form_leaves(form: str) -> Iterator[tuple[Path, Any]]:
    for _pair, name, value in _pairs(form):
        yield from _leaves(value, (name,))


def _leaves(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    members = _members(value)
    if members is None or len(path) >= _DEEPEST:
        yield path, value
        return
    for key, member in members.items():
        yield from _leaves(member, (*path, key))


def _members(value: Any) -> dict[str, Any] | None:
    data = decoded(value.strip()) if isinstance(value, str) and value.lstrip().startswith("{") else value
    return data if isinstance(data, dict) else None


def _set(old: Any, path: Path, value: Any) -> Any:
    if not path:
        return value
    members = _members(old)
    if members is None:
        return old
    changed = {**members, path[0]: _set(members.get(path[0]), path[1:], value)}
    if value is None and len(path) == 1:
        del changed[path[0]]
    return json.dumps(changed, ensure_ascii=False, separators=(",", ":")) if isinstance(old, str) else changed


def _form_with(form: str, path: Path, value: Any) -> str:
    pairs = list(_pairs(form))
    if all(name != path[0] for _pair, name, _old in pairs):
        pairs.append((quote(path[0]), path[0], ""))
    written = []
    for pair, name, old in pairs:
        if name != path[0]:
            written.append(pair)
        elif (new := _set(old, path[1:], value)) is not None:
            written.append(f"{pair.partition('=')[0]}={quote(str(new), safe='', errors='replace')}")
    return "&".join(written)
