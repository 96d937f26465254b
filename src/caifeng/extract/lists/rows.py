"""Reading a run's slots as rows."""

import re
from collections.abc import Sequence
from datetime import date

from caifeng.extract.lists import addresses
from caifeng.extract.lists.row_dates import read_dates
from caifeng.extract.lists.runs import Run, Slot
from caifeng.extract.lists.titles import Title, find_title, unlinked_heading
from caifeng.extract.outline import Outline
from caifeng.extract.vocabulary import any_of, load
from caifeng.records import Row

_HAN = re.compile(r"[\u4e00-\u9fff]")
_PUBLISHED = re.compile(any_of(load("lists")["published_labels"]), re.I)
_UNFILLED = re.compile(r"\{\{|\$\{|<%|\{%|^\{[\w.$]++\}$")
_MOST_TEXTS = 40

Titled = list[tuple[Slot, Title]]


def read_rows(outline: Outline, run: Run) -> list[tuple[Slot, Row]]:
    """The run's rows, each address once and as the page writes it."""
    titled = [(slot, title) for slot in run if (title := find_title(outline, slot.box, slot.link))]
    titled = [(slot, title) for slot, title in titled if not _UNFILLED.search(f"{title.text}{slot.link.href}")]
    if len(titled) > 1 and len({title.text for _, title in titled}) == 1:
        # One wording on every link is a button, in words that the vocabulary lacks.
        titled = [(slot, unlinked_heading(outline, slot.box) or title) for slot, title in titled]
    rows: dict[str, tuple[Slot, Row]] = {}
    for (slot, title), day in zip(titled, _dates(outline, titled), strict=True):
        href = slot.link.href or ""
        rows.setdefault(href, (slot, Row(href, title.text, day)))
    return list(rows.values())


def resolved(outline: Outline, rows: Sequence[Row]) -> list[Row]:
    """The rows with absolute addresses, without repeats or links back to this page."""
    found: dict[str, Row] = {}
    for row in rows:
        url = outline.page.resolve(row.url)
        if url and not addresses.is_same_page(url, outline.page.url or "?"):
            known = found.get(url)
            if not known or (row.date and not known.date):
                found[url] = Row(url, row.title, row.date)
    return list(found.values())


def _dates(outline: Outline, titled: Titled) -> list[date | None]:
    if not titled:
        return []
    is_chinese = any(_HAN.search(title.text) for _, title in titled)
    column = _published_column(outline, titled[0][0])
    dates = read_dates([_around_title(outline, slot, title, column) for slot, title in titled], is_chinese)
    if any(dates) or not (parent := titled[0][0].box.parent):
        return dates
    # Rows with no element of their own: each date is before its link, or each is after.
    edges = [parent.start, *(edge for slot, _ in titled for edge in (slot.box.start, slot.box.end)), parent.end]
    gaps = [outline.texts[start : min(end, start + 6)] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    between = read_dates(gaps, is_chinese)
    if len(titled) > 1 and all(between[1:-1]) and (between[0] or between[-1]):
        return between[1:] if between[-1] else between[:-1]
    return dates


def _around_title(outline: Outline, slot: Slot, title: Title, column: int | None) -> list[str]:
    if column is not None:
        cells = [box for box in outline.inside(slot.box) if box.parent is slot.box]
        if column < len(cells):
            return outline.texts[cells[column].start : cells[column].end]
    before = outline.texts[max(slot.box.start, title.start - _MOST_TEXTS) : title.start]
    after = outline.texts[title.end : min(slot.box.end, title.end + _MOST_TEXTS)]
    return [*before, title.dated, *after]


def _published_column(outline: Outline, first: Slot) -> int | None:
    """In a table with several dates to a row, the column whose header says which one is publication."""
    if first.box.tag != "tr" or not first.box.start:
        return None
    header = next((box for box in outline.owners[first.box.start - 1].lineage(4) if box.tag == "tr"), None)
    if not header or header.holds(first.box):
        return None
    cells, own = ([box for box in outline.inside(row) if box.parent is row] for row in (header, first.box))
    if len(cells) != len(own) or read_dates([outline.texts[header.start : header.end]], True)[0]:
        return None
    named = (index for index, cell in enumerate(cells) if _PUBLISHED.search(outline.text_of(cell)))
    return next((i for i in named if read_dates([outline.texts[own[i].start : own[i].end]], True)[0]), None)
