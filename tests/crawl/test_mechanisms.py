"""Sites whose articles aren't plain links in a plain list, read with no browser."""

import gzip
import json
import re
from contextlib import ExitStack
from datetime import UTC, datetime
from types import SimpleNamespace
from urllib.parse import quote

import pytest
from kit import (
    Answer,
    Caifeng,
    Site,
    article,
    as_json,
    column,
    day_of,
    home,
    layout,
    listing,
    plain_site,
    row,
    text_of,
    title_of,
    titles,
)

SEVEN = range(107, 100, -1)


def xml(text):
    return Answer(f'<?xml version="1.0" encoding="utf-8"?>{text}', type="application/xml")


def articles(numbers=SEVEN):
    return {f"/news/{number}.html": article(number) for number in numbers}


def clicked(_origin):
    rows = [
        f"<li onclick=\"window.open('/news/{n}.html')\"><b>{title_of(n)}</b><span>{day_of(n)}</span></li>"
        for n in SEVEN
    ]
    return articles() | {
        "/": layout("<div onclick=\"location.href='/news/'\">工作动态</div>", menu=()),
        "/news/": listing(rows, menu=()),
    }


def written_menu(_origin):
    script = 'document.writeln("<ul>");\ndocument.writeln("<li><a href=\\"news/\\">工作动态</a></li></ul>");'
    front = layout(
        '<script src="/script/0/top.js"></script><p>欢迎访问虚构市图书馆，这里有丰富的馆藏资源。</p>', menu=()
    )
    return plain_site() | {"/": front, "/script/0/top.js": Answer(script, type="application/javascript")}


def inline_menu(_origin):
    script = "<script>document.write('<a href=\"/news/\">' + '工作动态</a>');</script>"
    return plain_site() | {"/": layout(f"{script}<p>欢迎访问虚构市图书馆，这里有丰富的馆藏资源。</p>", menu=())}


def frameset(_origin):
    front = '<html><frameset cols="20%,*"><frame src="ui/left.html"><frame src="ui/main.html"></frameset></html>'
    return plain_site() | {
        "/": front,
        "/ui/left.html": '<a href="../news/">工作动态</a>',
        "/ui/main.html": "<p>欢迎</p>",
    }


def framed_list(_origin):
    rows = "".join(row(number, f"../news/{number}.html") for number in SEVEN)
    return articles() | {
        "/": home(),
        "/news/": layout('<iframe src="/inner/list.html"></iframe>', "工作动态"),
        "/inner/list.html": f"<ul>{rows}</ul>",
    }


def framed_bodies(_origin):
    pages = {f"/news/{n}.html": article(n, body=f'<iframe src="/text/{n}.html"></iframe>') for n in SEVEN}
    return plain_site() | pages | {f"/text/{n}.html": f"<p>{text_of(n)}</p>" for n in SEVEN}


def stubs(_origin):
    phone = (
        "if (/Android|iPhone/.test(navigator.userAgent)) { location.href='/m/'; } else { location.replace('/news/'); }"
    )
    return plain_site() | {
        "/": '<meta http-equiv="refresh" content="0; URL=main/index.html">',
        "/main/index.html": home(menu=(("/go.html", "工作动态"),)),
        "/go.html": f"<script>{phone}</script>",
    }


def json_rows(page, shape):
    return [shape(number) for number in SEVEN[(page - 1) * 3 : page * 3]]


def epoch(number):
    return int(datetime.fromisoformat(f"{day_of(number)}T00:30+08:00").astimezone(UTC).timestamp() * 1000)


def scripted_get(_origin):
    def api(asked):
        rows = json_rows(
            int(asked.values["page"]),
            lambda n: {"title": title_of(n), "url": f"/news/{n}.html", "publishTime": epoch(n)},
        )
        return as_json({"code": 0, "data": {"total": 7, "list": rows}})

    script = "$.getJSON('/api/news/list?page=1&size=3', function (reply) { $('#rows').html(draw(reply)); });"
    return articles() | {
        "/": home(),
        "/news/": layout(f'<ul id="rows"></ul><script>{script}</script>', "工作动态"),
        "/api/news/list": api,
    }


def scripted_post(_origin):
    def shape(n):
        return {"id": n, "name": title_of(n), "createTime": f"{day_of(n)} 09:00:00", "content": f"<p>{text_of(n)}</p>"}

    def api(asked):
        rows = json_rows(int(asked.values["pageNum"]), shape)
        return as_json({"total": 7, "rows": rows}) if asked.body else Answer("", 405)

    call = "url: '/getArticleList.do', type: 'POST', data: {pageNum: 1, pageSize: 3}"
    script = "$.ajax({" + call + ", success: function (r) { $('#list').html(r); }});"
    return {
        "/": home(),
        "/news/": layout(f'<div id="list"></div><script>{script}</script>', "工作动态"),
        "/getArticleList.do": api,
    }


