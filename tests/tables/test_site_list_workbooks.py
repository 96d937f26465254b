"""Site lists saved as .xlsx or .xls, and the limits on all lists."""

import struct
from zipfile import ZipFile

import openpyxl
import pytest
import xlwt

from caifeng.limits import Limits
from caifeng.records import Problem
from caifeng.tables.site_list import SiteEntry, read_site_list

A, B = "https://a.example.org/", "https://b.example.org/"


@pytest.fixture
def book():
    return openpyxl.Workbook()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "sites.xlsx"


def fill(sheet, *rows):
    for row in rows:
        sheet.append(row)
    return sheet


def read(book, path):
    book.save(path)
    return read_site_list(path)


def test_titles_merged_cells_and_numbers(book, path):
    sheet = fill(
        book.active,
        [None, "场馆名单"],
        [],
        [None, "序号", "省份", "名称", "网址", "优先级", "邮编"],
        [None, 1, "浙江", "甲馆", A, 3, 310000],
        [None, 2, None, "乙馆", B],
        [None, 3, None, "丙馆", "暂无"],
    )
    sheet.merge_cells("B1:G1")
    sheet.merge_cells("C4:C6")
    site_list = read(book, path)
    assert site_list.entries == [
        SiteEntry(A, "甲馆", "", 3, {"省份": "浙江", "邮编": "310000"}),
        SiteEntry(B, "乙馆", "", 0, {"省份": "浙江", "邮编": ""}),
    ]
    assert [problem.values for problem in site_list.problems] == [{"file": "sites.xlsx", "row": 6, "value": "丙馆"}]


LINKS = {
    "behind words": (["甲馆", "点击访问"], {"B2": A}),
    "behind the name": (["甲馆", None], {"A2": A}),
    "a formula": (["甲馆", f'=HYPERLINK("{A}","官网")'], {}),
    "the typed address beats an old link": (["甲馆", A], {"B2": B}),
    "an e-mail link is none": (["甲馆", A, "写信"], {"C2": "mailto:info@b.example.org"}),
}


@pytest.mark.parametrize(("row", "links"), LINKS.values(), ids=LINKS)
def test_addresses_in_links(book, path, row, links):
    sheet = fill(book.active, ["名称", "网址"], row)
    for cell, target in links.items():
        sheet[cell].hyperlink = target
    assert [(entry.url, entry.name) for entry in read(book, path).entries] == [(A, "甲馆")]


def test_linked_names_without_headings(book, path):
    sheet = fill(book.active, ["甲馆", "东部"])
    sheet["A1"].hyperlink = A
    sheet["A1"].hyperlink.location = "/news"
    assert read(book, path).entries == [SiteEntry(f"{A}#/news", "甲馆", "东部")]


def test_every_list_is_read_but_not_notes_or_hidden_sheets(book, path):
    fill(book.active, ["填写方法"], ["每行一个网站，例如 https://example.org/news"], ["不要合并单元格"])
    fill(book.create_sheet("图书馆"), ["名称", "网址"], ["甲馆", A])
    fill(book.create_sheet("文化馆"), [B, "乙馆"], ["暂无", "丙馆"])
    fill(book.create_sheet("旧"), ["https://old.example.org/"]).sheet_state = "hidden"
    site_list = read(book, path)
    assert site_list.entries == [SiteEntry(A, "甲馆"), SiteEntry(B, "乙馆")]
    assert [problem.values["file"] for problem in site_list.problems] == ["sites.xlsx [文化馆]"]


def test_a_stray_cell_far_away_is_named(book, path):
    fill(book.active, [A])["XFD1048576"] = "x"
    with pytest.raises(Problem, match=r"site_list\.stray_cell.*XFD1048576"):
        read(book, path)


def add_xls_link(sheet, row, column, url):
    """xlwt can't write a link, so put its record before the one that ends the sheet."""
    target = f"{url}\0".encode("utf-16-le")
    body = struct.pack("<4H", row, row, column, column) + bytes.fromhex("d0c9ea79f9bace118c8200aa004ba90b")
    body += struct.pack("<II", 2, 3) + bytes.fromhex("e0c9ea79f9bace118c8200aa004ba90b")
    body += struct.pack("<I", len(target)) + target
    data = sheet.get_biff_data()
    sheet.get_biff_data = lambda: data[:-4] + struct.pack("<HH", 0x01B8, len(body)) + body + data[-4:]


def test_an_old_workbook_with_links(tmp_path):
    book = xlwt.Workbook()
    book.add_sheet("空白")
    sheet = book.add_sheet("清单")
    rows = [
        ["名称", "网址", "优先级"],
        ["甲馆", "点击访问", 2],
        ["乙馆", xlwt.Formula(f'HYPERLINK("{B}";"官网")'), "低"],
        ["丙馆", "c.example.org"],
    ]
    for row, values in enumerate(rows):
        for column, value in enumerate(values):
            sheet.write(row, column, value)
    add_xls_link(sheet, 1, 1, A)
    assert read(book, tmp_path / "sites.xls").entries == [
        SiteEntry(A, "甲馆", priority=2),
        SiteEntry(B, "乙馆", priority=-1),
        SiteEntry("c.example.org/", "丙馆"),
    ]


def test_the_content_decides_the_format(book, tmp_path):
    fill(book.active, [A])
    assert read(book, tmp_path / "sites.csv").entries == [SiteEntry(A)]


def test_xml_entities_are_refused(path):
    with ZipFile(path, "w") as archive:
        archive.writestr("xl/workbook.xml", '<!DOCTYPE w [<!ENTITY a "b">]><workbook>&a;</workbook>')
    with pytest.raises(Problem, match=r"site_list\.unreadable"):
        read_site_list(path)


@pytest.mark.parametrize("name", ["upload_bytes", "site_list_rows", "archive_members", "archive_bytes"])
def test_each_limit_just_under_and_just_over(book, path, name):
    fill(book.active, ["名单"], ["名称", "网址"], ["甲馆", A], ["乙馆", B])
    book.save(path)
    with ZipFile(path) as archive:
        needed = {
            "upload_bytes": path.stat().st_size,
            "site_list_rows": 2,
            "archive_members": len(archive.infolist()),
            "archive_bytes": sum(member.file_size for member in archive.infolist()),
        }[name]
    assert len(read_site_list(path, Limits(**{name: needed})).entries) == 2
    with pytest.raises(Problem) as raised:
        read_site_list(path, Limits(**{name: needed - 1}))
    assert raised.value.note.values == {"file": "sites.xlsx", "name": name, "value": needed - 1}
