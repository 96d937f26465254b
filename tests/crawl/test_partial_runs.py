"""Runs that read a part of a source: some columns or kinds, the failed pages, the recent articles."""

from datetime import date

import pytest
from kit import Answer, article, column, day_of, home, layout, plain_site, redirect, text_of, title_of, titles

from caifeng.crawl.options import Settings
from caifeng.store.reextraction import reextract

MENU = {"menu": (("/news/", "工作动态"), ("/notice/", "通知公告"))}
NOTICE = "<p>活动时间：2025年5月10日14:30</p><p>活动地点：三楼报告厅</p><p>主讲人：张三</p>"
SEVEN = range(101, 108)


def two_columns():
    notices = column(range(207, 200, -1), "/notice/", "通知公告", **MENU)
    return {"/": home(**MENU), **column(reversed(SEVEN), **MENU), **notices}


def codes(report):
    return [note.code for note in report.notes]


def test_only_the_ticked_columns_are_read_until_the_ticks_change(crawler, serve):
    site = serve(two_columns())
    report = crawler(site, columns=[f"{site.url}notice/"])
    assert (crawler.titles(), site.asked("/news/")) == (titles(range(201, 208)), [])
    assert (report.outcome, [found.name for found in report.columns]) == ("complete", ["通知公告"])
    crawler(site, columns=[f"{site.url}news/"], recheck=True)
    assert (len(crawler.titles()), site.asked("/notice/")) == (14, [])


def test_a_ticked_column_is_followed_when_it_moves_and_named_when_it_is_gone(crawler, serve):
    site = serve(two_columns() | {"/old/": redirect("/notice/")})
    report = crawler(site, columns=[f"{site.url}old/", f"{site.url}gone/"])
    assert (report.outcome, report.held) == ("gaps", 7)
    assert [note.values["url"] for note in report.notes if note.code == "run.column_lost"] == [f"{site.url}gone/"]


def test_kinds_are_kept_as_chosen_and_none_that_is_held_is_lost(crawler, serve):
    site = serve(plain_site(2) | {"/news/102.html": article(102, "讲座预告：看懂一张老地图", NOTICE)})

    def held():
        return crawler.records().count(), crawler.records("activity").count()

    assert (crawler(site, kinds=["activity"]).new, held()) == (1, (0, 1))
    crawler(site)
    assert (held(), site.asked(".html")) == ((2, 1), [])
    crawler(site, kinds=["news"], recheck=True)
    assert held() == (2, 1)


def test_the_command_takes_a_column_by_its_path_and_a_kind(caifeng, serve):
    site = serve(two_columns() | {"/notice/207.html": article(207, "讲座预告：看懂一张老地图", NOTICE)})
    got = caifeng.crawl(site, "--column", "/notice/", "--kind", "activity", "--quick")
    assert (got.code, [record["place"] for record in got.records], site.asked("/news/")) == (0, ["三楼报告厅"], [])
    refused = caifeng.run("crawl", site.url, "--column", "通知", "-o", "a.csv")
    assert (refused.returncode, "caifeng probe" in refused.stderr) == (2, True)


def test_retry_fetches_what_failed_and_what_that_leads_to(crawler, serve):
    down = {path: Answer("", 500) for path in ("/news/list_2.html", "/notice/207.html")}
    site = serve(two_columns() | down)
    crawler(site)
    site.pages = two_columns() | {"/notice/207.html": down["/notice/207.html"]}
    report = crawler(site, retry=True)
    assert set(site.asked()) == {"/robots.txt", *down, "/news/101.html", "/news/102.html"}
    assert (report.outcome, report.new, len(report.missed)) == ("incomplete", 2, 1)
    site.pages = two_columns()
    report = crawler(site, retry=True)
    assert site.asked() == ["/robots.txt", "/notice/207.html"]
    assert (report.outcome, [(found.held, found.note) for found in report.columns]) == ("complete", [(7, None)] * 2)


def test_retry_of_a_site_that_was_down_reads_all_of_it(crawler, serve):
    site = serve({"/": Answer("", 500)})
    crawler(site)
    site.pages = plain_site()
    assert crawler(site, retry=True).new == 7


def days_back_to(number):
    return (date.today() - day_of(number)).days + 1