def embedded(_origin):
    def shell(props):
        data = json.dumps({"props": {"pageProps": props}}, ensure_ascii=False)
        return f'<div id="__next"></div><script id="__NEXT_DATA__" type="application/json">{data}</script>'

    rows = [{"title": title_of(n), "date": str(day_of(n)), "url": f"/news/{n}.html"} for n in SEVEN]
    pages = {
        f"/news/{n}.html": shell(
            {"post": {"title": title_of(n), "date": str(day_of(n)), "content": f"<p>{text_of(n)}</p>"}}
        )
        for n in SEVEN
    }
    return pages | {"/": home(), "/news/": shell({"posts": rows})}


def json_address(_origin):
    def api(asked):
        rows = json_rows(
            int(asked.values["page"]),
            lambda n: {"title": title_of(n), "link": f"/news/{n}.html", "date": str(day_of(n))},
        )
        return as_json({"count": 7, "results": rows})

    return articles() | {"/api": api}


def rss(origin):
    items = (
        f"<item><title>{title_of(n)}</title><link>{origin}/news/{n}.html</link><pubDate>{day_of(n)}</pubDate></item>"
        for n in SEVEN
    )
    front = home(menu=()).replace("</head>", '<link rel="alternate" type="application/rss+xml" href="/rss"></head>')
    return articles() | {
        "/": front,
        "/rss": xml(f'<rss version="2.0"><channel><title>动态</title>{"".join(items)}</channel></rss>'),
    }


def atom(origin):
    def page(numbers, more=""):
        entries = (f'<entry><title>{title_of(n)}</title><link href="{origin}/news/{n}.html"/></entry>' for n in numbers)
        return xml(f'<feed xmlns="http://www.w3.org/2005/Atom">{more}{"".join(entries)}</feed>')

    return articles() | {"/atom": page(SEVEN[:4], '<link rel="next" href="/atom2"/>'), "/atom2": page(SEVEN[4:])}


def urlset(origin):
    return "<urlset>" + "".join(f"<url><loc>{origin}/news/{n}.html</loc></url>" for n in SEVEN) + "</urlset>"


def named_sitemap(origin):
    return articles() | {
        "/": home(menu=()),
        "/robots.txt": Answer(f"Sitemap: {origin}/all.xml", type="text/plain"),
        "/all.xml": xml(f"<sitemapindex><sitemap><loc>{origin}/posts.xml.gz</loc></sitemap></sitemapindex>"),
        "/posts.xml.gz": Answer(gzip.compress(urlset(origin).encode()), type="application/gzip"),
    }


def usual_sitemap(origin):
    return articles() | {"/": home(menu=()), "/sitemap.xml": xml(urlset(origin))}


WHOLE = {
    **dict.fromkeys((clicked, written_menu, inline_menu, frameset, framed_list, framed_bodies, stubs), ""),
    **dict.fromkeys((scripted_get, scripted_post, embedded, rss, named_sitemap, usual_sitemap), ""),
}
STARTS = {build.__name__: (build, path) for build, path in WHOLE.items()} | {
    "json_address": (json_address, "api?page=1"),
    "rss_address": (rss, "rss"),
    "atom_address": (atom, "atom"),
    "sitemap_address": (usual_sitemap, "sitemap.xml"),
    "framed_column": (framed_list, "news/"),
}

PARTS = (
    "第一部分讲述这座老楼的来历和它的第一批藏书。",
    "第二部分讲述搬迁途中如何保护每一册古籍。",
    "第三部分讲述新馆开放以后读者的变化。",
)


