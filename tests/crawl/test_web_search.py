"""Keywords on engines, through the real command, to records and sites to review."""

import json

import engine_kit
import pytest
from kit import Answer, article, column, home, layout, listing, plain_site, redirect, row, title_of

LOOPBACK = {"CAIFENG_INTRANET": "127.0.0.1"}
ON, OFF = (7, 14, 21), 8  # articles on 古籍修复, and one that is not


def hit(site, number):
    return f"{site.url}news/{number}.html", f"{title_of(number)[:9]}..._虚构市图书馆", "古籍修复的近况"


def find(caifeng, engines, *arguments, env=LOOPBACK):
    variables = {f"CAIFENG_{name.upper()}_URL": site.url for name, site in engines.items()}
    names = [part for name in engines for part in ("--engine", name)]
    env = {"CAIFENG_BAIDU_API_KEY": engine_kit.KEY} | variables | env
    done = caifeng.run("find", *arguments, *names, "--delay", 0, "-o", "out.jsonl", **env)
    assert "Traceback" not in done.stderr, done.stderr
    return done, caifeng.lines("out.jsonl"), list(caifeng.reports().values())[-1]


def to_review(caifeng):
    return [json.loads(line) for line in caifeng.run("review", "--json").stdout.splitlines()]


@pytest.fixture
def library(serve):
    return serve({"/": home(), **column([*ON, OFF])})


def test_five_engines_give_each_relevant_page_once_and_its_site_to_review(caifeng, serve, library):
    other, closed = serve(column([28])), serve({"*": Answer("No", 403), "/robots.txt": Answer("", 404)})
    hits = [*(hit(library, n) for n in (*ON, OFF)), hit(other, 28), hit(closed, 35), hit(library, 404)]
    names = ("searxng", "baidu_api", "baidu", "sogou", "bing")
    engines = {name: serve(getattr(engine_kit, name)(hits)) for name in names}
    done, records, report = find(caifeng, engines, "古籍修复")
    assert (done.returncode, report["outcome"]) == (0, "complete")
    assert sorted(record["title"] for record in records) == sorted(map(title_of, (*ON, 28)))
    assert {c["name"]: c["held"] for c in report["columns"]} == dict.fromkeys(
        ("SearXNG", "Baidu API", "Baidu", "Sogou", "Bing"), 4
    )
    assert {page["reason"]["code"] for page in report["missed"]} == {"page.dead", "page.hit_closed"}
    assert [len(library.asked(f"/news/{n}.html")) for n in (*ON, OFF)] == [1, 1, 1, 1]
    assert engine_kit.KEY not in repr(caifeng.query("SELECT trail FROM store_page"))
    found = to_review(caifeng)
    assert [(site["home"], site["hits"]) for site in found] == [(library.url, 3), (other.url, 1), (closed.url, 1)]
    assert found[0]["samples"][0]["snippet"] == "古籍修复的近况"

    assert caifeng.run("review", "--accept", found[0]["site"], "--reject", found[1]["site"]).returncode == 0
    scheduled = "SELECT url FROM store_source s JOIN store_schedule ON source_id = s.id"
    assert caifeng.query(scheduled) == [(library.url,)]
    before = len(library.asked("/news/7"))
    assert find(caifeng, engines, "古籍修复")[2]["outcome"] == "nothing_new"
    assert len(library.asked("/news/7")) == before
    assert [site["home"] for site in to_review(caifeng)] == [closed.url]


def test_operators_are_checked_on_the_page_whatever_the_engine_made_of_them(caifeng, serve, library):
    library.pages["/news/14.html"] = article(14, body="<p>古籍修复工作另有一个old项目，本阶段已经完成。</p>")
    elsewhere = serve(column([28]))
    engine = serve(engine_kit.searxng([*(hit(library, n) for n in ON), hit(elsewhere, 28)]))
    site = f"site:127.0.0.1:{library.server_port}"
    _, records, _ = find(caifeng, {"searxng": engine}, '"古籍修复"', "-old", site, "--since", "2025-01-10")
    assert [record["title"] for record in records] == [title_of(21)]
    assert (engine.log[0].values["q"], elsewhere.log) == (f'"古籍修复" -old {site}', [])


