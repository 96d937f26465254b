"""Counts taken as the records stream past, for the charts and the fill rates."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date

from caifeng.records import Record
from caifeng.tables.export.fields import fields_of, value_of


@dataclass(slots=True)
class Counts:
    """Of the records of one kind."""

    by_source: Counter[str] = field(default_factory=Counter)
    by_type: Counter[str] = field(default_factory=Counter)  # news has no type, so its column stands in
    by_month: Counter[date] = field(default_factory=Counter)
    stated: Counter[tuple[str, str]] = field(default_factory=Counter)  # by source and field


class Tally:
    def __init__(self) -> None:
        self.kinds: defaultdict[str, Counts] = defaultdict(Counts)
        self.sources: dict[str, tuple[str, dict[str, str]]] = {}  # each one's group and details

    def add(self, record: Record) -> None:
        self.sources.setdefault(record.source, (record.group, record.details))
        counts = self.kinds[record.kind]
        counts.by_source[record.source] += 1
        is_event = record.kind == "activity"
        if label := ((record.fields.get("type") or "other") if is_event else record.column):
            counts.by_type[label] += 1
        if day := (record.fields.get("start") if is_event else record.published):
            counts.by_month[date(day.year, day.month, 1)] += 1
        for rated in fields_of(record.kind):
            if rated.rated and value_of(record, rated) not in (None, "", []):
                counts.stated[record.source, rated.name] += 1
