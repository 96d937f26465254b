"""Numbered headings, each over a paragraph that tells of one event."""

from collections.abc import Iterator
from itertools import pairwise

from caifeng.extract.events.kinds import nouns
from caifeng.extract.events.labels import BULLET, NUMBERING
from caifeng.extract.events.part import Part
from caifeng.extract.events.passage import QUOTED, Passage, first
from caifeng.extract.events.programmes.items import ITEM_NUMBER, is_step, make_part, unnumbered

_HEADING = rf"^(?:{BULLET}{ITEM_NUMBER}|[^\w\n]{{0,3}}{NUMBERING})[^\n。，]{{2,40}}$"


def numbered_sections(notice: Part) -> Iterator[Part]:
    """Most headings must name an event: those of a contest's rules, or of an exhibition's parts, don't."""
    headings = list(notice.body.find_all(_HEADING))
    if len(headings) < 2 or any(notice.labelled("time")) or 2 * sum(map(_names_event, headings)) <= len(headings):
        return
    ends = [*(later.start for _, later in pairwise(headings)), _end_of_paragraph(notice.body, headings[-1])]
    for heading, end in zip(headings, ends, strict=True):
        item = make_part(notice, unnumbered(heading), notice.body.between(heading.end, end))
        if any(period.dated for period in item.periods) and not is_step(item.heading):
            yield item


def _names_event(heading: Passage) -> bool:
    name = unnumbered(heading)
    return bool(name.search(QUOTED) or first(kind for kind in nouns(name) if kind.passage.end == name.end))


def _end_of_paragraph(body: Passage, heading: Passage) -> int:
    return body.between(heading.end, body.end).strip().before(r"\n").end
