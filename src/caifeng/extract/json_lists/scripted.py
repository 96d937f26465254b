"""List and detail calls read from a page's inline scripts, which saves starting a browser."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from caifeng.extract.json_lists.built_links import built_link, display_template
from caifeng.extract.json_lists.calls import Call
from caifeng.extract.json_lists.counters import counters, rewound
from caifeng.extract.json_lists.javascript import (
    UNKNOWN,
    Group,
    Token,
    evaluate,
    is_unknown,
    positions,
    split,
    stringified,
)
from caifeng.extract.json_lists.keys import WORDS, has_role, mentions
from caifeng.extract.json_lists.recipe import Recipe
from caifeng.extract.json_lists.templates import absolute
from caifeng.extract.json_lists.variables import Scope
from caifeng.extract.page import ParsedPage

_CALLS = WORDS["calls"]
_CALLER = re.compile(r"(?:window\.|this\.\$?)?(\$|jQuery|axios|fetch|http|table)(?:\.(ajax|get|post|getJSON|render))?")
_MAY_CALL = re.compile(r"ajax|\.get|\.post|fetch|axios|table\.render")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CHANNEL = re.compile(r"[\da-f]{32}")
_UCAP_SEARCH = "/common/search/{channel}?_isAgg=true&_isJson=true&_pageSize=15&_template=index&page=1"
_DEFAULTS = {"page": 1, "offset": 0, "size": 10, "search": ""}
_LAST_ID = re.compile(r"/([A-Za-z-]*\d[\w-]*)(?:\.\w+)?/?$")
_AFTER_GETTER = re.compile(r"(/get[A-Za-z]*Detail)For[A-Z][a-z]+")
_MOST_CALLS = 50


class _Request(NamedTuple):
    call: Call | None  # None if the script does not plainly say what it asks for
    is_jquery: bool


def scripted_recipes(page: ParsedPage) -> list[Recipe]:
    """The calls that plainly read a list. One with a parameter that can't be known is left to a browser."""
    if not _MAY_CALL.search(page.markup):
        return list(_ucap_search(page))
    scope = Scope(page)
    recipes = [recipe for script in scope.scripts for recipe in _recipes_in(script, scope, page.base)]
    if len(recipes) == 1 and not recipes[0].display:
        # Rows are often drawn by a function that stands elsewhere.
        recipes = [replace(recipes[0], display=display_template(page, scope))]
    return list({(recipe.url, recipe.body): recipe for recipe in recipes or _ucap_search(page)}.values())


def _recipes_in(script: list[Token], scope: Scope, base: str) -> list[Recipe]:
    """Each list call, with the first link that is built between it and the next call."""
    calls: list[Recipe | None] = []
    for token, tokens, index in positions(script):
        if request := _request(token, tokens[index + 1 : index + 2], scope):
            calls.append(_recipe(request, base))
        elif calls and (last := calls[-1]) and not last.display:
            calls[-1] = replace(last, display=link) if (link := built_link(token, tokens, index, scope)) else last
        if len(calls) > _MOST_CALLS:
            break
    return list(filter(None, calls))


def scripted_details(page: ParsedPage) -> list[str]:
    """Where a script may get the page's own article: a call that lacks only the id in the page's address."""
    if not (_MAY_CALL.search(page.markup) and (identity := _id_in(page.url or ""))):
        return []
    scope = Scope(page)
    places = (place for script in scope.scripts for place in positions(script))
    requests = (_request(token, tokens[index + 1 : index + 2], scope) for token, tokens, index in places)
    calls = (request.call for request in requests if request and request.call and _only_reads_a_detail(request.call))
    urls = (absolute(page.base, UNKNOWN.sub(quote(identity, safe=""), call.url)) for call in calls)
    return list(dict.fromkeys(filter(None, urls)))


def _id_in(url: str) -> str | None:
    parts = urlsplit(url)
    named = (value for name, value in parse_qsl(parts.query) if has_role(name, "id"))
    return next(named, None) or next(iter(_LAST_ID.findall(parts.path)), None)


def _only_reads_a_detail(call: Call) -> bool:
    if call.body is not None or len(UNKNOWN.findall(call.url)) > 1:
        return False
    said = UNKNOWN.sub("", " ".join((call.path, *_operations(call))))
    # What follows `get…Detail` only says what the details are for.
    return mentions(said, _CALLS["details"]) and not _may_act(_AFTER_GETTER.sub(r"\1", said))


def _operations(call: Call) -> list[str]:
    return [str(found.value) for found in call.parameters if has_role(found.name, "operation")]


