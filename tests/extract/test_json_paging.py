"""Whatever its way of paging, a list is read to its end and no further than it takes to know that."""

import json
from dataclasses import replace

import pytest

from caifeng.extract.json_lists import Recipe, first_step, read_json_step
from caifeng.messages import word
from caifeng.records import Problem

BASE = "https://lib.example/news/"
ROWS = [{"id": n, "title": f"第{n}期读书会活动通知", "createTime": "2026-01-05"} for n in range(21)]
PAGES = [ROWS[:10], ROWS[10:20], ROWS[20:]]


def read(reply, step):
    step = replace(step, state=json.loads(json.dumps(step.state)))
    return read_json_step(json.dumps(reply).encode(), step)


def written(step):
    return step.url.removeprefix("https://lib.example") + ("" if step.body is None else f" {step.body}")


def counted(_page):
    return {"total": 21}


def silent(_page):
    return {}


def cursors(page):
    return {"next_cursor": ["b", "c", None][page]}


def links(page):
    return {"count": 21, "next": [*(f"http://10.0.0.5/l?after={mark}" for mark in "bc"), None][page]}


def spring(page):
    return {"totalElements": 21, "number": page, "first": page == 0, "last": page == 2}


USUAL = "/l?pageNum={0}&page={0}&pageNo={0}&pageIndex={0}&currentPage={0}&current={0}"
# The first request, what each reply says beside its rows, and the second and third requests.
WALKS = {
    "query": ("/l?type=1&pageNum=1&q=%CD%A8", counted, "/l?type=1&pageNum={}&q=%CD%A8", (2, 3)),
    "from zero": ("/l?page=0", counted, "/l?page={}", (1, 2)),
    "no total": ("/l?p=1", silent, "/l?p={}", (2, 3)),
    "page count": ("/l?cpage=1", lambda page: {"pageCount": 3}, "/l?cpage={}", (2, 3)),
    "offset": ("/l?offset=0&limit=10", counted, "/l?offset={}&limit=10", (10, 20)),
    "a capped size": ("/l?start=0&length=50", counted, "/l?start={}&length=50", (10, 20)),
    "brackets": ("/l?page%5Bnumber%5D=1", counted, "/l?page%5Bnumber%5D={}", (2, 3)),
    "named in the path": ("/l/7/page/1", counted, "/l/7/page/{}", (2, 3)),
    "before its size in the path": ("/l/1/1/10", silent, "/l/1/{}/10", (2, 3)),
    "a column's number is no page": (
        "/column/1",
        lambda page: {"total": 21, "skip": page * 10},
        "/column/1?skip={}",
        (10, 20),
    ),
    "in a file's name": ("/l/list_1.json", counted, "/l/list_{}.json", (2, 3)),
    "form": ("/l op=news&pageIndex=1", counted, "/l op=news&pageIndex={}", (2, 3)),
    "base64": ("/l type=eHc%3D&page=MQ%3D%3D", counted, "/l type=eHc%3D&page={}%3D%3D", ("Mg", "Mw")),
    "nested JSON": ('/l {"page":{"current":1,"size":10}}', counted, '/l {{"page":{{"current":{},"size":10}}}}', (2, 3)),
    "JSON text": ('/l {"pageNo":"1"}', counted, '/l {{"pageNo":"{}"}}', (2, 3)),
    "JSON in a query": ("/l?j=%7B%22pageNo%22%3A1%7D", counted, "/l?j=%7B%22pageNo%22%3A{}%7D", (2, 3)),
    "template": ("/l/{page}/x", counted, "/l/{}/x", (2, 3)),
    "template of rows": ('/l {"at":{offset}}', counted, '/l {{"at":{}}}', (10, 20)),
    "next link on an inner host": ("/l?kind=1", links, "/l?kind=1&after={}", "bc"),
    "cursor": ("/l", cursors, "/l?cursor={}", "bc"),
    "guessed from the reply": ("/l", lambda page: {"total": 21, "pageNum": page + 1}, USUAL, (2, 3)),
    "guessed for Spring": ("/l", spring, "/l?page={}", (1, 2)),
    "guessed offset": ("/l", lambda page: {"total": 21, "skip": page * 10}, "/l?skip={}", (10, 20)),
    "WordPress": ("/wp-json/wp/v2/posts", silent, "/wp-json/wp/v2/posts?page={}", (2, 3)),
}


