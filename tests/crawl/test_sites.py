"""What a crawl takes from sites of different shapes. One command reads them all, side by side."""

from contextlib import ExitStack
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from kit import (
    Answer,
    Caifeng,
    Site,
    article,
    column,
    day_of,
    home,
    layout,
    listing,
    plain_site,
    redirect,
    row,
    text_of,
    title_of,
    titles,
)

TWO_COLUMNS = {"menu": (("/news/", "工作动态"), ("/notice/", "通知公告"))}
SLOGAN = "关注我们的微信公众号，每天获取最新的馆藏推荐与读者服务信息"


def two_columns():
    notices = column(range(203, 200, -1), "/notice/", "通知公告", **TWO_COLUMNS)
    return {"/": home(**TWO_COLUMNS), **column(range(107, 100, -1), **TWO_COLUMNS), **notices}


def many_addresses():
    rows = [
        101,
        row(101, "/print.php?id=101"),
        row(101, "/news/101.html?utm_source=list#top"),
        row(102, "/go/102"),
        102,
    ]
    extra = {"/print.php": article(101), "/go/102": redirect("/news/102.html")}
    return plain_site(2) | extra | {"/news/": listing(rows)}


def chain():
    """Articles that only their neighbours link to, in a chain longer than the hop limit."""
    pages = {
        f"/news/{n}.html": article(n, after=f'<p>下一篇：<a href="{n - 1}.html">{title_of(n - 1)}</a></p>')
        for n in range(102, 131)
    }
    return plain_site(1) | pages | {"/news/": listing([130, 129])}


def with_template():
    pages = {f"/news/{n}.html": article(n, body=f"<p>{text_of(n)}</p><p>{SLOGAN}</p>") for n in range(101, 131)}
    return plain_site(30) | pages


def not_articles():
    menu = (("/news/", "工作动态"), ("/login.html", "登录"), ("/old.html", "旧版"), ("/find.html", "检索"))
    form = '<h1>用户登录</h1><form><input name="user"><input type="password" name="p"><button>登录</button></form>'
    return plain_site(3) | {
        "/": home(menu=menu),
        "/login.html": layout(form, "用户登录"),
        "/old.html": "<title>404 页面不存在</title><h1>对不起，您访问的页面不存在</h1>",
        "/find.html": layout('<form><input name="q"><button>检索</button></form>', "检索"),
    }


def in_gbk():
    def gbk(markup):
        return markup.replace("utf-8", "gb2312").encode("gbk")

    menu = {"menu": (("/list.asp?name=动态", "工作动态"),)}
    pages = {f"/news/{n}.html": gbk(article(n, **menu)) for n in (101, 102)}
    return pages | {
        "/": gbk(home(**menu)),
        f"/list.asp?name={quote('动态', encoding='gbk')}": gbk(listing([102, 101], **menu)),
    }


def endless():
    def calendar(asked):
        return layout(f'<a href="/day?n={int(asked.values["n"]) + 1}">后一天</a>', "日历")

    def same_rows(asked):
        return listing([101, 102], f'<a href="/news/?page={int(asked.values.get("page", 1)) + 1}">下一页</a>')

    menu = (("/news/", "工作动态"), ("/day?n=1", "日历"), ("/a/", "目录"))
    return plain_site(2) | {
        "/": home(menu=menu),
        "/day": calendar,
        "/news/": same_rows,
        "*": layout('<a href="a/">目录</a>'),
    }


def portal():
    pages = two_columns()
    front = home(**TWO_COLUMNS).replace('href="/"', 'href="/portal/index.html"')
    return pages | {"/portal/index.html": front, "/": Answer("Not found", 404)}


SITES = {
    "whole": (two_columns, ""),
    "column": (two_columns, "notice/"),
    "article": (two_columns, "news/103.html"),
    "bare": (plain_site, None),
    "portal": (portal, "portal/index.html"),
    "addresses": (many_addresses, ""),
    "chain": (chain, ""),
    "template": (with_template, ""),
    "not_articles": (not_articles, ""),
    "gbk": (in_gbk, ""),
    "endless": (endless, ""),
    "dead": (lambda: plain_site(2) | {"/news/": listing([104, 103, 102, 101]), "/news/103.html": redirect("/")}, ""),
    "outside": (lambda: plain_site(2), ""),
    "elsewhere": (lambda: {"/story.html": article(300)}, False),
    "undated": (lambda: plain_site(2) | {"/news/101.html": article(101).replace(f"发布时间：{day_of(101)}", "")}, ""),
}


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    with ExitStack() as stack:
        sites = {name: stack.enter_context(Site(pages())) for name, (pages, _) in SITES.items()}
        sites["outside"].pages["/news/"] = listing([row(300, f"{sites['elsewhere'].url}story.html"), 102, 101])
        starts = [
            site.origin.removeprefix("http://") if path is None else site.url + path
            for (_, path), site in zip(SITES.values(), sites.values(), strict=True)
            if path is not False
        ]
        yield SimpleNamespace(**sites, got=Caifeng(tmp_path_factory.mktemp("sites")).crawl(*starts))


