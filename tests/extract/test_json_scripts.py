"""Calls and data are read from a page's scripts without running them."""

import json
from datetime import date

import pytest

from caifeng import extract
from caifeng.extract.json_lists import (
    embedded_article,
    embedded_listing,
    first_step,
    scripted_details,
    scripted_recipes,
)
from caifeng.extract.page import ParsedPage

SITE = "https://lib.example"


def page(script, markup=""):
    return ParsedPage(f"{markup}<script>{script}</script>", f"{SITE}/news/")


def requests(parsed):
    steps = [first_step(recipe, parsed.url) for recipe in scripted_recipes(parsed)]
    return [f"{step.url.removeprefix(SITE)} {step.body or ''}".strip() for step in steps]


CALLS = {
    "ajax": (
        "$.ajax({url:'/api/list', type:'POST', data:{cid:5, pageNum:n}, success(r){}})",
        "/api/list cid=5&pageNum=1",
    ),
    "get": ("$.get('list.do?page=' + page + '&size=10', function (r) {})", "/news/list.do?page=1&size=10"),
    "getJSON": ("var cid = '12'\nvar ctx = ''\n$.getJSON(ctx + '/api/news', {cid: cid}, draw)", "/api/news?cid=12"),
    "post": ("$.post('/h.ashx', {action: 'getList', page: 1}, r => {})", "/h.ashx action=getList&page=1"),
    "arguments": ("function load(c, n) { $.get('/l?c=' + c + '&page=' + n) } load(5, 1)", "/l?c=5&page=1"),
    "an object in a variable": ("var q = {page: 1, c: 5}; $.ajax({url: '/l', data: q})", "/l?page=1&c=5"),
    "a hidden input": ("$.get('/l', {c: $('#column').val(), keyword: kw(), page: 1})", "/l?c=9&keyword=&page=1"),
    "fetch": ("let page = 1; fetch(`/api/news/${page}?t=${Date.now()}`).then(r => r.json())", "/api/news/1"),
    "fetch JSON": ("fetch('/l', {method: 'POST', body: JSON.stringify({page, c: 5})})", '/l {"page":1,"c":5}'),
    "stringified variable": ("var q = {page: 1}; $.post('/l', JSON.stringify(q), draw)", '/l {"page":1}'),
    "axios": ("axios.get('/l', {params: {pageNo: this.pageNo}})", "/l?pageNo=1"),
    "Vue": (
        "new Vue({data() { return {q: {c: 5, page: 1}} }, created() { axios.post('/l', this.q) }})",
        '/l {"c":5,"page":1}',
    ),
    "layui": ("table.render({elem: '#t', url: '/l', where: {c: 5}})", "/l?page=1&limit=10&c=5"),
    "a list of reviews": ("$.get('/review/list?page=1')", "/review/list?page=1"),
    "an unknown filter": ("$.get('/api/list?c=' + getQuery('c'))", None),
    "commented out": ("// $.get('/api/list?page=1')", None),
    "login": ("$.post('/user/login', {page: 1})", None),
    "delete": ("$.get('/news/deleteList?page=1')", None),
    "DELETE": ("fetch('/news/list', {method: 'DELETE'})", None),
    "vote": ("$.post('/list.ashx', {action: 'vote'})", None),
    "count": ("$.get('/news/count?page=1')", None),
    "add": ("$.post('/readingList/add', {})", None),
    "a menu": ("$.get('/menu/list')", None),
    "unclear": ("$.post('/api/news', {})", None),
}


@pytest.mark.parametrize(("script", "request_"), CALLS.values(), ids=CALLS)
def test_list_calls(script, request_):
    assert requests(page(script, '<input id="column" value="9">')) == ([request_] if request_ else [])


DETAILS = {
    "in the query": ("fetch('/api/detail?id=' + getQuery('id'))", "/api/detail?id=104"),
    "in the path": ("axios.get(`/api/activity/${this.id}`)", "/api/activity/104"),
    "by an operation": ("$.get('/h.ashx', {action: 'getNews', id: id})", "/h.ashx?action=getNews&id=104"),
    "for a purpose": ("$.get('/a/getEventDetailForSignup?id=' + id)", "/a/getEventDetailForSignup?id=104"),
    "a counter": ("$.get('/news/addHit?id=' + id)", None),
    "an operation that acts": ("$.get('/news.ashx?action=delete&id=' + id)", None),
    "a POST": ("$.post('/api/detail', {id: id})", None),
    "a second unknown": ("$.get('/api/detail', {id: id, user: me()})", None),
}


@pytest.mark.parametrize("address", ["/show.html?id=104", "/show/104.html"])
@pytest.mark.parametrize(("script", "call"), DETAILS.values(), ids=DETAILS)
def test_detail_calls(script, call, address):
    assert scripted_details(ParsedPage(f"<script>{script}</script>", SITE + address)) == ([SITE + call] if call else [])


