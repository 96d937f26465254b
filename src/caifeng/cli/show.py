"""`caifeng show`"""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from caifeng.cli.common import Lang, terminal
from caifeng.cli.filters import Json, TextRank, analysis_help
from caifeng.cli.listing import (
    INDENT,
    event_line,
    joined,
    origin_of,
    print_json,
    print_line,
    print_record,
    record_brief,
)
from caifeng.cli.tone import tone_json, tone_line
from caifeng.cli.waiting import store_with_progress

if TYPE_CHECKING:
    from caifeng.store.analysis import Findings
    from caifeng.store.models import Record


def show(
    record_id: Annotated[int, typer.Argument(metavar="ID", help=analysis_help("id"), show_default=False)],
    text: Annotated[bool, typer.Option("--text", help=analysis_help("text"))] = False,
    textrank: TextRank = False,
    as_json: Json = False,
    lang: Lang = None,
) -> None:
    with store_with_progress():
        from caifeng.store.analysis import findings_of
        from caifeng.store.texts import find_record, text_of

        record = find_record(record_id)
        findings = findings_of(record, "textrank" if textrank else "salience")
    if as_json:
        print_json(_as_json(record, findings))
        return
    _print_findings(record, findings)
    for line in ["", *text_of(record).content.splitlines()] if text else ():
        print_line(line)


def _print_findings(record: "Record", findings: "Findings") -> None:
    print_record(record)
    print_line()
    lines = {
        "summary": findings.summary,
        "keywords": joined(findings.keywords),
        "tone": tone_line(findings.tone),
        "topics": joined(findings.topics),
    }
    for name, value in lines.items():
        if value:
            print_line(terminal.say(f"analysis.show_{name}", value=value))
    _print_list("events", [f"[{event.pk}] {event_line(event)}" for event in findings.events])
    _print_list("printings", [f"[{printing.pk}] {origin_of(printing)}" for printing in findings.printings])


def _print_list(name: str, lines: list[str]) -> None:
    if lines:
        print_line(terminal.say(f"analysis.show_{name}"))
    for line in lines:
        print_line(INDENT + line)


def _as_json(record: "Record", findings: "Findings") -> dict[str, Any]:
    from caifeng.store.exports import Filter, values_of
    from caifeng.tables.export.jsonl import record_json

    [(_, value)] = values_of([record.pk], Filter())
    return record_json(value) | {
        "id": record.pk,
        "summary": findings.summary,
        "keywords": findings.keywords,
        **tone_json(findings.tone),
        "topics": findings.topics,
        "events": [event.pk for event in findings.events],
        "printings": [record_brief(printing) for printing in findings.printings],
    }
