"""`caifeng hot`"""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from caifeng.cli.common import Lang, terminal
from caifeng.cli.filters import FilterOptions, Json, Limit, analysis_help, chosen, with_filters
from caifeng.cli.listing import print_json, print_line, print_table, sparkline, tell

if TYPE_CHECKING:
    from caifeng.store.hot_words import HotWords


@with_filters
def hot(
    filters: FilterOptions,
    days: Annotated[int, typer.Option(metavar="N", min=1, help=analysis_help("days"))] = 30,
    falling: Annotated[bool, typer.Option("--falling", help=analysis_help("falling"))] = False,
    limit: Limit = 20,
    as_json: Json = False,
    lang: Lang = None,
) -> None:
    with chosen(filters) as wanted:
        from caifeng.store.hot_words import hot_words

        found = hot_words(wanted, limit, days, falling)
    if as_json:
        if found:
            _print_json(found)
    elif found:
        _print_words(found)
    else:
        tell("analysis.nothing_dated")


def _print_json(found: "HotWords") -> None:
    for word in found.words:
        series = dict(zip(map(str, found.steps), word.series, strict=True))
        print_json(asdict(word) | {"rise": round(word.rise, 2), "series": series})


def _print_words(found: "HotWords") -> None:
    period = found.period
    code = "analysis.hot_period" if found.records_before else "analysis.hot_first_period"
    tell(code, first=period.first, last=period.last, days=period.days, count=found.records, before=found.records_before)
    if not found.words:
        tell("analysis.no_hot_words")
        return
    print_table(
        ("word", "records", "before", "trend", f"each_{found.unit}"),
        ((w.word, w.count, w.before, terminal.say(f"analysis.{w.trend}"), sparkline(w.series)) for w in found.words),
    )
    if found.records_before and any(word.trend == "steady" for word in found.words):
        print_line(terminal.say("analysis.steady_means"), "dim")