LINKS = {
    "concatenation": (
        """h += '<a href="/d.html?id=' + list[i].id + '">' + list[i].title + '</a>'""",
        "/d.html?id={id}",
    ),
    "template literal": ('rows.map(x => `<li><a href="/d/${x.newsId}">${x.title}</a></li>`)', "/d/{newsId}"),
    "nested literal": ('h = `<ul>${rows.map(x => `<a href="/d/${x.id}">${x.title}</a>`).join("")}</ul>`', "/d/{id}"),
    "property": ("a.href = '#/d/' + item.id", "#/d/{id}"),
    "the row's own link": ("""h += '<a href="' + item.url + '">'""", None),
    "the row's category": ("""h += '<a href="/c/' + item.categoryId + '">'""", None),
    "a pager": ("""h += '<a href="?page=' + i + '">'""", None),
}


@pytest.mark.parametrize(("script", "display"), LINKS.values(), ids=LINKS)
def test_display_templates(script, display):
    (recipe,) = scripted_recipes(page(f"$.get('/l?page=1', function (r) {{ {script} }})"))
    assert recipe.display == display


def test_a_ucap_column():
    (request,) = requests(page("", f'<meta name="channelId" content="{"a1" * 16}">'))
    assert request.startswith(f"/common/search/{'a1' * 16}?")


ONE, TWO = "关于元旦期间开放时间的通知", "古籍修复技艺展今日开幕"
ROWS = [{"title": title, "url": f"/a/{n}", "date": "2026-01-05"} for n, title in enumerate((ONE, TWO))]
STORY = {"title": ONE, "publishTime": "2026-01-05", "content": "<p>元旦照常开放。</p>"}


def declared(data, kind="json"):
    return page("", f'<script type="application/{kind}">{json.dumps(data)}</script>')


LISTS = {
    "Next": declared({"props": {"pageProps": {"menu": [{"title": "首页", "url": "/"}], "posts": ROWS}}}),
    "state": page(f"window.__INITIAL_STATE__={json.dumps({'news': {'list': ROWS}})};(function(){{}})()"),
    "parsed": page(f"window.data = JSON.parse({json.dumps(json.dumps(ROWS))})"),
    "literal": page(
        f"var list = [{{title: '{ONE}', url: '/a/0', x: undefined}}, /* 二 */ {{title: '{TWO}', url: '/a/1',}},]"
    ),
    "ids and a template": page(
        f"var list = [{{id: 0, title: '{ONE}'}}, {{id: 1, title: '{TWO}'}}]; list.map(x => `<a href='/a/${{x.id}}'>`)"
    ),
    "Nuxt": page(
        "window.__NUXT__=(function(a,b){return {data:[{list:"
        f'[{{title:a,url:"\\u002Fa\\u002F0"}},{{title:b,url:"/a/1"}}]}}]}}}}("{ONE}","{TWO}"));'
    ),
    "Schema.org": declared(
        {"@type": "ItemList", "itemListElement": [{"@type": "ListItem", "item": row} for row in ROWS]}, "ld+json"
    ),
    "rows with their text": declared({"list": [row | {"content": STORY["content"]} for row in ROWS]}),
}


@pytest.mark.parametrize("parsed", LISTS.values(), ids=LISTS)
def test_embedded_lists(parsed):
    rows = embedded_listing(parsed).items
    assert [(row.title, row.url) for row in rows] == [(ONE, f"{SITE}/a/0"), (TWO, f"{SITE}/a/1")]
    assert embedded_article(parsed) is None


ARTICLES = {
    "Next": declared({"props": {"pageProps": {"post": STORY, "latest": ROWS}}}),
    "variable": page(f"var detail = {json.dumps(STORY)}"),
    "Schema.org": declared(
        {"@graph": [{"headline": ONE, "datePublished": "2026-01-05", "articleBody": "元旦照常开放。"}]}, "ld+json"
    ),
}


@pytest.mark.parametrize("parsed", ARTICLES.values(), ids=ARTICLES)
def test_embedded_articles(parsed):
    found = extract.article(embedded_article(parsed))
    assert (found.title, found.published, found.body) == (ONE, date(2026, 1, 5), "元旦照常开放。")
    assert embedded_listing(parsed) is None


NOTHING = {
    "settings": page("var config = {title: '市图书馆', description: '欢迎访问', api: '/api', list: []}"),
    "a carousel": page(f"var banners = {json.dumps(ROWS)}"),
    "endless brackets": page("var a = " + "[" * 5000),
}


@pytest.mark.parametrize("parsed", NOTHING.values(), ids=NOTHING)
def test_data_that_is_neither(parsed):
    assert (embedded_listing(parsed), embedded_article(parsed), scripted_recipes(parsed)) == (None, None, [])
