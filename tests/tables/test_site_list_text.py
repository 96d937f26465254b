"""Site lists saved as .csv or .txt."""

import pytest

from caifeng.messages import word
from caifeng.records import Problem
from caifeng.tables.site_list import SiteEntry, read_site_list

A, B = "https://a.example.org/", "https://b.example.org/"
BOTH = [(A, "甲馆"), (B, "乙馆")]


@pytest.fixture
def read(tmp_path):
    def read(content, encoding="utf-8"):
        path = tmp_path / "sites.csv"
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return read_site_list(path)

    return read


SHAPES = {
    "chinese headings": (f"名称,网址\n甲馆,{A}\n乙馆,{B}", BOTH),
    "english headings, other order": (f"Web Address,Site name\n{A},甲馆\n{B},乙馆", BOTH),
    "decorated headings": (f"*单位 名称：,官方网站（必填）\n甲馆,{A}\n乙馆,{B}", BOTH),
    "bilingual headings": (f"名称/Name,网址 URL\n甲馆,{A}\n乙馆,{B}", BOTH),
    "unknown heading for names": (f"哪一家,网址\n甲馆,{A}\n乙馆,{B}", BOTH),
    "网站 heads the names": (f"网站,地址\n甲馆,{A}\n乙馆,{B}", BOTH),
    "地址 heads the streets": (f"名称,地址,网站\n甲馆,中山路1号,{A}\n乙馆,中山路2号,{B}", BOTH),
    "no headings": (f"甲馆,{A}\n乙馆,{B}", BOTH),
    "no headings, address first": (f"{A},甲馆\n{B},乙馆", BOTH),
    "no headings, numbered, province first": (f"1,浙江,甲馆,{A}\n2,浙江,乙馆,{B}", BOTH),
    "semicolons": (f"sep=;\nname;url\n甲馆;{A}\n乙馆;{B}", BOTH),
    "tabs": (f"甲馆\t{A}\r\n乙馆\t{B}\r\n", BOTH),
    "chinese commas": (f"甲馆，{A}\r乙馆，{B}", BOTH),
    "markdown table": (f"```\n| 名称 | 网址 |\n|---|---|\n| 甲馆 | {A} |\n| 乙馆 | {B} |\n```", BOTH),
    "title, gaps and a total": (f"全市场馆名单\n\n名称,网址\n甲馆,{A}\n,\n乙馆,{B}\n合计,2", BOTH),
    "name wrapped in its cell": (f'名称,网址\n"甲\n馆",{A}\n乙馆,{B}', BOTH),
    "title without headings": (f"全市场馆\n甲馆,{A}\n乙馆,{B}", BOTH),
    "title with an address": (f"摘自 https://list.example.org/\n名称,网址\n甲馆,{A}\n乙馆,{B}", BOTH),
    "headings repeated": (f"名称,网址\n甲馆,{A}\n名称,网址\n乙馆,{B}", BOTH),
    "numbered but empty rows": (f"#,名称,网址\n#1,甲馆,{A}\n#2,乙馆,{B}\n#3,,", BOTH),
    "comments": (f"# 场馆\n甲馆 {A} # 新版\n#丙馆 https://c.example.org/\n// 待查\n乙馆 {B}", BOTH),
    "name then address": (f"甲馆 {A}\n乙馆\u3000{B}", BOTH),
    "address then name": (f"{A} 甲馆\n乙馆 {B}", BOTH),
    "numbered, with colons": (f"1.甲馆：{A}\n2、乙馆{B}", BOTH),
    "address in brackets": (f"- 甲馆（{A}）\n- 乙馆 ({B})", BOTH),
    "spaced under headings": (f"name url\nCity Art Museum {A}", [(A, "City Art Museum")]),
    "dot in a name": (f"St.Mary Library {A}", [(A, "St.Mary Library")]),
    "comma in a name": (f"Hall, The {A}\nCity Library {B}", [(A, "Hall, The"), (B, "City Library")]),
    "addresses only": (f"网址\n{A}\nb.example.org", [(A, ""), ("b.example.org/", "")]),
    "some lines only an address": (f"甲馆,{A}\n{B}", [(A, "甲馆"), (B, "")]),
    "comma in an address": (f"{A}list,1,2.html", [(f"{A}list,1,2.html", "")]),
    "address in an address": (f"{A}go?to={B}", [(f"{A}go?to={B}", "")]),
    "chinese path": (f"甲馆 {A}新闻/通知", [(f"{A}新闻/通知", "甲馆")]),
    "typed with an input method": ("甲馆,ｈｔｔｐｓ：／／a。example。org", [(A, "甲馆")]),
    "port on loopback": ("名称,网址\n甲馆,127.0.0.1:8000", [("127.0.0.1:8000/", "甲馆")]),
    "two addresses in a cell": (f'名称,网址\n甲馆,"{A}\n{B}"', [(A, "甲馆"), (B, "甲馆")]),
    "remark after the address": (f"名称,网址\n甲馆,{A}（新版）", [(A, "甲馆")]),
    "quote left open": (f'名称,网址\n"甲馆,{A}\n乙馆,{B}', BOTH),
    "e-mail and telephone": (f"甲馆,info@a.example.org,0571.8888.0000,{A}\n乙馆,b.c@example.org,,{B}", BOTH),
    "a repeat with its file's name": (f"甲馆,{A}\n乙馆,{B}\n甲馆,www.a.example.org/Index.html", BOTH),
    "plain repeat": (f"甲馆,{A}\n乙馆,{B}\n甲馆,A.example.org", BOTH),
}


