"""Write the kept lines as plain text and as clean HTML, so that the two always say the same."""

from collections import defaultdict
from collections.abc import Iterator
from html import escape
from itertools import groupby

import nh3

from caifeng.extract.articles.body import Region
from caifeng.extract.articles.files import address, is_picture, picture_source
from caifeng.extract.articles.furniture import closing_credit
from caifeng.extract.articles.lines import HEADINGS, Box, Line, Mark
from caifeng.extract.articles.sheet import Sheet
from caifeng.extract.articles.tables import Cell, table_rows, table_text

_INLINE = {"a", "b", "strong", "em", "i", "sub", "sup", "code", "del", "s"}
_WRAPPERS = {"ul", "ol", "li", "blockquote", "pre"}
_CLEANER = nh3.Cleaner(
    tags={"p", "br", "img", "table", "tr", "td", "th", *HEADINGS, *_INLINE, *_WRAPPERS},
    attributes={"a": {"href"}, "img": {"src", "alt"}, "td": {"colspan", "rowspan"}, "th": {"colspan", "rowspan"}},
    url_schemes={"http", "https"},
)


def render(sheet: Sheet, region: Region, lines: list[Line]) -> tuple[str, str]:
    """The body's text and its HTML."""
    text: list[str] = []
    markup: list[str] = []
    for table, group in groupby(lines, lambda line: region.tables.get(line.index)):
        run = list(group)
        if table:
            rows = table_rows(sheet, table, run)
            text += table_text(rows)
            markup.append(_table_markup(sheet, rows))
        else:
            text += (line.text.removesuffix(closing_credit(line.text)) for line in run if line.text)
            markup += _flow_markup(sheet, region.box, run)
    return "\n".join(text), _CLEANER.clean("".join(markup)) if markup else ""


def _table_markup(sheet: Sheet, rows: list[list[Cell]]) -> str:
    def cell_markup(cell: Cell) -> str:
        spans = "".join(f' {name}="{n}"' for name, n in (("colspan", cell.columns), ("rowspan", cell.rows)) if n > 1)
        return f"<{cell.tag}{spans}>{'<br>'.join(_line_markup(sheet, line) for line in cell.lines)}</{cell.tag}>"

    return f"<table>{''.join('<tr>' + ''.join(map(cell_markup, row)) + '</tr>' for row in rows)}</table>"


def _flow_markup(sheet: Sheet, body: Box, lines: list[Line]) -> Iterator[str]:
    """Paragraphs, inside the lists and quotations that hold them."""
    opened: list[Box] = []
    for box, group in groupby(lines, lambda line: line.box):
        content = "<br>".join(filter(None, (_line_markup(sheet, line) for line in group)))
        if not content:
            continue
        wrappers = _wrappers(box, body)
        while opened != wrappers[: len(opened)]:
            yield f"</{opened.pop().tag}>"
        yield from (f"<{wrapper.tag}>" for wrapper in wrappers[len(opened) :])
        opened = wrappers
        tag = box.tag if box.tag in HEADINGS else "p"
        yield content if opened and box is opened[-1] else f"<{tag}>{content}</{tag}>"
    yield from (f"</{wrapper.tag}>" for wrapper in reversed(opened))


def _wrappers(box: Box, body: Box) -> list[Box]:
    found: list[Box] = []
    while box is not body and box.parent:
        if box.tag in _WRAPPERS:
            found.append(box)
        box = box.parent
    return found[::-1]


def _line_markup(sheet: Sheet, line: Line) -> str:
    credit = closing_credit(line.text)
    if credit or not line.marks:
        return escape(line.text.removesuffix(credit), quote=False)
    tags: defaultdict[int, str] = defaultdict(str)
    starts: defaultdict[int, str] = defaultdict(str)
    for mark in line.marks:  # inner ones come first
        if mark.tag == "img":
            tags[mark.start] += _picture_markup(sheet, mark)
        elif mark.start < mark.end and (opening := _opening(sheet, mark)):
            starts[mark.start] = opening + starts[mark.start]
            tags[mark.end] += f"</{mark.tag}>"
    parts = (tags[at] + starts[at] + escape(part, quote=False) for at, part in enumerate((*line.parts, "")))
    return " ".join("".join(parts).split())


def _opening(sheet: Sheet, mark: Mark) -> str:
    if mark.tag != "a":
        return f"<{mark.tag}>" if mark.tag in _INLINE else ""
    url = address(sheet.page, mark.node.attrs.get("href"))
    return f'<a href="{escape(url)}">' if url else ""


def _picture_markup(sheet: Sheet, mark: Mark) -> str:
    url = address(sheet.page, picture_source(mark.node)) if is_picture(mark) else None
    if not url or url in sheet.template.files:
        return ""
    return f'<img src="{escape(url)}" alt="{escape(mark.node.attrs.get("alt") or "")}">'
