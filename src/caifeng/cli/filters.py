"""The options that choose records, which every command that reads the store shares."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from caifeng.cli.common import help_text, parse_day, terminal
from caifeng.cli.waiting import store_with_progress
from caifeng.messages import catalogue, say
from caifeng.records import KINDS, Problem

if TYPE_CHECKING:
    from caifeng.store.filters import Filter

TONES = ("positive", "neutral", "negative")


def analysis_help(name: str, **values: str) -> str:
    return say(f"analysis_help.{name}", terminal.language, **values)


def _option(metavar: str, text: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=text, rich_help_panel=analysis_help("panel_filter"))


@dataclass(frozen=True)
class FilterOptions:
    words: Annotated[str | None, _option("QUERY", analysis_help("words"))] = None
    source: Annotated[list[str] | None, _option("NAME", help_text("source"))] = None
    group: Annotated[list[str] | None, _option("NAME", help_text("group"))] = None
    column: Annotated[list[str] | None, _option("NAME", analysis_help("column"))] = None
    kind: Annotated[list[str] | None, _option("KIND", analysis_help("kind", kinds=", ".join(KINDS)), "--kind")] = None
    topic: Annotated[list[str] | None, _option("NAME", analysis_help("in_topic"))] = None
    tone: Annotated[list[str] | None, _option("TONE", analysis_help("with_tone"), "--tone")] = None
    since: Annotated[str | None, _option("DATE", help_text("since"))] = None
    until: Annotated[str | None, _option("DATE", help_text("until"))] = None
    event_since: Annotated[str | None, _option("DATE", analysis_help("event_since"))] = None
    event_until: Annotated[str | None, _option("DATE", analysis_help("event_until"))] = None
    collected_since: Annotated[str | None, _option("DATE", analysis_help("collected_since"))] = None
    collected_until: Annotated[str | None, _option("DATE", analysis_help("collected_until"))] = None
    region: Annotated[list[str] | None, _option("NAME", terminal.say("map.help_region"))] = None
    box: Annotated[str | None, _option("W,S,E,N", terminal.say("map.help_box"))] = None
    year: Annotated[str | None, _option("YEARS", terminal.say("map.help_year"))] = None
    scale: Annotated[str | None, _option("SCALES", terminal.say("map.help_scale"))] = None


def with_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer each field of the command's `filters: FilterOptions` as an option of its own."""
    shared = inspect.signature(FilterOptions).parameters
    own = [parameter for parameter in inspect.signature(command).parameters.values() if parameter.name != "filters"]

    @wraps(command)
    def run(**values: Any) -> None:
        filters = FilterOptions(**{name: values.pop(name) for name in shared})
        command(filters=filters, **values)

    run.__signature__ = inspect.Signature([*own, *shared.values()])  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *shared.values())}
    return run


@contextmanager
def chosen(options: FilterOptions, may_be_empty: bool = False) -> Iterator["Filter"]:
    """Check the options and open the store. Any long catching up inside shows its progress."""
    kinds = [parse_code(name, "kind", KINDS) for name in options.kind or ()]
    tones = [parse_code(name, "tone", TONES) for name in options.tone or ()]
    since, until = _days(options.since, options.until, "")
    held = _days(options.event_since, options.event_until, "event-")
    collected = _days(options.collected_since, options.collected_until, "collected-")
    with store_with_progress():
        from caifeng.store.filters import Days, Filter
        from caifeng.store.sources import find_sources
        from caifeng.text.map_filter import MapFilter

        is_narrowed = bool(options.source or options.group)
        sources = find_sources(options.source or (), options.group or ()) if is_narrowed or not may_be_empty else None
        _check_columns(options.column or ())
        yield Filter(
            since=since,
            until=until,
            kinds=kinds,
            sources=sources if is_narrowed else None,
            columns=options.column or (),
            topics=options.topic or (),
            tones=tones,
            held=Days(*held),
            collected=Days(*collected),
            maps=MapFilter.typed(options.region or (), options.box or "", options.year or "", options.scale or ""),
            words=options.words or "",
        )


def _check_columns(names: Sequence[str]) -> None:
    """A mistyped column would otherwise pass for one with no matches."""
    from caifeng.store.filters import Filter, select

    for name in names:
        if not select(Filter(columns=[name])).exists():
            raise Problem("search.no_such_column", name=name)


def parse_code(typed: str, subject: str, codes: Sequence[str]) -> str:
    """A code such as `negative`, typed as it is or as it is shown in either language."""
    for code in codes:
        if typed.lower() in (code, *map(str.lower, catalogue(subject)[code].values())):
            return code
    raise Problem("cli.bad_kind" if subject == "kind" else "analysis.bad_tone", value=typed, known=", ".join(codes))


def _days(since: str | None, until: str | None, prefix: str) -> tuple[date | None, date | None]:
    first, last = parse_day(since), parse_day(until)
    if first and last and first > last:
        raise Problem("search.days_reversed", prefix=prefix)
    return first, last


Json = Annotated[bool, typer.Option("--json", help=analysis_help("json"))]
Limit = Annotated[int, typer.Option("--limit", "-n", metavar="N", min=1, help=analysis_help("limit"))]
TextRank = Annotated[bool, typer.Option("--textrank", help=analysis_help("textrank"))]
RecordIds = Annotated[list[int], typer.Argument(metavar="ID", help=analysis_help("ids"), show_default=False)]
