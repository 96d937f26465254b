"""Rows are found by their shape, in replies written the way common back ends write them."""

import json
from datetime import date, datetime

import pytest

from caifeng import extract
from caifeng.extract.json_lists import Recipe, first_step, is_stand_in, read_json_step
from caifeng.limits import DEFAULTS, Limits
from caifeng.records import Problem

BASE = "https://lib.example/news/"
ONE, TWO = "关于元旦期间开放时间的通知", "古籍修复技艺展今日开幕"
ROWS = [{"id": 7, "title": ONE, "publishTime": "2026-01-05"}, {"id": 8, "title": TWO, "publishTime": "2026-01-04"}]
TEXT = json.dumps(ROWS, ensure_ascii=False)
MENU = [
    {"id": n, "name": name, "url": f"/c/{n}"} for n, name in enumerate(["首页", "本馆概况", "通知公告", "读者服务"])
]
JAN_5 = date(2026, 1, 5)
MORNING = datetime(2026, 1, 5, 9, 30)


def read(reply, limits=DEFAULTS, **templates):
    if not isinstance(reply, bytes):
        reply = (reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False)).encode()
    return read_json_step(reply, first_step(Recipe.stated("/api/news?page=1", **templates), BASE), limits=limits)


ENVELOPES = {
    "top-level array": (ROWS, None),
    "RuoYi": ({"total": 42, "rows": ROWS, "code": 200, "msg": "查询成功"}, 42),
    "JeecgBoot": ({"success": True, "result": {"records": ROWS, "total": 42, "pages": 21, "orders": []}}, 42),
    "PageHelper": ({"data": {"list": ROWS, "total": "42", "navigatepageNums": [1, 2]}}, 42),
    "Spring": ({"content": ROWS, "totalElements": 42, "pageable": {"pageNumber": 0}, "sort": []}, 42),
    "Spring HAL": ({"_embedded": {"articles": ROWS}, "page": {"totalElements": 42}}, 42),
    "layui": ({"code": 0, "count": 42, "data": ROWS}, 42),
    "Laravel": ({"data": ROWS, "links": {"next": None}, "meta": {"total": 42}}, 42),
    "jqGrid": ({"total": 21, "records": 42, "rows": ROWS}, 42),
    "a total left at 0": ({"total": 0, "data": ROWS}, None),
    "rows as HTML": (
        {
            "total": 42,
            "html": "".join(f'<li><a href="/a/{r["id"]}.html">{r["title"]}</a> 2026-01-05</li>' for r in ROWS),
        },
        42,
    ),
    "deep": ({"DATA": {"activity_list": {"list": ROWS, "count": 42}}}, 42),
    "Elasticsearch": ({"hits": {"total": {"value": 42}, "hits": [{"_source": row} for row in ROWS]}}, 42),
    "Strapi": ({"data": [{"attributes": row} for row in ROWS], "meta": {"pagination": {"total": 42}}}, 42),
    "GraphQL": ({"data": {"news": {"totalCount": 42, "edges": [{"node": row} for row in ROWS]}}}, 42),
    "ASMX": ({"d": json.dumps({"Total": 42, "Rows": ROWS})}, 42),
    "a string of JSON": (json.dumps(TEXT), None),
    "JSONP": (f'/**/jQuery123_456({{"returnData":{TEXT}}});', None),
    "guarded JSONP": (f"typeof cb === 'function' && cb({TEXT})", None),
    "assignment": (f"var list = {TEXT};", None),
    "unquoted keys": (f"{{total:42,rows:[{{id:7,title:'{ONE}'}},{{id:8,title:'{TWO}'}},]}}", 42),
    "GBK": (TEXT.encode("gbk"), None),
    "byte order mark": (TEXT.encode("utf-8-sig"), None),
    "PHP array with gaps": ({"data": {"3": ROWS[0], "9": ROWS[1]}}, None),
    "grouped by month": ({"data": [{"month": "1月", "list": [row]} for row in ROWS]}, None),
    "pinned apart": ({"data": {"topList": ROWS[:1], "list": ROWS[1:]}}, None),
    "a column of documents": ({"data": {"fileList": ROWS, "total": 42}}, 42),
    "beside a menu": ({"data": {"tabs": MENU, "list": ROWS}}, None),
    "beside a longer ranking": ({"hotList": [ROWS[0] | {"id": n} for n in range(9)], "newsList": ROWS}, None),
    "pinyin keys": ([{"XXBH": n, "XXBT": title} | {"id": n} for n, title in enumerate((ONE, TWO))], None),
    "arrays for rows": ({"aaData": [[7, ONE, "2026-01-05"], [8, TWO, "2026-01-04"]], "iTotalRecords": 42}, 42),
}


