"""Sections. A briefing's items are one list, in which each section's stand together."""

from collections.abc import Iterable, Sequence
from datetime import date
from itertools import groupby

from caifeng.briefings.paper import day_words
from caifeng.messages import Language, say
from caifeng.store.bulk import chunks
from caifeng.store.models import Topic
from caifeng.store.models.briefings import BriefingItem
from caifeng.store.periods import span_of
from caifeng.store.topics import topics_of, tree

GROUPINGS = ("source", "column", "topic", "time", "none")

_MOST_DAYS = 31  # of a briefing with a section for each day; a longer one has one for each month

Items = list[BriefingItem]


def grouped(items: Items, grouping: str, language: Language, topics: Sequence[str] = ()) -> Items:
    """Name each item's section and put them in order. `topics` are those that the briefing was chosen by."""
    items = sorted(items, key=lambda item: item.day or date.min, reverse=True)
    if grouping == "topic":
        return _by_topic(items, topics)
    if grouping == "time":
        return _by_time(items, language)
    for item in items:
        item.section = {"source": item.source, "column": item.column}.get(grouping, "")
    if grouping == "column":  # so that 第2版 comes before 第10版
        items.sort(key=lambda item: _page_number(item.section))
    return together(sorted(items, key=lambda item: not item.section))


def together(items: Iterable[BriefingItem]) -> Items:
    """Each section where its first item stands."""
    members: dict[str, Items] = {}
    for item in items:
        members.setdefault(item.section, []).append(item)
    return [item for section in members.values() for item in section]


def sections_of(items: Iterable[BriefingItem]) -> list[Items]:
    return [list(members) for _, members in groupby(items, lambda item: item.section)]


def _by_topic(items: Items, chosen: Sequence[str]) -> Items:
    tops: Sequence[Topic | None] = list(Topic.objects.filter(name__in=chosen).order_by("id")) or [None]
    names = list(dict.fromkeys(topic.name for top in tops for _, topic in tree(top)))
    ids = [item.record_id for item in items if item.record_id]
    matched = {pk: found for chunk in chunks(ids, 900) for pk, found in topics_of(chunk).items()}
    for item in items:
        item.section = next((name for name in matched.get(item.record_id or 0, ()) if name in names), "")
    return sorted(items, key=lambda item: [*names, ""].index(item.section))


def _by_time(items: Items, language: Language) -> Items:
    period = span_of(item.day for item in items)
    form = "month" if period and period.days > _MOST_DAYS else "day"
    for item in items:
        item.section = day_words(item.day, language, form) if item.day else say("briefing_paper.undated", language)
    return sorted(items, key=lambda item: item.day or date.max)


def _page_number(column: str) -> tuple[str, int]:
    """Of a newspaper's 版面. Other columns keep their order, after those."""
    label = column.partition("版")[0].removeprefix("第").strip() if "版" in column else ""
    letters = label.rstrip("0123456789")
    return (letters, int(label[len(letters) :][:6])) if letters != label else ("\uffff", 0)
