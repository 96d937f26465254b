"""How many records there are, by time, source, column, kind, topic or tone."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Literal

from django.db.models import Count

from caifeng.store.filters import Filter, fetch, in_topics, select, select_once
from caifeng.store.models import Source
from caifeng.store.periods import UNITS, Unit, label_of, span_of
from caifeng.store.sources import display_name
from caifeng.store.tone import TONES
from caifeng.store.topics import tree

Dimension = Literal["time", "day", "week", "month", "year", "source", "group", "column", "kind", "topic", "tone"]


@dataclass(frozen=True, slots=True)
class Bar:
    label: str  # a code for a kind or tone; empty for records with no date, group or column
    count: int
    depth: int = 0  # of a topic in the tree
    source_id: int | None = None


def count_by(dimension: Dimension, wanted: Filter) -> list[Bar]:
    """Times come in order, topics as their tree, and the rest largest first. "time" picks a fitting unit.

    An article counts once, and not again for its events, except by kind.
    """
    match dimension:
        case "source":
            return _by_source(wanted)
        case "group" | "column" | "kind":
            counts = _counts("source__group" if dimension == "group" else dimension, wanted)
            return [Bar(label, count) for label, count in counts.items()]
        case "topic":
            return _by_topic(wanted)
        case "tone":
            return [Bar(tone, total(replace(wanted, tones=[tone]))) for tone in wanted.tones or TONES]
        case _:
            return timeline(_counts("day", wanted), next((unit for unit in UNITS if unit == dimension), None))


def total(wanted: Filter) -> int:
    return sum(count for kind, count in _counts("kind", wanted).items() if kind != "activity" or wanted.asks_for_events)


def timeline(days: Mapping[date | None, int], unit: Unit | None = None) -> list[Bar]:
    """A bar for each step from the first day to the last, empty ones too, and then one for the undated."""
    counts = Counter[str]()
    if period := span_of(days):
        unit = unit or period.unit
        counts.update({label_of(step, unit): 0 for step in period.steps(unit)})
    for day, count in days.items():
        counts[label_of(day, unit) if day and unit else ""] += count
    return [Bar(label, count) for label, count in counts.items()]


def _counts(column: str, wanted: Filter) -> dict[Any, int]:
    rows = select(wanted) if column == "kind" else select_once(wanted)
    return dict(fetch(rows.values_list(column).annotate(count=Count("id")).order_by("-count", column), wanted))


def _by_source(wanted: Filter) -> list[Bar]:
    counts = _counts("source", wanted)
    names = {source.pk: display_name(source) for source in Source.objects.all()}
    return [Bar(names[pk], count, source_id=pk) for pk, count in counts.items() if pk in names]


def _by_topic(wanted: Filter) -> list[Bar]:
    rows = select_once(wanted)
    return [Bar(topic.name, in_topics(rows, [topic]).count(), depth) for depth, topic in tree()]
