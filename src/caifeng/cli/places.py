"""`caifeng places`"""

from pathlib import Path
from typing import Annotated

import typer

from caifeng.cli.common import Lang, help_text, printable, read_file, terminal
from caifeng.limits import Limits
from caifeng.records import Problem


def places(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help=help_text("place_name"))] = None,
    load: Annotated[Path | None, typer.Option("--load", metavar="FILE", help=help_text("place_file"))] = None,
    lang: Lang = None,
) -> None:
    from caifeng.store.database import open_store

    open_store()
    from caifeng.store.places import change_places, place_changes

    if load:
        change_places(_text_of(load))
        terminal.out.print(terminal.say("place.saved"), soft_wrap=True)
    if name:
        _show(name)
    elif not load:
        lines = place_changes().splitlines() or [terminal.say("place.no_changes")]
        terminal.out.print("\n".join(map(printable, lines)), soft_wrap=True)


def _text_of(path: Path) -> str:
    from caifeng.tables.text_file import decode_short

    if (text := decode_short(read_file(path, Limits.from_environment(), "upload_bytes"))) is None:
        raise Problem("cli.not_text", file=str(path))
    return text


def _show(name: str) -> None:
    from caifeng.store.places import find_places, office_places, regions_of

    known = office_places()
    for place in find_places(name, known):
        names = " < ".join(getattr(each, terminal.language) for each in regions_of(place, known))
        position = "  ({}, {})".format(*place.position) if place.position else ""
        terminal.out.print(printable(f"{place.code}  {names}{position}"), soft_wrap=True)
