"""`caifeng wrapper learn|induce|test|history|remove`"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from caifeng.cli.common import Lang, help_text, is_file, printable, read_text, terminal
from caifeng.crawl.options import Settings
from caifeng.limits import Limits
from caifeng.records import Note, Problem

if TYPE_CHECKING:
    from caifeng.extract.page import ParsedPage
    from caifeng.wrappers import Wrapper

wrapper = typer.Typer(help=help_text("wrapper"), no_args_is_help=True)

SourceNames = Annotated[list[str] | None, Option("--source", metavar="NAME", help=help_text("wrapper_archive"))]
Pages = Annotated[list[str] | None, Argument(metavar="PAGE", help=help_text("wrapper_pages"))]
_SHOWN_CHARACTERS = 60


@wrapper.command(help=help_text("wrapper_learn"))
def learn(
    examples: Annotated[list[str], Argument(metavar="PAGE FIELD=VALUE...", help=help_text("wrapper_examples"))],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help=help_text("wrapper_output"))],
    rows: Annotated[bool, Option("--rows", help=help_text("wrapper_rows"))] = False,
    pages: Annotated[list[str] | None, Option("--pages", metavar="PAGE", help=help_text("wrapper_others"))] = None,
    source: SourceNames = None,
    lang: Lang = None,
) -> None:
    from caifeng import wrappers
    from caifeng.cli.pages import archived_pages, open_pages, with_folders_opened

    settings, given, others = _settings(), _examples(examples), with_folders_opened(pages or ())
    opened = open_pages([*given, *others], settings)
    unlabelled = [*(opened[name] for name in others), *archived_pages(source or (), settings)]
    shown = [(opened[name], _as_rows(pairs) if rows else _as_record(pairs)) for name, pairs in given.items()]
    learned = wrappers.learn(shown, unlabelled, limits=settings.limits)
    for note in learned.notes:
        terminal.warn(note)
    _print_fields(learned, shown[0][0])
    _save(learned, output)
    raise typer.Exit(1 if learned.notes else 0)


@wrapper.command(help=help_text("wrapper_induce"))
def induce(
    pages: Pages = None,
    source: SourceNames = None,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help=help_text("wrapper_output"))] = None,
    template: Annotated[int, Option(min=1, metavar="N", help=help_text("wrapper_template"))] = 1,
    lang: Lang = None,
) -> None:
    from caifeng import wrappers

    settings = _settings()
    opened = list(_pages(pages, source, settings).values())
    induced = wrappers.induce(opened, limits=settings.limits)
    if template > len(induced):
        raise Problem("cli.no_template", count=len(induced))
    for number, found in enumerate(induced, 1):
        fitting = [page for page in opened if found.fits(page)]
        terminal.heading(terminal.say("cli.template", number=number, count=len(fitting)), "", "")
        _print_fields(found, next(iter(fitting), opened[0]))
    if output:
        _save(induced[template - 1], output)


@wrapper.command(help=help_text("wrapper_test"))
def test(
    file: Annotated[Path, Argument(metavar="FILE", help=help_text("wrapper_file"))],
    pages: Pages = None,
    source: SourceNames = None,
    as_json: Annotated[bool, Option("--json", help=help_text("wrapper_json"))] = False,
    lang: Lang = None,
) -> None:
    settings = _settings()
    tested, _text = read_wrapper(file, settings.limits)
    results = {name: tested.items(page, page.url) for name, page in _pages(pages, source, settings).items()}
    for name, items in results.items():
        if not as_json and (items or not source):
            terminal.heading(name, "" if items else terminal.say("cli.misfit"), "red")
        for item in items:
            if as_json:
                print(json.dumps({"page": name, "values": item.values}, ensure_ascii=False, default=str))
            else:
                terminal.out.print("  " + " | ".join(f"{printable(k)}: {_cut(v)}" for k, v in item.values.items()))
    fitting = sum(map(bool, results.values()))
    terminal.err.print(
        terminal.say("cli.fitting", fitting=fitting, count=len(results), items=sum(map(len, results.values())))
    )
    raise typer.Exit(0 if fitting else 1)


@wrapper.command(help=help_text("wrapper_history"))
def history(
    source: Annotated[str, Argument(metavar="SOURCE", help=help_text("wrapper_source"))],
    text: Annotated[bool, Option("--text", help=help_text("wrapper_text"))] = False,
    lang: Lang = None,
) -> None:
    from caifeng.store.database import open_store

    open_store()
    from caifeng.store.sources import display_name, find_sources

    for found in find_sources([source]):
        versions = found.wrappers.order_by("name", "number")
        terminal.heading(display_name(found), "" if versions else terminal.say("cli.no_wrappers"), "")
        for version in versions:
            name = version.name or terminal.say("cli.automatic")
            code = "cli.version_repaired" if version.is_repair else "cli.version_given"
            line = terminal.say(
                code, name=name, number=version.number, day=f"{version.created.astimezone():%Y-%m-%d %H:%M}"
            )
            lines = [f"{line} {terminal.say('cli.in_use') if version.is_active else ''}"]
            lines += [f"  {terminal.word(Note(**change))}" for change in version.changes]
            lines += [f"    {printable(part)}" for part in version.text.splitlines()] if text else []
            terminal.out.print("\n".join(f"  {line}".rstrip() for line in lines), soft_wrap=True)


@wrapper.command(help=help_text("wrapper_remove"))
def remove(
    source: Annotated[str, Argument(metavar="SOURCE", help=help_text("wrapper_source"))], lang: Lang = None
) -> None:
    from caifeng.store.database import open_store

    open_store()
    from caifeng.store.sources import display_name, find_sources
    from caifeng.store.wrappers import remove_wrappers

    found, *others = find_sources([source])
    if others:
        raise Problem("cli.several_sources", name=source, count=1 + len(others))
    terminal.out.print(terminal.say("cli.wrappers_removed", name=display_name(found), count=remove_wrappers(found)))


def read_wrapper(path: Path, limits: Limits) -> tuple["Wrapper", str]:
    from caifeng.wrappers import Wrapper

    text = read_text(path, limits)
    try:
        return Wrapper.loads(text, limits), text
    except Problem as problem:
        terminal.warn(problem.note)
        raise Problem("cli.bad_wrapper", file=str(path)) from problem


def _settings() -> Settings:
    from caifeng.store.location import home

    return Settings.from_environment(home())


def _pages(names: list[str] | None, sources: list[str] | None, settings: Settings) -> dict[str, "ParsedPage"]:
    from caifeng.cli.pages import archived_pages, open_pages, with_folders_opened

    pages = open_pages(with_folders_opened(names or ()), settings)
    pages |= {page.url or "": page for page in archived_pages(sources or (), settings)}
    if not pages:
        raise Problem("cli.no_pages")
    return pages


def _examples(words: Sequence[str]) -> dict[str, list[tuple[str, str]]]:
    """Each page with the `field=value` words that follow it."""
    examples: dict[str, list[tuple[str, str]]] = {}
    pairs: list[tuple[str, str]] | None = None
    for word in words:
        name, mark, value = word.replace("＝", "=", "=" not in word).partition("=")
        if not mark or is_file(word) or "/" in name or "?" in name:
            pairs = examples.setdefault(word, [])
        elif pairs is None:
            raise Problem("cli.example_order")
        else:
            pairs.append((name.strip(), value.strip()))
    if not all(examples.values()):
        raise Problem("cli.example_order")
    return examples


def _as_record(pairs: list[tuple[str, str]]) -> dict[str, Any]:
    """A field that is given twice has several values."""
    values: dict[str, list[str]] = {}
    for name, value in pairs:
        values.setdefault(name, []).append(value)
    return {name: found[0] if len(found) == 1 else found for name, found in values.items()}


def _as_rows(pairs: list[tuple[str, str]]) -> list[dict[str, Any]]:
    """A field that is given again starts the next row."""
    rows: list[dict[str, Any]] = [{}]
    for name, value in pairs:
        if name in rows[-1]:
            rows.append({})
        rows[-1][name] = value
    return rows


def _print_fields(shown: "Wrapper", page: "ParsedPage") -> None:
    from rich.table import Table

    headings = (
        terminal.say(f"cli.heading_{name}") for name in ("field", "type", "precision", "recall", "fill", "sample")
    )
    table, sample = Table(*headings, box=None), shown.extract(page)
    for field in shown.fields:
        scores = (field.scores.precision, field.scores.recall, field.scores.fill)
        shares = ("-" if score is None else f"{score:.0%}" for score in scores)
        table.add_row(printable(field.name), field.type, *shares, _cut(sample[field.name]))
    terminal.out.print(table)


def _cut(value: object) -> str:
    text = printable("、".join(value) if isinstance(value, list) else "" if value is None else str(value))
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"


def _save(made: "Wrapper", path: Path) -> None:
    from caifeng.tables.export.files import aside, explained

    with explained(path), aside(path) as draft:
        draft.write_text(made.dumps(), "utf-8")
    terminal.out.print(terminal.say("cli.wrapper_written", file=str(path)), soft_wrap=True)
