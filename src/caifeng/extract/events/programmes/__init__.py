"""Notices of several events, divided into an item for each and the text that they share."""

from dataclasses import dataclass

from caifeng.extract.events.kinds import nouns
from caifeng.extract.events.part import Part
from caifeng.extract.events.programmes.blocks import blocks
from caifeng.extract.events.programmes.items import make_part, name_of
from caifeng.extract.events.programmes.lines import dated_lines
from caifeng.extract.events.programmes.sections import numbered_sections
from caifeng.extract.events.programmes.sentences import dated_sentences
from caifeng.extract.events.programmes.tables import table_rows

_LAYOUTS = (table_rows, blocks, dated_lines, numbered_sections, dated_sentences)


@dataclass(frozen=True, slots=True)
class Programme:
    before: Part  # with the notice's title
    items: list[Part]
    after: Part


def read_programme(notice: Part, *, is_expected: bool) -> Programme | None:
    """The items by the first layout that finds several. Sessions under one name are one event.

    Only a table's header can show by itself that an unexpected text lists events.
    """
    for layout in _LAYOUTS if is_expected else (_named_events,):
        items = list(layout(notice))
        if len({(name_of(item) or item.body).text for item in items}) > 1 or (
            items and layout in (table_rows, _named_events)
        ):
            return _around(items, notice)
    return None


def _named_events(notice: Part) -> list[Part]:
    """A table's rows, if most are called events or have a presenter: a timetable of buses has the same header."""
    rows = list(table_rows(notice))
    return (
        rows if 2 * sum(any(nouns(name_of(row))) or any(row.labelled("presenter")) for row in rows) > len(rows) else []
    )


def _around(items: list[Part], notice: Part) -> Programme:
    before = notice.body.between(0, min(items[0].heading.start, items[0].body.start))
    after = notice.body.between(items[-1].body.end, notice.body.end)
    return Programme(make_part(notice, notice.heading, before), items, make_part(notice, after.cut(0, 0), after))
