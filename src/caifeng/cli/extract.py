"""`caifeng extract`"""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from caifeng.cli.common import Lang, help_text, terminal
from caifeng.crawl.options import Settings
from caifeng.records import Note, Problem
from caifeng.urls import typed_address

if TYPE_CHECKING:
    from caifeng.extract.page import ParsedPage

_PAGE_SUFFIXES = (".html", ".htm", ".shtml", ".xhtml")


def extract(
    page: Annotated[str, typer.Argument(metavar="FILE_OR_URL", help=help_text("page"))],
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help=help_text("url"))] = None,
    lang: Lang = None,
) -> None:
    from caifeng.crawl.single import page_records
    from caifeng.store.database import home
    from caifeng.tables.export import record_json

    settings = Settings.from_environment(home())
    try:
        kind, records = page_records(_open(page, url, settings), settings)
    except Problem as problem:
        if not problem.note.code.startswith("page."):
            raise
        terminal.warn(problem.note)
        raise typer.Exit(1) from problem
    print(json.dumps([record_json(record) for record in records], ensure_ascii=False, indent=2))
    if not records:
        terminal.warn(Note("cli.home_page" if kind == "home" else "cli.no_records"))


def _open(argument: str, url: str | None, settings: Settings) -> "ParsedPage":
    from caifeng.extract.page import ParsedPage

    if os.path.isfile(argument):  # noqa: PTH113 (Path raises on a long URL)
        return ParsedPage(_content(Path(argument), settings.limits.page_bytes), url, settings.limits)
    is_file_name = "/" not in argument and argument.lower().endswith(_PAGE_SUFFIXES)
    if is_file_name or not (address := typed_address(argument)):
        raise Problem("cli.no_such_page", value=argument)
    from caifeng.store.database import open_store

    open_store()  # for the pauses that hosts have asked for
    from caifeng.crawl.single import fetch_page
    from caifeng.store.frontier import HostTable

    return fetch_page(address, settings, HostTable())


def _content(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise Problem("limit.reached", name="page_bytes", value=limit)
        return path.read_bytes()
    except OSError as error:
        raise Problem("site_list.unopenable", file=str(path), reason=error.strerror) from error
