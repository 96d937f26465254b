"""The workbook, as a spreadsheet program reads it."""

from collections import Counter
from dataclasses import replace
from datetime import date, datetime
from zipfile import ZipFile

import openpyxl
import pytest
from tables.samples import ACTIVITY, NEWS, PROFILE, REPORT_URL, URL, with_fields

from caifeng.records import ColumnReport, MissedPage, Note, Record, RunReport
from caifeng.tables.export import Collection, write
from caifeng.tables.export.xlsx import cells, table
from caifeng.tables.export.xlsx.series import series_of
from caifeng.tables.export.xlsx.tally import Counts

LIMIT = Note("limit.reached", {"name": "hops", "value": 20})
REPORT = RunReport(
    "甲馆",
    URL,
    "incomplete",
    False,
    [LIMIT],
    held=7,
    items=12,
    columns=[ColumnReport("通知公告", URL, 2, 7, 9)],
    missed=[MissedPage(REPORT_URL, LIMIT, URL)],
    details={"省份": "浙江"},
)


@pytest.fixture
def export(tmp_path):
    def export(*records, language="en", **more):
        write(tmp_path / "out.xlsx", Collection(iter(records), ["省份"], **more), language)
        return openpyxl.load_workbook(tmp_path / "out.xlsx")

    return export


def rows(sheet):
    headings, *others = sheet.iter_rows()
    return [{heading.value: cell for heading, cell in zip(headings, row, strict=True)} for row in others]


def values(sheet, *headings):
    return [tuple(row[heading].value for heading in headings) for row in rows(sheet)]


SHEETS = {
    "en": "News, Activities, Venues, Charts, Chart data, Fill rates, Report, Columns, Missed pages",
    "zh": "资讯, 活动, 场馆, 图表, 图表数据, 字段完整率, 采集报告, 栏目, 未采集的页面",
}


@pytest.mark.parametrize(("language", "names"), SHEETS.items())
def test_sheets_keep_their_order_filters_and_the_lists_columns(export, language, names):
    book = export(PROFILE, ACTIVITY, NEWS, language=language, reports=[REPORT])
    assert book.sheetnames == names.split(", ")
    assert book.active.title == book.sheetnames[0]
    for sheet in (*book.worksheets[:3], *book.worksheets[5:]):
        assert sheet.auto_filter.ref == sheet.dimensions
        assert sheet.freeze_panes.endswith("2")
        assert sheet.print_title_rows == "$1:$1"
        assert sheet.cell(sheet.max_row, sheet.max_column).value == "浙江"


def test_nothing_collected_leaves_an_empty_news_sheet(export):
    assert export().sheetnames == ["News"]


def test_a_workbook_of_events_opens_on_them(export):
    assert export(ACTIVITY).active.title == "Activities"


def test_the_report_counts_items_and_maps_only_where_there_are_some(export):
    headings = [cell.value for cell in export(reports=[REPORT])["Report"][1]]
    assert "Items held" in headings
    assert "Maps held" not in headings


def test_any_value_may_be_missing(export):
    book = export(*(Record(kind, URL, None, None, "") for kind in ("news", "activity", "profile")))
    assert values(book["Activities"], "Name", "URL") == [(None, URL)]


DATES = {
    "a day": (date(2026, 5, 3), datetime(2026, 5, 3), "yyyy-mm-dd"),
    "a time": (datetime(2026, 5, 3, 9, 30), datetime(2026, 5, 3, 9, 30), "yyyy-mm-dd hh:mm"),
    "the source's clock": (NEWS.collected, datetime(2026, 5, 4, 8, 0), "yyyy-mm-dd hh:mm"),
    "the first safe day": (date(1900, 3, 1), datetime(1900, 3, 1), "yyyy-mm-dd"),
    "before Excel's calendar": (date(1899, 12, 31), "1899-12-31", "@"),
}


@pytest.mark.parametrize(("published", "value", "shown_as"), DATES.values(), ids=DATES)
def test_dates(export, published, value, shown_as):
    cell = rows(export(replace(NEWS, published=published))["News"])[0]["Published"]
    assert (cell.value, cell.number_format) == (value, shown_as)


TEXTS = {
    "formula": ("=1+1", "=1+1"),
    "array formula": ("{=1+1}", "{=1+1}"),
    "digits": ("007", "007"),
    "looks like rich text": ("<r>a</r>", "<r>a</r>"),
    "control characters": ("a\x00b\x1b\r\nc\x0bd", "ab\nc\nd"),
    "half a surrogate pair": ("a\ud83db\uffff", "ab"),
    "just fits": ("字" * 32_767, "字" * 32_767),
}


@pytest.mark.parametrize(("text", "value"), TEXTS.values(), ids=TEXTS)
def test_text_stays_text(export, text, value):
    book = export(replace(NEWS, title=text, url=text, source=text, column=text, details={"省份": text}))
    row = rows(book["News"])[0]
    assert {(row[name].value, row[name].data_type) for name in ("Title", "URL", "Source", "省份")} == {(value, "s")}
    assert not [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]


