from kit import article, column, day_of, home, listing, plain_site, redirect, row, text_of, titles

MENU = {"menu": (("/news/", "工作动态"), ("/party/", "党建专栏"))}


def two_columns():
    party = column([202, 201], "/party/", "党建专栏", **MENU)
    return {"/": home(**MENU), **column([103, 102, 101], **MENU), **party}


def test_since_skips_old_rows_and_stops_paging_but_not_at_a_pinned_or_late_row(caifeng, serve):
    # An old row is pinned on top, and a new one is out of order on the third page, after a page of old ones.
    site = serve({"/": home(), **column([1, 140, 139, 138, 137, *range(30, 25, -1), 136, *range(25, 1, -1)])})
    got = caifeng.crawl(site, "--since", day_of(100).strftime("%Y年%m月%d日"))
    assert (got.code, got.titles()) == (0, titles(range(136, 141)))
    assert site.asked("/news/30.html") == site.asked("list_6") == []
    assert len(caifeng.crawl(site).of()) == 35


def test_max_pages_leaves_the_run_incomplete_and_the_same_command_carries_on(caifeng, serve):
    site = serve(plain_site(7))
    first = caifeng.crawl(site, "--max-pages", 6)
    assert (first.code, first.report(site)["outcome"], len(first.of())) == (1, "incomplete", 4)
    assert "--max-pages 6" in first.done.stdout
    second = caifeng.crawl(site, "--max-pages", 6)
    assert (second.code, second.titles()) == (0, titles(range(101, 108)))
    assert len(site.asked(".html")) == 8


def test_depth_counts_clicks_and_not_paging(caifeng, serve):
    pages = plain_site(7) | {
        "/news/101.html": article(101, after='<a href="/news/50.html">旧闻</a>'),
        "/news/50.html": article(50),
    }
    assert caifeng.crawl(serve(pages), "--depth", 2).titles() == titles(range(101, 108))


def test_exclude_leaves_pages_alone_and_include_takes_a_column_by_name(caifeng, serve):
    excluded, included = serve(two_columns()), serve(two_columns())
    assert caifeng.crawl(excluded, "--exclude", "/party/", "--exclude", "news/*3.html").titles() == titles([101, 102])
    assert excluded.asked("/party/") == []
    assert caifeng.crawl(included, "--include", "党建").titles() == titles([201, 202])
    assert included.asked("/news/1") == []


def test_exclude_holds_behind_a_redirect_hides_no_login_and_can_be_taken_back(caifeng, serve):
    moved = {"/news/103.html": redirect("/party/103.html"), "/party/103.html": article(103)}
    site = serve(plain_site(3) | moved | {"/news/102.html": redirect("/login")})
    got = caifeng.crawl(site, "--exclude", "/party/", "--exclude", "login")
    assert (got.titles(), site.asked("/party/"), site.asked("/login")) == (titles([101]), [], [])
    assert [page["url"] for page in got.report(site)["missed"]] == [f"{site.url}news/102.html"]
    site.pages["/news/102.html"] = article(102)
    assert caifeng.crawl(site).titles() == titles([101, 102, 103])


def test_outside_fetches_the_rows_article_and_nothing_more_of_that_site(caifeng, serve):
    other = serve(plain_site(3))
    site = serve(plain_site(2) | {"/news/": listing([row(103, f"{other.url}news/103.html"), 102, 101])})
    assert caifeng.crawl(site).of(other)[0]["body"] == ""
    [record] = caifeng.crawl(site, "--outside").of(other)
    assert (record["body"], record["flags"]) == (text_of(103), [])
    assert other.asked() == ["/robots.txt", "/news/103.html"]
