"""Recipes are learned from what a browser saw."""

import json

import pytest

from caifeng.extract.json_lists import Recipe, SeenCall, learn_detail, learn_recipe
from caifeng.records import Row

SITE = "https://lib.example"
ROWS = [
    {"id": n, "contentId": f"c{n}x9f3a", "type": 1, "title": f"第{n}期读书会活动通知", "createTime": "2026-01-05"}
    for n in range(1, 7)
]
OTHERS = [{"id": n, "title": f"最受欢迎的第{n}种图书", "createTime": "2026-01-05"} for n in range(9)]
TEXT = " ".join(row["title"] for row in ROWS[:3] + OTHERS)


def seen(request, reply, headers=None):
    path, _, body = request.partition(" ")
    return SeenCall(SITE + path, body or None, headers or {}, json.dumps(reply).encode())


def page(request, number=0, **envelope):
    return seen(request, {"data": {"list": ROWS[number * 3 :][:3], "total": 6} | envelope})


def shown(form="/news/#", rows=ROWS[:3]):
    return [Row(SITE + form.format(**row), row["title"]) for row in rows]


NOISE = [
    SeenCall(f"{SITE}/ping", None, {}, b"ok"),
    seen("/menu", [{"id": 1, "name": "首页"}, {"id": 2, "name": "读书会"}]),
    seen("/books", {"data": OTHERS}),
]
REQUESTS = {
    "one page": ([page("/l?pageNum=1")], "/l?pageNum=1", None),
    "cache busters": ([page("/l?t=2&_=1767576600000&page=1&r=0.123456789")], "/l?t=2&page=1", None),
    "the later page first": ([page("/l?page=1", 1), page("/l?page=0")], "/l?page=0", None),
    "no number on page one": ([page("/l?c=5"), page("/l?c=5&page=2", 1)], "/l?c=5&page=1", None),
    "no number on page zero": ([page("/l"), page("/l?page=1", 1)], "/l?page=0", None),
    "only a later page": ([page('/l {"offset":30}')], '/l {"offset":0}', None),
    "an odd name": ([page("/l lm=4&ym=1"), page("/l lm=4&ym=2", 1)], "/l lm=4&ym=1", "form.ym"),
    "another category is no page": ([page("/l?typeId=1"), page("/l?typeId=2", 1)], "/l?typeId=1", None),
}


@pytest.mark.parametrize("rows", [shown(), []], ids=["rows shown", "only text"])
@pytest.mark.parametrize(("calls", "request_", "parameter"), REQUESTS.values(), ids=REQUESTS)
def test_the_first_request(calls, request_, parameter, rows):
    recipe = learn_recipe(NOISE + calls, rows, TEXT)
    assert (f"{recipe.url} {recipe.body or ''}".strip(), recipe.page) == (SITE + request_, parameter)


DISPLAYS = {
    "path": "/news/{id}.html",
    "hash route": "/#/detail/{id}",
    "an id that equals another parameter": "/show?id={id}&type=1",
    "another key": "/user_activityDetail/{contentId}",
    "two keys": "/a/{contentId}/{id}",
}


@pytest.mark.parametrize("form", DISPLAYS.values(), ids=DISPLAYS)
def test_the_display_template(form):
    assert learn_recipe([page("/l")], shown(form), TEXT).display == SITE + form


@pytest.mark.parametrize("form", ["/news/#", "/202601/t20260105_{id}.html"])
def test_links_that_give_no_template(form):
    assert learn_recipe([page("/l")], shown(form), TEXT).display is None


def test_only_harmless_headers_are_kept():
    headers = {"content-type": "application/json", "cookie": "a=b", "authorization": "Bearer x"}
    assert learn_recipe([seen("/l {}", ROWS[:3], headers)], [], TEXT).headers == {"content-type": "application/json"}


def test_a_list_that_no_call_carried():
    assert learn_recipe(NOISE, shown(), TEXT) is None
    assert learn_recipe([page("/l")], [], "网站维护中") is None


ARTICLE = {"data": ROWS[1] | {"content": "<p>本期共读《乡土中国》。</p>"}}
OPENINGS = {
    "by id": ([seen("/api/get?id=2&_=1767576600000", ARTICLE)], "/#/d/2", "/api/get?id={id}", "/#/d/{id}"),
    "by another key": ([seen("/api/c2x9f3a", ARTICLE)], "/d/c2x9f3a", "/api/{contentId}", "/d/{contentId}"),
    "after the list": ([page("/l?page=2"), seen("/api/2", ARTICLE)], "/#/d/2", "/api/{id}", "/#/d/{id}"),
    "not the counter": ([seen("/hit/2", {"data": 5}), seen("/api/2", ARTICLE)], "/news/", "/api/{id}", None),
    "a POST can't be an address": ([seen("/api id=2", ARTICLE)], "/#/d/2", None, "/#/d/{id}"),
    "a page from the server": ([], "/d/2.html", None, "/d/{id}.html"),
}


@pytest.mark.parametrize(("calls", "opened", "detail", "display"), OPENINGS.values(), ids=OPENINGS)
def test_opening_a_row(calls, opened, detail, display):
    row = Row(f"{SITE}/news/#/id=2", ROWS[1]["title"])
    recipe = learn_detail(Recipe(f"{SITE}/l"), row, SITE + opened, NOISE + calls)
    assert (recipe.detail, recipe.display) == (detail and SITE + detail, display and SITE + display)
