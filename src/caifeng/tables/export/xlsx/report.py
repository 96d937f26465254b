"""The report as sheets: how each run ended, the columns it read and the pages it missed."""

from collections.abc import Iterable

from caifeng.messages import word
from caifeng.records import Note, RunReport
from caifeng.tables.export.collection import Collection
from caifeng.tables.export.fields import worded
from caifeng.tables.export.xlsx.book import Book
from caifeng.tables.export.xlsx.table import Heading, Table

_COUNTS = ("held", "items", "maps", "new", "changed", "pages", "stored", "unchanged", "skipped", "failed", "waiting")
_OUTCOME = 1  # its position in a row

# Each heading's `report_sheet.*` message, width and style.
_Layout = dict[str, tuple[int, str]]
_RUNS: _Layout = {
    "outcome": (20, "text"),
    "notes": (64, "text"),
    **dict.fromkeys(_COUNTS, (14, "number")),
    "url": (36, "link"),
    "started": (17, "date"),
    "finished": (17, "date"),
}
_COLUMNS: _Layout = {
    "column": (22, "text"),
    "list_pages": (14, "number"),
    "held": (14, "number"),
    "listed": (20, "number"),
    "notes": (56, "text"),
    "url": (50, "link"),
}
_MISSED: _Layout = {"url": (56, "link"), "reason": (50, "text"), "found_on": (50, "link")}


def write_report(book: Book, collection: Collection, limits_reached: Iterable[Note]) -> None:
    asides = [("report_sheet.list_problem", note) for note in collection.problems]
    asides += [("report_sheet.excel_limit", note) for note in limits_reached]
    if collection.reports or asides:
        _write_runs(book, collection.reports, asides)
    if any(report.columns for report in collection.reports):
        _write_columns(book, collection.reports)
    if any(report.missed for report in collection.reports):
        _write_missed(book, collection.reports)


def _write_runs(book: Book, reports: list[RunReport], asides: list[tuple[str, Note]]) -> None:
    unused = {name for name in ("items", "maps") if not any(getattr(report, name) for report in reports)}
    layout = {name: look for name, look in _RUNS.items() if name not in unused}
    table = _table(book, "sheet.report", layout)
    for label, note in asides:
        values: list[object] = [None, book.say(label), word(note, book.language)]
        table.add(values + [None] * (len(layout) + 2 - len(values)), {}, {_OUTCOME: "bad"})
        table.fit_row(values)
    for report in reports:
        notes = "\n".join(word(note, book.language) for note in report.notes)
        values = [report.source, worded("outcome", report.outcome, book.language), notes]
        values += [getattr(report, name) for name in (*layout, "group") if name not in ("outcome", "notes")]
        table.add(values, report.details, {_OUTCOME: "good" if report.complete else "bad"})
        table.fit_row(values)
    table.finish()


def _write_columns(book: Book, reports: list[RunReport]) -> None:
    table = _table(book, "sheet.columns", _COLUMNS)
    for report in reports:
        for column in report.columns:
            note = " ".join(word(part, book.language) for part in (column.note, column.why) if part)
            values = [report.source, column.name, column.pages, column.held, column.listed, note, column.url]
            table.add([*values, report.group], report.details)
            table.fit_row(values)
    table.finish()


def _write_missed(book: Book, reports: list[RunReport]) -> None:
    table = _table(book, "sheet.missed", _MISSED, lines=2)
    for report in reports:
        for page in report.missed:
            reason = word(page.reason, book.language)
            table.add([report.source, page.url, reason, page.found_on, report.group], report.details)
    table.finish()


def _table(book: Book, name: str, layout: _Layout, lines: int = 1) -> Table:
    own = (Heading(book.say(f"report_sheet.{heading}"), *look) for heading, look in layout.items())
    headings = [Heading(book.say("field.source"), 26), *own, Heading(book.say("field.group"), 12)]
    return Table(book, book.say(name), headings, lines=lines)
