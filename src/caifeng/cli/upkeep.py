"""`caifeng backup`, `restore` and `check`"""

from pathlib import Path
from typing import Annotated

import typer

from caifeng.cli.common import Lang, terminal
from caifeng.records import Problem

commands = typer.Typer()

File = Annotated[Path, typer.Argument(metavar="FILE", help=terminal.say("backup.help_file"), show_default=False)]


@commands.command(help=terminal.say("backup.help_backup"))
def backup(file: File, lang: Lang = None) -> None:
    from caifeng.store.database import open_store
    from caifeng.store.location import home

    open_store()
    from caifeng.store.backups import back_up

    if file.resolve().parent == home().resolve() and file.suffix != ".zip":
        raise Problem("backup.in_the_way", file=str(file))
    back_up(file)
    terminal.out.print(terminal.say("backup.made", file=str(file)), soft_wrap=True)


@commands.command(help=terminal.say("backup.help_restore"))
def restore(
    file: File,
    force: Annotated[bool, typer.Option("--force", help=terminal.say("backup.help_force"))] = False,
    lang: Lang = None,
) -> None:
    from caifeng.store.database import open_store, place

    open_store()
    from caifeng.store import backups

    if replaced := backups.restore(file, force):
        terminal.out.print(terminal.say("backup.replaced", file=str(replaced)), soft_wrap=True)
    terminal.out.print(terminal.say("backup.restored", place=place()), soft_wrap=True)


@commands.command(help=terminal.say("checkup.help"))
def check(lang: Lang = None) -> None:
    from caifeng.store.database import open_store

    open_store()
    from caifeng.jobs.status import pulse
    from caifeng.store.checkup import findings

    found = [*findings(), *filter(None, [pulse().broker_fault])]
    for note in found:
        terminal.out.print(f"- {terminal.word(note)}", soft_wrap=True)
    if not found:
        terminal.out.print(terminal.say("checkup.sound"))
    raise typer.Exit(1 if found else 0)
