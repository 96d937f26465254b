"""The facets beside a list, each choice a link that turns it on or off."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from django.utils import timezone
from django.utils.html import format_html_join
from django.utils.safestring import mark_safe

from caifeng.store.facets import Facets
from caifeng.store.sources import source_names
from caifeng.store.topics import tree
from caifeng.tables.export.fields import worded
from caifeng.web.filtering import Filtering
from caifeng.web.words import language, t

SHOWN = 6
MOST = 100
_RECENT_DAYS = (7, 30)

# Not a template: with 80 sources, that would cost more than the list.
_LINK = '<a href="{}"{}><span class="cut">{}</span><span>{}</span></a>'


@dataclass(frozen=True, slots=True)
class Choice:
    label: str
    count: int
    link: str
    is_on: bool


@dataclass(frozen=True, slots=True)
class Facet:
    heading: str
    first: str
    rest: str  # folded away


def choices_of(facets: Facets, filtering: Filtering) -> list[Facet]:
    sources, topics = source_names(), {topic.pk: topic.name for _, topic in tree()}
    labels: dict[str, Callable[[Any], str | None]] = {
        "kind": lambda kind: worded("kind", kind, language()),
        "type": lambda code: worded("activity_type", code, language()),
        "topic": topics.get,
        "group": str,
        "source": sources.get,
        "column": str,
        "tone": lambda tone: worded("tone", tone, language()),
    }
    lists = {name: list(_values(name, facets.counts[name], label, filtering)) for name, label in labels.items()}
    lists = {"kind": lists["kind"], "type": lists["type"], "published": list(_periods(facets.days, filtering))} | lists
    return [_facet(name, choices) for name, choices in lists.items() if choices]


def _values(
    name: str, counts: Counter[Any], label_of: Callable[[Any], str | None], filtering: Filtering
) -> Iterator[Choice]:
    chosen = filtering.parts.getlist(name)
    for place, (value, count) in enumerate(counts.most_common()):
        is_on = str(value) in chosen
        if value and (is_on or (count and place < MOST)) and (label := label_of(value)):
            yield Choice(label, count, filtering.toggled(name, str(value)), is_on)


def _periods(days: dict[date | None, int], filtering: Filtering) -> Iterator[Choice]:
    dated, years = {day: count for day, count in days.items() if day}, Counter[int]()
    for length in _RECENT_DAYS:
        first = timezone.localdate() - timedelta(length - 1)
        count = sum(count for day, count in dated.items() if day >= first)
        yield from _period(t("browse.recent", count=length), count, filtering, days=str(length))
    for day, count in dated.items():
        years[day.year] += count
    for year, count in sorted(years.items(), reverse=True):
        ends = {"since": f"{year:04}-01-01", "until": f"{year:04}-12-31"}
        yield from _period(t("browse.year", year=year), count, filtering, **ends)


def _period(label: str, count: int, filtering: Filtering, **parts: str) -> Iterator[Choice]:
    is_on = all(filtering.parts.get(name) == value for name, value in parts.items())
    changes = dict.fromkeys(("days", "since", "until")) | ({} if is_on else parts)
    if count or is_on:
        yield Choice(label, count, filtering.link(**changes), is_on)


def _facet(name: str, choices: list[Choice]) -> Facet:
    shown = SHOWN if len(choices) > SHOWN + 1 else len(choices)
    first = [choice for place, choice in enumerate(choices) if place < shown or choice.is_on]
    return Facet(
        t(f"field.{'topics' if name == 'topic' else name}"),
        _links(first),
        _links([choice for choice in choices[shown:] if not choice.is_on]),
    )


def _links(choices: list[Choice]) -> str:
    current = mark_safe(' aria-current="true"')
    return format_html_join("", _LINK, ((c.link, current if c.is_on else "", c.label, f"{c.count:,}") for c in choices))
