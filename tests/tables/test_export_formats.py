"""CSV, JSON Lines, iCalendar, Markdown and the training set."""

import csv
import json
from dataclasses import fields, replace
from datetime import UTC, date, datetime
from typing import get_args

import pytest
from icalendar import Calendar
from python_calamine import CalamineWorkbook
from tables.samples import ACTIVITY, NEWS, PROFILE, URL, with_fields

from caifeng.messages import catalogue
from caifeng.records import KINDS, Activity, ActivityType, Profile
from caifeng.tables.export import Collection, record_json, write, write_dataset
from caifeng.tables.export.fields import FIELDS, fields_of


@pytest.fixture
def export(tmp_path):
    return lambda name, *records, **more: write(tmp_path / name, Collection(iter(records), ["省份"], **more), "en")


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def json_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def events(path):
    return Calendar.from_ical(path.read_bytes()).events


def test_every_attribute_has_a_field_and_every_field_its_words():
    for kind, attributes in {"activity": Activity, "profile": Profile}.items():
        assert {part.name for part in fields(attributes)} - {field.name for field in fields_of(kind)} == {"evidence"}
    assert {field.name for field in FIELDS} <= set(catalogue("field"))
    assert set(KINDS) == set(catalogue("kind"))
    assert set(get_args(ActivityType)) == set(catalogue("activity_type"))


def test_csv_holds_every_kind(export):
    [path] = export("out.CSV", replace(NEWS, flags=["flag.reprint"]), ACTIVITY, PROFILE)
    assert path.read_bytes().startswith(b"\xef\xbb\xbfKind,Source,Title,")
    assert [(row["Kind"], row["Start"], row["Flags"], row["省份"]) for row in csv_rows(path)] == [
        ("News", "", "Not the site's own news", "浙江"),
        ("Activity", "2026-05-09 14:00", "", "浙江"),
        ("Venue", "", "", "浙江"),
    ]


def test_csv_has_columns_only_for_the_kinds_that_it_holds(export):
    item = replace(NEWS, kind="item", fields={"wrapper": "books", "values": {"Title": "Old Maps"}})
    [row] = csv_rows(*export("out.csv", item, item_names=["Title"]))
    assert list(row) == ["Kind", "Source", "URL", "Collected", "Group", "Wrapper", "Title", "省份"]
    assert row["Title"] == "Old Maps"


