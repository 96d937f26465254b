"""Records of each kind, from a fictional library."""

from dataclasses import replace
from datetime import date, datetime
from zoneinfo import ZoneInfo

from caifeng.records import Evidence, Record

URL = "https://lib.example.org/news/1.html"
REPORT_URL = "https://lib.example.org/news/2.html"

NEWS = Record(
    kind="news",
    url=URL,
    title="古籍修复讲座",
    published=date(2026, 5, 3),
    body="时间：5月9日14:00\n地点：三楼报告厅",
    fields={"credit": "本馆", "clicks": 1200, "html": "<p>…</p>"},
    source="甲馆",
    group="东部",
    column="通知公告",
    details={"省份": "浙江"},
    collected=datetime(2026, 5, 4, 8, 0, tzinfo=ZoneInfo("Asia/Shanghai")),
)
ACTIVITY = replace(
    NEWS,
    kind="activity",
    fields={
        "name": "古籍修复",
        "type": "lecture",
        "start": datetime(2026, 5, 9, 14, 0),
        "place": "三楼报告厅",
        "organizers": ["甲馆", "乙馆"],
        "attendance": 35,
        "venue": "甲馆",
        "linked_urls": [REPORT_URL],
        "filled": {"attendance": REPORT_URL},
    },
    evidence=[
        Evidence("name", "古籍修复", "title", "title", (0, 4)),
        Evidence("place", "三楼报告厅", "label", "body", (16, 21)),
        Evidence("attendance", "35", "sentence", "body", (0, 2)),
    ],
)
PROFILE = replace(
    NEWS,
    kind="profile",
    url="https://lib.example.org/about.html",
    title="本馆简介",
    body="甲馆成立于1956年。",
    fields={"name": "甲馆", "founded": 1956, "area_m2": 1200.5, "activity_count": 1, "news_count": 1},
    evidence=[Evidence("founded", "1956", "sentence", "body", (5, 9))],
)


def with_fields(record, **fields):
    return replace(record, fields=record.fields | fields)
