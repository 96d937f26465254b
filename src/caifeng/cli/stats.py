"""`caifeng stats`"""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from caifeng.cli.common import Lang, terminal
from caifeng.cli.filters import FilterOptions, Json, analysis_help, chosen, with_filters
from caifeng.cli.listing import print_json, print_line, print_table, tell

if TYPE_CHECKING:
    from caifeng.store.statistics import Bar, Dimension

By = Literal["time", "day", "week", "month", "year", "source", "group", "column", "kind", "topic", "tone"]

_OVERVIEW: tuple[By, ...] = ("time", "source", "kind", "topic")
_WIDTH = 24


@with_filters
def stats(
    filters: FilterOptions,
    by: Annotated[By | None, typer.Option(metavar="WHAT", help=analysis_help("by"))] = None,
    as_json: Json = False,
    lang: Lang = None,
) -> None:
    with chosen(filters) as wanted:
        from caifeng.store.statistics import count_by, total

        tables = {dimension: count_by(dimension, wanted) for dimension in ([by] if by else _OVERVIEW)}
        count = total(wanted)
    if not as_json:
        tell("analysis.total" if count else "search.nothing", count=count)
    for dimension, bars in tables.items():
        if as_json:
            for bar in bars:
                print_json({"by": dimension, "value": bar.label or None, "count": bar.count})
        elif count and bars:
            _print_bars(dimension, bars)


def _print_bars(dimension: "Dimension", bars: list["Bar"]) -> None:
    peak = max(bar.count for bar in bars) or 1
    rows = (
        ("  " * bar.depth + _label(dimension, bar), bar.count, "█" * -(-bar.count * _WIDTH // peak)) for bar in bars
    )
    print_line()
    print_table((f"by_{dimension}", "records", ""), rows)
    if dimension == "kind" and {"news", "activity"} <= {bar.label for bar in bars}:
        print_line(terminal.say("analysis.events_not_in_total"), "dim")


def _label(dimension: "Dimension", bar: "Bar") -> str:
    if dimension in ("kind", "tone"):
        return terminal.say(f"{dimension}.{bar.label}")
    return bar.label or terminal.say("analysis.unstated")
