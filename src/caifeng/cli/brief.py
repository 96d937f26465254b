"""`caifeng brief`"""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from caifeng.cli.common import Lang, read_file, terminal
from caifeng.cli.filters import FilterOptions, analysis_help, chosen, with_filters
from caifeng.limits import Limits
from caifeng.messages import say
from caifeng.records import Problem

if TYPE_CHECKING:
    from caifeng.briefings.output import Look
    from caifeng.briefings.paper import Paper
    from caifeng.store.filters import Filter

commands = typer.Typer()


class Grouping(StrEnum):
    source = "source"
    column = "column"
    topic = "topic"
    time = "time"
    none = "none"


class Span(StrEnum):
    today = "today"
    yesterday = "yesterday"
    seven_days = "seven-days"
    this_week = "this-week"
    last_week = "last-week"
    this_month = "this-month"
    last_month = "last-month"


def _help(name: str) -> str:
    return say(f"briefing_cli.{name}", terminal.language)


def _option(name: str, metavar: str | None = None, *flags: str, **settings: Any) -> Any:
    return typer.Option(f"--{name.replace('_', '-')}", *flags, metavar=metavar, help=_help(name), **settings)


_Output = Annotated[Path, _option("output", "FILE", "-o", show_default=False)]
_TemplateOutput = Annotated[
    Path, typer.Option("--output", "-o", metavar="FILE", help=_help("template_output"), show_default=False)
]
_OfficialFonts = Annotated[bool, _option("official_fonts")]


@commands.command(help=_help("brief"))
@with_filters
def brief(
    filters: FilterOptions,
    output: _Output,
    period: Annotated[Span | None, _option("period", "PERIOD")] = None,
    catalogue: Annotated[bool, _option("catalogue")] = False,
    full_text: Annotated[bool, _option("full_text")] = False,
    group_by: Annotated[Grouping, _option("group_by", "WHAT")] = Grouping.source,
    no_reprints: Annotated[bool, typer.Option("--no-reprints", help=analysis_help("no_reprints"))] = False,
    name: Annotated[str, _option("name", "TEXT", show_default=False)] = "",
    unit: Annotated[str, _option("unit", "TEXT", show_default=False)] = "",
    number: Annotated[int | None, _option("number", "N", min=1)] = None,
    total: Annotated[int | None, _option("total", "N", min=1)] = None,
    note: Annotated[str, _option("note", "TEXT", show_default=False)] = "",
    template: Annotated[Path | None, _option("template", "FILE")] = None,
    official_fonts: _OfficialFonts = False,
    lang: Lang = None,
) -> None:
    from caifeng.briefings.output import render

    format, look = _format_of(output), _look(template, official_fonts)
    with chosen(filters) as wanted:
        from caifeng.briefings.loose import loose_paper
        from caifeng.briefings.paper import Masthead
        from caifeng.briefings.spans import today_for
        from caifeng.store.models.briefings import Briefing

        wanted, language = _within(wanted, period), terminal.language
        name = name or say("briefing_paper.default_name", language)
        kind = "catalogue" if catalogue else "digest"
        layout = Briefing(kind=kind, is_full_text=full_text, grouping=group_by, note=note)
        paper = loose_paper(wanted, Masthead(name, today_for(None), language, unit, number, total), layout, no_reprints)
        _write(output, render(paper, format, look))
        _report(output, paper, wanted)


@commands.command("brief-template", help=_help("brief_template"))
def brief_template(output: _TemplateOutput, official_fonts: _OfficialFonts = False, lang: Lang = None) -> None:
    from caifeng.briefings.word.builtin import builtin_template

    if output.suffix.lower() != ".docx":
        raise Problem("briefing_cli.bad_suffix", path=str(output), known=".docx")
    _write(output, builtin_template(terminal.language, official_fonts))
    terminal.out.print(terminal.say("cli.written", file=str(output)), soft_wrap=True)


def _format_of(output: Path) -> str:
    from caifeng.briefings.output import FORMATS

    if (format := output.suffix.lower().removeprefix(".")) not in FORMATS:
        raise Problem("briefing_cli.bad_suffix", path=str(output), known=", ".join(f".{known}" for known in FORMATS))
    return format


def _look(template: Path | None, has_official_fonts: bool) -> "Look":
    from caifeng.briefings.output import Look
    from caifeng.briefings.word.guarded import check_template

    if template is None:
        return Look(has_official_fonts=has_official_fonts)
    limits = Limits.from_environment()
    check_template(content := read_file(template, limits, "upload_bytes"), limits)
    return Look(content)


def _within(wanted: "Filter", span: Span | None) -> "Filter":
    from caifeng.briefings.spans import period_of, today_for

    if span is None:
        return wanted
    if wanted.since or wanted.until:
        raise Problem("briefing_cli.two_periods")
    period = period_of(span.name, today_for(None))
    return replace(wanted, since=period.first, until=period.last)


def _write(output: Path, content: bytes) -> None:
    from caifeng.tables.export.files import aside, explained

    with explained(output), aside(output) as draft:
        draft.write_bytes(content)


def _report(output: Path, paper: "Paper", wanted: "Filter") -> None:
    from caifeng.briefings.unread import unread_sources

    code = "briefing_cli.written" if paper["count"] else "briefing_cli.written_empty"
    terminal.out.print(terminal.say(code, file=str(output), count=paper["count"]), soft_wrap=True)
    for source in unread_sources(wanted):
        words = terminal.say("briefing_cli.unread", source=source.words(terminal.language))
        terminal.err.print(words, style="yellow", soft_wrap=True)
