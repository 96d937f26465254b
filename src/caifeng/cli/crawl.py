"""`caifeng crawl`"""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from zoneinfo import available_timezones

import typer
from typer import Option

from caifeng.cli.common import Lang, Output, help_text, parse_day, terminal
from caifeng.crawl.options import Options, Settings
from caifeng.limits import Limits
from caifeng.records import Note, Problem
from caifeng.urls import typed_address

if TYPE_CHECKING:
    from caifeng.store.models import Source
    from caifeng.tables.site_list import SiteEntry

_LIST_SUFFIXES = (".xlsx", ".xls", ".csv", ".txt", ".tsv")


def crawl(
    output: Output,
    sites: Annotated[list[str] | None, typer.Argument(metavar="URL_OR_SITE_LIST...", help=help_text("sites"))] = None,
    demo: Annotated[bool, Option("--demo", help=help_text("demo"))] = False,
    since: Annotated[str | None, Option(metavar="DATE", help=help_text("crawl_since"))] = None,
    max_pages: Annotated[int | None, Option(min=1, metavar="N", help=help_text("max_pages"))] = None,
    depth: Annotated[int | None, Option(min=0, metavar="N", help=help_text("depth"))] = None,
    include: Annotated[list[str] | None, Option(metavar="PATTERN", help=help_text("include"))] = None,
    exclude: Annotated[list[str] | None, Option(metavar="PATTERN", help=help_text("exclude"))] = None,
    delay: Annotated[float | None, Option(min=0, max=3600, metavar="SECONDS", help=help_text("delay"))] = None,
    outside: Annotated[bool, Option("--outside", help=help_text("outside"))] = False,
    recheck: Annotated[bool, Option("--recheck", help=help_text("recheck"))] = False,
    accept_certificate: Annotated[bool, Option("--accept-certificate", help=help_text("accept_certificate"))] = False,
    zone: Annotated[str | None, Option(metavar="NAME", help=help_text("zone"))] = None,
    lang: Lang = None,
) -> None:
    from caifeng.store.database import home, open_store
    from caifeng.tables.export import check_target

    if not (sites or demo):
        raise Problem("cli.no_sites")
    if zone and zone not in available_timezones():
        raise Problem("cli.bad_zone", value=zone)
    options = Options(
        since=parse_day(since),
        max_pages=max_pages,
        depth=depth,
        include=include or [],
        exclude=exclude or [],
        delay=0 if demo and not sites and delay is None else delay,
        outside=outside,
        recheck=recheck,
        accept_certificate=accept_certificate,
        own_host=True,
    )
    settings = _checked(Settings.from_environment(home()))
    check_target(output)
    entries, problems = _read_sites(sites or [], output, settings.limits)
    open_store()
    from caifeng.store.sources import save_source

    with ExitStack() as stack:
        sources = [save_source(entry, zone) for entry in entries] + (_demo_sources(stack) if demo else [])
        is_complete = _collect_and_write(list(dict.fromkeys(sources)), options, output, problems)
    raise typer.Exit(0 if is_complete else 1)


def _checked(settings: Settings) -> Settings:
    """A fault in the user's word file is told now, and not by each run."""
    if settings.vocabulary:
        from caifeng.extract.events import load_event_words

        load_event_words(settings.vocabulary)
    return settings


def _read_sites(arguments: list[str], output: Path, limits: Limits) -> tuple[list["SiteEntry"], list[Note]]:
    from caifeng.tables.site_list import SiteEntry, read_site_list

    entries, problems = [], []
    for argument in arguments:
        if _names_a_file(argument):
            if Path(argument).resolve() == output.resolve():
                raise Problem("cli.overwrites_list", file=argument)
            site_list = read_site_list(Path(argument), limits)
            entries += site_list.entries
            problems += site_list.problems
        elif address := typed_address(argument):
            entries.append(SiteEntry(address))
        else:
            raise Problem("cli.bad_address", value=argument)
    for problem in problems:
        terminal.warn(problem)
    return entries, problems


def _names_a_file(argument: str) -> bool:
    return "://" not in argument and (os.path.isfile(argument) or argument.lower().endswith(_LIST_SUFFIXES))  # noqa: PTH113 (Path raises on a long URL)


def _demo_sources(stack: ExitStack) -> list["Source"]:
    from caifeng.demo.server import serve_demo
    from caifeng.store.sources import forget_demo, save_source
    from caifeng.tables.site_list import SiteEntry

    # A proxy can't reach this machine's loopback.
    os.environ["no_proxy"] = ",".join(
        filter(None, (os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), "127.0.0.1"))
    )
    forget_demo()
    return [
        save_source(SiteEntry(site.url, site.name, site.group, details=site.details), site.zone, is_demo=True)
        for site in stack.enter_context(serve_demo())
    ]


def _collect_and_write(sources: list["Source"], options: Options, output: Path, problems: list[Note]) -> bool:
    from caifeng.cli.progress import live_progress
    from caifeng.cli.report import print_reports
    from caifeng.store.children import collect
    from caifeng.store.exports import Filter, collection
    from caifeng.store.runs import request_run
    from caifeng.tables.export import write

    runs = [request_run(source, options) for source in sources]
    with live_progress(runs) as tick:
        faults = collect(runs, tick)
    for source in sources:
        source.refresh_from_db()
    # An undated article may be new, so --since doesn't hide it.
    held = collection(sources, Filter(since=options.since, keep_undated=True), problems + faults)
    print_reports(held.reports)
    for fault in faults:
        terminal.warn(fault)
    try:
        write(output, held, terminal.language)
    except Problem as problem:
        terminal.warn(problem.note)
        terminal.warn(Note("cli.export_later"))
        return False
    terminal.out.print(terminal.say("cli.written", file=str(output)), soft_wrap=True)
    return not faults and all(report.complete for report in held.reports)