@pytest.mark.parametrize(("content", "sites"), SHAPES.values(), ids=SHAPES)
def test_addresses_and_names(read, content, sites):
    site_list = read(content)
    assert [(entry.url, entry.name) for entry in site_list.entries] == sites
    assert site_list.problems == []


COLUMNS = {
    "headings": (
        f"序号,省份,名称,网址,分组,优先级,场馆类型\n1,浙江,甲馆,{A},东部,高,图书馆",
        SiteEntry(A, "甲馆", "东部", 1, {"省份": "浙江", "场馆类型": "图书馆"}),
    ),
    "no headings": (f"甲馆,{A},东部,3,浙江", SiteEntry(A, "甲馆", "东部", 3, {"E": "浙江"})),
    "spaces only": (f"City Library {A} East low", SiteEntry(A, "City Library", "East", -1)),
    "a heading twice, and one missing": (
        f"网址,备注,备注,\n{A},一,二,三",
        SiteEntry(A, details={"备注": "一", "备注 (C)": "二", "D": "三"}),
    ),
    "a short row": (f"网址,省份\n{A}", SiteEntry(A, details={"省份": ""})),
}


@pytest.mark.parametrize(("content", "entry"), COLUMNS.values(), ids=COLUMNS)
def test_the_other_columns(read, content, entry):
    assert read(content).entries == [entry]
    assert list(read(content).entries[0].details) == list(entry.details)


PRIORITIES = {
    "紧急": 2,
    "高": 1,
    "High": 1,
    "高优先级": 1,
    "中": 0,
    "": 0,
    "低": -1,
    "3": 3,
    "３": 3,
    "3.0": 3,
    "-2": -2,
}


@pytest.mark.parametrize(("typed", "priority"), PRIORITIES.items())
def test_priorities(read, typed, priority):
    site_list = read(f"url,priority\n{A},{typed}")
    assert (site_list.entries[0].priority, site_list.problems) == (priority, [])


ENCODINGS = {
    "utf-8-sig": "青溪市图书馆",
    "gbk": "青溪市图书馆",
    "gb18030": "白鹿区文化馆",
    "utf-16": "青溪市图书馆",
    "big5": "青溪市立圖書館",
    "cp1252": "Musée d’Art",
}


@pytest.mark.parametrize(("encoding", "name"), ENCODINGS.items())
def test_encodings(read, encoding, name):
    assert read(f"{name},{A}\r\n", encoding).entries == [SiteEntry(A, name)]


BAD_ROWS = {
    "words": ("乙馆,待补充,", "bad_address", "待补充"),
    "e-mail": ("乙馆,info@b.example.org,", "bad_address", "info@b.example.org"),
    "mistyped scheme": ("乙馆,htp://b.example.org,", "bad_address", "htp://b.example.org"),
    "another scheme": ("乙馆,ftp://b.example.org,", "bad_address", "ftp://b.example.org"),
    "a file's name": ("乙馆,list.xlsx,", "bad_address", "list.xlsx"),
    "empty": ("乙馆,,高", "no_address", "乙馆"),
    "priority": (f"甲馆,{A},尽快", "bad_priority", "尽快"),
    "same address, other name": ("乙馆,http://c.example.org,", "repeated", "乙馆"),
}


@pytest.mark.parametrize(("row", "code", "value"), BAD_ROWS.values(), ids=BAD_ROWS)
def test_a_bad_row_is_named_and_the_rest_are_read(read, row, code, value):
    site_list = read(f"# 清单\n名称,网址,优先级\n丙馆,c.example.org,\n\n{row}\n甲馆,{A},")
    [problem] = site_list.problems
    assert [entry.name for entry in site_list.entries] == ["丙馆", "甲馆"]
    assert problem.code == f"site_list.{code}"
    assert f'sites.csv, row 5: "{value}"' in word(problem, "en")
    assert "sites.csv 第 5 行" in word(problem, "zh")


@pytest.mark.parametrize("typed", ["无", "暂无", "/", "——", "N/A"])
def test_a_venue_said_to_have_no_site_is_named(read, typed):
    [note] = read(f"名称,网址\n甲馆,{A}\n乙馆,{typed}").problems
    assert (note.code, note.values["value"]) == ("site_list.no_address", "乙馆")


def test_a_mistyped_first_line_is_no_title(read):
    assert [problem.values["row"] for problem in read(f"甲馆 htp://a.example.org\n乙馆 {B}").problems] == [1]


UNUSABLE = {
    "empty": (b"", "no_addresses"),
    "headings only": ("名称,网址", "no_addresses"),
    "e-mail only": ("名称,邮箱\n甲馆,info@a.example.org", "no_addresses"),
    "a web page": (f'<html xmlns="http://www.w3.org/1999/xhtml"><td>{A}</td>', "unreadable"),
    "rich text": (rf"{{\rtf1 {A} }}", "unreadable"),
    "a picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "unreadable"),
    "half a workbook": (b"PK\x03\x04 and no more", "unreadable"),
    "half an old workbook": (b"\xd0\xcf\x11\xe0 and no more", "unreadable"),
}


@pytest.mark.parametrize(("content", "code"), UNUSABLE.values(), ids=UNUSABLE)
def test_an_unusable_file_is_refused_by_name(read, content, code):
    with pytest.raises(Problem) as raised:
        read(content)
    assert raised.value.note.code == f"site_list.{code}"
    assert all("sites.csv" in word(raised.value.note, language) for language in ("zh", "en"))


@pytest.mark.parametrize(("name", "code"), [("absent.csv", "missing"), (".", "unopenable")])
def test_a_file_that_cannot_be_opened(tmp_path, name, code):
    with pytest.raises(Problem, match=f"site_list.{code}"):
        read_site_list(tmp_path / name)
