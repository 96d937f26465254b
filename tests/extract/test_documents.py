"""The samples in `documents/` are one invented notice and its programme, saved in each format by LibreOffice."""

import struct
from dataclasses import replace
from datetime import date, datetime, time
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from caifeng import extract
from caifeng.extract.documents import read_document
from caifeng.limits import DEFAULTS
from caifeng.records import Document

SAMPLES = Path(__file__).parent / "documents"
NOTICES = ["notice.docx", "notice.doc", "notice.pdf", "notice.rtf", "notice.odt"]
PROGRAMMES = ["programme.xlsx", "programme.xls", "programme.ods"]
NOTICE = """青禾县图书馆五月活动通知
为丰富广大读者的文化生活，青禾县图书馆将于2025年5月举办系列阅读推广活动，\
欢迎各位读者带着家人和朋友前来参加，现将有关事项通知如下：
主办单位：青禾县图书馆
咨询电话：0571-5550123
日期\t时间\t活动名称\t地点
2025年5月10日\t9:30-11:00\t宋词里的四季与江南风物专题讲座\t三楼报告厅
\t14:00-16:00\t亲子绘本故事会\t少儿活动室
2025年5月17日\t14:00-16:00\t古籍修复体验课\t
2025年5月24日\t19:00-21:00\t露天电影放映\t南门广场
All events are free and open to the public, and readers who need a seat near the stage \
are asked to arrive ten minutes early.
青禾县图书馆
2025年4月28日"""
EVENTS = [
    ("宋词里的四季与江南风物专题讲座", datetime(2025, 5, 10, 9, 30), "三楼报告厅"),
    ("亲子绘本故事会", datetime(2025, 5, 10, 14), "少儿活动室"),
    ("古籍修复体验课", datetime(2025, 5, 17, 14), None),
    ("露天电影放映", datetime(2025, 5, 24, 19), "南门广场"),
]


def sample(name):
    return (SAMPLES / name).read_bytes()


def zipped(members):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def docx(body, **others):
    return zipped({"word/document.xml": f"<document><body>{body}</body></document>", **others})


def p(text):
    return f"<p><r><t>{text}</t></r></p>"


def tr(*cells):
    return "<tr>" + "".join(f"<tc>{cell}</tc>" for cell in cells) + "</tr>"


