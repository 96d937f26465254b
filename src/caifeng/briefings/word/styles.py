"""The page and the styles of our template. The Chinese ones follow GB/T 9704-2012."""

from dataclasses import dataclass
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.enum.text import WD_LINE_SPACING, WD_TAB_ALIGNMENT
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.oxml import serialize_part_xml
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from caifeng.messages import Language

ORIGIN = "Briefing Origin"
MASTHEAD = "Briefing Masthead"
CLOSING_RULE = "Briefing Closing Rule"
CONTENTS_RULE = "Briefing Contents Rule"
TEXT_WIDTH = Mm(156)
_RED = "E60012"

_LATIN = "Times New Roman"
_COMMON_FONTS = {"title": "宋体", "body": "仿宋", "kai": "楷体", "hei": "黑体", "song": "宋体"}
_OFFICIAL_FONTS = _COMMON_FONTS | {"title": "方正小标宋简体", "body": "仿宋_GB2312", "kai": "楷体_GB2312"}
_STAND_INS = {
    "方正小标宋简体": "宋体",
    "仿宋_GB2312": "仿宋",
    "楷体_GB2312": "楷体",
    "宋体": "SimSun",
    "仿宋": "FangSong",
    "楷体": "KaiTi",
    "黑体": "SimHei",
}
_LATIN_SCALE = 0.75  # 三号 is right for Chinese; English of that size would be a poster
# A paragraph's properties have a fixed order, and Word refuses a file that breaks it.
_AFTER_BORDERS = ("w:shd", "w:tabs", "w:wordWrap", "w:spacing", "w:ind", "w:contextualSpacing", "w:jc", "w:outlineLvl")


@dataclass(frozen=True, slots=True)
class _Look:
    font: str
    size: float  # points, as are the spaces
    line: float
    align: Align = Align.LEFT
    before: float = 0
    after: float = 0
    indent: int = 0  # of the first line, in characters
    hanging: int = 0
    colour: str = "000000"
    keeps_with_next: bool = False


_LOOKS = {
    "Normal": _Look("body", 16, 28.5),
    "Body Text": _Look("body", 16, 28.5, Align.JUSTIFY, indent=2),
    "Heading 1": _Look("hei", 16, 28.5, before=18, after=6, keeps_with_next=True),
    "Heading 2": _Look("title", 22, 32, Align.CENTER, before=16, after=10, keeps_with_next=True),
    "Footer": _Look("song", 14, 18),
    MASTHEAD: _Look("title", 54, 72, Align.CENTER, before=36, after=12, colour=_RED),
    "Briefing Issue": _Look("kai", 16, 28.5, Align.CENTER),
    "Briefing Unit": _Look("body", 16, 28.5, before=26, after=18),
    "Briefing Note": _Look("kai", 16, 28.5, Align.JUSTIFY, indent=2),
    "Briefing Contents Title": _Look("hei", 18, 30, Align.CENTER, before=16, after=6, keeps_with_next=True),
    "Briefing Contents Section": _Look("hei", 14, 26, before=4, keeps_with_next=True),
    CONTENTS_RULE: _Look("body", 8, 8, after=6),
    "Briefing Contents Item": _Look("body", 14, 26, hanging=2),
    ORIGIN: _Look("kai", 14, 26, Align.RIGHT, keeps_with_next=True),
    "Briefing Link": _Look("song", 10.5, 14, Align.RIGHT, after=6, colour="1F4E99"),
    "Briefing Table Head": _Look("hei", 12, 18, Align.CENTER, before=3, after=3, keeps_with_next=True),
    "Briefing Table Text": _Look("body", 12, 18, before=2, after=2),
    "Briefing Table Fact": _Look("body", 12, 18, Align.CENTER, before=2, after=2),
    "Briefing Table Link": _Look("song", 9, 12, after=2, colour="1F4E99"),
    "Briefing Closing": _Look("body", 14, 26, hanging=2, keeps_with_next=True),
    "Briefing Copies": _Look("body", 14, 26, Align.RIGHT, before=4),
    CLOSING_RULE: _Look("body", 8, 8, before=20, keeps_with_next=True),
}


def styled_document(language: Language, has_official_fonts: bool) -> Document:
    document = docx.Document()
    _set_page(document, language)
    _set_settings(document, language)
    for name, look in _LOOKS.items():
        style = _fresh_style(document, name)
        _set_font(style, look, language, has_official_fonts)
        _set_paragraph(style, look, language)
    styles = document.styles
    styles["Briefing Unit"].paragraph_format.tab_stops.add_tab_stop(TEXT_WIDTH, WD_TAB_ALIGNMENT.RIGHT)
    _add_page_column(styles["Briefing Contents Item"].paragraph_format)
    _add_rule(styles["Briefing Unit"], "bottom", _RED, 20)
    _add_rule(styles[CONTENTS_RULE], "bottom", _RED, 6)
    _add_rule(styles[CLOSING_RULE], "bottom", "000000", 8)
    _add_rule(styles["Briefing Copies"], "top", "000000", 8)
    for level in (0, 1):
        styles[f"Heading {level + 1}"].element.pPr.append(element("outlineLvl", val=level))
    _add_label_style(document, language)
    _name_stand_ins(document)
    return document


