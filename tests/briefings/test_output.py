from dataclasses import replace
from datetime import date

import pytest
from briefing_kit import lines_of, may, opened
from docx.oxml.ns import qn
from selectolax.lexbor import LexborHTMLParser

from caifeng.briefings.output import Look, file_name, render
from caifeng.briefings.paper import Contents, Entry, Masthead, lay_out, period_words

MASTHEAD = Masthead("文化简报", may(8), "zh", "示例局办公室", 3, 41, "市委办", "", "各县局", 20)
ENTRIES = [
    Entry("新馆开放", "第一段。\n\n第二段。", "图书馆", "市图书馆", day=may(5), url="https://a.example/1?x=1&y=2"),
    Entry("闭馆通知", "", "图书馆", "市图书馆", day=may(4), url="https://a.example/通知 2"),
    Entry("来稿", "手工录入。"),
]
HOSTILE = '<script>a & b</script> {{ 7*7 }} {_{ [x](y) </w:t>"'


def paper(kind="digest", entries=ENTRIES, **masthead):
    return lay_out(replace(MASTHEAD, **masthead), Contents(entries, kind, "请阅。", may(4), may(8)))


def word(*arguments, look=None, **options):
    return render(paper(*arguments, **options), "docx", look or Look())


def test_a_digest_reads_from_masthead_to_closing_lines():
    assert lines_of(word()) == [
        "文化简报",
        "2026年第3期（总第41期）",
        "示例局办公室\t2026年5月8日",
        "编者按：请阅。",
        "本期收录2026年5月4日至5月8日的信息3条。",
        *("本期要目", "一、图书馆", "1.\t新馆开放\t", "2.\t闭馆通知\t", "二、其他", "3.\t来稿\t"),
        "一、图书馆",
        *("1. 新馆开放", "第一段。", "第二段。", "（来源：市图书馆，2026年5月5日）", "https://a.example/1?x=1&y=2"),
        *("2. 闭馆通知", "详见原文链接。", "（来源：市图书馆，2026年5月4日）", "https://a.example/通知%202"),
        *("二、其他", "3. 来稿", "手工录入。"),
        *("报：市委办", "发：各县局", "（共印20份）"),
    ]


def test_a_catalogue_counts_each_section_and_lists_its_items_in_a_table():
    document = opened(word("catalogue", language="en"))
    headings = [paragraph.text for paragraph in document.paragraphs if paragraph.style.name == "Heading 1"]
    assert headings == ["A. 图书馆 (2)", "B. Other (1)"]
    assert [[cell.text for cell in row.cells] for row in document.tables[0].rows][:2] == [
        ["No.", "Title", "Source", "Date"],
        ["1", "新馆开放\nhttps://a.example/1?x=1&y=2", "市图书馆", "2026-05-05"],
    ]


def test_the_contents_lead_to_their_items_and_guess_no_page():
    document = opened(word())
    body = document.element.body
    marks = {mark.get(qn("w:name")): mark.getnext().text for mark in body.iter(qn("w:bookmarkStart"))}
    links = [link for paragraph in document.paragraphs for link in paragraph.hyperlinks]
    inner = [(link.text, marks[link.fragment]) for link in links if not link.address]
    assert inner == [(text, text) for text in ("一、图书馆", "新馆开放", "闭馆通知", "二、其他", "来稿")]
    assert [link.address for link in links if link.address] == [
        "https://a.example/1?x=1&y=2",
        "https://a.example/%E9%80%9A%E7%9F%A5%202",
    ]
    assert body.xpath(".//w:fldSimple/@w:instr") == [rf"PAGEREF _item{number} \h" for number in (1, 2, 3)]
    assert not body.xpath(".//w:fldSimple//text()")


@pytest.mark.parametrize(
    ("is_official", "fonts"), [(False, ["宋体", "仿宋"]), (True, ["方正小标宋简体", "仿宋_GB2312"])]
)
def test_the_page_and_type_are_an_offices(is_official, fonts):
    document = opened(word(look=Look(has_official_fonts=is_official)))
    page, masthead, body = document.sections[0], document.paragraphs[0].style, document.styles["Body Text"]
    margins = page.top_margin, page.bottom_margin, page.left_margin, page.right_margin
    assert [round(length.mm) for length in (page.page_width, page.page_height, *margins)] == [210, 297, 37, 35, 28, 26]
    assert [style.element.rPr.rFonts.get(qn("w:eastAsia")) for style in (masthead, body)] == fonts
    assert (str(masthead.font.color.rgb), body.font.size.pt) == ("E60012", 16)
    assert body.element.pPr.ind.get(qn("w:firstLineChars")) == "200"
    for footer in (page.footer, page.even_page_footer):
        assert footer._element.xpath(".//w:fldSimple/@w:instr") == ["PAGE"]
    assert document.core_properties.title == "文化简报 2026年第3期（总第41期）"


def test_a_long_name_is_set_smaller_to_fit_its_line():
    name = "示例市公共文化服务工作简报"
    size = opened(word(name=name)).paragraphs[0].style.font.size
    assert 24 < size.pt < 54 and len(name) * size.mm < 156


@pytest.mark.parametrize("kind", ["digest", "catalogue"])
def test_a_sites_text_stays_text_in_every_format(kind):
    entry = Entry(f"{HOSTILE}\0\x07\ufdd0\ud800", HOSTILE, HOSTILE, HOSTILE, url="javascript:alert(1)")
    made = paper(kind, [entry, Entry("坏网址", url="http://[bad")])
    lines = lines_of(render(made, "docx", Look()))
    assert (HOSTILE if kind == "catalogue" else f"1. {HOSTILE}") in lines and "javascript" not in "".join(lines)
    page = LexborHTMLParser(render(made, "html", Look()).decode())
    assert HOSTILE in page.body.text() and not page.css("script, a[href^=javascript]")
    markdown = render(made, "md", Look()).decode()
    assert r"\<script\>" in markdown and r"\[x\](y)" in markdown and "javascript" not in markdown


def test_markdown_and_html_hold_the_same_items():
    markdown = render(paper("catalogue"), "md", Look()).decode()
    assert (
        "## 一、图书馆（2条）\n\n1. [新馆开放](https://a.example/1?x=1&y=2) （来源：市图书馆，2026年5月5日）"
        in markdown
    )
    page = LexborHTMLParser(render(paper(), "html", Look()).decode())
    assert [node.text() for node in page.css("h3")] == ["1. 新馆开放", "2. 闭馆通知", "3. 来稿"]
    assert all(page.css_first(link.attributes["href"]) for link in page.css("nav a"))


def test_sections_are_counted_in_words():
    sections = paper(entries=[Entry("-", section=str(number)) for number in range(1, 121)])["sections"]
    ordinals = [
        sections[number - 1]["heading"].partition("、")[0] for number in (1, 10, 11, 20, 21, 100, 101, 110, 120)
    ]
    assert ordinals == ["一", "十", "十一", "二十", "二十一", "一百", "一百零一", "一百一十", "一百二十"]


def test_a_period_names_its_year_once_unless_it_crosses_one():
    assert period_words(may(4), may(8), "en") == "4 May to 8 May 2026"
    assert period_words(may(4), may(4), "zh") == "2026年5月4日"
    assert period_words(date(2025, 12, 29), date(2026, 1, 4), "zh") == "2025年12月29日至2026年1月4日"


def test_a_name_cant_steer_the_file():
    assert file_name('../简报: "一"\n', "docx") == "..简报 一.docx"