def _request(token: str, following: Sequence[Token], scope: Scope) -> _Request | None:
    match _CALLER.fullmatch(token), following:
        case re.Match() as caller, [Group("(", arguments)] if caller[2] or caller[1] in ("fetch", "axios"):
            values = [scope.resolved(evaluate(argument, scope.values)) for argument in split(arguments, ",")]
            options = {key: scope.resolved(value) for key, value in _options(caller[1], caller[2], values).items()}
            is_jquery = caller[1] in ("$", "jQuery", "table")
            return _Request(_call(options, sends_forms=is_jquery), is_jquery)
    return None


def _options(library: str, verb: str | None, arguments: list[Any]) -> dict[str, Any]:
    """Any library's arguments as jQuery's `ajax` would take them."""
    first, second, *_ = [*arguments, None, None]
    is_jquery = library in ("$", "jQuery")
    if isinstance(first, dict) and verb == "render":  # layui's table adds its own paging
        return first | {"params": {"page": 1, "limit": first.get("limit", 10)}, "data": first.get("where")}
    if isinstance(first, dict):
        return first
    if verb == "post" or (is_jquery and verb != "ajax"):
        is_callback = isinstance(second, str) and UNKNOWN.fullmatch(second) and is_jquery and len(arguments) == 2
        return {"url": first, "type": "post" if verb == "post" else "get", "data": None if is_callback else second}
    return {"url": first} | (second if isinstance(second, dict) else {})


def _recipe(request: _Request, base: str) -> Recipe | None:
    call = request.call and _settled(request.call)
    url = absolute(base, call.url) if call and call.url else None
    if not call or not url or not _only_reads_a_list(call):
        return None
    headers = {"X-Requested-With": "XMLHttpRequest"} if request.is_jquery else {}
    return Recipe(url, call.body, headers=headers)


def _call(options: dict[str, Any], sends_forms: bool) -> Call | None:
    url, method = options.get("url"), str(options.get("type") or options.get("method") or "get").lower()
    if not isinstance(url, str) or method not in ("get", "post"):
        return None
    data = options.get("data") or options.get("body")
    query = [_form(part) for part in (options.get("params"), data if method == "get" else None) if part]
    url += ("&" if "?" in url else "?") + "&".join(query) if query else ""
    if method == "get":
        return Call(url)
    return Call(url, stringified(data) if isinstance(data, dict) and not sends_forms else _form(data))


def _form(data: Any) -> str:
    if not isinstance(data, dict):
        return str(data or "")
    sent = {key: value for key, value in data.items() if value is not None}
    return urlencode({key: value if isinstance(value, str) else stringified(value) for key, value in sent.items()})


def _settled(call: Call) -> Call | None:
    """The call for the first page, with the usual value for each parameter that only the running page knows."""
    for found in call.parameters:
        role = next((role for role in _DEFAULTS if has_role(found.name, role)), None)
        if is_unknown(found.value) and (role or has_role(found.name, "cache_buster")):
            call = call.with_value(found, _DEFAULTS[role] if role else None)
    url, body = (UNKNOWN.sub(_page_placeholder, text or "") for text in (call.url, call.body))
    return None if is_unknown(url + body) else rewound(Call(url, None if call.body is None else body))


def _page_placeholder(mark: re.Match[str]) -> str:
    return "{page}" if has_role(mark[1].rpartition(".")[2], "page") else mark[0]


def _only_reads_a_list(call: Call) -> bool:
    path, operations = call.path, _operations(call)
    said = " ".join((path, *operations))
    if _may_act(said) or mentions(said, _CALLS["other_lists"]):
        return False
    last = " ".join((path.rstrip("/").rpartition("/")[2], *operations))
    is_paged = bool(counters(call)) or "{page}" in f"{call.url} {call.body}"
    # A POST is taken for a read only if it asks for a page or says that it lists.
    return is_paged or mentions(last, _CALLS["reading"] if call.body is None else _CALLS["listing"])


def _may_act(said: str) -> bool:
    words = {word.lower() for word in _WORD.findall(said)}
    return not words.isdisjoint(_CALLS["acting_words"]) or mentions(said, _CALLS["acting_parts"])


def _ucap_search(page: ParsedPage) -> Iterator[Recipe]:
    channel = page.meta.get("channelid", "")
    is_column = _CHANNEL.fullmatch(channel) and "articletitle" not in page.meta
    if is_column and (url := absolute(page.base, _UCAP_SEARCH.format(channel=channel))):
        yield Recipe(url)
