"""Sites that only a browser can read, in real Chromium."""

import json
import os
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from kit import (
    Answer,
    Caifeng,
    Site,
    article,
    as_json,
    day_of,
    home,
    layout,
    plain_site,
    redirect,
    row,
    text_of,
    title_of,
    titles,
)

from caifeng.crawl.browser.process import find_program

if not os.environ.get("CI"):  # where a missing browser must fail, not skip
    pytest.importorskip("playwright")
    if not find_program():
        pytest.skip("no Chromium, Chrome or Edge", allow_module_level=True)

SEVEN = range(107, 100, -1)
ARTICLES = {f"/news/{number}.html": article(number) for number in SEVEN}
SHELL = '<meta charset="utf-8"><title>虚构文化云</title><div id="app"></div><script src="/app.js"></script>'
DRAW = """
const draw = (rows, href) =>
  rows.map(r => `<li><a href="${href(r)}">${r.title}</a><span>${r.day}</span></li>`).join("");
const app = document.getElementById("app");
"""


def script(code):
    return Answer(DRAW + code, type="text/javascript; charset=utf-8")


def rows(page):
    return [{"id": n, "title": title_of(n), "day": str(day_of(n))} for n in SEVEN[(page - 1) * 3 : page * 3]]


def api(asked):
    page = json.loads(asked.body)["query"]["current"] if asked.body else int(asked.values["p"])
    return as_json({"result": {"total": 7, "records": rows(page)}})


def detail(asked):
    number = int(asked.values["id"])
    return as_json(
        {
            "result": {
                "title": title_of(number),
                "publishDate": str(day_of(number)),
                "content": f"<p>{text_of(number)}</p>",
            }
        }
    )


def column_page(code):
    return {
        "/": home(),
        "/news/": layout('<div id="app"></div><script src="/app.js"></script>', "工作动态"),
        "/app.js": script(code),
        **ARTICLES,
    }


def routed():
    """Hash routes, a menu and rows that aren't links, a POSTed list and a detail call."""
    code = """
    const menu = `<div class="nav"><span onclick="go('')">首页</span><span onclick="go('news')">工作动态</span></div>`;
    const go = (route) => { location.hash = "#/" + route; };
    async function list(current) {
      const body = JSON.stringify({query: {current, size: 3}});
      const reply = await fetch("/api/list", {method: "POST", headers: {"Content-Type": "application/json"}, body});
      const found = (await reply.json()).result.records;
      app.innerHTML = menu
        + found.map(r => `<div class="card" data-id="${r.id}"><h3>${r.title}</h3><p>${r.day}</p></div>`).join("")
        + `<div class="pagination"><button class="btn-next" ${current == 3 ? "disabled" : ""}><i></i></button></div>`;
      app.querySelectorAll(".card").forEach(card => card.onclick = () => go("detail/" + card.dataset.id));
      app.querySelector("button").onclick = () => list(current + 1);
    }
    async function route() {
      const [, name, id] = location.hash.split("/");
      if (name == "news") return list(1);
      if (name != "detail") return app.innerHTML = menu + "<p>欢迎来到虚构文化云</p>";
      const r = (await (await fetch("/api/detail?id=" + id)).json()).result;
      app.innerHTML = menu + `<h1>${r.title}</h1><p>${r.publishDate}</p><div>${r.content}</div>`;
    }
    onhashchange = route; route();
    """
    return {"/": SHELL, "/app.js": script(code), "/api/list": api, "/api/detail": detail}


def load_more():
    code = """
    let page = 0; app.innerHTML = "<ul></ul><button>加载更多</button>";
    async function more() {
      const found = (await (await fetch(`/api/rows?p=${++page}&_=${Date.now()}`)).json()).result.records;
      app.firstChild.innerHTML += draw(found, r => `/news/${r.id}.html`);
      if (page == 3) app.lastChild.remove();
    }
    app.lastChild.onclick = more; more();
    """
    return column_page(code) | {"/api/rows": api}


def other_ids():
    """The call's ids don't show in the rows' addresses, so the call alone can't reach the articles."""
    pages = load_more()
    pages["/app.js"].body = pages["/app.js"].body.replace("${r.id}", "${r.id - 9000}")

    def shifted(asked):
        found = [row | {"id": row["id"] + 9000} for row in rows(int(asked.values["p"]))]
        return as_json({"result": {"total": 7, "records": found}})

    return pages | {"/api/rows": shifted}


def scrolled():
    """Its calls carry a token that is good once, so only the browser can make them."""
    used = set()

    def once(asked):
        is_fresh = asked.values["token"] not in used
        used.add(asked.values["token"])
        return api(asked) if is_fresh else Answer("", 400)

    code = """
    let page = 0, busy = false; app.innerHTML = "<style>li {height: 500px}</style><ul></ul>";
    async function more() {
      if (busy || page == 3) return;
      busy = true;
      const found = (await (await fetch(`/api/rows?p=${++page}&token=${Math.random()}`)).json()).result.records;
      app.lastChild.innerHTML += draw(found, r => `/news/${r.id}.html`);
      busy = false;
    }
    onscroll = () => innerHeight + scrollY > document.body.scrollHeight - 50 && more(); more();
    """
    return column_page(code) | {"/api/rows": once}


