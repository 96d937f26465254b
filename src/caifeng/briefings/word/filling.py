"""Filling a template, in this process. A user's own goes through `guarded` instead."""

import unicodedata
from collections.abc import Iterator
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.shared import Pt
from docxtpl import DocxTemplate

from caifeng.briefings.paper import Paper
from caifeng.briefings.word.language import Sandbox, try_tags
from caifeng.briefings.word.links import Linker, with_marks
from caifeng.briefings.word.styles import CLOSING_RULE, CONTENTS_RULE, MASTHEAD, ORIGIN, TEXT_WIDTH, element
from caifeng.briefings.word.tags import tidy_tags, unmasked
from caifeng.records import Problem

_MARGINS = {RELATIONSHIP_TYPE.HEADER: "header", RELATIONSHIP_TYPE.FOOTER: "footer"}
_SMALLEST_MASTHEAD = 24  # points; a longer name takes two lines
_LONGEST_PROPERTY = 255
_LAST_LINES = "preceding-sibling::*[position() <= 3][self::w:p] | preceding-sibling::*[1]/w:tr[last()]//w:p"


class _Template(DocxTemplate):  # type: ignore[misc]
    """Only the parts whose tags have been checked are filled."""

    def render_properties(self, *_: Any) -> None:
        pass

    def render_footnotes(self, *_: Any) -> None:
        pass

    def patch_xml(self, src_xml: str) -> str:
        return unmasked(super().patch_xml(src_xml))

    def fix_tables(self, xml: str) -> Any:
        parse_xml(xml)  # docxtpl's own parser would drop whatever is ill-formed, in silence
        return super().fix_tables(xml)

    def map_tree(self, tree: Any) -> None:
        """lxml takes quadratic time to move a large tree between documents; its children move quickly."""
        self.docx.element.body[:] = list(tree)


def fill(content: bytes, paper: Paper) -> bytes:
    template, values = _Template(BytesIO(content)), with_marks(paper)
    document = template.get_docx()
    if document.element.find(qn("w:body")) is None:
        raise Problem("briefing_template.not_docx")
    tags = [tidy_tags(part.element, name) for name, part in _parts(document)]
    if not any(tags):
        raise Problem("briefing_template.no_placeholders")
    for own in filter(None, tags):
        try_tags(own, values)
    _fit_masthead(document, paper["name"])
    template.render(values, Sandbox())
    linker = Linker(paper)
    for _, part in _parts(document):
        linker.resolve(part.element, part)
        _close_cells(part.element)
    linker.drop_lost_pages()
    for style in (ORIGIN, CONTENTS_RULE):
        _keep_company(document, style, "preceding-sibling::*[1][self::w:p]")
    _keep_company(document, CLOSING_RULE, _LAST_LINES)
    _set_properties(document.core_properties, paper)
    document.save(saved := BytesIO())
    return saved.getvalue()


def _parts(document: Any) -> Iterator[tuple[str, Any]]:
    yield "body", document.part
    for relation in list(document.part.rels.values()):
        if relation.reltype in _MARGINS:
            yield _MARGINS[relation.reltype], relation.target_part


def _fit_masthead(document: Any, name: str) -> None:
    """A long name is set smaller, so that its last character doesn't fall on a line of its own."""
    if MASTHEAD in document.styles and (font := document.styles[MASTHEAD].font).size:
        ems = sum(1 if unicodedata.east_asian_width(character) in "WFA" else 0.56 for character in name)
        font.size = min(font.size, Pt(max(int(TEXT_WIDTH.pt / (ems + 0.5)), _SMALLEST_MASTHEAD)))


def _close_cells(root: Any) -> None:
    """Word refuses a cell that doesn't end in a paragraph, and a condition may have taken the last one."""
    for cell in root.iter(qn("w:tc")):
        if cell.find(qn("w:p")) is None or cell[-1].tag == qn("w:tbl"):
            cell.append(element("p"))


def _keep_company(document: Any, style: str, before: str) -> None:
    """A paragraph of this style never opens a page: those that the path `before` finds go with it."""
    if style not in document.styles:
        return
    style_id = document.styles[style].style_id
    for mark in document.element.body.findall(f"{qn('w:p')}/{qn('w:pPr')}/{qn('w:pStyle')}"):
        if mark.val == style_id:
            for paragraph in mark.getparent().getparent().xpath(before):
                paragraph.get_or_add_pPr().keepNext_val = True


def _set_properties(properties: Any, paper: Paper) -> None:
    properties.title = paper["title"][:_LONGEST_PROPERTY]
    properties.author = properties.last_modified_by = paper["unit"][:_LONGEST_PROPERTY]
    properties.created = properties.modified = datetime.now(UTC)