def in_parts(_origin):
    def linked(index):
        more = f'<a href="101_{index + 2}.html">下一页</a>' if index < 2 else ""
        return article(
            101,
            body=f"<p>{PARTS[index]}</p>",
            after=f'<div class="pages"><a href="101.html">1</a><a href="101_2.html">2</a>{more}</div>',
        )

    def scripted(index):
        return article(
            102,
            body=f"<p>{PARTS[index]}</p>",
            after=f'<script>createPageHTML(3, {index}, "t2025_102", "html");</script>',
        )

    def by_query(asked):
        index = int(asked.values.get("page", 1)) - 1
        return article(
            103,
            body=f"<p>{PARTS[index]}</p>",
            after=f'<a href="?id=103&page={index + 2}">下一页</a>' if index < 2 else "",
        )

    return {
        "/": home(),
        "/news/": listing([105, 104, row(103, "/show.php?id=103"), row(102, "/news/t2025_102.html"), 101]),
        **{f"/news/101{suffix}.html": linked(index) for index, suffix in enumerate(("", "_2", "_3"))},
        **{f"/news/t2025_102{suffix}.html": scripted(index) for index, suffix in enumerate(("", "_1", "_2"))},
        "/show.php": by_query,
        "/news/104.html": article(104, after='<a href="105.html">下一页</a>'),
        "/news/105.html": article(105, after='<a href="105_2.html">下一页</a>'),
    }


SHEETS = ("第01版：要闻", "第02版：文化")


def newspaper(folder, node):
    def build(_origin):
        pages = {}
        for first, day in ((101, day_of(101)), (103, day_of(102)), (105, day_of(110))):  # a week with no edition
            base = f"{day:{folder}}"
            menu = "".join(
                f'<li><a href="{node.format(index + 1)}">{name}</a></li>' for index, name in enumerate(SHEETS)
            )
            for index in (0, 1):
                link = f"content_{first + index}.htm"
                picture = f'<img src="page.jpg" usemap="#m"><map name="m"><area href="{link}"></map>'
                pages[base + node.format(index + 1)] = (
                    f'<ul>{menu}</ul>{picture}<ul><li><a href="{link}">{title_of(first + index)}</a></li></ul>'
                )
                pages[base + link] = f"<h1>{title_of(first + index)}</h1><div><p>{text_of(first + index)}</p></div>"
        return pages | {"/": f'<meta http-equiv="refresh" content="0;url={base}{node.format(1)}">'}

    return build


OTHERS = {
    "parts": (in_parts, ""),
    "paper": (newspaper("/html/%Y-%m/%d/", "node_{}.htm"), ""),
    "paper_2": (newspaper("/layout/%Y%m/%d/", "node_{:02}.html"), ""),
}


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    with ExitStack() as stack:
        sites, starts = {}, []
        for name, (build, path) in (STARTS | OTHERS).items():
            site = sites[name] = stack.enter_context(Site())
            site.pages = build(site.origin)
            starts.append(site.url + path)
        caifeng = Caifeng(tmp_path_factory.mktemp("mechanisms"))
        got = caifeng.crawl(*starts, "--no-browser")
        first_log = {name: len(site.log) for name, site in sites.items()}
        again = caifeng.crawl(*starts, "--no-browser")
        later = {name: site.asked()[first_log[name] :] for name, site in sites.items()}
        yield SimpleNamespace(sites=sites, got=got, again=again, later=later)


@pytest.mark.parametrize("name", STARTS)
def test_every_article_exactly_once(web, name):
    site = web.sites[name]
    found = sorted((record["title"], record["published"][:10], record["body"]) for record in web.got.of(site))
    assert found == sorted((title_of(number), str(day_of(number)), text_of(number)) for number in SEVEN)
    assert web.got.report(site)["outcome"] == "complete"


@pytest.mark.parametrize("name", STARTS | OTHERS)
def test_a_second_run_fetches_no_article_again(web, name):
    site = web.sites[name]
    assert [
        target for target in web.later[name] if re.search(r"10\d(_\d)?\.htm|id=10", target) and "105_2" not in target
    ] == []
    assert (web.again.report(site)["outcome"], web.again.titles(site)) == ("nothing_new", web.got.titles(site))


def test_a_json_list_s_total_is_compared_with_what_is_held(web):
    [found] = web.got.report(web.sites["scripted_get"])["columns"]
    assert (found["name"], found["listed"], found["held"], found["note"]) == ("工作动态", 7, 7, None)
    assert "lists 7, holds 7" in web.got.done.stdout


def test_a_phone_s_redirect_is_not_followed(web):
    assert web.sites["stubs"].asked("/m/") == []


def test_an_article_s_pages_are_joined_and_the_next_article_is_not(web):
    found = {record["title"]: (record["body"], record["flags"]) for record in web.got.of(web.sites["parts"])}
    joined = {title_of(number): ("\n".join(PARTS), []) for number in (101, 102, 103)}
    assert found == joined | {title_of(104): (text_of(104), []), title_of(105): (text_of(105), ["part_missing"])}
    assert len(web.got.of(web.sites["parts"])) == 5


