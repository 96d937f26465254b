"""Recipes learned from the calls that a browser saw a page make."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from caifeng.extract.json_lists.calls import Call, Parameter
from caifeng.extract.json_lists.data import read_data
from caifeng.extract.json_lists.details import find_article
from caifeng.extract.json_lists.envelope import Envelope
from caifeng.extract.json_lists.fields import Fields
from caifeng.extract.json_lists.keys import WORDS, has_role, mentions
from caifeng.extract.json_lists.paging import counters, rewound
from caifeng.extract.json_lists.recipe import Recipe
from caifeng.extract.json_lists.rows import STAND_IN, is_stand_in, own_link, values_of
from caifeng.extract.json_lists.tables import Table, are_labels, find_tables
from caifeng.extract.json_lists.templates import find_template, values_in
from caifeng.records import Problem, Row

_FLEETING = re.compile(r"1\d{9}(?:\d{3})?|0\.\d{6,}")
_NOT_LETTERS = re.compile(r"[\W_]+")
_OPENING = 10  # letters of a title that are left when a list cuts it short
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
    best = _carrier(candidates, shown, _letters(text))
    if best is None:
        return None
    call, page = _first_page(best, [other for other in candidates if other.table.path == best.table.path])
    headers = {name: value for name, value in best.seen.headers.items() if name.lower() in WORDS["calls"]["headers"]}
    return Recipe(call.url, call.body, None, _display(best, shown), headers, best.table.path, page)


def learn_detail(recipe: Recipe, row: Row, opened_url: str, calls: Sequence[SeenCall]) -> Recipe:
    """The recipe with what opening one row revealed. A template that it already has is kept."""
    carriers = [(seen, article) for seen in calls if (article := _article_in(seen, row.title))]
    carriers.sort(key=lambda carrier: -len(carrier[0].reply))
    values = _values_of_row(recipe, row, calls) or {}
    if carriers and not _listed(row, calls):
        values = carriers[0][1].values | values  # a detail reply mostly names its keys as the list does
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
        data = _data(seen)
        for table in find_tables(data):
            if table.holds_articles:
                yield _Candidate(seen, _steady(seen), table, Envelope(data, table.path))


def _steady(seen: SeenCall) -> Call:
    """The call without the times and random numbers that only defeat caches."""
    call = Call(seen.url, seen.body)
    for found in call.parameters:
        if found.place != "path" and has_role(found.name, "cache_buster") and _FLEETING.fullmatch(str(found.value)):
            call = call.with_value(found, None)
    return call


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text)


def _carrier(candidates: list[_Candidate], shown: Sequence[Row], text: str) -> _Candidate | None:
    # Rows with titles as short as labels may be the page's menu, taken for its list.
    is_list = not are_labels(row.title for row in shown)
    titles = " ".join(_letters(row.title) for row in shown)

    def standing(candidate: _Candidate) -> tuple[bool, bool, bool, int]:
        is_paged = bool(counters(candidate.call) or candidate.envelope.count("total"))
        is_aside = candidate.table.is_aside or mentions(
            candidate.call.endpoint.rpartition("/")[2], WORDS["holder"]["aside"]
        )
        in_rows = _found_in(titles, candidate.table)
        return 2 * in_rows >= len(shown) > 0, not is_aside, is_paged, in_rows or _found_in(text, candidate.table)

    def is_shown(table: Table) -> bool:
        found = _found_in(titles if is_list else text, table)
        return found > 0 and (2 * found >= min(len(table.rows), len(shown) if is_list else _OPENING))

    return max((candidate for candidate in candidates if is_shown(candidate.table)), key=standing, default=None)


def _found_in(letters: str, table: Table) -> int:
    openings = (_letters(table.title(row))[:_OPENING] for row in table.rows[:_SAMPLE])
    return sum(opening in letters for opening in openings if opening)


def _first_page(best: _Candidate, others: list[_Candidate]) -> tuple[Call, str | None]:
    """The request for page one, and the key of its page parameter if only a second call gives that away."""
    pages = [best, *(other for other in others if _turned(best, other))]
    counted = [page for page in pages if counters(page.call)]
    if counted:
        first = min(counted, key=lambda page: counters(page.call)[0].number or 0)
        # Page one sent no number, so the page after it tells whether they start at 0 or 1.
        is_from_zero = first.envelope.values.get("number") == counters(first.call)[0].number or (
            len(counted) < len(pages) and counters(first.call)[0].number == 1
        )
        return rewound(first.call, first=0 if is_from_zero else 1), None
    if len(pages) == 1:
        return best.call, None
    key = (_turned(best, pages[1]) or [])[0].key
    first = min(
        pages, key=lambda page: next((found.number or 0 for found in page.call.parameters if found.key == key), 0)
    )
    return rewound(first.call, key), key


def _turned(one: _Candidate, other: _Candidate) -> list[Parameter] | None:
    """The parameters that differ, if the two calls are pages of one list."""
    if re.sub(r"\d+", "", one.call.endpoint) != re.sub(r"\d+", "", other.call.endpoint):
        return None
    mine, theirs = ({found.key: found for found in each.call.parameters} for each in (one, other))
    changed = [theirs.get(key) or mine[key] for key in mine | theirs if mine.get(key) != theirs.get(key)]
    if changed and all(has_role(found.name, "page", "offset") for found in changed):
        return changed
    if len(changed) != 1 or counters(one.call) or changed[0].key not in mine.keys() & theirs.keys():
        return None
    before, after = mine[changed[0].key].number, changed[0].number
    is_next = before is not None and after is not None and abs(after - before) == 1 and min(before, after) <= 1
    is_filter = has_role(changed[0].name, "id") or mentions(changed[0].name, WORDS["others"])
    return (
        changed if is_next and not is_filter and one.envelope.count("total") == other.envelope.count("total") else None
    )


def _display(best: _Candidate, shown: Sequence[Row]) -> str | None:
    pairs = [(fields, row.url) for row in shown[:_SAMPLE] if (fields := _member(best.table, row.title))]
    pairs = [(fields, url) for fields, url in pairs if url.startswith(("http://", "https://"))]
    if len(pairs) > 1 and len({url for _fields, url in pairs}) == 1:
        return None
    unexplained = [(fields, url) for fields, url in pairs if own_link(best.table, fields, url) != url]
    return find_template([(values_of(best.table, fields), url) for fields, url in unexplained])


def _member(table: Table, title: str) -> Fields | None:
    """The one row with this title, which the page may have cut short or decorated."""
    shown = _letters(title)
    titles = [(_letters(table.title(row)), row) for row in table.rows[:_SAMPLE]]
    exact = [row for letters, row in titles if letters == shown]
    rows = exact or [row for letters, row in titles if shown and letters and (shown in letters or letters in shown)]
    return rows[0] if len(rows) == 1 else None


def _article_in(seen: SeenCall, title: str) -> Fields | None:
    data = _data(seen)
    if any(len(table.rows) > 1 and _member(table, title) and not table.is_aside for table in find_tables(data)):
        return None
    article = find_article(data, title)
    return article if article and _letters(title)[:_OPENING] in _letters(article.line("title") or title) else None


def _listed(row: Row, calls: Sequence[SeenCall]) -> dict[str, Any] | None:
    tables = (candidate.table for candidate in _candidates(calls) if len(candidate.table.rows) > 1)
    return next((values_of(table, fields) for table in tables if (fields := _member(table, row.title))), None)


def _values_of_row(recipe: Recipe, row: Row, calls: Sequence[SeenCall]) -> dict[str, Any]:
    template = STAND_IN if is_stand_in(row.url) else recipe.display
    return _listed(row, calls) or (values_in(row.url, template) if template else {})
