"""Our own template, which is also the one that users start from. It sets out both kinds of briefing."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from typing import Any

from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from caifeng.briefings.word.styles import CLOSING_RULE, CONTENTS_RULE, MASTHEAD, ORIGIN, element, styled_document
from caifeng.messages import Language, say

_COLUMNS = (("number", 13), ("title", 87), ("source", 30), ("date", 26))  # with their widths in millimetres


@cache
def builtin_template(language: Language, has_official_fonts: bool = False) -> bytes:
    writer = _Writer(language, has_official_fonts)
    _masthead(writer)
    with writer.block("if is_catalogue"):
        _catalogue(writer)
        writer.tag("else")
        _digest(writer)
    _closing(writer)
    _page_numbers(writer)
    if language == "zh":
        _prefer_chinese_marks(writer.document)
    writer.document.save(saved := BytesIO())
    return saved.getvalue()


class _Writer:
    def __init__(self, language: Language, has_official_fonts: bool) -> None:
        self.language = language
        self.document = styled_document(language, has_official_fonts)

    def words(self, name: str, **values: str) -> str:
        return say(f"briefing_paper.{name}", self.language, **values)

    def add(self, style: str, text: str = "", when: str = "") -> Any:
        if not when:
            return self.document.add_paragraph(text, style)
        with self.block(f"if {when}"):
            return self.add(style, text)

    def tag(self, statement: str) -> None:
        _write_tag(self.document.add_paragraph(), f"{{%p {statement} %}}")

    @contextmanager
    def block(self, statement: str) -> Iterator[None]:
        self.tag(statement)
        yield
        self.tag(f"end{statement.split()[0]}")


def _write_tag(paragraph: Any, tag: str) -> None:
    """Small and grey, so that whoever edits the template sees the page through them."""
    paragraph.paragraph_format.line_spacing = Pt(11)
    font = paragraph.add_run(tag).font
    font.size, font.color.rgb, font.no_proof = Pt(8), RGBColor(128, 128, 128), True


def _masthead(writer: _Writer) -> None:
    writer.add(MASTHEAD, "{{ name }}")
    writer.add("Briefing Issue", "{{ issue }}")
    writer.add("Briefing Unit", "{{ unit }}\t{{ date }}")
    note = writer.add("Briefing Note", when="note")
    note.add_run(writer.words("note"), "Briefing Label")
    note.add_run("{{ note }}")
    writer.add("Body Text", "{{ overview }}")


def _digest(writer: _Writer) -> None:
    with writer.block("if count > 1"):
        writer.add("Briefing Contents Title", writer.words("contents"))
        with writer.block("for section in sections"):
            writer.add("Briefing Contents Section", "{{ section.contents_entry }}", when="section.name")
            with writer.block("for item in section.items"):
                writer.add("Briefing Contents Item", "{{ item.number }}.\t{{ item.contents_entry }}\t{{ item.page }}")
        writer.add(CONTENTS_RULE)
    with writer.block("for section in sections"):
        writer.add("Heading 1", "{{ section.heading }}", when="section.name")
        with writer.block("for item in section.items"):
            writer.add("Heading 2", "{% if count > 1 %}{{ item.number }}. {% endif %}{{ item.heading }}")
            writer.add("Body Text", "{{ item.text }}", when="item.text")
            writer.add(ORIGIN, "{{ item.origin }}", when="item.origin")
            writer.add("Briefing Link", "{{ item.link }}", when="item.url")


def _catalogue(writer: _Writer) -> None:
    counted = writer.words("counted", count="{{ section.count }}")
    with writer.block("if sections | length > 2"):
        writer.add("Briefing Contents Title", writer.words("contents"))
        with writer.block("for section in sections"):
            writer.add("Briefing Contents Item", f"{{{{ section.contents_entry }}}}{counted}\t{{{{ section.page }}}}")
    with writer.block("for section in sections"):
        writer.add("Heading 1", "{{ section.heading }}" + counted, when="section.name")
        _table(writer)


def _table(writer: _Writer) -> None:
    table = writer.document.add_table(4, len(_COLUMNS), "Table Grid")
    table.autofit, table.alignment = False, WD_TABLE_ALIGNMENT.CENTER
    head, opening, row, ending = table.rows
    for column, cell, (name, width) in zip(table.columns, head.cells, _COLUMNS, strict=True):
        column.width = Mm(width)
        for member in column.cells:
            member.width, member.vertical_alignment = Mm(width), WD_CELL_VERTICAL_ALIGNMENT.CENTER
        _fill(cell, "Briefing Table Head", writer.words(f"{name}_column"))
    head._tr.get_or_add_trPr().append(element("tblHeader"))
    row._tr.get_or_add_trPr().append(element("cantSplit"))
    for marker, statement in ((opening, "for item in section.items"), (ending, "endfor")):
        _write_tag(marker.cells[0].merge(marker.cells[-1]).paragraphs[0], f"{{%tr {statement} %}}")
    _item_row(row)


def _item_row(row: Any) -> None:
    number, title, source, day = row.cells
    for cell, name in ((number, "number"), (source, "source"), (day, "short_date")):
        _fill(cell, "Briefing Table Fact", f"{{{{ item.{name} }}}}")
    _fill(title, "Briefing Table Text", "{{ item.linked_title }}")
    _write_tag(title.add_paragraph(), "{%p if item.url %}")
    title.add_paragraph("{{ item.link }}", "Briefing Table Link")
    _write_tag(title.add_paragraph(), "{%p endif %}")


def _fill(cell: Any, style: str, text: str) -> None:
    cell.paragraphs[0].style = style
    cell.paragraphs[0].add_run(text)


def _closing(writer: _Writer) -> None:
    with writer.block("if superiors or peers or subordinates"):
        writer.add(CLOSING_RULE)
        for name in ("superiors", "peers", "subordinates"):
            writer.add("Briefing Closing", f"{writer.words(name)}{{{{ {name} }}}}", when=name)
    with writer.block("if superiors or peers or subordinates or copies"):
        writer.add("Briefing Copies", f"{{% if copies %}}{writer.words('copies', copies='{{ copies }}')}{{% endif %}}")


def _prefer_chinese_marks(document: Any) -> None:
    """Quotes and dashes are in both fonts, and Word takes the narrow Latin ones unless a run says otherwise."""
    for run in document.element.iter(qn("w:r")):
        run.get_or_add_rPr().get_or_add_rFonts().set(qn("w:hint"), "eastAsia")


def _page_numbers(writer: _Writer) -> None:
    page = writer.document.sections[0]
    if writer.language == "zh":
        _page_number(page.footer, Align.RIGHT, "— ", " —")
        _page_number(page.even_page_footer, Align.LEFT, "— ", " —")
    else:
        _page_number(page.footer, Align.CENTER, "", "")


def _page_number(footer: Any, align: Align, before: str, after: str) -> None:
    paragraph = footer.paragraphs[0]
    paragraph.alignment = align
    paragraph.add_run(before)
    field = element("fldSimple", instr="PAGE")
    field.append(paragraph.add_run("1")._r)
    paragraph._p.append(field)
    paragraph.add_run(after)
