"""The command line: one file a command. Each imports what is heavy only when it runs."""

import io
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from caifeng import __version__
from caifeng.cli import brief, find, mcp, review, schedule, serve, upkeep, user, worker
from caifeng.cli.analyse import analyse
from caifeng.cli.clusters import clusters
from caifeng.cli.common import help_text, terminal
from caifeng.cli.crawl import crawl
from caifeng.cli.demo import demo
from caifeng.cli.export import export
from caifeng.cli.extract import extract
from caifeng.cli.filters import analysis_help
from caifeng.cli.hot import hot
from caifeng.cli.keywords import keywords
from caifeng.cli.places import places
from caifeng.cli.probe import probe
from caifeng.cli.reextract import reextract
from caifeng.cli.reprints import reprints
from caifeng.cli.search import SEARCH_SETTINGS, search
from caifeng.cli.show import show
from caifeng.cli.stats import stats
from caifeng.cli.tone import tone
from caifeng.cli.topic import topic
from caifeng.cli.wrapper import wrapper
from caifeng.records import Problem

app = typer.Typer(
    help=help_text("app"),
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_COMMANDS: tuple[Callable[..., None], ...] = (crawl, probe, export, extract, reextract, places, demo)
for command in _COMMANDS:
    app.command(help=help_text(command.__name__))(command)
app.add_typer(wrapper, name="wrapper")
for module in (find, review, serve, worker, schedule, brief, user, mcp, upkeep):
    app.add_typer(module.commands)

_PANEL = analysis_help("panel_analysis")
app.command(help=analysis_help("search"), rich_help_panel=_PANEL, context_settings=SEARCH_SETTINGS)(search)
for command in (show, stats, hot, keywords, clusters, reprints, tone, analyse):
    app.command(help=analysis_help(command.__name__), rich_help_panel=_PANEL)(command)
app.add_typer(topic, name="topic", rich_help_panel=_PANEL)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"caifeng {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help=help_text("version"))] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # a pipe on Windows is otherwise ANSI
    try:
        app(prog_name="caifeng")
    except Problem as problem:
        terminal.warn(problem.note)
        sys.exit(2)
    except Exception as error:
        from caifeng.store.faults import note_on

        if (note := note_on(error)) is None:
            raise
        terminal.warn(note)
        sys.exit(2)
