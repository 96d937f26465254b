"""Recipes learned from the calls that a browser saw a page make."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from caifeng.extract.json_lists.calls import Call, Parameter
from caifeng.extract.json_lists.counters import counters, page_numbers, rewound
from caifeng.extract.json_lists.data import read_data
from caifeng.extract.json_lists.details import find_article
from caifeng.extract.json_lists.envelope import Envelope
from caifeng.extract.json_lists.fields import Fields
from caifeng.extract.json_lists.keys import WORDS, has_role, mentions
from caifeng.extract.json_lists.recipe import Recipe
from caifeng.extract.json_lists.rows import STAND_IN, is_stand_in, own_link, values_of
from caifeng.extract.json_lists.tables import Table, are_labels, find_tables
from caifeng.extract.json_lists.templates import find_template, values_in
from caifeng.extract.letters import letters
from caifeng.records import Problem, Row

_FLEETING = re.compile(r"1\d{9}(?:\d{3})?|0\.\d{6,}")
_NUMBERS = re.compile(r"\d+")
_OPENING = 10  # letters of a title that are left when a list cuts it short
_FEWEST_SHOWN = 10
_SAMPLE = 100


@dataclass(frozen=True, slots=True)
class SeenCall:
    url: str
    body: str | None  # None for a GET
    headers: Mapping[str, str]
    reply: bytes


class _Candidate(NamedTuple):
    seen: SeenCall
    call: Call
    table: Table
    envelope: Envelope


def learn_recipe(calls: Sequence[SeenCall], shown: Sequence[Row], text: str) -> Recipe | None:
    """The recipe for the list that a page showed, or None if no call carried it."""
    candidates = list(_candidates(calls))
    best = _carrier(candidates, shown, letters(text))
    if best is None:
        return None
    call, page = _first_page(best, [other for other in candidates if other.table.path == best.table.path])
    headers = {name: value for name, value in best.seen.headers.items() if name.lower() in WORDS["calls"]["headers"]}
    return Recipe(call.url, call.body, None, _display(best, shown), headers, best.table.path, page)


def learn_detail(recipe: Recipe, row: Row, opened_url: str, calls: Sequence[SeenCall]) -> Recipe:
    """The recipe with what opening one row revealed. A template that it already has is kept."""
    carriers = [(seen, article) for seen in calls if (article := _article_in(seen, row.title))]
    carriers.sort(key=lambda carrier: -len(carrier[0].reply))
    values = _listed(row, calls) or _recovered(recipe, row, [article for _seen, article in carriers])
    addresses = (_steady(seen).url for seen, _article in carriers if seen.body is None)
    detail = next(filter(None, (find_template([(values, url)]) for url in addresses)), None)
    display = find_template([(values, opened_url)]) if is_stand_in(row.url) else None
    return replace(recipe, detail=recipe.detail or detail, display=recipe.display or display)


def _data(seen: SeenCall) -> Any:
    try:
        return read_data(seen.reply)
    except Problem:
        return None  # one unreadable call among a page's many


def _candidates(calls: Sequence[SeenCall]) -> Iterator[_Candidate]:
    for seen in calls:
        data, call = _data(seen), _steady(seen)
        for table in find_tables(data):
            if table.holds_articles(is_paged=bool(counters(call))):
                yield _Candidate(seen, call, table, Envelope(data, table.path))


def _steady(seen: SeenCall) -> Call:
    """The call without the times and random numbers that only defeat caches."""
    call = Call(seen.url, seen.body)
    for found in call.parameters:
        if found.place != "path" and has_role(found.name, "cache_buster") and _FLEETING.fullmatch(str(found.value)):
            call = call.with_value(found, None)
    return call


def _carrier(candidates: list[_Candidate], shown: Sequence[Row], text: str) -> _Candidate | None:
    # Rows with titles as short as labels may be the page's menu, taken for its list.
    if not are_labels(row.title for row in shown):
        text = " ".join(letters(row.title) for row in shown)
    room = len(shown) or _FEWEST_SHOWN  # a page may show only the start of a long reply
    matches = [(candidate, _found_in(text, candidate.table)) for candidate in candidates]
    seen = [(candidate, found) for candidate, found in matches if 2 * found >= min(len(candidate.table.rows), room)]
    best = max(seen, key=lambda match: (_is_main(match[0]), _is_paged(match[0]), match[1]), default=None)
    return best[0] if best else None


def _is_main(candidate: _Candidate) -> bool:
    name = candidate.call.endpoint.rpartition("/")[2]
    return not candidate.table.is_aside and not mentions(name, WORDS["holder"]["aside"])


def _is_paged(candidate: _Candidate) -> bool:
    return bool(counters(candidate.call) or candidate.envelope.count("total"))


def _found_in(text: str, table: Table) -> int:
    openings = (letters(table.title(row))[:_OPENING] for row in table.rows[:_SAMPLE])
    return sum(opening in text for opening in openings if opening)


def _first_page(best: _Candidate, others: list[_Candidate]) -> tuple[Call, str | None]:
    """The request for page one, and the key of its page parameter if only a second call gives that away."""
    pages = [best, *(other for other in others if _turned(best, other))]
    counted = [page.call for page in pages if counters(page.call)]
    if counted:
        first = min(counted, key=lambda call: counters(call)[0].number or 0)
        # If the first page sent no number and the next sent 1, they are counted from 0.
        is_from_zero = len(counted) < len(pages) and all(page.table.items != best.table.items for page in pages[1:])
        return rewound(first, first=0 if is_from_zero and page_numbers(first) == [1] else 1), None
    if len(pages) == 1:
        return best.call, None
    key = _turned(best, pages[1])[0].key
    first = min((page.call for page in pages), key=lambda call: [found.number or 0 for found in counters(call, key)])
    return rewound(first, key), key


def _turned(one: _Candidate, other: _Candidate) -> list[Parameter]:
    """The parameters that differ, if the two calls are pages of one list."""
    if _NUMBERS.sub("", one.call.endpoint) != _NUMBERS.sub("", other.call.endpoint):
        return []
    mine, theirs = ({found.key: found for found in each.call.parameters} for each in (one, other))
    changed = [theirs.get(key) or mine[key] for key in mine | theirs if mine.get(key) != theirs.get(key)]
    if all(has_role(found.name, "page", "offset") for found in changed):
        return changed
    is_same_list = not counters(one.call) and one.envelope.count("total") == other.envelope.count("total")
    return changed if is_same_list and len(changed) == 1 and _counts_on(mine.get(changed[0].key), changed[0]) else []


def _counts_on(one: Parameter | None, other: Parameter) -> bool:
    """Whether a parameter went from a first page's number to a second's, and is no category's id."""
    is_filter = has_role(other.name, "id") or mentions(other.name, WORDS["others"])
    return one is not None and {one.number, other.number} in ({0, 1}, {1, 2}) and not is_filter


