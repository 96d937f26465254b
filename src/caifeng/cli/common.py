"""What the commands share: the user's language, the terminal, and some options."""

import locale
import os
import re
from datetime import date
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from caifeng.limits import Limits
from caifeng.messages import Language, say, word
from caifeng.records import Note, Problem

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def _system_language() -> Language:
    names = (os.environ.get(name) for name in ("CAIFENG_LANG", "LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, names), None) or locale.getlocale()[0] or ""
    return "zh" if name.lower().startswith(("zh", "chinese")) else "en"


class Terminal:
    def __init__(self) -> None:
        self.language = _system_language()

    @cached_property
    def out(self) -> "Console":
        return self._console(stderr=False)

    @cached_property
    def err(self) -> "Console":
        return self._console(stderr=True)

    def say(self, code: str, /, **values: Any) -> str:
        return printable(say(code, self.language, **values))

    def word(self, note: Note) -> str:
        return printable(word(note, self.language))

    def warn(self, note: Note) -> None:
        self.err.print(self.word(note), style="red", soft_wrap=True)

    def heading(self, name: str, state: str, style: str) -> None:
        from rich.text import Text

        self.out.print(Text.assemble("\n", (printable(name), "bold"), "  ", (state, style)), soft_wrap=True)

    def _console(self, stderr: bool) -> "Console":
        from rich.console import Console

        return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


terminal = Terminal()


def printable(text: str) -> str:
    """A site's text must not drive the terminal."""
    return _CONTROL.sub(" ", text)


def is_file(argument: str) -> bool:
    return os.path.isfile(argument)  # noqa: PTH113 (a Path raises on a long URL)


def read_file(path: Path, limits: Limits, limit_name: str) -> bytes:
    try:
        if path.stat().st_size > (limit := getattr(limits, limit_name)):
            raise Problem("limit.reached", name=limit_name, value=limit)
        return path.read_bytes()
    except OSError as error:
        raise Problem("site_list.unopenable", file=str(path), reason=error.strerror) from error


def read_text(path: Path, limits: Limits) -> str:
    from caifeng.tables.text_file import decode

    if (text := decode(read_file(path, limits, "upload_bytes"))) is None:
        raise Problem("cli.not_text", file=str(path))
    return text


def help_text(name: str) -> str:
    return say(f"help.{name}", terminal.language)


def option(name: str, panel: str, metavar: str | None = None, **limits: Any) -> Any:
    flag = "--" + name.removeprefix("crawl_").replace("_", "-")
    return typer.Option(
        flag, metavar=metavar, help=help_text(name), rich_help_panel=help_text(f"panel_{panel}"), **limits
    )


class LanguageName(StrEnum):
    zh = "zh"
    en = "en"


def _set_language(name: LanguageName | None) -> None:
    if name:
        terminal.language = "zh" if name == LanguageName.zh else "en"


def parse_day(text: str | None) -> date | None:
    if text is None:
        return None
    from caifeng.extract.dates import first_date

    day = first_date(re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text.strip()))
    if day is None:
        raise Problem("cli.bad_date", value=text)
    return date(day.year, day.month, day.day)


Lang = Annotated[
    LanguageName | None,
    typer.Option("--lang", callback=_set_language, is_eager=True, case_sensitive=False, help=help_text("lang")),
]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help=help_text("output"), show_default=False)]
SourceNames = Annotated[list[str] | None, typer.Option("--source", metavar="NAME", help=help_text("source"))]
Sites = Annotated[list[str] | None, typer.Argument(metavar="URL_OR_SITE_LIST", help=help_text("sites"))]
Delay = Annotated[float | None, option("delay", "access", "SECONDS", min=0, max=300)]
AcceptCertificate = Annotated[bool, option("accept_certificate", "access")]
NoBrowser = Annotated[bool, option("no_browser", "access")]