def clicked():
    """No call at all: the script holds the rows, and draws a page of them at a time."""
    code = (
        f"const pages = {json.dumps([rows(page) for page in (1, 2, 3)])};"
        + """
    function show(index) {
      app.innerHTML = `<ul>${draw(pages[index], r => `/news/${r.id}.html`)}</ul>`
        + `<div class="pager"><a href="javascript:;" class="${index == 2 ? "disabled" : ""}">下一页</a></div>`;
      app.querySelector(".pager a").onclick = () => show(index + 1);
    }
    show(0);
    """
    )
    return column_page(code)


def drawn_articles():
    code = f"app.innerHTML = {json.dumps({f'/news/{n}.html': article(n) for n in SEVEN})}[location.pathname];"
    return plain_site() | dict.fromkeys(ARTICLES, SHELL) | {"/app.js": script(code)}


SITES = {build.__name__: build for build in (routed, load_more, other_ids, scrolled, clicked, drawn_articles)}


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    with ExitStack() as stack:
        sites = {name: stack.enter_context(Site(build())) for name, build in SITES.items()}
        caifeng = Caifeng(tmp_path_factory.mktemp("browser"))
        got = caifeng.crawl(*sites.values())
        first = {name: site.asked() for name, site in sites.items()}
        again = caifeng.crawl(*sites.values())
        later = {name: site.asked()[len(first[name]) :] for name, site in sites.items()}
        yield SimpleNamespace(sites=sites, caifeng=caifeng, got=got, again=again, first=first, later=later)


@pytest.mark.parametrize("name", SITES)
def test_every_article_exactly_once(web, name):
    site = web.sites[name]
    found = sorted((record["title"], record["published"], record["body"]) for record in web.got.of(site))
    assert found == sorted((title_of(number), str(day_of(number)), text_of(number)) for number in SEVEN)
    assert web.got.report(site)["outcome"] == "complete"


@pytest.mark.parametrize("name", SITES)
def test_a_second_run_fetches_no_article_again(web, name):
    assert [target for target in web.later[name] if "/10" in target or "detail" in target] == []
    assert web.again.report(web.sites[name])["outcome"] == "nothing_new"


def test_a_learned_call_is_saved_and_needs_no_browser_from_then_on(web):
    site = web.sites["load_more"]
    assert "/app.js" in web.first["load_more"]
    site.pages["/api/rows"] = lambda asked: as_json(
        {"result": {"total": 1, "records": [{"id": 108, "title": title_of(108)}]}}
    )
    site.pages["/news/108.html"] = article(108)
    got = web.caifeng.crawl(site, "--no-browser")
    assert (got.code, got.titles()) == (0, titles(range(101, 109)))


def test_a_route_s_record_has_the_address_that_people_open(web):
    site = web.sites["routed"]
    assert sorted(record["url"] for record in web.got.of(site)) == [f"{site.url}#/detail/{n}" for n in sorted(SEVEN)]


def test_the_address_policy_and_robots_bind_the_browser(caifeng, serve):
    private = serve({"*": "secret"})
    code = f"""
    for (const url of ["{private.url}direct", "/bounce", "/closed/data"]) fetch(url).catch(() => null);
    new WebSocket("{private.url.replace("http", "ws")}socket");
    navigator.sendBeacon("{private.url}beacon");
    app.innerHTML = {json.dumps(f"<ul>{row(102)}{row(101)}</ul>")}
      + '<iframe src="/bounce"></iframe><img src="{private.url}picture">';
    """
    rules = {
        "/robots.txt": Answer("User-agent: *\nDisallow: /closed/", type="text/plain"),
        "/bounce": redirect(f"{private.url}redirected"),
    }
    site = serve(column_page(code) | rules, host="localhost")
    assert caifeng.crawl(site).titles() == titles([101, 102])
    assert site.asked("/bounce") != []
    assert (private.log, site.asked("/closed/")) == ([], [])


def test_without_the_extra_the_report_gives_the_command_that_installs_it(caifeng, serve):
    (caifeng.folder / "sitecustomize.py").write_text("import sys\nsys.modules['playwright'] = None\n")
    site = serve(routed())
    path = os.pathsep.join(filter(None, (str(caifeng.folder), os.environ.get("PYTHONPATH"))))
    got = caifeng.crawl(site, PYTHONPATH=path)
    assert (got.code, got.report(site)["outcome"]) == (1, "needs_browser")
    assert "pip install '.[browser]'" in got.done.stdout


def test_a_page_that_never_stops_working_meets_the_render_limit(caifeng, serve):
    site = serve(column_page("while (true) {}"))
    report = caifeng.crawl(site, CAIFENG_LIMIT_RENDER_SECONDS="2").report(site)
    assert (report["complete"], "render_seconds" in json.dumps(report)) == (False, True), report