def test_analysis_reaches_every_table_and_only_when_asked_for(export):
    analysed = with_fields(NEWS, topics=["古籍"], tone="negative", keywords=["修复", "讲座"], summary="一场讲座。")
    wanted = {"Topics": "古籍", "Tone": "Negative", "Keywords": "修复; 讲座", "Summary": "一场讲座。"}
    assert csv_rows(*export("out.csv", analysed))[0].items() >= wanted.items()
    assert "Tone" not in csv_rows(*export("out.csv", NEWS))[0]
    headings, row = (
        CalamineWorkbook.from_path(*export("out.xlsx", analysed))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert dict(zip(headings, row, strict=True)).items() >= wanted.items()
    assert "Tone: Negative" in export("notes", analysed)[0].read_text("utf-8")


CSV_TEXTS = {
    "equals": ("=1+1", "'=1+1"),
    "plus": ("+86 571", "'+86 571"),
    "minus": ("-1", "'-1"),
    "at": ("@a", "'@a"),
    "tab": ("\t=1", "'\t=1"),
    "carriage return": ("\r=1", "'\n=1"),
    "behind a control character": ("\x00=1", "'=1"),
    "later in the text": ('a="1",\nb', 'a="1",\nb'),
    "half a surrogate pair": ("a\ud83d", "a"),
}


@pytest.mark.parametrize(("text", "cell"), CSV_TEXTS.values(), ids=CSV_TEXTS)
def test_csv_text_is_no_formula(export, text, cell):
    [row] = csv_rows(*export("out.csv", replace(NEWS, title=text, details={"省份": text})))
    assert row["Title"] == row["省份"] == cell


def test_a_json_line_keeps_the_contract(export):
    [line] = json_lines(*export("out.jsonl", ACTIVITY))
    assert line == record_json(ACTIVITY)
    assert list(line)[:6] == ["kind", "url", "title", "published", "body", "name"]
    assert list(line)[-7:] == ["source", "group", "column", "details", "flags", "collected", "evidence"]
    assert (line["published"], line["start"]) == ("2026-05-03", "2026-05-09T14:00:00")
    assert (line["end"], line["presenters"], line["collected"]) == (None, [], "2026-05-04T08:00:00+08:00")
    assert line["evidence"][0] == {
        "field": "name",
        "text": "古籍修复",
        "rule": "title",
        "where": "title",
        "span": [0, 4],
    }


def test_json_names_derived_values_and_keeps_unlisted_ones():
    assert record_json(PROFILE)["derived"] == ["activity_count", "news_count"]
    assert record_json(NEWS)["html"] == "<p>…</p>"


def test_json_text_is_exact(export):
    text = "=字\x00\r\n\u2028\x85\\\ud83d"
    assert [line["body"] for line in json_lines(*export("out.jsonl", replace(NEWS, body=text)))] == [text]


DAY, AT_TWO, IN_UTC = date(2026, 5, 9), datetime(2026, 5, 9, 14), datetime(2026, 5, 9, 6, tzinfo=UTC)
PERIODS = {
    "one day": (DAY, None, DAY, date(2026, 5, 10)),
    "over New Year": (date(2026, 12, 30), date(2026, 12, 31), date(2026, 12, 30), date(2027, 1, 1)),
    "hours": (AT_TWO, AT_TWO.replace(hour=16), IN_UTC, IN_UTC.replace(hour=8)),
    "no end": (AT_TWO, None, IN_UTC, None),
    "ends that day": (AT_TWO, DAY, IN_UTC, None),
    "opens at an hour and runs for days": (AT_TWO, date(2026, 5, 20), DAY, date(2026, 5, 21)),
    "ends before it starts": (AT_TWO, AT_TWO.replace(hour=5), IN_UTC, None),
}


@pytest.mark.parametrize(("start", "end", "begins", "ends"), PERIODS.values(), ids=PERIODS)
def test_calendar_periods(export, start, end, begins, ends):
    [event] = events(*export("out.ics", NEWS, with_fields(ACTIVITY, start=start, end=end)))
    assert (begins, ends) == (event.DTSTART, event.DTEND)


@pytest.mark.parametrize(("day", "hour"), [(28, 14), (29, 13)], ids=["winter", "summer"])
def test_calendar_uses_the_sources_zone(export, day, hour):
    record = with_fields(ACTIVITY, start=datetime(2026, 3, day, 14))
    [event] = events(*export("out.ics", record, zones={"甲馆": "Europe/London"}))
    assert event.start == datetime(2026, 3, day, hour, tzinfo=UTC)


def test_calendar_text(export):
    record = with_fields(ACTIVITY, name="a,b;\r\nEND:VEVENT\ud83d")
    [event] = events(*export("out.ics", record, with_fields(ACTIVITY, start=None)))
    assert (event["summary"], event["location"]) == ("a,b;\nEND:VEVENT", "三楼报告厅 (甲馆)")
    assert event["description"] == f"Organisers: 甲馆; 乙馆\n\n{URL}"


def test_a_uid_is_unique_and_outlives_rescheduling(export):
    series = [event["uid"] for event in events(*export("a.ics", ACTIVITY, ACTIVITY, replace(ACTIVITY, source="乙馆")))]
    [moved] = events(*export("b.ics", with_fields(ACTIVITY, start=date(2026, 6, 1))))
    assert len(series) == len(set(series)) == 2
    assert moved["uid"] == series[0]


def test_markdown_files_are_stable_and_leave_others_alone(export, tmp_path):
    paths = export("notes", NEWS, ACTIVITY, PROFILE)
    own = paths[0].with_name("mine.md")
    own.write_text("mine")
    assert [path.relative_to(tmp_path).as_posix()[:-14] for path in paths] == [
        "notes/甲馆/2026-05-03-古籍修复讲座",
        "notes/甲馆/2026-05-03-activity-古籍修复",
        "notes/甲馆/2026-05-03-profile-甲馆",
    ]
    assert export("notes", replace(NEWS, body="改期")) == paths[:1]
    assert set(own.parent.iterdir()) == {own, *paths}
    text = paths[0].read_text("utf-8")
    assert text.startswith("# 古籍修复讲座\n\n- Kind: News\n- Source: 甲馆\n- Published: 2026-05-03\n")
    assert f"- URL: <{URL}>\n" in text
    assert text.endswith("- 省份: 浙江\n\n改期\n")


NAMES = {"climbing": ("../../a", "a"), "device": ("CON", "CON_"), "long": ("𠀀" * 300, "𠀀" * 40)}


@pytest.mark.parametrize(("text", "folder"), NAMES.values(), ids=NAMES)
def test_no_text_steers_a_markdown_file(export, tmp_path, text, folder):
    [path] = export("notes", replace(NEWS, source=text, title=text))
    assert path.parent == tmp_path / "notes" / folder


def test_markdown_text_stays_text(export):
    [path] = export("notes", replace(NEWS, body="<b>![a](b)\n# c"))
    assert path.read_text("utf-8").endswith("\\<b\\>!\\[a\\](b)\n\n\\# c\n")


def test_the_training_set_has_an_article_a_line_with_its_own_spans(tmp_path):
    write_dataset(tmp_path / "set.jsonl", [NEWS, ACTIVITY, replace(NEWS, url=f"{URL}?2", body=""), PROFILE])
    notice, about = json_lines(tmp_path / "set.jsonl")
    [activity] = notice["activities"]
    assert (notice["labels"], notice["profile"], activity["type"]) == ("machine-extracted", None, "lecture")
    assert [(span["label"], notice[span["in"]][span["start"] : span["end"]]) for span in activity["spans"]] == [
        ("name", "古籍修复"),
        ("place", "三楼报告厅"),
    ]
    assert [span["text"] for span in about["profile"]["spans"]] == ["1956"]
