"""Running sources from a terminal: progress, the report and the file."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from caifeng.cli.common import terminal
from caifeng.crawl.options import Options
from caifeng.records import Note, Problem

if TYPE_CHECKING:
    from caifeng.store.models import Source
    from caifeng.tables.export import Collection


def collect_and_write(
    sources: list["Source"], options: Options, output: Path | None, problems: Sequence[Note] = ()
) -> bool:
    """Returns whether every run was complete and the file was written."""
    from caifeng.cli.progress import live_progress
    from caifeng.cli.report import print_reports
    from caifeng.store.children import collect
    from caifeng.store.exports import Filter, collection
    from caifeng.store.runs import request_run
    from caifeng.store.topics import match_new_records

    runs = [request_run(source, options) for source in sources]
    with live_progress(runs) as tick:
        faults = collect(runs, tick)
    match_new_records()
    for source in sources:
        source.refresh_from_db()
    # An undated article may be new, so --since doesn't hide it.
    held = collection(
        sources, Filter(since=options.since, kinds=options.kinds, keep_undated=True), [*problems, *faults]
    )
    print_reports(held.reports)
    for fault in faults:
        terminal.warn(fault)
    is_written = output is None or _write(output, held)
    return is_written and not faults and all(report.complete for report in held.reports)


def _write(output: Path, held: "Collection") -> bool:
    from caifeng.tables.export import write

    try:
        write(output, held, terminal.language)
    except Problem as problem:
        terminal.warn(problem.note)
        terminal.warn(Note("cli.export_later"))
        return False
    terminal.out.print(terminal.say("cli.written", file=str(output)), soft_wrap=True)
    return True