@pytest.mark.parametrize("body", ["字" * 32_768, "😀" * 16_384], ids=["letters", "letters that count twice"])
def test_a_cut_cell_says_so(export, body):
    [(text,)] = values(export(replace(NEWS, body=body))["News"], "Text")
    assert text.startswith(f"[Cut: {len(body):,} characters")
    assert 32_766 <= len(text.encode("utf-16-le")) // 2 <= 32_767


LINKS = {
    "plain": (URL, URL),
    "unsafe characters": ("https://example.org/a b|%20%", "https://example.org/a%20b%7C%20%25"),
    "just fits": (URL.ljust(2079, "a"), URL.ljust(2079, "a")),
    "too long": (URL.ljust(2080, "a"), None),
    "not the web": ("file:///c:/a.exe", None),
    "several": (f"{URL}\n{REPORT_URL}", None),
}


@pytest.mark.parametrize(("url", "target"), LINKS.values(), ids=LINKS)
def test_links(export, url, target):
    cell = rows(export(replace(NEWS, url=url))["News"])[0]["URL"]
    assert (cell.value, cell.hyperlink and cell.hyperlink.target) == (url, target)


def test_addresses_past_the_link_limit_are_text_and_the_report_says_so(export, monkeypatch):
    monkeypatch.setattr(cells, "MAX_LINKS", 2)
    assert "Report" not in export(NEWS, NEWS)
    book = export(NEWS, NEWS, NEWS)
    assert [(row["URL"].value, bool(row["URL"].hyperlink)) for row in rows(book["News"])][1:] == [
        (URL, True),
        (URL, False),
    ]
    assert "plain text" in values(book["Report"], "Notes")[0][0]


def test_a_full_sheet_runs_on_to_the_next(export, monkeypatch):
    monkeypatch.setattr(table, "MAX_ROWS", 3)
    assert "News 2" not in export(NEWS, NEWS)
    book = export(NEWS, ACTIVITY, NEWS, replace(NEWS, title="third"))
    assert book.sheetnames[:3] == ["News", "News 2", "Activities"]
    assert values(book["News 2"], "Title") == [("third",)]
    assert "split over 2 sheets" in values(book["Report"], "Notes")[0][0]


def test_an_activity_marks_what_another_notice_supplied(export):
    [row] = rows(export(ACTIVITY, language="zh")["活动"])
    assert (row["活动类型"].value, row["主办单位"].value, row["参加人数"].value) == ("讲座", "甲馆；乙馆", 35)
    assert [heading for heading, cell in row.items() if cell.fill.fill_type] == ["参加人数"]
    assert row["取自其他通知的内容（黄色单元格）"].value == f"参加人数 ← {REPORT_URL}"


def test_a_venue_marks_derived_counts_and_keeps_both_provinces(export):
    sheet = export(PROFILE, language="zh")["场馆"]
    assert values(sheet, "成立年份", "活动数（据采集结果统计）", "省份", "省份（网站清单）") == [
        (1956, 1, None, "浙江")
    ]


def test_fill_rates(export):
    other = replace(NEWS, source="乙馆")
    book = export(NEWS, with_fields(NEWS, credit=""), with_fields(ACTIVITY, capacity=0), other, other)
    assert values(book["Fill rates"], "Source", "News\nRecords", "News\nCredit", "Activities\nCapacity") == [
        ("All sources", 4, 0.75, 1),
        ("甲馆", 2, 0.5, 1),
        ("乙馆", 2, 1, None),
    ]


def test_the_report(export):
    problem = Note("site_list.no_address", {"file": "sites.csv", "row": 3, "value": "乙馆"})
    book = export(reports=[REPORT], problems=[problem])
    bad_row, run = values(book["Report"], "Source", "Outcome", "Notes", "Articles held")
    assert bad_row[2].startswith('sites.csv, row 3: "乙馆"')
    assert run == ("甲馆", "Incomplete", "Reached the limit hops (20)", 7)
    assert values(book["Report"], "Items held")[1] == (12,)
    assert values(book["Columns"], "Column", "Articles held", "Total the site states") == [("通知公告", 7, 9)]
    assert values(book["Missed pages"], "URL", "Reason") == [(REPORT_URL, "Reached the limit hops (20)")]


def test_charts_carry_their_figures(export, tmp_path):
    book = export(NEWS, NEWS, ACTIVITY)
    assert [cell.value for cell in book["Chart data"][2] if cell.value] == [
        *(datetime(2026, 5, 1), 2, "通知公告", 2, "甲馆", 2),
        *(datetime(2026, 5, 1), 1, "Lecture", 1, "甲馆", 1),
    ]
    with ZipFile(tmp_path / "out.xlsx") as archive:
        charts = [archive.read(name).decode() for name in archive.namelist() if name.startswith("xl/charts/chart")]
    assert len(charts) == 6
    assert "<c:v>Lecture</c:v>" in charts[4]


def test_the_months_have_no_gaps_and_leave_out_a_stray_date():
    months = Counter({date(1950, 1, 1): 1, date(2025, 12, 1): 2, date(2026, 2, 1): 3})
    series = series_of("news", Counts(by_source=Counter({"甲馆": 6}), by_month=months), "en")[0]
    assert series.points == [(date(2025, 12, 1), 2), (date(2026, 1, 1), 0), (date(2026, 2, 1), 3)]
    assert series.title == "News by month (5 of 6 shown)"
