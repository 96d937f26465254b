"""One reply of a JSON list: its rows, and the step after it."""

from dataclasses import asdict, replace
from typing import Any

from caifeng.extract.json_lists.calls import Call
from caifeng.extract.json_lists.data import Path, read_data
from caifeng.extract.json_lists.envelope import Envelope
from caifeng.extract.json_lists.paging import Progress, Turn, next_call
from caifeng.extract.json_lists.recipe import Recipe
from caifeng.extract.json_lists.rows import RowReader
from caifeng.extract.json_lists.tables import Table, find_tables, main_table, pinned_beside
from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Listing, Problem, Step
from caifeng.urls import digest


def read_json_step(content: bytes, step: Step, zone: str = "Asia/Shanghai", limits: Limits = DEFAULTS) -> Listing:
    recipe = Recipe.from_data(step.state.get("recipe") or {"url": step.url, "body": step.body})
    data = read_data(content, limits)
    tables = find_tables(data)
    table = _the_list(data, tables, recipe.rows)
    rows = RowReader(recipe, step.base, zone).read(*pinned_beside(table, tables), table)
    marks = [_mark(table, fields) for fields in table.rows]
    marks += [f"{step.number}.{index}" for index in range(len(table.items) - len(marks))]  # rows with no title
    progress = Progress(**step.state.get("progress", {})).after(marks)
    turn = Turn(replace(recipe, rows=table.path), Call(step.url, step.body), Envelope(data, table.path), progress)
    following = _step_after(step, turn)
    return Listing(
        rows, step=following, has_more=bool(following or turn.has_more), page_count=turn.page_count, total=turn.total
    )


def _the_list(data: Any, tables: list[Table], known: Path | None) -> Table:
    """Once the rows' place is known it is kept to: a last page's one short title could pass for a menu."""
    table = next((table for table in tables if table.path == known and (table.rows or not table.items)), None)
    table = table or main_table(tables)
    if table and table.items:
        return table
    envelope = Envelope(data, table.path if table else known or ())
    is_empty = table is not None or (envelope.has_vacancy and (known is not None or envelope.count("total") == 0))
    if not is_empty or (envelope.is_failure and known is None) or (envelope.is_failure and table is None):
        raise Problem("page.not_a_list")
    return table or Table(known or (), [])


def _mark(table: Table, fields: Any) -> str:
    links = [fields.values.get(key) for key in table.link_keys]
    return digest(f"{table.id(fields)} {table.title(fields)} {links} {fields.published('UTC')}".encode())[:8]


def _step_after(step: Step, turn: Turn) -> Step | None:
    following = next_call(turn)
    if following is None:
        return None
    call, progress = following
    state = {"recipe": turn.recipe.to_data(), "progress": asdict(progress)}
    return replace(step, url=call.url, body=call.body, number=step.number + 1, state=state)
