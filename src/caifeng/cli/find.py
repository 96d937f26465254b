"""`caifeng find`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from caifeng.cli.collecting import collect_and_write
from caifeng.cli.common import Delay, Lang, parse_day, terminal
from caifeng.cli.review import Every, print_candidates, review_option

commands = typer.Typer()


@commands.command(help=terminal.say("review.help_find"), context_settings={"ignore_unknown_options": True})
def find(
    words: Annotated[list[str], typer.Argument(metavar="WORDS", help=terminal.say("review.help_words"))],
    engine: Annotated[list[str] | None, review_option("engine", "NAME")] = None,
    since: Annotated[str | None, review_option("since", "DATE")] = None,
    until: Annotated[str | None, review_option("until", "DATE")] = None,
    days: Annotated[int | None, review_option("days", "N", min=1, max=36500)] = None,
    every: Annotated[Every | None, review_option("every")] = None,
    output: Annotated[Path | None, review_option("output", "FILE")] = None,
    delay: Delay = None,
    lang: Lang = None,
) -> None:
    from caifeng.store.database import open_store
    from caifeng.tables.export import check_target

    words, output = _without_options(words, output)
    if output:
        check_target(output)
    open_store()
    from caifeng.crawl.web_search import WebSearch
    from caifeng.store.queue import options_for
    from caifeng.store.schedules import schedule_simply
    from caifeng.store.web_searches import save_search

    source = save_search(WebSearch(" ".join(words), tuple(engine or ()), parse_day(since), parse_day(until), days))
    if every:
        schedule_simply([source], every.frequency)
    is_complete = collect_and_write([source], replace(options_for(source), delay=delay), output)
    print_candidates(source)
    if every:
        terminal.out.print(terminal.say("review.needs_worker"))
    raise typer.Exit(0 if is_complete else 1)


def _without_options(words: list[str], output: Path | None) -> tuple[list[str], Path | None]:
    """`-o` is read here: as a declared option it would also claim the excluded word in `-old`."""
    if unknown := next((word for word in words if word.startswith("--")), None):
        raise typer.BadParameter(unknown)
    if "-o" not in words[:-1]:
        return words, output
    at = words.index("-o")
    return [*words[:at], *words[at + 2 :]], Path(words[at + 1])