@pytest.mark.parametrize(("reply", "total"), ENVELOPES.values(), ids=ENVELOPES)
def test_rows_and_total(reply, total):
    listing = read(reply)
    assert [row.title for row in listing.items] == [ONE, TWO]
    assert listing.total == total


NOT_LISTS = {
    "a page": "<html><body><script>f({})</script>请登录</body></html>",
    "nothing": "",
    "cut off": TEXT[:-30],
    "an error": {"code": 401, "msg": "认证失败", "data": None},
    "an error with an empty array": {"success": False, "msg": "参数错误", "data": []},
    "a menu": {"data": MENU},
    "categories": [{"id": n, "title": "通知公告", "parentId": 0, "createTime": "2020-01-01"} for n in (1, 2)],
    "a dictionary": {"data": [{"dictLabel": "讲座", "dictValue": "1", "createTime": "2020-01-01"}]},
    "friendly links": {"friendLinks": [{"id": 1, "title": "某某省公共文化服务平台", "url": "https://a.example"}]},
    "numbers": {"data": [1, 2, 3]},
    "one article": {"data": {"title": ONE, "content": "<p>正文</p>", "tags": []}},
}


@pytest.mark.parametrize("reply", NOT_LISTS.values(), ids=NOT_LISTS)
def test_what_is_not_a_list(reply):
    with pytest.raises(Problem) as raised:
        read(reply)
    assert raised.value.note.code == "page.not_a_list"


@pytest.mark.parametrize("reply", [[], {"rows": [], "total": 0}, {"data": {"list": None, "total": 0}}])
def test_an_empty_list_is_a_list(reply):
    listing = read(reply)
    assert (listing.items, listing.step) == ([], None)


TIMES = {
    "text": ({"pubDate": "2026-01-05 09:30:00"}, MORNING),
    "Chinese": ({"fbsj": "2026年1月5日"}, JAN_5),
    "seconds": ({"add_time": 1767576600}, MORNING),
    "milliseconds as text": ({"createTime": "1767576600000"}, MORNING),
    ".NET": ({"F_AddTime": "/Date(1767576600000+0800)/"}, MORNING),
    "UTC instant": ({"published_at": "2026-01-05T01:30:00.000Z"}, MORNING),
    "Jackson's midnight": ({"releaseDate": "2026-01-04T16:00:00.000+0000"}, JAN_5),
    "packed": ({"date": 20260105}, JAN_5),
    "Java's parts": ({"createTime": [2026, 1, 5, 9, 30]}, MORNING),
    "Java's object": ({"createTime": {"date": 5, "time": 1767576600000, "timezoneOffset": -480}}, MORNING),
    "Java's text": ({"createTime": "Mon Jan 05 09:30:00 CST 2026"}, MORNING),
    "Gson": ({"createTime": "Jan 5, 2026 9:30:00 AM"}, MORNING),
    "WordPress": ({"date_gmt": "2026-01-05T01:30:00", "date": "2026-01-05T09:30:00"}, MORNING),
    "published beats created": ({"createTime": "2025-12-30", "publishTime": "2026-01-05"}, JAN_5),
    "a placeholder gives way": ({"PublishTime": "0001-01-01T00:00:00", "CreateTime": "2026-01-05"}, JAN_5),
    "unknown key": ({"f3": "2026-01-05"}, JAN_5),
    "an event's start": ({"activityStartTime": "2026-02-01 14:00", "createTime": "2026-01-05"}, JAN_5),
    "only an event's start": ({"startTime": "2026-02-01 14:00"}, None),
    "the date of an event": ({"date": "2026-02-01", "address": "三楼报告厅"}, None),
    "only an update": ({"updateTime": "2026-01-05"}, None),
    "its category's date": ({"category": {"createTime": "2020-01-01"}}, None),
    "zero": ({"publishTime": 0}, None),
}


