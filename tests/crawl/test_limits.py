"""A crawl's limits, just under and just over. Those on a page's size, time and redirects are with its politeness."""

import gzip
import zlib
from itertools import pairwise
from threading import Event

import brotli
import pytest
from kit import Answer, article, column, home, listing, plain_site, redirect, row, titles

from caifeng.store.pages import zstd


def limits_named(report):
    reasons = [*report.notes, *(page.reason for page in report.missed)]
    return {(note.values["name"], note.values["value"]) for note in reasons if "value" in note.values}


@pytest.mark.parametrize(("hops", "is_read"), [(5, True), (6, False)])
def test_robots_is_followed_through_five_redirects(crawler, serve, hops, is_read):
    paths = ["/robots.txt", *(f"/r{hop}" for hop in range(hops))]
    moves = dict(zip(paths, map(redirect, paths[1:]), strict=False))
    site = serve(plain_site(1) | moves | {paths[-1]: "User-agent: *\nDisallow: /"})
    crawler(site)
    assert (bool(site.asked(paths[-1])), crawler.titles()) == (is_read, [] if is_read else titles([101]))


def test_in_robots_the_longest_match_wins_and_allow_wins_a_tie(crawler, serve):
    rules = "User-agent: *\nDisallow: /news/101\nAllow: /news/101\nAllow: /news/\nDisallow: /news/102"
    site = serve(plain_site(2) | {"/robots.txt": Answer(rules, type="text/plain")})
    crawler(site)
    assert site.asked(".html") == ["/news/101.html"]


def test_a_copy_of_robots_stands_in_for_a_time_only(crawler, serve):
    site = serve(plain_site(1) | {"/robots.txt": Answer("User-agent: *\nAllow: /", type="text/plain")})
    crawler(site)
    site.pages["/robots.txt"] = Answer("", 500)
    assert crawler(site).complete
    crawler.limit(robots_cache_seconds=0)
    assert (crawler(site).outcome, set(site.asked())) == ("unreachable", {"/robots.txt"})


def test_a_revisit_sends_the_date_that_the_page_gave(crawler, serve):
    modified = "Wed, 01 Apr 2026 08:00:00 GMT"
    site = serve(plain_site(1) | {"/news/101.html": Answer(article(101), headers={"Last-Modified": modified})})
    crawler(site)
    crawler(site, recheck=True)
    assert [asked.headers.get("if-modified-since") for asked in site.log if "101" in asked.path] == [modified]


@pytest.mark.parametrize(("indexes", "named"), [(3, set()), (4, {("sitemap_depth", 3)})])
def test_sitemap_indexes_go_three_deep(crawler, serve, indexes, named):
    site = serve({"/": home(menu=()), "/news/101.html": article(101, menu=())})
    paths = ["/sitemap.xml", *(f"/sitemap-{level}.xml" for level in range(indexes))]
    for path, inner in pairwise(paths):
        index = f"<sitemapindex><sitemap><loc>{site.origin}{inner}</loc></sitemap></sitemapindex>"
        site.pages[path] = Answer(index, type="text/xml")
    site.pages[paths[-1]] = Answer(f"<urlset><url><loc>{site.url}news/101.html</loc></url></urlset>", type="text/xml")
    assert (limits_named(crawler(site)), crawler.titles()) == (named, [] if named else titles([101]))


@pytest.mark.parametrize(("most", "named"), [(4, set()), (3, {("pages_per_run", 3)})])
def test_a_run_s_pages_are_limited(crawler, serve, most, named):
    crawler.limit(pages_per_run=most)
    report = crawler(serve(column([103, 102, 101])), "news/")
    assert (limits_named(report), report.complete) == (named, not named)


@pytest.mark.parametrize(("failures", "gives_up"), [(9, False), (21, True)])
def test_a_run_gives_up_after_many_failures_in_a_row(crawler, serve, failures, gives_up):
    crawler.limit(retries=0)
    numbers = range(121, 100, -1)
    failing = {f"/news/{number}.html": Answer("", 500) for number in numbers[:failures]}
    report = crawler(serve(column(numbers, size=30) | failing), "news/")
    assert ("run.gave_up" in [note.code for note in report.notes]) == gives_up


def test_a_file_that_stalls_meets_its_own_time_limit(crawler, serve):
    def stall(_asked):
        yield b"HTTP/1.1 200 OK\r\nContent-Type: application/pdf\r\n\r\n%PDF"
        ended.wait()

    ended = Event()
    crawler.limit(attachment_seconds=0.2, retries=0)
    report = crawler(serve(plain_site(2) | {"/news/": listing([row(103, "/a.pdf"), 102, 101]), "/a.pdf": stall}))
    ended.set()
    assert [(page.reason.code, page.reason.values) for page in report.missed] == [("page.timeout", {"seconds": 0.2})]


def test_a_page_s_size_is_counted_while_it_is_inflated_from_any_encoding(caifeng, serve):
    packers = {"gzip": gzip.compress, "deflate": zlib.compress, "br": brotli.compress, "zstd": zstd.compress}
    pages = plain_site(8)
    for number, (name, pack) in enumerate([*packers.items()] * 2, 101):
        page = article(number).encode().ljust(20_000 + (number > 104))
        pages[f"/news/{number}.html"] = Answer(pack(page), headers={"Content-Encoding": name})
    got = caifeng.crawl(site := serve(pages), CAIFENG_LIMIT_PAGE_BYTES="20000")
    assert (got.titles(), list(got.missed(site).values())) == (titles(range(101, 105)), ["page.limit"] * 4)
