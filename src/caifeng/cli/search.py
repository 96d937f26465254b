"""`caifeng search`"""

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from caifeng.cli.common import Lang, terminal
from caifeng.cli.filters import FilterOptions, analysis_help, chosen, with_filters
from caifeng.cli.listing import (
    INDENT,
    event_line,
    print_json,
    print_line,
    print_pieces,
    print_record,
    print_rest,
    tell,
)
from caifeng.records import Problem

if TYPE_CHECKING:
    from caifeng.store.filters import Filter
    from caifeng.store.models import Record
    from caifeng.store.search import Hit

# A query may begin with a minus, so `-school` must be read as neither an unknown option nor `-h`.
SEARCH_SETTINGS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
_FOLDED = 1000  # of the first matches are checked for reprints


@with_filters
def search(
    context: typer.Context,
    filters: FilterOptions,
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help=analysis_help("query"), show_default=False)],
    limit: Annotated[int, typer.Option("--limit", metavar="N", min=1, help=analysis_help("limit"))] = 20,
    as_json: Annotated[bool, typer.Option("--json", help=analysis_help("search_json"))] = False,
    lang: Lang = None,
) -> None:
    if query == ["-h"]:
        typer.echo(context.get_help())
        return
    if unknown := [word for word in query if re.fullmatch("--[a-z][a-z-]*(=.*)?", word)]:
        raise Problem("search.no_such_option", name=unknown[0])
    with chosen(replace(filters, words=" ".join([*query, filters.words or ""]).strip())) as wanted:
        if as_json:
            _print_all(wanted)
        else:
            _print_first(wanted, limit)


def _print_all(wanted: "Filter") -> None:
    from caifeng.store.exports import values_of
    from caifeng.store.search import search
    from caifeng.tables.export.jsonl import record_json

    for pk, record in values_of(search(wanted, every_record=True), wanted):
        print_json(record_json(record) | {"id": pk})


def _print_first(wanted: "Filter", limit: int) -> None:
    from caifeng.store.reprints import find_reprints, fold, stories_of
    from caifeng.store.search import hits, search

    ids = search(wanted)
    if not ids:
        tell("search.nothing_in_english" if re.search("[a-zA-Z]", wanted.words) else "search.nothing")
        return
    find_reprints(ids[:_FOLDED])
    folded = fold(ids)
    tell("search.found" if len(folded) == len(ids) else "search.found_folded", count=len(ids), stories=len(folded))
    stories = stories_of(folded[:limit])
    for hit in hits(folded[:limit], wanted.words):
        _print_hit(hit, stories.get(hit.record.pk, []))
    print_rest(len(folded), limit)


def _print_hit(hit: "Hit", printings: list["Record"]) -> None:
    print_line()
    print_record(hit.record, hit.title)
    if hit.record.kind == "activity":
        print_line(INDENT + event_line(hit.record))
    if any(text.strip() for text, _ in hit.snippet):
        print_pieces(INDENT + (terminal.say(hit.snippet_label) if hit.is_in_attachment else ""), hit.snippet)
    if others := [f"[{record.pk}]" for record in printings if record != hit.record]:
        print_line(INDENT + terminal.say("search.also_printed", ids=" ".join(others)), "dim")
