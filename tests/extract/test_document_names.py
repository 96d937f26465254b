from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caifeng.extract.documents import file_name, is_readable
from caifeng.extract.documents.names import LONGEST_NAME

SITE = "https://example.org"
SCRIPT = f"{SITE}/download.jsp?id=7"


def raw(text, encoding):
    return text.encode(encoding).decode("utf-8", "surrogateescape")


HEADERS = {
    "extended wins": f"attachment; filename=\"a.doc\"; filename*=UTF-8''{quote('报名表.doc')}",
    "extended in gbk": f"attachment; filename*=GBK''{quote('报名表.doc', encoding='gbk')}",
    "escaped utf-8": f"attachment; filename={quote('报名表.doc')}",
    "escaped gbk": f"attachment;filename={quote('报名表.doc', encoding='gbk')}",
    "escaped twice": f"attachment; filename={quote(quote('报名表.doc'))}",
    "raw utf-8": 'attachment; FileName="报名表.doc"',
    "raw gbk": raw('attachment; filename="报名表.doc"', "gbk"),
    "encoded word": 'attachment; filename="=?UTF-8?B?5oql5ZCN6KGoLmRvYw==?="',
    "no disposition": "filename=报名表.doc",
    "path": 'attachment; filename="../../报名表.doc"',
    "windows path": 'attachment; filename="D:\\files\\报名表.doc"',
}


@pytest.mark.parametrize("header", HEADERS.values(), ids=HEADERS)
def test_name_from_the_header(header):
    assert file_name(SCRIPT, header, "点击下载", "application/octet-stream") == "报名表.doc"


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("name", ["全体人员名单公告", "通知", "图书", "学校", "目录", "说明"])
def test_raw_bytes_that_look_like_something_else(name, encoding):
    assert file_name(SCRIPT, raw(f"attachment; filename={name}.doc", encoding), "", "") == f"{name}.doc"


NAMES = {
    "address": (f"{SITE}/{quote('节目单')}.PDF", "附件", "", "节目单.pdf"),
    "query": (f"{SITE}/get?name={quote('节目单.pdf', encoding='gbk')}", "", "", "节目单.pdf"),
    "label for an id": (f"{SITE}/P020250105123.pdf", "附件1：节目单", "", "附件1：节目单.pdf"),
    "label for a hash": (f"{SITE}/9f86d081884c7d659a2f.docx", "节目单.doc（25KB）", "", "节目单.docx"),
    "id when the label says nothing": (f"{SITE}/2025.pdf", "点击下载", "", "2025.pdf"),
    "suffix from the type": (SCRIPT, "节目单", "application/pdf; charset=utf-8", "节目单.pdf"),
    "nothing known": (SCRIPT, "", "", "file.bin"),
    "never a program": (f"{SITE}/setup.exe", "setup.exe", "", "setup.exe.bin"),
    "forbidden characters": (SCRIPT, 'a/b:c?"d".pdf', "", "a_b_c__d_.pdf"),
    "device": (SCRIPT, "CON.pdf", "", "CON_.pdf"),
}


@pytest.mark.parametrize(("url", "label", "content_type", "name"), NAMES.values(), ids=NAMES)
def test_name_without_a_header(url, label, content_type, name):
    assert file_name(url, "", label, content_type) == name


def test_a_long_name_keeps_its_suffix_and_whole_characters():
    assert file_name(SCRIPT, "", "书" * 200 + ".docx", "") == "书" * 58 + ".docx"


@given(st.text(), st.sampled_from(["", "a; filename=", "a; filename*=", "a; filename==?"]), st.binary(), st.text())
def test_any_name_is_safe(url, opening, header, label):
    name = file_name(url, opening + header.decode("utf-8", "surrogateescape"), label, "")
    assert len(name.encode()) <= LONGEST_NAME
    assert not set(name) & set('/\\:*?"<>|\0\n')
    assert not name.startswith(".")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("通知#2.WPS", True),
        (f"{SITE}/a.pdf?v=2#page=3", True),
        (f"{SITE}/attach.vsb?id=1&e=.pdf", True),
        ("poster.jpg", True),
        ("a.rar", False),
        (SCRIPT, None),
        ("https://example.zip", None),
    ],
)
def test_is_readable(name, expected):
    assert is_readable(name) is expected