def xlsx(cells):
    with xlsxwriter.Workbook(file := BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for reference, (value, shown) in cells.items():
            sheet.write(reference, value, book.add_format({"num_format": shown}))
        hidden = book.add_worksheet()
        hidden.write("A1", "草稿")
        hidden.hide()
    return file.getvalue()


def ofd(*lines):
    objects = "".join(
        f'<TextObject Boundary="{x} {y} 170 6" Size="5"><TextCode X="0" Y="5">{text}</TextCode></TextObject>'
        for x, y, text in lines
    )
    return zipped(
        {
            "OFD.xml": "<OFD><DocBody><DocRoot>Doc_0/Document.xml</DocRoot></DocBody></OFD>",
            "Doc_0/Document.xml": '<Document><Pages><Page BaseLoc="Pages/0.xml"/></Pages></Document>',
            "Doc_0/Pages/0.xml": f"<Page><Content><Layer>{objects}</Layer></Content></Page>",
        }
    )


def with_bytes(content, at, replacement):
    return content[:at] + replacement + content[at + len(replacement) :]


@pytest.mark.parametrize("name", NOTICES)
def test_a_notice_reads_the_same_in_every_format_whatever_its_name(name):
    assert read_document(sample(name), "notice.wps") == Document(NOTICE)


@pytest.mark.parametrize("name", NOTICES + PROGRAMMES)
def test_a_programme_gives_the_same_events_in_every_format(name):
    events = extract.activities(read_document(sample(name)).text)
    assert [(event.name, event.start, event.place) for event in events] == EVENTS


TEXTS = {
    "text box is read once": (docx(f"<Choice>{p('讲座')}</Choice><Fallback>{p('讲座')}</Fallback>"), "", "讲座"),
    "tracked changes": (docx("<p><del><r><t>周六</t></r></del><ins><r><t>周日</t></r></ins></p>"), "", "周日"),
    "field code": (docx("<p><r><instrText>HYPERLINK x</instrText><t>报名</t></r></p>"), "", "报名"),
    "cell across columns": (
        docx("<tbl>" + tr('<gridSpan val="2"/>' + p("甲"), p("乙") + p("丙")) + "</tbl>"),
        "",
        "甲\t\t乙 丙",
    ),
    "table that frames the page": (
        docx("<tbl>" + tr(p("通知") + "<tbl>" + tr(p("甲"), p("乙")) + "</tbl>") + "</tbl>"),
        "",
        "通知\n甲\t乙",
    ),
    "radicals for characters": (docx(p("5\u2f493\u2f47")), "", "5月3日"),
    "slides in order": (zipped({f"ppt/slides/slide{n}.xml": p(n) for n in (10, 2, 1)}), "", "1\n2\n10"),
    "ofd": (
        ofd((20, 280, "— 1 —"), (30, 30, "书" * 32), (20, 38, "展。"), (30, 46, "地点："), (45, 46, "东馆")),
        "",
        "书" * 32 + "展。\n地点：东馆",
    ),
    "dates, times and numbers": (
        xlsx(
            {
                "A1": (date(2025, 1, 2), "d/m/yy"),
                "B1": (datetime(2025, 1, 2, 9, 30), "m/d h:mm"),
                "C1": (time(14, 10), "h:mm"),
                "D1": (13800000000, "0"),
            }
        ),
        "",
        "2025-01-02\t2025-01-02 09:30\t14:10\t13800000000",
    ),
    "gbk text": ("时间：周六\r\n\r\n地点：东馆".encode("gbk"), "a.txt", "时间：周六\n地点：东馆"),
    "utf-16 text": ("时间：周六".encode("utf-16"), "a.txt", "时间：周六"),
    "csv": ('日期,名称\n5月1日,"诗,\n画"'.encode("utf-8-sig"), "a.csv", "日期\t名称\n5月1日\t诗, 画"),
    "stray NUL": (b"Date,Name\0\n1 May,Poems", "a.csv", "Date\tName\n1 May\tPoems"),
    "csv with semicolons": (b"Date;Name\n1 May;Poems, old", "a.csv", "Date\tName\n1 May\tPoems, old"),
    "html as xls": ("<table><tr><td rowspan=2>甲<td>乙<tr><td>丙</table>".encode(), "a.xls", "甲\t乙\n\t丙"),
    "html from Word": (b'<html xmlns:w="urn:schemas-microsoft-com:office:word"><p>A<b>b</b><p>C', "", "Ab\nC"),
    "web archive as doc": (b"MIME-Version: 1.0\nContent-Type: text/html\n\n<p>Talk</p>", "a.doc", "Talk"),
    "Word 2003 XML": (b"<w:wordDocument><w:p><w:t>Talk</w:t></w:p></w:wordDocument>", "a.doc", "Talk"),
    "owner password only": (sample("owner-password.pdf"), "", "Open to all readers."),
    "blank line before a pdf": (b"\r\n" + sample("notice.pdf"), "", NOTICE),
}


@pytest.mark.parametrize(("content", "name", "text"), TEXTS.values(), ids=TEXTS)
def test_text(content, name, text):
    assert read_document(content, name) == Document(text)


DOC, XLS = sample("notice.doc"), sample("programme.xls")
ENCRYPTED_PACKAGE = struct.pack("<64sH", "EncryptedPackage".encode("utf-16-le"), 34)  # a directory entry's name
FAULTS = {
    "empty": (b"", "a.pdf", "broken"),
    "error page as pdf": (b"<!DOCTYPE html><p>Welcome to the library", "a.pdf", "broken"),
    "error page as doc": ("<html><p>文件不存在".encode(), "a.doc", "broken"),
    "login page as doc": (b"<html><form>Name <input></form>", "a.doc", "broken"),
    "error as json": (b'{"error": 404}', "download.jsp", "broken"),
    "half a pdf": (sample("notice.pdf")[:9000], "", "broken"),
    "half a docx": (sample("notice.docx")[:9000], "", "broken"),
    "half a doc": (DOC[:9000], "", "broken"),
    "xml entity": (zipped({"word/document.xml": '<!DOCTYPE p [<!ENTITY a "b">]>' + p("&a;")}), "", "broken"),
    "pdf password": (sample("user-password.pdf"), "", "encrypted"),
    "doc password": (with_bytes(DOC, DOC.index(b"\xec\xa5") + 11, b"\x13"), "", "encrypted"),
    "xls password": (with_bytes(XLS, XLS.index(b"\x09\x08\x10\x00") + 20, b"\x2f\x00"), "", "encrypted"),
    "docx password": (
        with_bytes(DOC, DOC.index("WordDocument".encode("utf-16-le")), ENCRYPTED_PACKAGE),
        "",
        "encrypted",
    ),
    "inner archive stays closed": (zipped({"a.docx": sample("notice.docx")}), "a.zip", "unsupported"),
    "rar": (b"Rar!\x1a\x07\x01\x00", "a.rar", "unsupported"),
    "picture": (b"\x89PNG\r\n\x1a\n", "", "scanned"),
    "only a picture in a docx": (docx("<p/>", **{"word/media/image1.png": b"\x89PNG"}), "", "scanned"),
    "far-off cell": (xlsx({"A1": (1, "0"), "XFD1048576": (1, "0")}), "", "too_large"),
    "deep xml": (docx("<sdt>" * 100 + "</sdt>" * 100), "", "too_large"),
}


@pytest.mark.parametrize(("content", "name", "fault"), FAULTS.values(), ids=FAULTS)
def test_fault(content, name, fault):
    assert read_document(content, name) == Document(fault=fault)


@pytest.mark.parametrize(
    ("limit", "needed"), [("archive_members", 2), ("archive_bytes", 1058), ("document_characters", 3)]
)
def test_limits_just_under_and_over(limit, needed):
    content = docx(p("abc"), padding=b"0" * 1000)
    assert read_document(content, limits=replace(DEFAULTS, **{limit: needed})) == Document("abc")
    assert read_document(content, limits=replace(DEFAULTS, **{limit: needed - 1})).fault == "too_large"


@pytest.mark.parametrize("name", NOTICES)
def test_a_long_text_is_cut(name):
    limits = replace(DEFAULTS, document_characters=20)
    assert read_document(sample(name), limits=limits) == Document(NOTICE[:20], fault="too_large")


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.sampled_from(NOTICES + PROGRAMMES), st.floats(0, 1), st.binary(min_size=1, max_size=8))
def test_damage_never_raises(name, where, damage):
    content = sample(name)
    read_document(with_bytes(content, int(where * len(content)), damage), name).text.encode()
