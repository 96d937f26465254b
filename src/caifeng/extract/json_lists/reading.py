"""One reply of a JSON list: its rows, and the step after it."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from caifeng.extract.json_lists.calls import Call
from caifeng.extract.json_lists.counters import counters
from caifeng.extract.json_lists.data import EACH, Path, containers, read_data
from caifeng.extract.json_lists.envelope import Envelope
from caifeng.extract.json_lists.fields import Fields
from caifeng.extract.json_lists.keys import WORDS, plain
from caifeng.extract.json_lists.paging import Progress, Turn, next_call, restarted
from caifeng.extract.json_lists.recipe import Recipe, first_step
from caifeng.extract.json_lists.rows import RowReader
from caifeng.extract.json_lists.tables import Table, find_tables, main_table, pinned_beside
from caifeng.extract.lists import read_listing
from caifeng.extract.page import ParsedPage
from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Listing, Problem, Row, Step
from caifeng.urls import digest


class _Found(NamedTuple):
    path: Path
    rows: list[Row]
    marks: list[str]  # one for each member of the page, readable or not, to tell a repeated page by


def read_json_step(content: bytes, step: Step, zone: str = "Asia/Shanghai", limits: Limits = DEFAULTS) -> Listing:
    """Raises `page.not_a_list` if the reply is not JSON or has no list. An empty list is one."""
    recipe = Recipe.from_data(step.state.get("recipe") or {"url": step.url, "body": step.body})
    data, call = read_data(content, limits), Call(step.url, step.body)
    reader = RowReader(recipe, step.base, zone)
    found = _in_table(data, reader, call) or _in_markup(data, step.base, limits) or _vacant(data, recipe.rows)
    if found is None:
        raise Problem("page.not_a_list")
    progress = Progress(**step.state.get("progress", {})).after(found.marks)
    turn = Turn(replace(recipe, rows=found.path), call, Envelope(data, found.path), progress)
    following = _step_after(step, turn)
    has_more = bool(following or turn.has_more)
    return Listing(found.rows, step=following, has_more=has_more, page_count=turn.page_count, total=turn.total)


def _in_table(data: Any, reader: RowReader, call: Call) -> _Found | None:
    tables, known = find_tables(data), reader.recipe.rows
    # Once the rows' place is known it is kept to: a last page's one short title could pass for a menu.
    table = next((table for table in tables if table.path == known and (table.rows or not table.items)), None)
    table = table or main_table(tables, is_paged=bool(counters(call)) or reader.recipe.is_template)
    if table is None or (not table.items and known is None and Envelope(data, table.path).is_failure):
        return None
    marks = [_mark(table, Fields(item)) for item in table.items]
    return _Found(table.path, reader.read(*pinned_beside(table, tables), table), marks)


def _mark(table: Table, fields: Fields) -> str:
    links = [fields.values.get(key) for key in table.link_keys]
    return _short(f"{table.id(fields)} {table.title(fields)} {links} {fields.published('UTC')}")


def _short(text: str) -> str:
    return digest(text.encode())[:8]


def _in_markup(data: Any, base: str, limits: Limits) -> _Found | None:
    """Rows that the server has already written as HTML, as "load more" buttons often get them."""
    for path, key, text in _texts(data):
        if plain(key) in WORDS["holder"]["rows"] and "<a " in text:
            markup = f"<table>{text}</table>" if text.lstrip().startswith("<tr") else text
            if rows := read_listing(ParsedPage(markup, base, limits)).items:
                return _Found((*path, key), rows, [_short(row.url) for row in rows])
    return None


def _texts(data: Any) -> Iterator[tuple[Path, str, str]]:
    for path, holder in containers(data):
        if isinstance(holder, dict) and EACH not in path and not Fields(holder).keys("title"):
            yield from ((path, key, value) for key, value in holder.items() if isinstance(value, str))


def _vacant(data: Any, known: Path | None) -> _Found | None:
    """`null` in place of the rows: past the last page, or beside a total of 0."""
    for path in [known] if known is not None else (path for path, _value in containers(data) if len(path) < 2):
        envelope = Envelope(data, path)
        if envelope.has_vacancy and not envelope.is_failure and (known is not None or envelope.count("total") == 0):
            return _Found(path, [], [])
    return None


def _step_after(step: Step, turn: Turn) -> Step | None:
    if recipe := restarted(turn):
        return replace(first_step(recipe, step.base), name=step.name, number=step.number + 1)
    if (call := next_call(turn)) is None:
        return None
    state = {"recipe": turn.recipe.to_data(), "progress": asdict(turn.progress)}
    return replace(step, url=call.url, body=call.body, number=step.number + 1, state=state)
