"""Crawling for a topic, on a generated site where a tenth of the articles are on it."""

import random

from kit import article, home, listing, row, title_of

COLUMNS, SIZE = 10, 20
ON_TOPIC = "<p>量子计算团队公布新成果，量子比特的相干时间又有提高，第{}号实验平台已经开放。</p>"


def tenth_on_topic():
    """Half of those gather in one column, the rest are strewn, and a fifth have headlines that don't tell."""
    pick = random.Random(6)
    numbers = range(COLUMNS * SIZE)
    wanted = {*pick.sample(range(7 * SIZE, 8 * SIZE), 10), *pick.sample([n for n in numbers if n // SIZE != 7], 10)}
    telling = set(pick.sample(sorted(wanted), 16))
    titles = {n: f"量子计算研究第{n}阶段进展情况" if n in telling else title_of(n) for n in numbers}
    menu = {"menu": [(f"/c{c}/", f"第{c}研究部") for c in range(COLUMNS)]}
    pages = {
        f"/a/{n}.html": article(n, titles[n], ON_TOPIC.format(n) if n in wanted else None, **menu) for n in numbers
    }
    for c in range(COLUMNS):
        for half, path in enumerate((f"/c{c}/", f"/c{c}/2.html")):
            rows = [row(n, f"/a/{n}.html", titles[n]) for n in range(c * SIZE + half * 10, c * SIZE + half * 10 + 10)]
            pages[path] = listing(rows, "" if half else '<a href="2.html">下一页</a>', f"第{c}研究部", **menu)
    return pages | {"/": home(**menu)}, {f"/a/{n}.html" for n in wanted}


def fetches_for_most(site, wanted):
    return [count for count, target in enumerate(site.asked(), 1) if target in wanted][int(0.8 * len(wanted)) - 1]


def test_best_first_needs_at_most_half_the_fetches_and_off_topic_pages_are_counted(caifeng, serve):
    pages, wanted = tenth_on_topic()
    sites = {strategy: serve(pages) for strategy in ("best", "breadth", "depth")}
    for strategy, site in sites.items():
        got = caifeng.crawl(site, "--keywords", "量子计算，量子比特", "--strategy", strategy)
        assert {record["url"].removeprefix(site.origin) for record in got.of()} == wanted
        assert "Off-topic articles left out: 180" in got.done.stdout
    fetches = {strategy: fetches_for_most(site, wanted) for strategy, site in sites.items()}
    assert fetches["best"] <= fetches["breadth"] / 2, fetches
    assert sites["depth"].asked()[2:5] != sites["breadth"].asked()[2:5]


def test_a_topic_is_kept_on_the_source_and_clearing_it_reads_the_rest_from_the_archive(caifeng, serve):
    pages, wanted = tenth_on_topic()
    site = serve(pages)
    assert caifeng.run("crawl", site.url, "--topic", "量子", "-o", "a.csv").returncode == 2
    assert caifeng.run("topic", "add", "量子", "--keyword", "量子计算").returncode == 0
    assert len(caifeng.crawl(site, "--topic", "量子").of()) == len(wanted)
    site.log.clear()
    assert len(caifeng.crawl(site).of()) == len(wanted)
    assert len(caifeng.crawl(site, "--topic", "").of()) == COLUMNS * SIZE
    assert site.asked("/a/") == []
