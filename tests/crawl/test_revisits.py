import signal
import sys

import psutil
import pytest
from kit import Answer, article, column, home, listing, plain_site, row, text_of, title_of, titles, wait_until


def articles_asked(site):
    return [target for target in site.asked("/news/") if target[6:7].isdigit()]


def values(got):
    return sorted((r["title"], r["published"], r["credit"], r["body"], r["column"]) for r in got.of())


def test_a_later_run_fetches_the_lists_and_only_what_is_new(caifeng, serve):
    site = serve(plain_site(12))
    caifeng.crawl(site)
    site.log.clear()
    again = caifeng.crawl(site)
    assert (again.code, again.report(site)["outcome"], len(again.of())) == (0, "nothing_new", 12)
    assert articles_asked(site) == []

    # The oldest row is pinned, one new row follows it, and a back-dated one lands on the last page.
    site.pages |= column([101, 113, *range(112, 102, -1), 90, 102])
    third = caifeng.crawl(site)
    assert sorted(articles_asked(site)) == ["/news/113.html", "/news/90.html"]
    assert (third.report(site)["new"], third.titles()) == (2, titles([90, *range(101, 114)]))


def test_a_304_keeps_the_record_and_still_reaches_what_was_unfinished(caifeng, serve):
    def conditional(page):
        return lambda asked: (
            Answer(status=304)
            if asked.headers.get("if-none-match") == '"v1"'
            else Answer(page, headers={"ETag": '"v1"'})
        )

    pages = {path: conditional(page) for path, page in plain_site(3).items()}
    site = serve(pages | {"/news/102.html": Answer("", 500)})
    first = caifeng.crawl(site)
    assert (first.code, first.missed(site)) == (1, {"/news/102.html": "page.server_error"})
    assert len(site.asked("102.html")) == 3

    site.pages, site.log = pages, []
    second = caifeng.crawl(site, "--recheck")
    assert (second.code, second.titles()) == (0, titles([101, 102, 103]))
    assert (second.report(site)["new"], second.report(site)["changed"]) == (1, 0)
    assert {asked.path for asked in site.log if "if-none-match" in asked.headers} == set(pages) - {"/news/102.html"}


def test_edits_are_found_and_an_error_page_never_overwrites_a_record(caifeng, serve):
    site = serve(plain_site(3))
    caifeng.crawl(site)
    site.pages["/news/"] = listing([row(103, title="更正后的标题：开放时间调整"), 102, 101])
    site.pages["/news/103.html"] = article(103, "更正后的标题：开放时间调整")
    site.pages["/news/102.html"] = article(102, body="<p>本文内容已经更正，请以此为准。</p>")
    site.pages["/news/101.html"] = "<html><head><title>系统错误</title></head><body>系统错误</body></html>"
    assert caifeng.crawl(site).report(site)["changed"] == 1  # the row shows it

    got = caifeng.crawl(site, "--recheck")
    assert {record["title"]: record["body"] for record in got.of()} == {
        "更正后的标题：开放时间调整": text_of(103),
        title_of(102): "本文内容已经更正，请以此为准。",
        title_of(101): text_of(101),
    }
    assert (got.report(site)["changed"], got.missed(site)) == (1, {"/news/101.html": "page.error_page"})


def test_a_source_that_goes_silent_is_flagged_and_keeps_its_records(caifeng, serve):
    site = serve(plain_site(2))
    caifeng.crawl(site)
    site.pages = {"/": home(menu=())}
    got = caifeng.crawl(site)
    assert (got.code, got.report(site)["outcome"], len(got.of())) == (1, "nothing_found", 2)
    assert "had articles before" in got.done.stdout


def test_kills_lose_and_double_nothing(caifeng, serve):
    site, unbroken = serve(plain_site(90)), serve(plain_site(90))
    for requests in (15, 45, 80):
        with caifeng.start("crawl", site.url, "--delay", 0.05, "-o", "out.jsonl") as process:
            wait_until(lambda requests=requests: len(set(site.asked())) >= requests)
            for victim in (*psutil.Process(process.pid).children(), process):
                victim.kill()
    resumed = caifeng.crawl(site)
    assert (resumed.code, resumed.report(site)["new"]) == (0, 90)
    assert values(resumed) == values(caifeng.crawl(unbroken))
    assert len(articles_asked(site)) < 90 + 3 * 25  # a kill costs the last second's pages, not the whole run


def test_the_child_stops_when_its_parent_is_killed(caifeng, serve):
    site = serve(plain_site(200))
    with caifeng.start("crawl", site.url, "--delay", 0.2, "-o", "out.jsonl") as process:
        wait_until(lambda: len(site.log) > 4)
        [child] = psutil.Process(process.pid).children()
        process.kill()
        wait_until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)
    assert caifeng.reports()[site.url]["outcome"] == "interrupted"
    assert len(site.log) < 100


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_writes_what_there_is_and_the_same_command_carries_on(caifeng, serve):
    site = serve(plain_site(40))
    with caifeng.start("crawl", site.url, "--delay", 0.1, "-o", "out.jsonl") as process:
        wait_until(lambda: len(site.log) > 8)
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate()
    assert (process.returncode, "Interrupted" in out) == (1, True)
    assert 0 < len(caifeng.lines("out.jsonl")) < 40
    assert caifeng.crawl(site).titles() == titles(range(101, 141))
    assert len(articles_asked(site)) <= 41


def test_two_commands_at_once_share_one_run(caifeng, serve):
    site = serve(plain_site(20))
    processes = [caifeng.start("crawl", site.url, "--delay", 0.2, "-o", f"{name}.jsonl") for name in "ab"]
    errors = [process.communicate()[1] for process in processes]
    assert [process.returncode for process in processes] == [0, 0], errors
    assert len(caifeng.lines("a.jsonl")) == len(caifeng.lines("b.jsonl")) == 20
    assert len(articles_asked(site)) == 20


def test_reextract_needs_no_network_and_applies_the_user_s_words(caifeng, serve):
    notice = "<p>活动时间：2025年5月10日14:30</p><p>碰头处：老槐树下</p><p>主讲人：张三</p>"
    site = serve(plain_site(2) | {"/news/102.html": article(102, "讲座预告：看懂一张老地图", notice)})
    assert caifeng.crawl(site).of(kind="activity")[0]["place"] is None
    site.log.clear()
    (caifeng.folder / "home/vocabulary.toml").write_text('[label]\nplace = ["碰头处"]\n', "gb18030")
    caifeng.query("UPDATE store_record SET title = 'as an older extractor read it', digest = '' WHERE kind = 'news'")
    assert "2 articles changed" in caifeng.run("reextract").stdout
    caifeng.run("export", "-o", "again.jsonl")
    records = caifeng.lines("again.jsonl")
    assert [(record["title"], record.get("place")) for record in records] == [
        ("讲座预告：看懂一张老地图", None),
        ("讲座预告：看懂一张老地图", "老槐树下"),
        (title_of(101), None),
    ]
    assert site.log == []
