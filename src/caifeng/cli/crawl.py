"""`caifeng crawl`"""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from caifeng.cli.collecting import collect_and_write
from caifeng.cli.common import (
    AcceptCertificate,
    Delay,
    Lang,
    NoBrowser,
    Output,
    Sites,
    help_text,
    is_file,
    option,
    parse_day,
)
from caifeng.cli.filters import parse_code
from caifeng.cli.login import login_headers
from caifeng.cli.source_settings import SourceSettings, Strategy, column_addresses, focus, json_list, wrapper_files
from caifeng.crawl.options import Options, Settings
from caifeng.records import KINDS, Problem

if TYPE_CHECKING:
    pass


def crawl(
    output: Output,
    sites: Sites = None,
    demo: Annotated[bool, typer.Option("--demo", help=help_text("crawl_demo"))] = False,
    since: Annotated[str | None, option("crawl_since", "scope", "DATE")] = None,
    max_pages: Annotated[int | None, option("max_pages", "scope", "N", min=1)] = None,
    depth: Annotated[int | None, option("depth", "scope", "N", min=0)] = None,
    include: Annotated[list[str] | None, option("include", "scope", "PATTERN")] = None,
    exclude: Annotated[list[str] | None, option("exclude", "scope", "PATTERN")] = None,
    outside: Annotated[bool, option("outside", "scope")] = False,
    recheck: Annotated[bool, option("recheck", "scope")] = False,
    recheck_days: Annotated[int | None, option("recheck_days", "scope", "N", min=0)] = None,
    quick: Annotated[bool, option("quick", "scope")] = False,
    retry: Annotated[bool, option("retry", "scope")] = False,
    column: Annotated[list[str] | None, option("crawl_column", "scope", "URL")] = None,
    kind: Annotated[list[str] | None, option("crawl_kind", "scope", "KIND")] = None,
    no_attachments: Annotated[bool, option("no_attachments", "scope")] = False,
    files: Annotated[Path | None, option("files", "scope", "FOLDER")] = None,
    delay: Delay = None,
    accept_certificate: AcceptCertificate = False,
    no_browser: NoBrowser = False,
    wrapper: Annotated[list[Path] | None, option("crawl_wrapper", "source", "FILE")] = None,
    topic: Annotated[str | None, option("crawl_topic", "source", "NAME")] = None,
    keywords: Annotated[list[str] | None, option("crawl_keywords", "source", "WORDS")] = None,
    strategy: Annotated[Strategy | None, option("strategy", "source")] = None,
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
    from caifeng.store.database import open_store
    from caifeng.store.location import home

    if not (sites or demo):
        raise Problem("cli.no_sites")
    if retry and (quick or recheck or recheck_days is not None):
        raise Problem("run.retry_alone")
    options = Options(
        since=parse_day(since),
        max_pages=max_pages,
        depth=depth,
        include=include or [],
        exclude=exclude or [],
        delay=0 if demo and not sites and delay is None else delay,
        outside=outside,
        recheck=recheck or recheck_days is not None,
        recheck_days=recheck_days,
        quick=quick,
        retry=retry,
        kinds=[parse_code(name, "kind", KINDS) for name in kind or ()],
        accept_certificate=accept_certificate,
        attachments=not no_attachments,
        files=str(files.absolute()) if files else "",
        browser=not no_browser,
        own_host=True,
    )
    settings = Settings.from_environment(home())
    _check(output, files, sites or [], settings)
    given = read_sites(sites or [], settings.limits)
    saved = SourceSettings(
        zone,
        login_headers(cookie, header or []),
        json_list(list_url, body=list_body, detail=detail_url, display=display_url),
        focus(topic, keywords, strategy),
        wrapper_files(wrapper or [], settings.limits),
    )
    saved.check(given.entries)
    options = replace(options, columns=column_addresses(column or [], given.entries))
    open_store()
    from caifeng.demo.sources import demo_sources

    with ExitStack() as stack:
        sources = [*map(saved.save, given.entries), *(stack.enter_context(demo_sources()) if demo else ())]
        is_complete = collect_and_write(list(dict.fromkeys(sources)), options, output, given.problems)
    raise typer.Exit(0 if is_complete else 1)


def _check(output: Path, files: Path | None, sites: list[str], settings: Settings) -> None:
    """What would otherwise fail only after a long crawl, or in every run."""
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