@pytest.mark.parametrize("name", ["paper", "paper_2"])
def test_a_newspaper_is_walked_by_date_with_each_printed_page_as_a_column(web, name):
    site = web.sites[name]
    days = {101: 101, 102: 101, 103: 102, 104: 102, 105: 110, 106: 110}
    found = sorted((record["title"], record["published"], record["column"]) for record in web.got.of(site))
    assert found == sorted((title_of(n), str(day_of(day)), SHEETS[(n + 1) % 2]) for n, day in days.items())
    report = web.got.report(site)
    assert (report["missed"], [(c["name"], c["held"]) for c in report["columns"]]) == (
        [],
        [(sheet, 3) for sheet in SHEETS],
    )
    assert len(web.later[name]) < 8


def test_a_source_states_its_list_detail_and_display_addresses(caifeng, serve):
    def search(asked):
        rows = json_rows(
            json.loads(asked.body)["pageNum"],
            lambda n: {"contentId": f"c{n}", "title": title_of(n), "createTime": epoch(n)},
        )
        return as_json({"data": {"total": 7, "list": rows}})

    def detail(asked):
        number = int(asked.values["id"][1:])
        return as_json({"data": {"title": title_of(number), "brief": quote(f"<p>{text_of(number)}</p>")}})

    site = serve(
        {"/": '<div id="app"></div><script src="/app.js"></script>', "/search.show": search, "/detail.show": detail}
    )
    settings = ("--list-url", "/search.show", "--list-body", '{"pageNum": {page}}')
    unaddressed = caifeng.crawl(site, *settings, "--no-browser")
    assert (unaddressed.code, set(unaddressed.missed(site).values())) == (1, {"page.no_address"})

    fresh = serve(site.pages)
    got = caifeng.crawl(fresh, *settings, "--detail-url", "/detail.show?id={id}", "--display-url", "/#/detail/{id}")
    expected = [(f"{fresh.url}#/detail/c{n}", str(day_of(n)), text_of(n)) for n in SEVEN]
    assert (got.code, [(r["url"], r["published"][:10], r["body"]) for r in got.of()]) == (0, expected)
    fresh.log.clear()
    assert caifeng.crawl(fresh, "--no-browser").report(fresh)["outcome"] == "nothing_new"  # the settings are saved
    assert fresh.asked("detail") == []


def test_a_page_that_its_script_fills_is_read_from_the_call_unless_that_gives_another_article(caifeng, serve):
    def detail(asked):
        number = min(int(asked.values["id"]), 103)
        return as_json({"data": {"title": title_of(number), "content": f"<p>{text_of(number)}</p>"}})

    shell = layout('<div id="d"></div><script>fetch("/api/detail?id=" + query("id")).then(show)</script>', "详情")
    rows = [row(number, f"/show.html?id={number}") for number in (104, 103, 102, 101)]
    site = serve({"/": home(), "/news/": listing(rows), "/show.html": shell, "/api/detail": detail})
    got = caifeng.crawl(site, "--no-browser")
    read = sorted((record["title"], record["body"]) for record in got.of() if record["body"])
    assert read == sorted((title_of(number), text_of(number)) for number in (101, 102, 103))
    assert (got.code, list(got.missed(site))) == (1, ["/show.html?id=104"])


def test_a_login_goes_to_its_own_origin_alone_and_is_shown_nowhere(caifeng, serve):
    other = serve(plain_site(3))

    def guarded(page):
        def answer(asked):
            is_known = asked.headers.get("cookie") == "sid=s3cret" and asked.headers.get("x-token") == "t0ken"
            return page if is_known else Answer("", 401)

        return answer

    pages = {"/": home(), **column([103, 102, 101])} | {
        "/news/103.html": Answer("", 302, {"Location": f"{other.url}news/103.html"})
    }
    site = serve({path: guarded(page) for path, page in pages.items()})
    assert caifeng.crawl(site).report(site)["outcome"] == "blocked"
    (caifeng.folder / "cookie.txt").write_text("Cookie: sid=s3cret\r\n", "utf-8-sig")
    got = caifeng.crawl(site, "--cookie", "@cookie.txt", "--header", "X-Token: t0ken", "--outside")
    assert got.titles() == titles([101, 102, 103])
    assert not {"cookie", "x-token"} & {name for asked in other.log for name in asked.headers}
    shown = got.done.stdout + got.done.stderr + json.dumps([got.records, got.reports])
    assert "s3cret" not in shown + (caifeng.folder / "home/caifeng.log").read_text("utf-8")
    assert caifeng.crawl(site).code == 0
