"""`caifeng keywords`"""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from caifeng.cli.common import Lang, terminal
from caifeng.cli.filters import FilterOptions, Json, Limit, TextRank, analysis_help, chosen, with_filters
from caifeng.cli.listing import INDENT, joined, print_json, print_line, tell

if TYPE_CHECKING:
    from caifeng.store.filters import Filter
    from caifeng.text.keyphrases import Method


@with_filters
def keywords(
    filters: FilterOptions,
    runs: Annotated[bool, typer.Option("--runs", help=analysis_help("runs"))] = False,
    limit: Limit = 15,
    textrank: TextRank = False,
    as_json: Json = False,
    lang: Lang = None,
) -> None:
    with chosen(filters) as wanted:
        (_print_runs if runs else _print_selection)(wanted, limit, "textrank" if textrank else "salience", as_json)


def _print_selection(wanted: "Filter", limit: int, method: "Method", as_json: bool) -> None:
    from caifeng.store.filters import select_articles
    from caifeng.store.keywords import shared_keywords

    rows = select_articles(wanted)
    count, words = rows.count(), shared_keywords(rows, limit, method)
    if as_json:
        print_json({"records": count, "keywords": words})
    else:
        tell("analysis.keywords_of" if count else "search.nothing", count=count, words=joined(words))


def _print_runs(wanted: "Filter", limit: int, method: "Method", as_json: bool) -> None:
    from caifeng.store.filters import select_articles
    from caifeng.store.keywords import brought_by, last_fruitful_run, shared_keywords
    from caifeng.store.sources import display_name, find_sources

    for run in filter(None, map(last_fruitful_run, find_sources() if wanted.sources is None else wanted.sources)):
        rows = select_articles(replace(wanted, sources=[run.source])).filter(brought_by(run))
        name, count, words = display_name(run.source), rows.count(), shared_keywords(rows, limit, method)
        if as_json:
            print_json({"source": name, "started": run.started.isoformat(), "records": count, "keywords": words})
        elif count:
            print_line(
                terminal.say("analysis.run", name=name, started=f"{run.started.astimezone():%Y-%m-%d %H:%M}"), "bold"
            )
            print_line(INDENT + terminal.say("analysis.keywords_of", count=count, words=joined(words)))