def test_a_home_page_gives_every_article_with_its_values(web):
    news = {record["title"]: record for record in web.got.of(web.whole)}
    assert sorted(news) == titles([*range(101, 108), 201, 202, 203])
    record = news[title_of(202)]
    assert (record["published"], record["credit"], record["body"]) == ("2025-07-22", "办公室", text_of(202))
    assert (record["column"], record["source"]) == ("通知公告", "虚构市图书馆")


def test_the_report_names_the_columns_and_its_counts_add_up(web):
    report = web.got.report(web.whole)
    assert [(c["name"], c["pages"], c["held"]) for c in report["columns"]] == [("工作动态", 2, 7), ("通知公告", 1, 3)]
    assert (report["outcome"], report["new"], report["held"], report["missed"]) == ("complete", 10, 10, [])
    for report in web.got.reports.values():
        assert report["pages"] == sum(
            report[state] for state in ("stored", "unchanged", "skipped", "failed", "waiting")
        )


def test_no_page_is_fetched_twice(web):
    assert len(web.whole.asked()) == len(set(web.whole.asked()))


def test_a_column_address_stays_in_that_column(web):
    assert web.got.titles(web.column) == titles([201, 202, 203])
    assert web.column.asked("/news/") == []


def test_an_article_address_gives_that_article(web):
    assert web.got.titles(web.article) == titles([103])


def test_a_bare_domain_works(web):
    assert web.got.titles(web.bare) == titles(range(101, 108))


def test_a_home_page_in_a_folder_still_means_its_whole_site(web):
    assert len(web.got.of(web.portal)) == 10


def test_one_record_an_article_whichever_addresses_lead_to_it(web):
    assert web.got.titles(web.addresses) == titles([101, 102])
    assert web.addresses.asked("utm_source") == []


def test_a_chain_of_neighbours_is_followed_to_its_end(web):
    assert web.got.titles(web.chain) == titles(range(101, 131))


def test_what_repeats_on_every_page_is_stripped_from_the_first_article_too(web):
    assert {record["title"]: record["body"] for record in web.got.of(web.template)} == {
        title_of(n): text_of(n) for n in range(101, 131)
    }


def test_home_list_login_and_error_pages_are_no_records(web):
    assert web.got.titles(web.not_articles) == titles([101, 102, 103])
    assert web.got.report(web.not_articles)["outcome"] == "complete"


def test_a_chinese_query_is_sent_in_the_page_s_encoding(web):
    assert web.got.titles(web.gbk) == titles([101, 102])


def test_endless_links_end_at_their_limits(web):
    assert len(web.endless.asked("/day")) == 20
    assert len(web.endless.asked("/news/?page=")) == 3
    assert web.endless.asked("/a/") == ["/a/", "/a/a/"]
    traps = {page["reason"]["values"]["name"] for page in web.got.report(web.endless)["missed"]}
    assert traps == {"hops", "segment_repeats"}
    assert web.got.report(web.endless)["complete"]


def test_dead_links_are_reported_and_leave_the_run_complete(web):
    assert web.got.missed(web.dead) == {"/news/104.html": "page.dead", "/news/103.html": "page.error_page"}
    assert web.got.report(web.dead)["outcome"] == "complete"
    assert f"{web.dead.url}news/104.html  The link is dead (HTTP 404)." in web.got.done.stdout


def test_a_row_that_leads_to_another_site_is_kept_from_the_row(web):
    [record] = web.got.of(web.elsewhere)
    assert (record["title"], record["published"], record["flags"]) == (title_of(300), str(day_of(300)), ["row_only"])
    assert web.elsewhere.asked() == []


def test_the_row_supplies_a_date_that_the_page_lacks(web):
    [record] = [record for record in web.got.of(web.undated) if record["title"] == title_of(101)]
    assert record["published"] == str(day_of(101))
    assert [found["where"] for found in record["evidence"] if found["field"] == "published"] == ["row"]
