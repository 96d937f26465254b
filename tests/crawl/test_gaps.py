"""Awkward sites: nothing is missed without a word, doubled, or followed for ever."""

from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from kit import (
    Answer,
    Caifeng,
    Site,
    article,
    column,
    home,
    layout,
    listing,
    plain_site,
    redirect,
    row,
    text_of,
    titles,
)

SEVEN = range(101, 108)
TWO = {"menu": (("/news/", "工作动态"), ("/notice/", "通知公告"))}
LOGIN = layout('<h1>用户登录</h1><form><input name="u"><input type="password" name="p"></form>', "用户登录")
BUSY = "<title>系统繁忙</title><p>系统繁忙，请稍后再试</p>"


def with_menu(href, label, pages):
    return plain_site() | {"/": home(menu=(("/news/", "工作动态"), (href, label)))} | pages


def with_after(after):
    return plain_site() | {f"/news/{n}.html": article(n, after=after.format(n=n)) for n in SEVEN}


def facets(asked):
    links = "".join(f'<a href="{asked.target}&f{index}=1">筛选{index}</a>' for index in range(6))
    return listing([107, 106, 105], name="检索").replace('<div class="pager">', f"<div>{links}</div><div>")


def empty_day(asked):
    number = int(asked.values["d"])
    return article(
        number, f"第{number}天活动安排", "<p>当日暂无活动，欢迎改日再来。</p>", f'<a href="?d={number + 1}">后一天</a>'
    )


def print_view(asked):
    number = int(asked.values["id"])
    return article(number, body=f"<p>{text_of(number)}</p><p>本页由虚构市图书馆网站生成，仅供参考。</p>")


def small_ids():
    pages = {
        f"/news/{n}.html": article(n, after=f'<a href="{n + 1}.html">下一页</a>' * (n < 14)) for n in range(11, 15)
    }
    return {"/": home(), "/news/": listing([11, 12, 13])} | pages


def closed_column():
    closed = column(range(230, 200, -1), "/notice/", "通知公告", size=30) | {
        f"/notice/{n}.html": Answer("", 403) for n in range(201, 231)
    }
    return plain_site() | closed | {"/": home(menu=TWO["menu"][::-1])}


def first_page(rows, pager=""):
    return plain_site() | {"/news/": listing(rows, pager)}


MORE = '<a href="list_2.html">下一页</a>'
# The pages, the articles that they give, the outcome, and the reasons for what was missed.
CASES = {
    "the next article is no second page": (small_ids(), range(11, 15), "complete", set()),
    "a malformed link": (with_menu("http://www..图书馆.example/", "友情链接", {}), SEVEN, "complete", set()),
    "a print view": (
        with_after('<a href="/print?id={n}">打印本页</a>') | {"/print": print_view},
        SEVEN,
        "complete",
        set(),
    ),
    "facets": (with_menu("/find?q=1", "检索", {"/find": facets}), SEVEN, "complete", set()),
    "a calendar's empty days": (with_menu("/day?d=1", "日历", {"/day": empty_day}), SEVEN, "complete", set()),
    "a back office": (with_menu("/oa/", "办公平台", {"/oa/": Answer("", 403)}), SEVEN, "complete", {"page.closed"}),
    "a column behind a login": (
        with_menu("/notice/", "通知公告", {"/notice/": LOGIN}),
        SEVEN,
        "incomplete",
        {"page.login"},
    ),
    "a closed column": (closed_column(), SEVEN, "blocked", {"page.forbidden"}),
    "a busy page": (plain_site() | {"/news/101.html": BUSY}, SEVEN[1:], "incomplete", {"page.busy"}),
    "a dead second page": (first_page(SEVEN[2:], '<a href="gone.html">下一页</a>'), SEVEN[2:], "gaps", {"page.dead"}),
    "a row sent back to its list": (
        plain_site() | {"/news/101.html": redirect("/news/")},
        SEVEN[1:],
        "complete",
        {"page.error_page"},
    ),
    "a row sent to sign in": (
        plain_site() | {"/news/101.html": redirect("http://id.example/cas/login")},
        SEVEN[1:],
        "incomplete",
        {"page.login"},
    ),
    "a row with a blank page": (
        plain_site() | {"/news/101.html": "<html><body></body></html>"},
        SEVEN,
        "gaps",
        {"page.no_article"},
    ),
}


def section():
    notices = column([202, 201], "/news/notice/", "通知公告")
    menu = {"menu": (("/news/work/", "工作动态"), ("/news/notice/", "通知公告"), ("/other/", "其他"))}
    return (
        notices
        | column([102, 101], "/news/work/", **menu)
        | column([301], "/other/")
        | {"/news/": redirect("/news/work/")}
    )


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    with ExitStack() as stack:
        sites = {name: stack.enter_context(Site(case[0])) for name, case in CASES.items()}
        redirected = stack.enter_context(Site(section()))
        at_root = stack.enter_context(Site(plain_site() | {"/list.html": listing([102, 101], name="通知公告")}))
        starts = (*sites.values(), f"{redirected.url}news/", f"{at_root.url}list.html")
        got = Caifeng(tmp_path_factory.mktemp("gaps")).crawl(*starts, "--no-browser")
        yield SimpleNamespace(sites=sites, redirected=redirected, at_root=at_root, got=got)


@pytest.mark.parametrize("name", CASES)
def test_what_is_collected_and_what_the_report_says(web, name):
    site, (_, numbers, outcome, reasons) = web.sites[name], CASES[name]
    assert web.got.titles(site) == titles(numbers)
    assert (web.got.report(site)["outcome"], set(web.got.missed(site).values())) == (outcome, reasons)
    assert len(site.log) < 60


def test_a_section_that_redirects_to_its_first_column_keeps_its_others(web):
    assert web.got.titles(web.redirected) == titles([101, 102, 201, 202])


def test_a_column_in_the_root_folder_is_not_the_whole_site(web):
    assert web.got.titles(web.at_root) == titles([101, 102])


def test_what_changes_between_runs_is_noticed(caifeng, serve):
    lone = serve(
        with_menu("/notice/", "通知公告", {"/notice/": redirect("/notice/201.html"), "/notice/201.html": article(201)})
    )
    emptied = serve({"/": home(**TWO), **column([102, 101]), **column([202, 201], "/notice/", "通知公告")})
    shared = serve(first_page([101, row(300, "https://mp.weixin.qq.com/s?__biz=a&mid=1&idx=1&sn=b&chksm=1")]))
    caifeng.crawl(lone, emptied, shared)
    lone.pages |= column([203, 202, 201], "/notice/", "通知公告")
    emptied.pages["/notice/"] = listing([], name="通知公告")
    shared.pages["/news/"] = shared.pages["/news/"].replace("chksm=1", "chksm=2&scene=21")
    got = caifeng.crawl(lone, emptied, shared)
    assert got.titles(lone) == titles([*SEVEN, 201, 202, 203])
    assert [(found["name"], found["held"]) for found in got.report(lone)["columns"]] == [
        ("工作动态", 7),
        ("通知公告", 3),
    ]
    assert (got.report(emptied)["outcome"], got.missed(emptied)) == ("gaps", {"/notice/": "page.emptied"})
    assert (got.report(shared)["outcome"], got.report(shared)["held"]) == ("nothing_new", 2)


def test_a_run_that_is_carried_on_finds_what_was_published_meanwhile(caifeng, serve):
    site = serve(plain_site(20))
    caifeng.crawl(site, "--max-pages", 16)
    site.pages = plain_site(27)
    assert caifeng.crawl(site).titles() == titles(range(101, 128))