def _display(best: _Candidate, shown: Sequence[Row]) -> str | None:
    pairs = [(fields, row.url) for row in shown[:_SAMPLE] if (fields := _member(best.table, row.title))]
    pairs = [(fields, url) for fields, url in pairs if url.startswith(("http://", "https://"))]
    if len(pairs) > 1 and len({url for _fields, url in pairs}) == 1:
        return None
    unexplained = [(fields, url) for fields, url in pairs if own_link(best.table, fields, url) != url]
    return find_template([(values_of(best.table, fields), url) for fields, url in unexplained])


def _member(table: Table, title: str) -> Fields | None:
    """The one row with this title, which the page may have cut short or decorated."""
    shown = letters(title)
    titles = [(letters(table.title(row)), row) for row in table.rows[:_SAMPLE]]
    exact = [row for own, row in titles if own == shown]
    rows = exact or [row for own, row in titles if shown and own and (shown in own or own in shown)]
    return rows[0] if len(rows) == 1 else None


def _article_in(seen: SeenCall, title: str) -> Fields | None:
    data = _data(seen)
    if any(len(table.rows) > 1 and _member(table, title) and not table.is_aside for table in find_tables(data)):
        return None
    article = find_article(data, title)
    return article if article and letters(title)[:_OPENING] in letters(article.line("title") or title) else None


def _listed(row: Row, calls: Sequence[SeenCall]) -> dict[str, Any] | None:
    tables = (candidate.table for candidate in _candidates(calls) if len(candidate.table.rows) > 1)
    return next((values_of(table, fields) for table in tables if (fields := _member(table, row.title))), None)


def _recovered(recipe: Recipe, row: Row, articles: list[Fields]) -> dict[str, Any]:
    """A row's values from its address, and from its detail reply, which mostly names them as the list does."""
    template = STAND_IN if is_stand_in(row.url) else recipe.display
    return (articles[0].values if articles else {}) | (values_in(row.url, template) if template else {})