@pytest.mark.parametrize(("first", "envelope", "form", "values"), WALKS.values(), ids=WALKS)
def test_three_pages_take_three_requests(first, envelope, form, values):
    step, sent, rows = first_step(Recipe.stated(*first.split(" ")), BASE), [], []
    for number, page in enumerate(PAGES):
        sent.append(written(step))
        listing = read({"list": page} | envelope(number), step)
        step, rows = listing.step, rows + listing.items
    assert sent[1:] == [form.format(value) for value in values]
    assert (step, len({row.url for row in rows})) == (None, 21)


def by_number(request):
    return int(request.rpartition("=")[2])


SERVERS = {
    "page 0 is page 1": ("/l?page=0", lambda n: {"total": 21, "rows": PAGES[max(n - 1, 0)]}),
    "page 1 is the second": ("/l?page={page}", lambda n: {"content": PAGES[n]} | spring(n)),
    "a pinned row on each page": (
        "/l?page=1",
        lambda n: {"total": 21, "rows": [ROWS[0], *ROWS[n * 5 - 4 : n * 5 + 1]]},
    ),
    "page 1 is the second, unsaid": ("/l?page={page}", lambda n: {"total": 21, "rows": ROWS[n * 10 :][:10]}),
    "copied from page 2": ("/l?page=2", lambda n: {"total": 21, "rows": PAGES[n - 1]}),
    "null after the end": ("/l?page=1", lambda n: {"code": 0, "data": ROWS[n * 7 - 7 : n * 7] or None}),
    "the last page for ever": ("/l?page=1", lambda n: ROWS[min(n, 3) * 7 - 7 :][:7]),
    "a total of this page alone": ("/l?page=1", lambda n: {"count": len(PAGES[n - 1]), "rows": PAGES[n - 1]}),
}


@pytest.mark.parametrize(("first", "server"), SERVERS.values(), ids=SERVERS)
def test_awkward_servers_give_every_row(first, server):
    step, urls = first_step(Recipe.stated(first), BASE), set()
    while step:
        assert step.number <= 5
        listing = read(server(by_number(step.url)), step)
        step, urls = listing.step, urls | {row.url for row in listing.items}
    assert len(urls) == 21


def test_a_failure_on_a_later_page_is_not_the_end_of_the_list():
    step = read({"total": 21, "data": PAGES[0]}, first_step(Recipe("/l?page=1"), BASE)).step
    with pytest.raises(Problem):
        read({"code": 500, "data": None}, step)


def test_two_lists_posted_to_one_address_differ():
    news, events = (first_step(Recipe.stated("/api", f"op={name}&page={{page}}"), BASE) for name in ("news", "events"))
    assert news.name != events.name
    assert news.headers["Content-Type"].startswith("application/x-www-form-urlencoded")


def test_a_recipe_survives_being_saved():
    recipe = Recipe("/l", "p=1", "/d/{id}", "/#/{id}", {"Accept": "*/*"}, ("data", "list"), "form.p")
    assert Recipe.from_data(json.loads(json.dumps(recipe.to_data()))) == recipe


MISTAKES = {
    "words": ({"list_url": "新闻列表"}, "bad_address"),
    "another scheme": ({"list_url": "ftp://lib.example/l"}, "bad_address"),
    "an open brace": ({"list_url": "/l?page={page"}, "bad_braces"),
    "a misspelt counter": ({"list_url": "/l?page={pgae}"}, "unknown_placeholder"),
    "broken JSON": ({"list_url": "/l", "body": '{"page": {page},}'}, "bad_body"),
    "no id": ({"list_url": "/l", "detail": "/d?id=5"}, "no_placeholder"),
    "doubled braces": ({"list_url": "/l", "display": "/d/{{id}}"}, "bad_braces"),
}


@pytest.mark.parametrize(("settings", "code"), MISTAKES.values(), ids=MISTAKES)
def test_a_bad_template_is_named(settings, code):
    with pytest.raises(Problem) as raised:
        Recipe.stated(**settings)
    assert raised.value.note.code == f"json_list.{code}"
    assert all(list(settings.values())[-1] in word(raised.value.note, language) for language in ("zh", "en"))
