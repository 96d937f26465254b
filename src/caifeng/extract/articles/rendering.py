"""Write the kept lines as plain text and as clean HTML, so that the two always say the same."""

from collections import defaultdict
from collections.abc import Iterator
from html import escape
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import nh3

from caifeng.extract.articles.body import Region
from caifeng.extract.articles.evidence import Found
from caifeng.extract.articles.files import address
from caifeng.extract.articles.furniture import closing_credit
from caifeng.extract.articles.lines import HEADINGS, Box, Line, Mark
from caifeng.extract.articles.sheet import Sheet
from caifeng.extract.articles.tables import Cell, table_rows, table_text
from caifeng.extract.page import ParsedPage

_INLINE = {"a", "b", "strong", "em", "i", "sub", "sup", "code", "del", "s"}
_WRAPPERS = {"ul", "ol", "li", "blockquote", "pre"}
_DEEPEST = 24
_CLEANER = nh3.Cleaner(
    tags={"img", *_INLINE}, attributes={"a": {"href"}, "img": {"src", "alt"}}, url_schemes={"http", "https"}
)


class _Links(NamedTuple):
    page: ParsedPage
    pictures: dict[Mark, Found[str]]


def render(sheet: Sheet, region: Region, lines: list[Line], pictures: dict[Mark, Found[str]]) -> tuple[str, str]:
    """The body's text and its HTML."""
    links = _Links(sheet.page, pictures)
    text: list[str] = []
    markup: list[str] = []
    for table, group in groupby(lines, lambda line: region.tables.get(line.index)):
        run = list(group)
        if table:
            rows = table_rows(sheet, table, run)
            text += table_text(rows)
            markup.append(_table_markup(links, rows))
        else:
            text += (line.text.removesuffix(closing_credit(line.text)) for line in run if line.text)
            markup += _flow_markup(links, region.box, run)
    return "\n".join(text), "".join(markup)


def _table_markup(links: _Links, rows: list[list[Cell]]) -> str:
    def cell_markup(cell: Cell) -> str:
        spans = "".join(f' {name}="{n}"' for name, n in (("colspan", cell.columns), ("rowspan", cell.rows)) if n > 1)
        return f"<{cell.tag}{spans}>{'<br>'.join(_line_markup(links, line) for line in cell.lines)}</{cell.tag}>"

    body = "".join(f"<tr>{''.join(map(cell_markup, row))}</tr>" for row in rows)
    return f"<table>{body}</table>"


def _flow_markup(links: _Links, body: Box, lines: list[Line]) -> Iterator[str]:
    """Paragraphs, inside the lists and quotations that hold them."""
    opened: list[Box] = []
    for box, group in groupby(lines, attrgetter("box")):
        content = "<br>".join([markup for line in group if (markup := _line_markup(links, line))])
        if not content:
            continue
        wrappers = [] if box.parent is body and box.tag == "p" else _wrappers(box, body)
        while opened != wrappers[: len(opened)]:
            yield f"</{opened.pop().tag}>"
        for wrapper in wrappers[len(opened) :]:
            yield f"<{wrapper.tag}>"
        opened = wrappers
        tag = box.tag if box.tag in HEADINGS else "p"
        yield content if opened and box is opened[-1] else f"<{tag}>{content}</{tag}>"
    yield from (f"</{wrapper.tag}>" for wrapper in reversed(opened))


def _wrappers(box: Box, body: Box) -> list[Box]:
    found: list[Box] = []
    for outer in box.lineage(_DEEPEST):
        if outer is body:
            break
        if outer.tag in _WRAPPERS:
            found.append(outer)
    return found[::-1]


def _line_markup(links: _Links, line: Line) -> str:
    credit = closing_credit(line.text)
    if credit or not line.marks:
        return escape(line.text.removesuffix(credit), quote=False)
    tags: defaultdict[int, str] = defaultdict(str)
    starts: defaultdict[int, str] = defaultdict(str)
    for mark in line.marks:  # inner ones come first
        if mark.tag == "img":
            tags[mark.start] += _picture_markup(links.pictures.get(mark))
        elif mark.start < mark.end and (opening := _opening(links, mark)):
            starts[mark.start] = opening + starts[mark.start]
            tags[mark.end] += f"</{mark.tag}>"
    parts = (tags[at] + starts[at] + escape(part, quote=False) for at, part in enumerate((*line.parts, "")))
    markup = " ".join("".join(parts).split())
    # Tags are ours and text is escaped, so only attributes carry anything of the page's.
    return _CLEANER.clean(markup) if '="' in markup else markup


def _opening(links: _Links, mark: Mark) -> str:
    if mark.tag != "a":
        return f"<{mark.tag}>" if mark.tag in _INLINE else ""
    url = address(links.page, mark.attributes.get("href"))
    return f'<a href="{escape(url)}">' if url else ""


def _picture_markup(picture: Found[str] | None) -> str:
    return f'<img src="{escape(picture.value)}" alt="{escape(picture.text)}">' if picture else ""