@pytest.mark.parametrize(("values", "published"), TIMES.values(), ids=TIMES)
def test_publication_time(values, published):
    assert read([{"id": 1, "title": ONE} | values]).items[0].date == published


SHOWN = {"display": "/#/detail/{id}", "detail": "/api/news/{id}"}
ADDRESSES = {
    "relative link": ({"url": "../a/7.html"}, {}, "https://lib.example/a/7.html", None),
    "no scheme": ({"DOCPUBURL": "//lib.example/a/7.html"}, {}, "https://lib.example/a/7.html", None),
    "a picture is no link": ({"id": 7, "url": "/u/7.jpg", "coverUrl": "/u/7"}, {}, f"{BASE}#/id=7", None),
    "a script is no link": ({"id": 7, "url": "javascript:open('/7')"}, {}, f"{BASE}#/id=7", None),
    "its own id, not its column's": ({"columnId": 3, "newsId": 7}, {}, f"{BASE}#/id=7", None),
    "templates": ({"contentId": 7}, SHOWN, "https://lib.example/#/detail/7", "https://lib.example/api/news/7"),
    "any key": ({"id": 1, "code": "a b"}, {"display": "/d?c={code}"}, "https://lib.example/d?c=a%20b", None),
    "a missing key": ({"id": 7}, {"display": "/d?c={code}"}, f"{BASE}#/id=7", None),
    "a row that leads away": ({"id": 7, "outLink": "https://b.example/s/1"}, SHOWN, "https://b.example/s/1", None),
    "a REST resource": ({"url": "/api/news/7/"}, {}, *["https://lib.example/api/news/7/"] * 2),
}


@pytest.mark.parametrize(("values", "templates", "url", "detail"), ADDRESSES.values(), ids=ADDRESSES)
def test_addresses(values, templates, url, detail):
    (row,) = read([{"title": ONE} | values], **templates).items
    assert (row.url, row.detail) == (url, detail)
    assert is_stand_in(row.url) == ("#/id=" in url)


TITLES = {
    "WordPress": ({"title": {"rendered": "Maps &amp; atlases on show"}}, "Maps & atlases on show"),
    "highlighted": ({"title": "<em>古籍</em>修复技艺展"}, "古籍修复技艺展"),
    "not the column's": ({"channelName": "通知公告", "subTitle": "副题", "noticeTitle": ONE}, ONE),
    "short, in a list of one": ({"activityName": "书法班", "createTime": "2026-01-05"}, "书法班"),
}


@pytest.mark.parametrize(("values", "title"), TITLES.values(), ids=TITLES)
def test_titles(values, title):
    assert read([{"id": 1} | values]).items[0].title == title


BODIES = {
    "HTML": ({"url": "/a/1", "content": "<p>元旦照常开放。</p>"}, "元旦照常开放。"),
    "WordPress": ({"link": "/a/1", "content": {"rendered": "<p>元旦照常开放。</p>\n"}}, "元旦照常开放。"),
    "text with nowhere else to look": ({"id": 1, "content": "元旦照常开放。"}, "元旦照常开放。"),
    "text beside a link may be an excerpt": ({"url": "/a/1", "content": "元旦照常开放。"}, None),
    "cut short": ({"id": 1, "content": "<p>元旦照常……</p>"}, None),
    "a summary": ({"id": 1, "summary": "元旦照常开放。"}, None),
}


@pytest.mark.parametrize(("values", "body"), BODIES.values(), ids=BODIES)
def test_a_row_that_carries_its_article(values, body):
    (row,) = read([{"title": ONE} | values]).items
    assert (row.content and extract.article(row.content, row.url).body) == body


@pytest.mark.parametrize(("depth", "code"), [(5, "page.not_a_list"), (6, "page.limit"), (200_000, "page.limit")])
def test_nesting_is_limited(depth, code):
    with pytest.raises(Problem) as raised:
        read('{"a":' * depth + "1" + "}" * depth, Limits(data_depth=5))
    assert raised.value.note.code == code