def test_a_recheck_spends_its_budget_on_recent_articles_in_turn(crawler, serve):
    def dated(number):
        tag = f'"{number}"'
        answer = Answer(article(number), headers={"ETag": tag})
        return lambda asked: Answer(status=304) if asked.headers.get("if-none-match") == tag else answer

    numbers = [107, 106, 105, 104, 20]
    site = serve({"/": home(), **column(numbers)} | {f"/news/{n}.html": dated(n) for n in numbers})
    crawler(site)
    site.pages["/news/104.html"] = article(104, body="<p>本文内容已经更正，请以此为准。</p>")
    for asked, outcome in (([107, 106, 105], "nothing_new"), ([104, 107, 106], "complete")):
        report = crawler(site, recheck=True, recheck_days=days_back_to(100), max_pages=3)
        assert site.asked()[1:] == [f"/news/{number}.html" for number in asked]
        assert all("if-none-match" in request.headers for request in site.log[1:])
        assert (report.outcome, report.waiting, report.notes[-1].values["count"]) == (outcome, 0, 3)
    assert crawler(site, recheck=True, recheck_days=0).outcome == "nothing_new"


def test_a_quick_revisit_can_recheck_too_and_the_budget_does_not_cap_it(crawler, serve):
    site = serve(plain_site(7))
    crawler(site)
    site.pages = plain_site(12)
    report = crawler(site, quick=True, recheck=True, recheck_days=days_back_to(100), max_pages=1)
    assert (report.outcome, report.new, report.waiting) == ("complete", 5, 0)
    assert (site.asked("107.html"), site.asked("106.html")) == (["/news/107.html"], [])


ANSWERS = {
    "404": (Answer("", 404), True),
    "410": (Answer("", 410), True),
    "a deleted page": (layout("<p>该文章已被删除。</p>", "提示信息"), True),
    "403": (Answer("", 403), False),
    "500": (Answer("文章不存在", 500), False),
    "a challenge sent as 404": (Answer("<title>安全验证</title><p>请完成验证</p>", 404), False),
    "a system error": ("<title>系统错误</title><p>系统错误</p>", False),
    "sent to the home page": (redirect("/"), False),
}


@pytest.mark.parametrize(("answer", "is_withdrawn"), ANSWERS.values(), ids=ANSWERS)
def test_a_withdrawn_article_keeps_its_record_with_a_flag_until_it_returns(crawler, serve, answer, is_withdrawn):
    site = serve(plain_site(2))
    crawler(site)
    record = crawler.records().filter(title=title_of(101)).values_list("id", "body", "flags")
    pk = record.get()[0]
    for page, flags in ((answer, ["withdrawn"] * is_withdrawn), (article(101), [])):
        site.pages["/news/101.html"] = page
        report = crawler(site, recheck=True, recheck_days=days_back_to(100))
        assert record.get() == (pk, text_of(101), flags)
        assert ("run.withdrawn" in codes(report)) == bool(flags)


def test_the_flag_outlasts_a_reextraction_and_a_server_error(crawler, serve):
    site = serve(plain_site(2))
    crawler(site)
    for status in (404, 500):
        site.pages["/news/101.html"] = Answer("", status)
        crawler(site, recheck=True)
    reextract(crawler.source, Settings())
    assert crawler.records().get(title=title_of(101)).flags == ["withdrawn"]


def test_a_site_that_answers_404_to_everything_has_withdrawn_nothing(crawler, serve):
    site = serve(plain_site(3))
    crawler(site)
    site.pages = {}
    report = crawler(site, recheck=True, recheck_days=days_back_to(100))
    assert report.outcome == "unreachable", (report, site.asked())
    assert [record.flags for record in crawler.records()] == [[], [], []]


def test_an_article_that_is_published_again_elsewhere_is_no_copy_of_its_withdrawn_self(crawler, serve):
    site = serve(plain_site(2))
    crawler(site)
    site.pages["/news/again.html"] = site.pages.pop("/news/101.html")
    crawler(site, recheck=True)
    site.pages["/news/"] = site.pages["/news/"].replace("101.html", "again.html")
    crawler(site)
    found = crawler.records().filter(title=title_of(101)).order_by("id").values_list("url", "flags")
    assert list(found) == [(f"{site.url}news/101.html", ["withdrawn"]), (f"{site.url}news/again.html", [])]
