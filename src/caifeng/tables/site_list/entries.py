"""Turning a table's lines into sites, and its bad lines into notes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from caifeng.records import Note
from caifeng.tables.site_list.addresses import Found
from caifeng.tables.site_list.grid import Line
from caifeng.tables.site_list.layout import Table
from caifeng.tables.site_list.vocabulary import priority_of, says_none, without_number

_QUOTED_LENGTH = 80


@dataclass(frozen=True, slots=True)
class SiteEntry:
    url: str  # without a scheme if none was typed
    name: str = ""  # empty if the list gives none
    group: str = ""
    priority: int = 0  # higher goes first
    details: dict[str, str] = field(default_factory=dict)  # the list's other columns, in order
    settings: str = ""  # as JSON, in a list that the web app exported


@dataclass(frozen=True, slots=True)
class SiteList:
    entries: list[SiteEntry]
    problems: list[Note]


def collect(tables: list[Table]) -> SiteList:
    entries: dict[str, SiteEntry] = {}
    problems: list[Note] = []
    for table in tables:
        for line in table.lines:
            problems += _faults(table, line)
            for entry in _entries(table, line):
                first = entries.setdefault(_identity(entry.url), entry)
                # A plain repeat loses nothing, but under another name it is probably a slip.
                if entry.name not in ("", first.name):
                    problems.append(_note("repeated", table, line, entry.name, first=first.name or first.url))
    return SiteList(list(entries.values()), problems)


def _identity(url: str) -> str:
    """A home page is the same with or without www. and its file's name."""
    bare = re.sub(r"^(?:https?://)?(?:www\.)?", "", url)
    return re.sub(r"(?i)^([^/]+)/(?:index|default)\.\w{3,5}$", r"\1", bare).rstrip("/")


def _found(table: Table, line: Line) -> Found:
    """The line's addresses: in their column, behind the name, or wherever a line of another shape has them."""
    cells = [line[table.roles["url"]]]
    if (name := line[table.roles.get("name")]).link:
        cells.append(name)
    if not table.has_headings or len(line.texts) == 1:
        cells += [cell for cell in line.cells if cell.found.explicit or not cell.found.rest]
    return next((cell.found for cell in cells if cell.found.addresses), cells[0].found)


def _entries(table: Table, line: Line) -> Iterator[SiteEntry]:
    found = _found(table, line)
    named = line[table.roles.get("name")]
    name = found.rest if named.found is found or "name" not in table.roles else named.text
    for url in found.addresses:
        yield SiteEntry(
            url=url,
            name=without_number(name),
            group=line[table.roles.get("group")].text,
            priority=priority_of(line[table.roles.get("priority")].text) or 0,
            details={heading: line[column].text for column, heading in table.details.items()},
            settings=line[table.roles.get("settings")].text,
        )


def _faults(table: Table, line: Line) -> Iterator[Note]:
    typed, priority = line[table.roles["url"]], line[table.roles.get("priority")].text
    if _found(table, line).addresses:
        if priority_of(priority) is None:
            yield _note("bad_priority", table, line, priority)
    elif typed.link or not says_none(typed.text):
        yield _note("bad_address", table, line, typed.text or typed.link)
    else:
        yield _note("no_address", table, line, line[table.roles.get("name")].text or " ".join(line.texts))


def _note(code: str, table: Table, line: Line, value: str, **more: str) -> Note:
    quoted = value if len(value) <= _QUOTED_LENGTH else value[:_QUOTED_LENGTH] + "…"
    return Note(f"site_list.{code}", {"file": table.place, "row": line.number, "value": quoted, **more})
