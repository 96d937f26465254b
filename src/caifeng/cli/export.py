"""`caifeng export`"""

from dataclasses import replace
from typing import Annotated

from typer import Option

from caifeng.cli.common import Lang, Output, help_text, terminal
from caifeng.cli.filters import FilterOptions, analysis_help, chosen, with_filters
from caifeng.records import Problem


@with_filters
def export(
    filters: FilterOptions,
    output: Output,
    analysis: Annotated[bool, Option("--analysis", help=analysis_help("with_analysis"))] = False,
    no_reprints: Annotated[bool, Option("--no-reprints", help=analysis_help("no_reprints"))] = False,
    dataset: Annotated[bool, Option("--dataset", help=help_text("dataset"))] = False,
    lang: Lang = None,
) -> None:
    from caifeng.tables.export import check_target, write, write_dataset

    if dataset and output.suffix.lower() != ".jsonl":
        raise Problem("cli.dataset_suffix")
    check_target(output)
    with chosen(filters) as wanted:
        from caifeng.store.exports import collection
        from caifeng.store.sources import find_sources

        sources = find_sources() if wanted.sources is None else wanted.sources
        held = collection(
            sources, replace(wanted, with_copies=dataset), with_analysis=analysis, without_reprints=no_reprints
        )
        if dataset:
            write_dataset(output, held.records)
        else:
            write(output, held, terminal.language)
    terminal.out.print(terminal.say("cli.written", file=str(output)), soft_wrap=True)
