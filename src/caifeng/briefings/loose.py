"""A briefing straight from a filter: no draft, no series, and nothing kept."""

from dataclasses import replace

from caifeng.briefings.grouping import grouped
from caifeng.briefings.items import entry_of, item_from, records_for
from caifeng.briefings.paper import Contents, Masthead, Paper, lay_out
from caifeng.briefings.selection import newest_first, news_in
from caifeng.store.filters import Filter
from caifeng.store.models.briefings import Briefing
from caifeng.store.periods import span_of
from caifeng.store.reprints import find_reprints, fold


def loose_paper(wanted: Filter, masthead: Masthead, layout: Briefing, without_reprints: bool) -> Paper:
    """`layout` is unsaved, and gives the kind, the grouping and the note."""
    ids = newest_first(rows := news_in(wanted), wanted)
    if without_reprints:
        find_reprints(rows)
        ids = fold(ids)
    by_key = {item.key: item for item in (item_from(record, masthead.language) for record in records_for(ids))}
    items = grouped(list(by_key.values()), layout.grouping, masthead.language, wanted.topics)
    contents = Contents(
        [entry_of(item, layout) for item in items], layout.kind, layout.note, wanted.since, wanted.until
    )
    if period := span_of(item.day for item in items):
        contents = replace(contents, since=wanted.since or period.first, until=wanted.until or period.last)
    return lay_out(masthead, contents)
