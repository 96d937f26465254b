"""`caifeng probe`"""

import json
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from caifeng.cli.common import AcceptCertificate, Delay, Lang, NoBrowser, Sites, help_text, printable, terminal
from caifeng.crawl.options import Settings, Target
from caifeng.records import Problem

if TYPE_CHECKING:
    from caifeng.crawl.probe import Probe

_UNREAD_NAMES = 12


def probe(
    sites: Sites = None,
    delay: Delay = None,
    accept_certificate: AcceptCertificate = False,
    no_browser: NoBrowser = False,
    as_json: Annotated[bool, Option("--json", help=help_text("probe_json"))] = False,
    lang: Lang = None,
) -> None:
    from caifeng.cli.sites import read_sites
    from caifeng.crawl.glance import FIRST_LOOK, glance
    from caifeng.crawl.probe import judge
    from caifeng.store.database import open_store
    from caifeng.store.location import home

    if not sites:
        raise Problem("cli.no_probe_sites")
    settings = Settings.from_environment(home())
    targets = [Target(entry.url, entry.name) for entry in read_sites(sites, settings.limits).entries]
    open_store()  # for the pauses that hosts have asked for
    from caifeng.store.collecting import office_settings
    from caifeng.store.frontier import HostTable

    options = replace(FIRST_LOOK, delay=delay, accept_certificate=accept_certificate, browser=not no_browser)
    with terminal.err.status(terminal.say("cli.probing", count=len(targets))):
        probes = [judge(found) for found in glance(targets, options, office_settings(), HostTable())]
    for found in probes:
        (_print_json if as_json else _print)(found)
    raise typer.Exit(0 if all(found.state == "working" for found in probes) else 1)


def _print(found: "Probe") -> None:
    style = "bold green" if found.state == "working" else "bold red"
    terminal.heading(found.name, terminal.say(f"outcome.{found.state}"), style)
    lines = [printable(found.url), *map(terminal.word, found.notes)]
    for column in found.columns:
        lines.append(printable(f"{column.name}  {column.url}".strip()))
        lines += [printable(f"  {str(row.date or '')[:10]:10}  {row.title}") for row in column.rows]
    if found.unread:
        names = terminal.say("export.separator").join(link.name for link in found.unread[:_UNREAD_NAMES])
        lines.append(terminal.say("cli.unread_menu", names=printable(names)))
    for line in lines:
        terminal.out.print(f"  {line}", soft_wrap=True)


def _print_json(found: "Probe") -> None:
    columns = [
        {
            "name": column.name,
            "url": column.url,
            "rows": [
                {"url": row.url, "title": row.title, "date": row.date and row.date.isoformat()} for row in column.rows
            ],
        }
        for column in found.columns
    ]
    notes = list(map(terminal.word, found.notes))
    line = {"name": found.name, "url": found.url, "state": found.state, "notes": notes, "columns": columns}
    print(json.dumps(line, ensure_ascii=False))