def test_each_failure_is_named_and_the_other_engines_still_answer(caifeng, serve, library):
    forbidden = Answer("User-agent: *\nDisallow: /", type="text/plain")
    engines = {
        "searxng": serve(engine_kit.searxng([], silent=[["google", "CAPTCHA"]])),
        "baidu_api": serve(engine_kit.baidu_api([])),
        "baidu": serve({"/robots.txt": forbidden, **engine_kit.baidu([])}),
        "sogou": serve({"/web": redirect("/antispider/?from=/web")}),
        "bing": serve(engine_kit.bing([hit(library, 7)])),
    }
    done, records, report = find(caifeng, engines, "古籍修复", env=LOOPBACK | {"CAIFENG_BAIDU_API_KEY": "wrong"})
    assert (done.returncode, len(records)) == (1, 1)
    named = {note["code"] for note in report["notes"] if note["code"].startswith("engine.")}
    assert named == {"engine.upstream", "engine.key_refused", "engine.robots", "engine.captcha"}
    assert (engines["baidu"].asked("/s?"), engines["sogou"].asked("antispider")) == ([], [])
    assert "Use SearXNG or the Baidu API" in done.stdout


def test_a_true_lack_of_results_is_no_failure_and_a_lone_block_is(caifeng, serve):
    done, _, report = find(caifeng, {"baidu": serve(engine_kit.baidu([]))}, "古籍修复")
    assert (done.returncode, report["outcome"], report["notes"][0]["code"]) == (0, "nothing_new", "engine.no_results")
    done, _, report = find(caifeng, {"sogou": serve({"/web": redirect("/antispider/")})}, "古籍修复")
    assert (done.returncode, report["outcome"]) == (1, "blocked")


def test_an_engine_on_the_intranet_opens_no_private_address_to_its_hits(caifeng, serve, library):
    _, records, report = find(caifeng, {"searxng": serve(engine_kit.searxng([hit(library, 7)]))}, "古籍修复", env={})
    assert (records, library.log, report["missed"][0]["reason"]["code"]) == ([], [], "page.refused")
    assert to_review(caifeng) == []


def test_the_links_of_a_collected_site_are_offered_but_for_badges_and_sharing(caifeng, serve):
    links = {"https://maps.example/": "虚构地图馆", "https://beian.miit.gov.cn/": "备案", "https://weibo.com/x": "微博"}
    footer = "".join(f'<a href="{url}">{label}</a>' for url, label in links.items())
    rows = [101, 102, *(row(n, f"https://paper.example/{n}.html") for n in range(1, 8))]
    caifeng.crawl(serve(plain_site(2) | {"/": layout(footer), "/news/": listing(rows)}))
    assert [(site["site"], site["links"]) for site in to_review(caifeng)] == [("paper.example", 3), ("maps.example", 1)]
    mistyped = caifeng.run("review", "--reject", "maps.example", "--reject", "map.example")
    assert (mistyped.returncode, "map.example" in mistyped.stderr, len(to_review(caifeng))) == (2, True, 2)


def test_with_no_engine_set_up_it_says_how_to(caifeng):
    done = caifeng.run("find", "地图")
    assert (done.returncode, "CAIFENG_SEARXNG_URL" in done.stderr) == (2, True)


@pytest.mark.parametrize("name", ["searxng", "sogou"])
def test_a_rejected_site_is_not_read_by_old_searches_or_new(caifeng, serve, library, name):
    hits = [hit(library, 7)]
    engines = {name: serve(getattr(engine_kit, name)(hits))}
    find(caifeng, engines, "古籍修复")
    find(caifeng, engines, "古籍")
    [found] = to_review(caifeng)
    assert (found["hits"], len(found["samples"]), len(found["found_by"])) == (1, 1, 2)
    assert "took from it: 2" in caifeng.run("review", "--reject", found["site"]).stdout
    assert found["site"] not in repr(caifeng.query("SELECT options FROM store_source"))  # so no edit can lift it
    hits += [hit(library, 14), hit(library, 21)]  # Sogou gives the second only behind its redirect
    assert [len(find(caifeng, engines, words)[1]) for words in ("古籍修复", "修复")] == [1, 0]
    assert library.asked("/news/14") == library.asked("/news/21") == []
    caifeng.run("review", "--undo", found["site"])
    assert len(find(caifeng, engines, "古籍修复")[1]) == 3


def test_a_search_that_finds_sites_but_no_article_is_news_once(caifeng, serve):
    closed = serve({"*": Answer("No", 403), "/robots.txt": Answer("", 404)})
    engines = {"searxng": serve(engine_kit.searxng([hit(closed, 7)]))}
    done, records, report = find(caifeng, engines, "古籍修复")
    assert (records, report["outcome"], "had not found before: 1" in done.stdout) == ([], "complete", True)
    assert find(caifeng, engines, "古籍修复")[2]["outcome"] == "nothing_new"
