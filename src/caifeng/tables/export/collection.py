"""What an export is given."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from caifeng.records import Note, Record, RunReport


@dataclass(frozen=True, slots=True)
class Collection:
    records: Iterable[Record]  # read once, and ordered by source
    detail_names: list[str] = field(default_factory=list)  # the site list's other columns
    item_names: list[str] = field(default_factory=list, kw_only=True)  # the fields of the sources' wrappers
    reports: list[RunReport] = field(default_factory=list)
    problems: list[Note] = field(default_factory=list)  # bad rows of the site list
    zones: dict[str, str] = field(default_factory=dict)  # source name -> IANA time zone
