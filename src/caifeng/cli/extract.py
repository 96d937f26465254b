"""`caifeng extract`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from caifeng.cli.common import Lang, help_text, is_file, read_file, terminal
from caifeng.crawl.options import Settings
from caifeng.records import Note, Problem, Record
from caifeng.urls import typed_address


def extract(
    page: Annotated[str, typer.Argument(metavar="FILE_OR_URL", help=help_text("page"))],
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help=help_text("url"))] = None,
    lang: Lang = None,
) -> None:
    from caifeng.store.location import home
    from caifeng.tables.export import record_json

    settings = Settings.from_environment(home())
    try:
        records = _of_file(Path(page), url, settings) if is_file(page) else _of_address(page)
    except Problem as problem:
        if not problem.note.code.startswith("page."):
            raise
        terminal.warn(problem.note)
        raise typer.Exit(1) from problem
    print(json.dumps([record_json(record) for record in records], ensure_ascii=False, indent=2))
    if not records:
        terminal.warn(Note("cli.no_records"))


def _of_file(path: Path, url: str | None, settings: Settings) -> list[Record]:
    from caifeng.crawl.glance import file_records

    if url and "://" not in (url := typed_address(url) or ""):
        raise Problem("cli.bad_url")
    name = "page_bytes" if path.suffix.lower().endswith(("htm", "html")) else "attachment_bytes"
    return file_records(read_file(path, settings.limits, name), path.name, url, settings)


def _of_address(argument: str) -> list[Record]:
    from caifeng.cli.pages import fetch_pages, page_address
    from caifeng.crawl.glance import ONE_PAGE, row_records

    [found] = fetch_pages([page_address(argument)], ONE_PAGE)
    if reason := found.entries[0].reason:
        raise Problem(reason.code, **reason.values)
    return found.records + row_records(found.rows)
