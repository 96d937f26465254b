"""Records, tables and JSON lines as the commands that read the store print them."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from caifeng.cli.common import printable, terminal

if TYPE_CHECKING:
    from caifeng.store.models import Record

_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")  # legal in JSON, but they drive terminals or end lines
_BLOCKS = "▁▂▃▄▅▆▇█"
INDENT = "    "


def print_json(value: Any) -> None:
    print(_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False, default=str)))


def print_line(text: str = "", style: str | None = None) -> None:
    terminal.out.print(printable(text), style=style, soft_wrap=True)


def tell(code: str, /, **values: Any) -> None:
    print_line(terminal.say(code, **values))


def print_pieces(prefix: str, pieces: Iterable[tuple[str, bool]], style: str = "") -> None:
    """With the marked pieces highlighted."""
    from rich.text import Text

    parts = ((printable(re.sub(r"\s+", " ", text)), "bold red" if is_marked else style) for text, is_marked in pieces)
    terminal.out.print(Text.assemble((prefix, "cyan"), *parts), soft_wrap=True)


def print_record(record: "Record", title: Sequence[tuple[str, bool]] = (), note: str = "") -> None:
    """Its id and title, and under them where and when it appeared."""
    plain = record.title or record.fields.get("name") or terminal.say("search.untitled")
    print_pieces(f"[{record.pk}] {note}", title if title and record.title else [(plain, False)], "bold")
    print_line(f"{INDENT}{origin_of(record)}", "dim")


def origin_of(record: "Record") -> str:
    from caifeng.store.sources import display_name

    kind = "" if record.kind == "news" else terminal.say(f"kind.{record.kind}")
    return " · ".join(
        filter(None, (str(record.day or ""), display_name(record.source), record.column, kind, record.url))
    )


def event_line(event: "Record") -> str:
    fields = event.fields | (event.linked or {})
    start = str(fields.get("start") or "").replace("T", " ")[:16]
    return " · ".join(filter(None, (fields.get("name"), start, fields.get("place"))))


def record_brief(record: "Record") -> dict[str, Any]:
    """Enough for a program to name a record by."""
    from caifeng.store.records import published_of
    from caifeng.store.sources import display_name

    published = published_of(record)
    return {
        "id": record.pk,
        "url": record.url,
        "title": record.title,
        "published": published and published.isoformat(),
        "source": display_name(record.source),
    }


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str | int]]) -> None:
    """Numbers stand to the right. `headings` are codes in the messages `analysis`."""
    from rich.table import Table

    rows = list(rows)
    table = Table(box=None, pad_edge=False)
    for at, heading in enumerate(headings):
        is_number = any(isinstance(row[at], int) for row in rows)
        text = heading and terminal.say(f"analysis.{heading}")
        table.add_column(text, justify="right" if is_number else "left", overflow="fold")
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    terminal.out.print(table)


def print_rest(total: int, shown: int) -> None:
    if total > shown:
        print_line(terminal.say("search.more", count=total - shown), "dim")


def joined(words: Iterable[str]) -> str:
    return terminal.say("analysis.separator").join(words)


def sparkline(counts: Sequence[int]) -> str:
    """Only a count of none gets the lowest block."""
    peak = max(counts, default=0) or 1
    return "".join(_BLOCKS[-(-count * (len(_BLOCKS) - 1) // peak)] for count in counts)
