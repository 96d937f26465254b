from dataclasses import replace
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pytest
from briefing_kit import lines_of, opened, saved, template

from caifeng.briefings.word.builtin import builtin_template
from caifeng.briefings.word.filling import fill
from caifeng.briefings.word.guarded import check_template, fill_guarded, sample_paper
from caifeng.limits import DEFAULTS, MIB
from caifeng.messages import say, word
from caifeng.records import Problem

PAPER = sample_paper("digest", "zh")
NUMBERS = ["1", "2", "3", "4"]

AS_TYPED = {
    "split over runs": ([["第{", "{ num", "ber }", "}期，总第{{ to", "tal }}期"]], ["第3期，总第41期"]),
    "smart quotes": (["{{ “无” if count % 2 == 0 else ‘有’ }}"], ["无"]),
    "a Chinese input method": (["｛｛\u3000items［0］。number｜string（）\xa0｝｝"], ["1"]),
    "capitalised by Word": (["{%P For item in items %}", "{{ Item.number }}", "{%p Endfor %}"], NUMBERS),
    "a block alone needs no p": (["{% for item in items %}", "{{item.number}}", "{% endfor %}"], NUMBERS),
    "a block within a paragraph": ([["{% for i in items %}", "{{ i.number }};", "{% endfor %}"]], ["1;2;3;4;"]),
    "comparisons": (["{% if count % 2 < 1 and count > 1 %}双{% endif %}。"], ["双。"]),
    "a remainder in a block": (["{%p if count % 2 == 0 %}", "双", "{%p endif %}"], ["双"]),
    "signs in quotes": (['{{ "R&D <1>" }}'], ["R&D <1>"]),
    "a link among words": (["见{{ items[0].link }}和{{ items[1].link }}。"], ["见https://news.example/1和https://news.example/2。"]),
    "in Chinese": ([["第{{当年", "期数}}期，｛｛ 编印单位 ｝｝"]], ["第3期，示例单位"]),
    "items in Chinese": (["{{条目开始}}", "{{序号}}", "{{条目结束}}"], NUMBERS),
    "a section's items, and then all": (
        ["{{小节开始}}", "{{小节序号}}:{{条目开始}}{{序号}}{{条目结束}}", "{{小节结束}}",
         "{{条目开始}}{{序号}}{{条目结束}}"],
        ["1:12", "2:3", "3:4", "1234"],
    ),
}  # fmt: skip


@pytest.mark.parametrize(("paragraphs", "lines"), AS_TYPED.values(), ids=AS_TYPED)
def test_placeholders_work_as_people_type_them(paragraphs, lines):
    assert [paragraph.text for paragraph in opened(fill(template(*paragraphs), PAPER)).paragraphs] == lines


def test_a_header_is_filled_and_a_link_keeps_its_look():
    document = opened(template(["{{ items[0].", "linked_title }}"], header="{{ name }}"))
    document.paragraphs[0].runs[0].bold = True
    filled = opened(fill(saved(document), PAPER))
    [link] = filled.paragraphs[0].hyperlinks
    assert (link.address, link.runs[0].bold) == ("https://news.example/1", True)
    assert filled.sections[0].header.paragraphs[0].text == "信息简报"


FAULTS = {
    "unclosed": ("{{ name }", "unclosed"),
    "misspelt": ("{{ titel }}", "misspelt_name"),
    "misspelt in an item": ("{{ items[0].sorce }}", "misspelt_name"),
    "unknown, in a branch not taken": ("{% if is_catalogue %}{{ 天气 }}{% endif %}", "unknown_name"),
    "misspelt in Chinese": ("{{印发日}}", "misspelt_name"),
    "an item's value outside the items": ("{{标题}}", "outside_items"),
    "a section's value outside the sections": ("{{ section.name }}", "outside_sections"),
    "no end": ("{%p for item in items %}", "no_end"),
    "stray end": ("{%p endif %}", "stray_end"),
    "syntax": ("{{ name unit }}", "syntax"),
    "division by zero": ("{{ count / 0 }}", "failed"),
    "a row outside a table": ("{%tr for item in items %}", "not_in_table"),
    "words beside a paragraph's tag": ("{%p if note %}编者按", "not_alone"),
    "another file": ("{% include 'other.txt' %}", "unknown_statement"),
    "escaping switched off": ("{% autoescape false %}", "unknown_statement"),
    "unescaped text": ("{{ name | safe }}", "syntax"),
    "python's insides": ("{{ name.__class__.__mro__ }}", "forbidden"),
    "changing the data": ("{{ items.pop() }}", "forbidden"),
}


