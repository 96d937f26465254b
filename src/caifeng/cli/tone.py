"""`caifeng tone`"""

from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

from caifeng.cli.common import Lang, terminal
from caifeng.cli.filters import TONES, Json, RecordIds, analysis_help, parse_code
from caifeng.cli.listing import INDENT, joined, print_json, print_line, print_record, record_brief
from caifeng.cli.waiting import store_with_progress
from caifeng.records import Problem

if TYPE_CHECKING:
    from caifeng.store.tone import Reading
    from caifeng.text.tone import Label


def tone(
    record_ids: RecordIds,
    correct: Annotated[str | None, typer.Option("--set", metavar="TONE", help=analysis_help("set_tone"))] = None,
    clear: Annotated[bool, typer.Option("--clear", help=analysis_help("clear_tone"))] = False,
    as_json: Json = False,
    lang: Lang = None,
) -> None:
    if correct and clear:
        raise Problem("analysis.either", one="--set", other="--clear")
    label = cast("Label", parse_code(correct, "tone", TONES)) if correct else None
    with store_with_progress():
        from caifeng.store.texts import find_record
        from caifeng.store.tone import correct_tone, tone_of

        records = [find_record(pk) for pk in record_ids]
        if label or clear:
            correct_tone(records, label)
        readings = {record: tone_of(record) for record in records}
    for record, reading in readings.items():
        if as_json:
            print_json(record_brief(record) | tone_json(reading))
        else:
            print_record(record)
            print_line(INDENT + terminal.say("analysis.show_tone", value=tone_line(reading)))


def tone_line(reading: "Reading") -> str:
    label = terminal.say(f"tone.{reading.label}")
    if reading.is_corrected:
        return terminal.say("analysis.tone_corrected", tone=label)
    words = joined(f"{word} {weight:+.1f}" for word, weight in reading.words if abs(weight) >= 0.05)
    return terminal.say("analysis.tone_because", tone=label, words=words) if words else label


def tone_json(reading: "Reading") -> dict[str, Any]:
    return {
        "tone": reading.label,
        "tone_corrected": reading.is_corrected,
        "tone_score": round(reading.score, 3),
        "tone_words": dict(reading.words),
    }
