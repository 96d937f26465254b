"""Every pager that needs no browser, each in several markups. One command reads all the sites, side by side."""

import json
from contextlib import ExitStack
from functools import partial
from itertools import count
from types import SimpleNamespace
from urllib.parse import parse_qsl

import pytest
from kit import Answer, Caifeng, Site, article, as_json, day_of, layout, text_of, title_of, titles

SIZE = 4
TOTAL = 13  # so that the last page has one row
LAST = 4
PAGES = range(1, LAST + 1)
REFUSED = Answer("Bad request", 500)
MARKUPS = {
    "ul": ('<ul class="list">{}</ul>', '<li><a href="{href}">{title}</a><span>{day}</span></li>'),
    "table": ("<table>{}</table>", '<tr><td>·</td><td><a href="{href}">{title}</a></td><td>[{day}]</td></tr>'),
    "cards": (
        '<div class="cards">{}</div>',
        '<div class="card"><a href="{href}"><img src="/i.jpg"></a><h3><a href="{href}">{title}</a></h3>'
        "<p>{text}</p><time>{day}</time></div>",
    ),
}


class Column:
    """A column's articles, newest first, in one markup. The tables are in GBK."""

    def __init__(self, markup):
        self.holder, self.item = MARKUPS[markup]
        self.encoding = "gbk" if markup == "table" else "utf-8"
        self.numbers = list(range(1000 + TOTAL, 1000, -1))

    def items(self, start, end, folder="/info/"):
        return [
            self.item.format(href=f"{folder}{n}.html", title=title_of(n), day=day_of(n - 1000), text=text_of(n))
            for n in self.numbers[start:end]
        ]

    def bare_rows(self, page, folder="/info/"):
        return "".join(self.items((page - 1) * SIZE, page * SIZE, folder))

    def rows(self, page, folder="/info/"):
        return self.holder.format(self.bare_rows(page, folder))

    def page(self, content):
        trail = '<div class="position">当前位置：<a href="/">首页</a> &gt; 工作动态</div>'
        return layout(trail + content, "工作动态").replace("utf-8", self.encoding).encode(self.encoding)

    def paged(self, page, pager, folder="/info/"):
        return self.page(f'{self.rows(page, folder)}<div class="fy">{pager}</div>')

    def posted(self, asked):
        return dict(parse_qsl(asked.body.decode(), keep_blank_values=True, encoding=self.encoding))


def script(source):
    return f"<script>{source}</script>"


def link(page, href, label="下一页"):
    return f'<a href="{href}">{label}</a>' if page < LAST else label


def static(column, name, pager):
    return {"/news/" + (name(n) if n > 1 else ""): column.paged(n, pager(n)) for n in PAGES}


def by_query(column, key, pager):
    def answer(asked):
        page = int(asked.values.get(key, 1))
        return column.paged(page, pager(page))

    return {"/news/": answer}


def trs(column):
    return static(
        column, lambda n: f"index_{n - 1}.html", lambda n: script(f'createPageHTML(4,{n - 1},"index","html")')
    )


def trs_variables(column):
    return static(column, lambda n: f"index_{n - 1}.html", lambda n: script(f"var currentPage={n - 1};var countPage=4"))


def ucap(column, total=TOTAL):
    call = "createPageHTML('page_div', 4, {}, 'list', 'shtml', {});"
    return static(column, "list_{}.shtml".format, lambda n: script(call.format(n, total)))


