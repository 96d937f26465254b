"""`caifeng export`"""

from typing import Annotated

from typer import Option

from caifeng.cli.common import Lang, Output, SourceNames, help_text, parse_day, terminal
from caifeng.records import KINDS, Problem


def export(
    output: Output,
    source: SourceNames = None,
    group: Annotated[list[str] | None, Option(metavar="NAME", help=help_text("group"))] = None,
    kind: Annotated[list[str] | None, Option(metavar="|".join(KINDS), help=help_text("kind"))] = None,
    since: Annotated[str | None, Option(metavar="DATE", help=help_text("since"))] = None,
    until: Annotated[str | None, Option(metavar="DATE", help=help_text("until"))] = None,
    dataset: Annotated[bool, Option("--dataset", help=help_text("dataset"))] = False,
    lang: Lang = None,
) -> None:
    from caifeng.store.database import open_store
    from caifeng.tables.export import check_target, write, write_dataset

    if unknown := [name for name in kind or () if name not in KINDS]:
        raise Problem("cli.bad_kind", value=unknown[0], known=", ".join(KINDS))
    if dataset and output.suffix.lower() != ".jsonl":
        raise Problem("cli.dataset_suffix")
    first, last = parse_day(since), parse_day(until)
    if first and last and first > last:
        raise Problem("cli.days_reversed")
    check_target(output)
    open_store()
    from caifeng.store.exports import Filter, collection
    from caifeng.store.sources import find_sources

    held = collection(find_sources(source or (), group or ()), Filter(first, last, kind or (), with_copies=dataset))
    if dataset:
        write_dataset(output, held.records)
    else:
        write(output, held, terminal.language)
    terminal.out.print(terminal.say("cli.written", file=str(output)), soft_wrap=True)
