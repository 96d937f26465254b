"""`caifeng crawl`"""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from zoneinfo import available_timezones

import typer

from caifeng.cli.common import (
    AcceptCertificate,
    Delay,
    Lang,
    NoBrowser,
    Output,
    Sites,
    help_text,
    option,
    parse_day,
    terminal,
)
from caifeng.cli.login import login_headers
from caifeng.crawl.options import Options, Settings
from caifeng.records import Note, Problem

if TYPE_CHECKING:
    from caifeng.store.models import Source
    from caifeng.tables.site_list import SiteEntry


def crawl(
    output: Output,
    sites: Sites = None,
    demo: Annotated[bool, typer.Option("--demo", help=help_text("demo"))] = False,
    since: Annotated[str | None, option("crawl_since", "scope", "DATE")] = None,
    max_pages: Annotated[int | None, option("max_pages", "scope", "N", min=1)] = None,
    depth: Annotated[int | None, option("depth", "scope", "N", min=0)] = None,
    include: Annotated[list[str] | None, option("include", "scope", "PATTERN")] = None,
    exclude: Annotated[list[str] | None, option("exclude", "scope", "PATTERN")] = None,
    outside: Annotated[bool, option("outside", "scope")] = False,
    recheck: Annotated[bool, option("recheck", "scope")] = False,
    no_attachments: Annotated[bool, option("no_attachments", "scope")] = False,
    files: Annotated[Path | None, option("files", "scope", "FOLDER")] = None,
    delay: Delay = None,
    accept_certificate: AcceptCertificate = False,
    no_browser: NoBrowser = False,
    zone: Annotated[str | None, option("zone", "source", "NAME")] = None,
    cookie: Annotated[str | None, option("cookie", "source", "TEXT")] = None,
    header: Annotated[list[str] | None, option("header", "source", "TEXT")] = None,
    list_url: Annotated[str | None, option("list_url", "source", "URL")] = None,
    list_body: Annotated[str | None, option("list_body", "source", "TEXT")] = None,
    detail_url: Annotated[str | None, option("detail_url", "source", "URL")] = None,
    display_url: Annotated[str | None, option("display_url", "source", "URL")] = None,
    lang: Lang = None,
) -> None:
    from caifeng.cli.sites import read_sites
    from caifeng.store.database import home, open_store

    if not (sites or demo):
        raise Problem("cli.no_sites")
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
        attachments=not no_attachments,
        files=str(files.absolute()) if files else "",
        browser=not no_browser,
        own_host=True,
    )
    settings = Settings.from_environment(home())
    _check(output, files, sites or [], settings)
    given = read_sites(sites or [], settings.limits)
    json_list = _json_list(list_url, body=list_body, detail=detail_url, display=display_url)
    saved = _source_settings(given.entries, zone, login_headers(cookie, header or []), json_list)
    open_store()
    from caifeng.store.sources import save_source

    with ExitStack() as stack:
        sources = [save_source(entry, **saved) for entry in given.entries] + (_demo_sources(stack) if demo else [])
        is_complete = _collect_and_write(list(dict.fromkeys(sources)), options, output, given.problems)
    raise typer.Exit(0 if is_complete else 1)


def _check(output: Path, files: Path | None, sites: list[str], settings: Settings) -> None:
    """What would otherwise fail only after a long crawl, or in every run."""
    from caifeng.cli.sites import is_file
    from caifeng.tables.export import check_target
    from caifeng.tables.export.files import check_folder, explained

    if any(is_file(site) and Path(site).resolve() == output.resolve() for site in sites):
        raise Problem("cli.overwrites_list", file=str(output))
    check_target(output)
    if files:
        with explained(files):
            check_folder(files)
    if settings.vocabulary:
        from caifeng.extract.events import load_event_words

        load_event_words(settings.vocabulary)


def _json_list(list_url: str | None, **templates: str | None) -> dict[str, str] | None:
    stated = {name: template for name, template in templates.items() if template}
    if not list_url:
        if stated:
            raise Problem("cli.needs_list_url")
        return None if list_url is None else {}
    from caifeng.extract.json_lists import Recipe

    Recipe.stated(list_url, **stated)
    return {"list_url": list_url, **stated}


def _source_settings(
    entries: list["SiteEntry"], zone: str | None, login: dict[str, str] | None, json_list: dict[str, str] | None
) -> dict[str, object]:
    if zone is not None and zone not in available_timezones():
        raise Problem("cli.bad_zone", value=zone)
    if (login or json_list) and len(entries) != 1:
        raise Problem("cli.one_source_only")
    if login and "://" not in entries[0].url:
        raise Problem("cli.login_needs_scheme")
    return {"zone": zone, "login": login, "json_list": json_list}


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
        save_source(SiteEntry(site.url, site.name, site.group, details=site.details), zone=site.zone, is_demo=True)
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
