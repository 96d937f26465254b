"""A quick revisit asks for little, and misses nothing."""

import pytest
from kit import Answer, article, column, day_of, home, layout, listing, titles

MENU = (("/news/", "工作动态"), ("/notice/", "通知公告"), ("/about.html", "联系方式"), ("/gone.html", "旧版"))
NEWS, NOTICES = list(range(120, 100, -1)), list(range(212, 200, -1))


def library(news=NEWS, menu=MENU):
    pages = column(news) | column(NOTICES, "/notice/", "通知公告")
    return pages | {"/": home(menu=menu), "/about.html": layout("<p>电话见门口告示。</p>")}


def with_total(numbers):
    total = f'<div class="pager">共{len(numbers)}条 '
    return library() | {path: page.replace('<div class="pager">', total) for path, page in column(numbers).items()}


def columns(report):
    return [(found.name, found.pages, found.held, found.listed, found.note) for found in report.columns]


def test_an_unchanged_site_costs_a_request_a_column_and_its_report_is_the_same(crawler, serve):
    site = serve(with_total(NEWS) | {"/news/101.html": Answer("", 404)})
    first = crawler(site, quick=True)
    for _ in range(2):
        again = crawler(site, quick=True)
        assert sorted(site.asked()) == ["/", "/news/", "/notice/", "/robots.txt"]
        assert (again.outcome, sorted(columns(again))[0]) == ("nothing_new", ("工作动态", 4, 19, 20, None))
        assert (sorted(columns(again)), again.missed) == (sorted(columns(first)), first.missed)


CHANGES = {
    "new rows over several pages": (library, NEWS, [*range(132, 120, -1), *NEWS]),
    "a new row under a pinned one": (library, [101, *NEWS[:-1]], [101, 121, *NEWS[:-1]]),
    "a whole page of pinned rows": (library, [*NEWS[-5:], *NEWS[:-5]], [*NEWS[-5:], 121, *NEWS[:-5]]),
    "a back-dated row on the last page": (with_total, NEWS, [*NEWS[:-1], 90, 101]),
    "a list that runs from old to new": (library, NEWS[::-1][:-2], NEWS[::-1]),
}


@pytest.mark.parametrize(("build", "before", "after"), CHANGES.values(), ids=CHANGES)
def test_what_is_new_is_found(crawler, serve, build, before, after):
    site = serve(build(before))
    crawler(site)
    site.pages = build(after)
    report = crawler(site, quick=True)
    assert crawler.titles() == titles(after + NOTICES)
    assert {found.name: found.held for found in report.columns} == {"工作动态": len(after), "通知公告": 12}
    assert site.asked("/notice/") == ["/notice/"]


def test_new_columns_are_found_on_the_home_page_and_on_a_hub(crawler, serve):
    def hub(*folders):
        return layout("".join(f'<p><a href="/{folder}/">{folder}专区</a></p>' for folder in folders))

    site = serve(library(menu=(*MENU, ("/hub/", "特色"))) | {"/hub/": hub("a")} | column([302, 301], "/a/", "专区甲"))
    crawler(site)
    site.pages |= {"/hub/": hub("a", "b"), "/": home(menu=(*MENU, ("/hub/", "特色"), ("/c/", "专区丙")))}
    site.pages |= column([402, 401], "/b/", "专区乙") | column(range(507, 500, -1), "/c/", "专区丙")
    assert crawler(site, quick=True).new == 9


def test_a_column_that_broke_off_is_finished(crawler, serve):
    site = serve(library())
    crawler(site)
    grown = [*range(135, 120, -1), *NEWS]
    site.pages = library(grown) | {"/news/list_2.html": Answer("", 500)}
    assert crawler(site, quick=True).outcome == "incomplete"
    site.pages = library(grown)
    assert crawler(site, quick=True).outcome == "complete"
    assert crawler.titles() == titles(grown + NOTICES)


def test_a_capped_or_dated_first_run_is_no_whole_reading(crawler, serve):
    site = serve(library())
    crawler(site, max_pages=9, quick=True)
    crawler(site, since=day_of(118), quick=True)
    crawler(site, quick=True)
    assert crawler.titles() == titles(NEWS + NOTICES)


def test_every_page_is_read_again_after_a_while(crawler, serve):
    site = serve(library())
    crawler(site)
    site.pages |= {"/news/list_4.html": listing([105, 104, 103, 90, 102, 101]), "/news/90.html": article(90)}
    assert crawler(site, quick=True).new == 0
    crawler.limit(days_between_full_reads=0)
    assert crawler(site, quick=True).new == 1


def test_a_column_whose_history_is_cut_is_still_called_so(crawler, serve):
    pages = {path: page.replace("共20条", "共90条") for path, page in with_total(NEWS).items()}
    site = serve(pages | {"/news/list_4.html": pages["/news/list_4.html"].replace("共90条", "共90条 第4/4页")})
    first = crawler(site)
    again = crawler(site, quick=True)
    assert (again.outcome, sorted(columns(again))) == (first.outcome, sorted(columns(first)))
    assert (sorted(columns(again))[0][-1].code, site.asked("/news/")) == ("run.column_short", ["/news/"])