def element(tag: str, **attributes: object) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})


def _set_page(document: Document, language: Language) -> None:
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin, page.right_margin = Mm(28), Mm(26)
    page.top_margin, page.bottom_margin, page.footer_distance = map(
        Mm, (37, 35, 24) if language == "zh" else (26, 28, 15)
    )


def _set_settings(document: Document, language: Language) -> None:
    """python-docx starts from a file of Word 2011, in Japanese, with a picture of itself."""
    settings = document.settings.element
    settings.find(qn("w:themeFontLang")).set(qn("w:eastAsia"), "zh-CN")
    for setting in settings.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")
    for unwanted in settings.findall(qn("w:savePreviewPicture")):
        settings.remove(unwanted)
    for default in document.styles.element.xpath("w:docDefaults//w:lang"):
        default.set(qn("w:eastAsia"), "zh-CN")
    relations = document.part.package.rels
    for key in [key for key, relation in relations.items() if relation.reltype == RELATIONSHIP_TYPE.THUMBNAIL]:
        del relations[key]
    document.core_properties.author = document.core_properties.comments = ""
    document.settings.odd_and_even_pages_header_footer = language == "zh"


def _fresh_style(document: Document, name: str) -> Any:
    styles = document.styles
    style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    for old in style.element.xpath("w:pPr | w:rPr"):
        style.element.remove(old)
    style.quick_style = True
    return style


def _set_font(style: Any, look: _Look, language: Language, has_official_fonts: bool) -> None:
    is_chinese = language == "zh"
    style.font.name = _LATIN
    style.element.rPr.rFonts.set(
        qn("w:eastAsia"), (_OFFICIAL_FONTS if has_official_fonts else _COMMON_FONTS)[look.font]
    )
    style.font.size = Pt(look.size if is_chinese else max(round(look.size * _LATIN_SCALE), min(look.size, 10)))
    style.font.color.rgb = RGBColor.from_string(look.colour)
    # 小标宋 and 黑体 are heavy by design; their stand-ins have to be made so.
    style.font.bold = (look.font == "title" and not has_official_fonts) or (
        look.font in ("title", "hei") and not is_chinese
    )


def _set_paragraph(style: Any, look: _Look, language: Language) -> None:
    scale, form = 1 if language == "zh" else _LATIN_SCALE, style.paragraph_format
    form.alignment, form.keep_with_next, form.widow_control = look.align, look.keeps_with_next, True
    form.space_before, form.space_after = Pt(look.before), Pt(look.after)
    form.line_spacing = Pt(look.line if language == "zh" else max(look.line * 0.6, min(look.line, 13)))
    form.line_spacing_rule = WD_LINE_SPACING.EXACTLY if language == "zh" else WD_LINE_SPACING.AT_LEAST
    if look.hanging:
        form.left_indent, form.first_line_indent = (Pt(sign * look.hanging * look.size * scale) for sign in (1, -1))
    elif look.indent and language == "zh":
        form.first_line_indent = Pt(look.indent * look.size)
        style.element.pPr.ind.set(qn("w:firstLineChars"), str(look.indent * 100))
    elif look.indent:
        form.alignment, form.space_after = Align.LEFT, Pt(7)


def _add_page_column(form: Any) -> None:
    """With no leader, which would lead to nothing until a word processor has worked the pages out."""
    # No right indent either: LibreOffice 7.4 shows nothing at a tab stop beyond it.
    form.tab_stops.add_tab_stop(form.left_indent)
    form.tab_stops.add_tab_stop(TEXT_WIDTH, WD_TAB_ALIGNMENT.RIGHT)


def _add_rule(style: Any, side: str, colour: str, eighths_of_a_point: int) -> None:
    borders = element("pBdr")
    borders.append(element(side, val="single", sz=eighths_of_a_point, space=4, color=colour))
    style.element.pPr.insert_element_before(borders, *_AFTER_BORDERS)


def _name_stand_ins(document: Document) -> None:
    """For a reader's computer that lacks a font, where Word would otherwise pick any."""
    part = document.part.part_related_by(RELATIONSHIP_TYPE.FONT_TABLE)
    table = parse_xml(part.blob)
    for name, stand_in in _STAND_INS.items():
        table.append(font := element("font", name=name))
        family = "swiss" if name == _COMMON_FONTS["hei"] else "roman"
        font.extend([element("altName", val=stand_in), element("charset", val=86), element("family", val=family)])
    part._blob = serialize_part_xml(table)


def _add_label_style(document: Document, language: Language) -> None:
    style = document.styles.add_style("Briefing Label", WD_STYLE_TYPE.CHARACTER)
    style.font.name, style.font.bold = _LATIN, language != "zh"
    style.element.rPr.rFonts.set(qn("w:eastAsia"), _COMMON_FONTS["hei"])