def vsb(column):
    """Numbered backwards, so a new page of articles moves every later page's address."""

    def answer(page, _asked):
        last = -(-len(column.numbers) // SIZE)
        page = page if page == 1 else last + 1 + page
        following = f"{'' if page == 1 else '../'}tzgg/{last - page}.htm"
        turn = f'<span class="p_next"><a href="{following}">下页</a></span>'
        turn = turn if page < last else '<span class="p_next_d">下页</span>'
        folder = "../info/" if page == 1 else "../../info/"
        return column.paged(page, f"共{len(column.numbers)}条 {page}/{last} {turn}", folder)

    return {"/news/": partial(answer, 1)} | {f"/news/tzgg/{n}.htm": partial(answer, -n) for n in PAGES}


def webplus(column):
    def pager(n):
        turn = f"/news/list{n + 1}.htm" if n < LAST else "javascript:void(0);"
        return (
            f'总共 <em class="all_count">{TOTAL}</em> 记录 <a class="next" href="{turn}">下一页&gt;&gt;</a>'
            f' 页码 <em class="curr_page">{n}</em>/<em class="all_pages">{LAST}</em>'
        )

    return static(column, "list{}.htm".format, pager)


def webplus_query(column):
    def answer(asked):
        form = column.posted(asked)
        if (form["siteId"], form["columnId"]) != ("3", "88"):
            return REFUSED
        start = (int(form["pageIndex"]) - 1) * int(form["rows"])
        numbers = column.numbers[start : start + int(form["rows"])]
        data = [{"title": title_of(n), "url": f"/info/{n}.html", "publishTime": str(day_of(n - 1000))} for n in numbers]
        return as_json({"status": 1, "total": TOTAL, "data": data})

    source = 'var api = "/_wp3services/generalQuery?queryObj=articles", siteId = 3, columnId = "88"; draw()'
    return {"/news/": column.page(column.holder.format("") + script(source)), "/_wp3services/generalQuery": answer}


def dedecms(column):
    def pager(n):
        numbers = (f"<li class=thisclass>{k}" if k == n else f"<li><a href=list_7_{k}.html>{k}</a>" for k in PAGES)
        turn = link(n, f"list_7_{n + 1}.html")
        return f"<ul>{''.join(numbers)}<li>{turn}<li>共 <strong>4</strong>页<strong>{TOTAL}</strong>条</ul>"

    return static(column, "list_7_{}.html".format, pager) | {"/news/list_7_1.html": column.paged(1, pager(1))}


def onclick(column):
    button = "<span onclick=\"location.href='p{}.html'\">下一页</span>"
    return static(column, "p{}.html".format, lambda n: button.format(n + 1) if n < LAST else "下一页")


def page_function(column):
    source = script("function turn(n) { var url = '?cpage=' + n; window.location.href = url; }")
    return by_query(column, "cpage", lambda n: source + link(n, f"javascript:turn({n + 1})"))


def options(page, value):
    return "".join(f'<option value="{value(k)}"{" selected" * (k == page)}>第{k}页</option>' for k in PAGES)


def select_of_addresses(column):
    return static(column, "p{}.html".format, lambda n: f"<select>{options(n, 'p{}.html'.format)}</select>")


def select_of_numbers(column):
    select = "<select onchange=\"location='?pg='+this.options[this.selectedIndex].value\">{}</select>"
    return by_query(column, "pg", lambda n: select.format(options(n, str)))


def path_number(column):
    return static(column, "page/{}".format, lambda n: link(n, f"/news/page/{n + 1}", "Next"))


def query_number(column):
    def pager(n):
        return " ".join(f"<b>{k}</b>" if k == n else f'<a href="?pageIndex={k}">{k}</a>' for k in PAGES)

    return by_query(column, "pageIndex", pager)


def unseen_pager(page):
    return f"共{TOTAL}条 第{page}/{LAST}页 " + link(page, f"javascript:turn({page + 1})")


def guessed_query(column):
    return by_query(column, "page", unseen_pager)


def guessed_query_from_zero(column):
    def answer(asked):
        page = int(asked.values.get("page", 0)) + 1
        return column.paged(page, unseen_pager(page))

    return {"/news/": answer}


def guessed_path(column):
    return static(column, "index_{}.html".format, unseen_pager)


def scripted_rows(column):
    column.item = column.item.replace("{href}", "javascript:view({href})")
    source = script("var root = '/info/'; function view(id) { window.open(root + id + '.html', '_blank') }")
    pages = static(column, "p{}.html".format, lambda n: source + link(n, f"p{n + 1}.html"))
    return {path: page.replace(b"view(/info/", b"view(").replace(b".html)", b")") for path, page in pages.items()}


def web_forms(column, pager, asked_page):
    """Each view state is good for one post, from the session that it was given to."""
    issued, serial = {}, count()

    def answer(asked):
        page, form = 1, column.posted(asked)
        if asked.body:
            state = form.get("__VIEWSTATE")
            is_own = asked.headers.get("cookie") == "session=s1" and form.get("__EVENTVALIDATION") == f"v{state}"
            if state not in issued or not is_own or form.get("column") != "工作动态" or "search" in form:
                return REFUSED
            page = asked_page(form, issued.pop(state))
        issued[state := f"/wE+{next(serial)}=="] = page
        fields = {"__EVENTTARGET": "", "__VIEWSTATE": state, "__EVENTVALIDATION": f"v{state}", "column": "工作动态"}
        hidden = "".join(f'<input type="hidden" name="{name}" value="{value}">' for name, value in fields.items())
        search = '<input name="words"><input type="submit" name="search" value="搜索">'
        content = f'<form method="post" action="./">{hidden}{search}{column.rows(page)}<div>{pager(page)}</div></form>'
        return Answer(column.page(content), headers={} if asked.body else {"Set-Cookie": "session=s1; path=/"})

    return {"/news/": answer}


def postback(target, argument, label):
    return f"<a href=\"javascript:__doPostBack('{target}','{argument}')\">{label}</a>"


def aspnetpager(column):
    def pager(n):
        turn = postback("ctl00$Pager", n + 1, "下一页") if n < LAST else '<a disabled="disabled">下一页</a>'
        return f"共{TOTAL}条 {postback('ctl00$Pager', 1, '首页')} {turn}"

    return web_forms(column, pager, lambda form, _: int(form["__EVENTARGUMENT"]))


def gridview(column):
    """Two numbers at a time, and dots for the rest."""

    def pager(n):
        labels = {1: 1, 2: 2, 3: "..."} if n < 3 else {2: "...", 3: 3, 4: 4}
        cells = (f"<span>{k}</span>" if k == n else postback("Grid", f"Page${k}", labels[k]) for k in labels)
        return "<table><tr><td>" + "<td>".join(cells) + "</table>"

    return web_forms(column, pager, lambda form, _: int(form["__EVENTARGUMENT"].removeprefix("Page$")))


def gridview_next(column):
    def pager(n):
        return postback("Grid", "Page$Prev", "&lt;") * (n > 1) + postback("Grid", "Page$Next", "&gt;") * (n < LAST)

    return web_forms(column, pager, lambda form, n: n + {"Page$Next": 1, "Page$Prev": -1}[form["__EVENTARGUMENT"]])


def link_button(column):
    """It is still live on the last page."""
    pager = postback("lbBack", "", "上一页") + postback("lbOn", "", "下一页")
    return web_forms(column, lambda _: pager, lambda form, n: min(n + (form["__EVENTTARGET"] == "lbOn"), LAST))


def submit_button(column):
    buttons = '<input type="submit" name="back" value="上一页"><input type="submit" name="on" value="下一页"{}>'
    return web_forms(
        column, lambda n: buttons.format(" disabled" * (n == LAST)), lambda form, n: n + (form["on"] == "下一页")
    )


def image_button(column):
    button = '<input type="image" name="ibNext" id="ibNext" src="/r.gif">'
    return web_forms(column, lambda n: f"第{n}/{LAST}页 {button}", lambda form, n: n + ("ibNext.x" in form))


def page_form(column, method):
    def answer(asked):
        values = column.posted(asked) if method == "post" else asked.values
        page = int(values.get("at", 1))
        if page > 1 and values["cat"] != "7":
            return REFUSED
        return column.paged(
            page,
            f'<form name="turner" method="{method}"><input type="hidden" name="cat" value="7">'
            f'<input type="hidden" name="at" value="{page}"></form>共{TOTAL}条 '
            + link(page, f"javascript:goPage({page + 1})")
            + script("function goPage(n) { document.turner.at.value = n; document.turner.submit(); }"),
        )

    return {"/news/": answer}


def datastore(column, start, end, following=""):
    records = "".join(f"<record><![CDATA[{item}]]></record>" for item in column.items(start, end, "../info/"))
    group = f'<nextgroup><![CDATA[<a href="{following}"></a>]]></nextgroup>' if following else ""
    return f"<datastore><totalrecord>{TOTAL}</totalrecord>{group}<recordset>{records}</recordset></datastore>"


def embedded(column, following=""):
    store = datastore(column, 0, SIZE, following).replace(f"<totalrecord>{TOTAL}</totalrecord>", "")
    return f'<div id="55"><script type="text/xml">{store}</script></div>'


def jpage_groups(column, repeats):
    proxy = "/module/web/jpage/dataproxy.jsp"
    batch = (proxy + "?page={}&appid=1&unitid=55&webname=%25E9%25A6%2586").format

    def answer(asked):
        page = int(asked.values["page"])
        start = (page - repeats) * SIZE
        store = datastore(column, start, start + SIZE, batch(page + 1))
        return Answer(store, type="text/xml") if asked.target == batch(page) else REFUSED

    return {"/news/": column.page(embedded(column, batch(1))), proxy: answer}


def record_range(column, asked):
    return datastore(column, int(asked.values["startrecord"]) - 1, int(asked.values["endrecord"]))


def jpage_posts(column):
    def answer(asked):
        form = dict(parse_qsl(asked.body.decode()))
        is_whole = form == {"col": "1", "path": "/", "columnid": "9", "unitid": "55", "webname": "虚构市图书馆"}
        return Answer(record_range(column, asked), type="text/xml") if is_whole else REFUSED

    proxy = "/module/jslib/jquery/jpage/dataproxy.jsp"
    source = (
        "var param_55 = {col:1,path:'/',columnid:9,unitid:'55',webname:'虚构市图书馆'};"
        f"$('#55').jpage({{totalRecord:{TOTAL},perPage:2,proxyUrl:'{proxy}',ajaxParam:param_55}});"
    )
    return {"/news/": column.page(embedded(column) + script(source)), proxy: answer}


def truecms(column):
    def answer(asked):
        reply = f"{asked.values['callback']}({json.dumps({'result': record_range(column, asked)})})"
        return Answer(reply, type="text/javascript") if asked.values["columnId"] == "0c-4f" else REFUSED

    proxy = "/truecms/messageController/getMessage.do"
    source = f"$('#box').jpage({{totalRecord:{TOTAL},perPage:2,proxyUrl:'{proxy}',ajaxParam:{{columnId:'0c-4f'}}}})"
    first = f'<div id="initData" style="display:none">{column.rows(1)}</div><div id="box"></div>'
    return {"/news/": column.page(first + script(source)), proxy: answer}


def jpaas(column):
    def answer(asked):
        if (asked.values["tagId"], asked.values["parseType"]) != ("当前栏目列表", "bulidstatic"):
            return REFUSED
        page = json.loads(asked.values.get("paramJson", '{"pageNo": 1}'))["pageNo"]
        pager = f'<div class="pagination" rows="{SIZE}" count="{TOTAL}" pageNo="{page}"></div>'
        return as_json({"success": True, "code": "200", "data": {"html": column.rows(page, "../info/") + pager}})

    api = "/api-gateway/jpaas-publish-server/front/page/build/unit"
    units = (
        f"<script url=\"{api}\" queryData=\"{{'parseType':'bulidstatic','tagId':'{tag}','pageId':'a1'}}\"></script>"
        for tag in ("当前栏目列表", "二维码")
    )
    return {"/news/": column.page("".join(units)), api: answer}


def fragments(column):
    return {"/ajax/more": lambda asked: column.bare_rows(int(asked.values["page"]))}


def load_more_button(column):
    return {"/news/": column.paged(1, '<button data-url="/ajax/more?page=2">加载更多</button>')} | fragments(column)


def load_more_script(column):
    source = "var page = 1; $('#more').click(function () { page++; $.get('/ajax/more', {page: page}, append) })"
    return {"/news/": column.paged(1, f'<button id="more">加载更多</button>{script(source)}')} | fragments(column)


# Each site, and whether it states its total.
PAGERS = {
    "TRS": (trs, False),
    "TRS variables": (trs_variables, False),
    "UCAP": (ucap, True),
    "VSB": (vsb, True),
    "WebPlus": (webplus, True),
    "WebPlus query": (webplus_query, True),
    "DedeCMS": (dedecms, True),
    "onclick": (onclick, False),
    "page function": (page_function, False),
    "select of addresses": (select_of_addresses, False),
    "select of numbers": (select_of_numbers, False),
    "path number": (path_number, False),
    "query number": (query_number, False),
    "guessed query": (guessed_query, True),
    "guessed query from 0": (guessed_query_from_zero, True),
    "guessed path": (guessed_path, True),
    "scripted rows": (scripted_rows, False),
    "AspNetPager": (aspnetpager, True),
    "GridView numbers": (gridview, False),
    "GridView next": (gridview_next, False),
    "LinkButton": (link_button, False),
    "submit button": (submit_button, False),
    "image button": (image_button, False),
    "form by POST": (partial(page_form, method="post"), True),
    "form by GET": (partial(page_form, method="get"), True),
    "jpage groups": (partial(jpage_groups, repeats=False), True),
    "jpage groups from the start": (partial(jpage_groups, repeats=True), True),
    "jpage posts": (jpage_posts, True),
    "TrueCMS": (truecms, True),
    "jpaas": (jpaas, True),
    "load more button": (load_more_button, False),
    "load more script": (load_more_script, False),
}
# Each site, the rows within reach, the total that it states, and the column's note.
SHORTFALLS = {
    "guess repeats page 1": (lambda column: {"/news/": column.paged(1, unseen_pager(1))}, SIZE, TOTAL, "column_cut"),
    "static history ends early": (partial(ucap, total=480), TOTAL, 480, "column_short"),
    "postback is ignored": (
        lambda column: web_forms(column, lambda _: "第1/4页" + postback("Pager", 2, "下一页"), lambda *_: 1),
        SIZE,
        None,
        "column_cut",
    ),
    "batches are refused": (
        lambda column: jpage_posts(column) | {"/module/jslib/jquery/jpage/dataproxy.jsp": "<p>参数错误</p>"},
        SIZE,
        TOTAL,
        "column_broken",
    ),
}
GROWN = range(1001 + TOTAL, 1001 + TOTAL + SIZE)
in_each_markup = pytest.mark.parametrize("markup", MARKUPS)


def articles(numbers):
    return {f"/info/{n}.html": article(n).replace(str(day_of(n)), str(day_of(n - 1000))) for n in numbers}


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    builders = {name: case[0] for name, case in (PAGERS | SHORTFALLS).items()} | {"growing": vsb}
    columns = {(name, markup): Column(markup) for name in builders for markup in MARKUPS}
    caifeng = Caifeng(tmp_path_factory.mktemp("pagers"))
    with ExitStack() as stack:
        sites = {
            key: stack.enter_context(Site(builders[key[0]](column) | articles([*column.numbers, *GROWN])))
            for key, column in columns.items()
        }
        addresses = [f"{site.url}news/" for site in sites.values()]
        first = caifeng.crawl(*addresses, "--no-browser")
        for markup in MARKUPS:
            columns["growing", markup].numbers[:0] = reversed(GROWN)
        yield SimpleNamespace(sites=sites, first=first, second=caifeng.crawl(*addresses, "--no-browser"))


def counts(crawled, site):
    columns = crawled.report(site)["columns"]
    return [(column["name"], column["listed"], column["held"], column["note"]) for column in columns]


@in_each_markup
@pytest.mark.parametrize("name", PAGERS)
def test_every_article_is_collected_and_fetched_once_in_two_runs(web, name, markup):
    site, numbers = web.sites[name, markup], range(1001, 1001 + TOTAL)
    assert web.first.titles(site) == web.second.titles(site) == titles(numbers)
    assert sorted(site.asked("/info/")) == [f"/info/{n}.html" for n in numbers]


@in_each_markup
@pytest.mark.parametrize("name", PAGERS)
def test_the_report_says_what_a_column_lists_and_holds(web, name, markup):
    site, listed = web.sites[name, markup], TOTAL if PAGERS[name][1] else None
    assert counts(web.first, site) == counts(web.second, site) == [("工作动态", listed, TOTAL, None)]
    assert [run.report(site)["outcome"] for run in (web.first, web.second)] == ["complete", "nothing_new"]


@in_each_markup
@pytest.mark.parametrize("name", SHORTFALLS)
def test_a_shortfall_is_named(web, name, markup):
    site, (_, held, listed, note) = web.sites[name, markup], SHORTFALLS[name]
    [column] = web.first.report(site)["columns"]
    assert (column["listed"], column["held"], column["note"]["code"]) == (listed, held, f"run.{note}")
    assert len(web.first.of(site)) == len(site.asked("/info/")) == held


@in_each_markup
def test_pages_that_move_as_the_site_grows_are_found_afresh(web, markup):
    site, numbers = web.sites["growing", markup], range(1001, GROWN.stop)
    assert web.second.titles(site) == titles(numbers)
    assert len(site.asked("/info/")) == len(numbers)
    assert counts(web.second, site) == [("工作动态", len(numbers), len(numbers), None)]
