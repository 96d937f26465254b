"""A detail reply becomes a page that the ordinary article and event readers read exactly."""

import json
from datetime import date, datetime
from html import escape
from urllib.parse import quote, quote_plus

import pytest

from caifeng import extract
from caifeng.extract.json_lists import detail_page
from caifeng.records import Row

TITLE = "宋词里的四季：新春诗词讲座"
ROW = Row("https://lib.example/#/detail/7", TITLE, date(2026, 1, 5))
BODY = "本馆将举办诗词讲座，欢迎读者参加。\n请提前 15 分钟入场。"
HTML = '<p class="a">本馆将举办诗词讲座，欢迎读者参加。</p><p>请提前 15 分钟入场。</p>'
OTHER = {"title": "另一篇文章的标题", "content": "<p>另一篇文章的正文。</p>" * 9}


def article(reply):
    page = detail_page(json.dumps(reply).encode(), ROW, "Asia/Shanghai")
    return page and extract.article(page, ROW.url)


REPLIES = {
    "HTML": {"code": 200, "data": {"title": TITLE, "content": HTML}},
    "plain text": {"title": TITLE, "body": BODY},
    "percent-encoded": {"data": {"title": TITLE, "brief": quote(HTML)}},
    "form-encoded": {"data": {"title": TITLE, "content": quote_plus(HTML)}},
    "escaped": {"data": {"noticeTitle": TITLE, "noticeContent": escape(HTML)}},
    "escaped twice": {"title": TITLE, "content": escape(escape(HTML))},
    "a whole document": {"title": TITLE, "content": f"<html><title>无标题</title><body>{HTML}<script>a()</script>"},
    "no title": {"data": {"txt": HTML}},
    "only the text": {"code": 0, "data": HTML},
    "an unknown key": {"data": {"title": TITLE, "f9": HTML}},
    "in an array": {"Table": [{"Title": TITLE, "Content": HTML}]},
    "title and text apart": {"data": {"article": {"title": TITLE}, "articleData": {"content": HTML}}},
    "beside its neighbours": {"data": {"pre": OTHER, "info": {"title": TITLE, "content": HTML}, "related": [OTHER]}},
    "beside its summary": {"title": TITLE, "description": "摘要" * 50, "content": HTML},
}


@pytest.mark.parametrize("reply", REPLIES.values(), ids=REPLIES)
def test_title_date_and_body(reply):
    found = article(reply)
    assert (found.title, found.published, found.body) == (TITLE, ROW.date, BODY)


NO_ARTICLE = {
    "an error": {"code": 404, "msg": "文章不存在", "data": None},
    "an error's detail": {"detail": "Not found."},
    "a count": {"data": 12},
    "only a title": {"data": {"title": TITLE}},
}


@pytest.mark.parametrize("reply", NO_ARTICLE.values(), ids=NO_ARTICLE)
def test_a_reply_with_no_article(reply):
    assert article(reply) is None


def test_byline():
    found = article(
        {"title": TITLE, "content": HTML, "publishTime": 1767576600, "source": "市文旅局", "author": "阅读推广部"}
    )
    assert (found.published, found.credit, found.author) == (datetime(2026, 1, 5, 9, 30), "市文旅局", "阅读推广部")


FILES = {
    "objects": ({"attachments": [{"fileName": "报名表.docx", "fileUrl": "/f?id=3"}]}, {"/f?id=3": "报名表.docx"}),
    "JSON in a string": ({"annex": '[{"name":"名单.pdf","url":"/u/a.pdf"}]'}, {"/u/a.pdf": "名单.pdf"}),
    "joined by commas": ({"filePath": "/u/a.pdf,/u/b.xls"}, {"/u/a.pdf": "a.pdf", "/u/b.xls": "b.xls"}),
    "a cover is no attachment": ({"coverFile": "/u/a.jpg"}, {}),
}


@pytest.mark.parametrize(("values", "files"), FILES.values(), ids=FILES)
def test_attachments(values, files):
    found = article({"data": {"title": TITLE, "content": HTML} | values})
    paths = [url.removeprefix("https://lib.example") for url in found.attachments]
    assert (dict(zip(paths, found.attachment_names, strict=True)), found.body) == (files, BODY)


PERIODS = {
    "milliseconds": {"activityStartTime": 1769925600000, "activityEndTime": 1769932800000},
    "plain keys": {"startTime": "2026-02-01 14:00:00", "endTime": "2026-02-01 16:00:00"},
    "in words": {"activityTime": "2026年2月1日 14:00-16:00"},
    "hours apart": {"activityDate": "2026-02-01", "startTime": "14:00", "endTime": "16:00"},
}


@pytest.mark.parametrize("period", PERIODS.values(), ids=PERIODS)
def test_an_events_particulars(period):
    found = article({"data": {"title": TITLE, "brief": HTML, "address": "三楼报告厅", "pname": "市文化馆"} | period})
    (event,) = extract.activities(found.body, found.title, found.published)
    assert (event.start, event.end) == (datetime(2026, 2, 1, 14), datetime(2026, 2, 1, 16))
    assert (event.place, event.organizers, found.published) == ("三楼报告厅", ["市文化馆"], ROW.date)


def test_the_days_that_a_notice_is_shown_are_no_event():
    assert article({"title": TITLE, "content": HTML, "startTime": "2026-01-05", "endTime": "2026-03-01"}).body == BODY
