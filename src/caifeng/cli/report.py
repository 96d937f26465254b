"""The report as the terminal shows it. The workbook has it in full."""

from collections.abc import Iterator, Sequence

from caifeng.cli.common import printable, terminal
from caifeng.crawl.reasons import leaves_incomplete
from caifeng.crawl.web_search import shown_address
from caifeng.records import RunReport

_LINES = 40  # of columns and of missed pages, shared among the sites
_FEWEST_MISSED = 2


def print_reports(reports: Sequence[RunReport]) -> None:
    room = _LINES // max(len(reports), 1)
    for report in reports:
        style = "bold green" if report.complete else "bold red"
        terminal.heading(report.source, terminal.say(f"outcome.{report.outcome}"), style)
        for line in _lines(report, room):
            terminal.out.print(f"  {line}", soft_wrap=True)
    complete = sum(report.complete for report in reports)
    held = sum(report.held for report in reports)
    terminal.out.print("\n" + terminal.say("cli.total", complete=complete, count=len(reports), held=held))


def _lines(report: RunReport, room: int) -> Iterator[str]:
    yield printable(shown_address(report.url, terminal.language))
    counts = {name: getattr(report, name) for name in ("new", "changed", "held", "items")}
    if report.maps:
        yield terminal.say("map.counts", count=report.maps, **counts)
    else:
        yield terminal.say("cli.articles_and_items" if report.items else "cli.articles", **counts)
    states = {name: getattr(report, name) for name in ("pages", "stored", "unchanged", "skipped", "failed", "waiting")}
    yield terminal.say("cli.pages", **states)
    yield from map(terminal.word, report.notes)
    yield from _columns(report, room)
    yield from _missed(report, max(room // 2, _FEWEST_MISSED))


def _columns(report: RunReport, room: int) -> Iterator[str]:
    if report.columns:
        yield terminal.say("cli.columns", count=len(report.columns))
    for column in sorted(report.columns, key=lambda column: column.note is None)[:room]:
        code = "cli.column" if column.listed is None else "cli.column_listed"
        line = terminal.say(
            code, name=column.name or column.url, pages=column.pages, held=column.held, listed=column.listed
        )
        yield f"  {line} {terminal.word(column.note) if column.note else ''}".rstrip()
    if 0 < room < len(report.columns):
        yield "  " + terminal.say("cli.more", count=len(report.columns) - room)


def _missed(report: RunReport, room: int) -> Iterator[str]:
    missed = [page for page in report.missed if page.found_on or page.reason not in report.notes]
    if missed:
        yield terminal.say("cli.missed", count=len(missed))
    for page in sorted(missed, key=lambda page: not leaves_incomplete(page.reason))[:room]:
        yield f"  {printable(page.url)}  {terminal.word(page.reason)}"
    if len(missed) > room:
        yield "  " + terminal.say("cli.more", count=len(missed) - room)