@pytest.mark.parametrize(("text", "fault"), FAULTS.values(), ids=FAULTS)
def test_a_fault_names_its_paragraph(text, fault):
    with pytest.raises(Problem) as raised:
        fill(template("{{ name }} {{ unit }}", "", "文字", text, "{{ date }}"), PAPER)
    assert raised.value.note.code == f"briefing_template.{fault}"
    assert word(raised.value.note, "zh").startswith(f"模板正文第 3 段“{text}”")
    assert word(raised.value.note, "en").startswith(f'Template, paragraph 3, "{text}"')


def test_a_missing_end_is_named_in_the_words_of_its_opening():
    for opening, end in (("{{条目开始}}", "{{条目结束}}"), ("{%p if note %}", "{%p endif %}")):
        with pytest.raises(Problem) as raised:
            fill(template(opening), PAPER)
        assert end in word(raised.value.note, "zh")


def test_the_specimen_on_the_page_is_a_template():
    for language in ("zh", "en"):
        filled = fill(template(*say("briefing_word.specimen", language).splitlines()), PAPER)
        assert "第4条示例信息的标题" in "".join(lines_of(filled))


def test_a_chinese_mark_alone_in_its_row_repeats_rows():
    document = docx.Document()
    for row, text in zip(document.add_table(3, 2).rows, ("{{条目开始}}", "{{序号}}", "{{条目结束}}"), strict=True):
        row.cells[0].text = text
    assert [row.cells[0].text for row in opened(fill(saved(document), PAPER)).tables[0].rows] == NUMBERS


def test_a_page_is_that_of_the_last_heading_and_is_left_out_with_none():
    def body(*paragraphs):
        return opened(fill(template(*paragraphs), PAPER)).element.body

    both = body("{{条目开始}}{{标题}}{{页码}}{{条目结束}}", "{{条目开始}}{{标题}}{{条目结束}}")
    assert both.xpath("w:p[1]/w:fldSimple/@w:instr")[0] == r"PAGEREF _item1 \h"
    assert both.xpath(".//w:bookmarkStart/@w:name") == both.xpath("w:p[2]/w:bookmarkStart/@w:name") != []
    assert body("{{条目开始}}{{序号}}{{页码}}{{条目结束}}").xpath(".//w:fldSimple") == []


def test_a_block_may_not_end_in_another_cell():
    document = docx.Document()
    first, second = document.add_table(1, 2).rows[0].cells
    first.text, second.text = "{% for item in items %}{{ item.title }}", "{{ item.date }}{% endfor %}"
    with pytest.raises(Problem, match="torn_block"):
        fill(saved(document), PAPER)


def refusal(content, **limits):
    with pytest.raises(Problem) as raised:
        check_template(content, replace(DEFAULTS, **limits))
    assert word(raised.value.note, "zh")
    return raised.value.note


def repacked(members):
    with ZipFile(BytesIO(template("{{ name }}"))) as old, ZipFile(stream := BytesIO(), "w", ZIP_DEFLATED) as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | members).items():
            new.writestr(name, content)
    return stream.getvalue()


def test_our_template_is_accepted_and_gives_the_same_in_a_child():
    ours = builtin_template("zh")
    check_template(ours, DEFAULTS)
    assert lines_of(fill_guarded(ours, PAPER, DEFAULTS)) == lines_of(fill(ours, PAPER))


def test_an_upload_is_tried_on_both_kinds():
    note = refusal(template("{{ name }}", header="{% if is_catalogue %}{{ items[0].titel }}{% endif %}"))
    assert word(note, "zh").startswith("模板页眉第 1 段") and note.values["meant"] == "title"


NOT_TEMPLATES = {
    "empty": (b"", "not_docx"),
    "an old .doc": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "not_docx"),
    "cut short": (template("{{ name }}")[:5000], "not_docx"),
    "macros": (repacked({"word/vbaProject.bin": b"0"}), "not_docx"),
    "entities": (repacked({"word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}), "not_docx"),
    "no body": (repacked({"word/document.xml": "<a/>"}), "not_docx"),
    "no placeholders": (template("上一期的简报"), "no_placeholders"),
}


@pytest.mark.parametrize(("content", "fault"), NOT_TEMPLATES.values(), ids=NOT_TEMPLATES)
def test_other_files_are_refused(content, fault):
    assert refusal(content).code == f"briefing_template.{fault}"


def test_sizes_are_limited():
    padded = repacked({"padding.bin": bytes(3 * MIB)})
    assert refusal(padded, archive_bytes=3 * MIB).code == "briefing_template.unpacks_too_large"
    assert refusal(padded, archive_members=5).code == "briefing_template.unpacks_too_large"
    assert refusal(padded, upload_bytes=len(padded) - 1).code == "briefing_template.too_large"


@pytest.mark.slow
def test_an_endless_template_is_stopped():
    endless = template("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}")
    assert refusal(endless, template_seconds=2).code == "briefing_template.too_slow"


def test_a_greedy_template_is_stopped():
    greedy = template("{{ name * 200000000 }}")
    assert refusal(greedy, template_bytes=200 * MIB).code == "briefing_template.too_hungry"
