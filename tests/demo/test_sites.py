import re
from collections.abc import Iterator
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from caifeng.demo.markup import Markup, fill
from caifeng.demo.server import DemoSite, serve_demo
from caifeng.extract.page import ParsedPage

SCRIPT_PAGER = re.compile(r"createPageHTML\((\d+),")


@pytest.fixture(scope="module")
def sites() -> Iterator[list[DemoSite]]:
    with serve_demo() as served:
        yield served


@pytest.fixture(params=range(3), ids=["library", "culture centre", "museum"])
def site(request, sites) -> DemoSite:
    return sites[request.param]


def fetch(site: DemoSite, path: str) -> tuple[int, str | None, bytes]:
    connection = HTTPConnection(urlsplit(site.url).netloc)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.getheader("Content-Type"), response.read()
    finally:
        connection.close()


def links(page: ParsedPage, path: str) -> list[str]:
    found = [node.attrs.get("href") or node.attrs.get("src") or "" for node in page.tree.css("[href], [src]")]
    if pager := SCRIPT_PAGER.search(page.markup):
        found += [f"{path.rpartition('/')[0]}/index_{index}.html" for index in range(1, int(pager[1]))]
    return found


def walk(site: DemoSite) -> dict[str, ParsedPage]:
    """Every HTML page that the home page leads to. Fails on a dead link."""
    pages, waiting, seen = {}, ["/"], {"/"}
    for path in waiting:
        status, media_type, content = fetch(site, path)
        assert status == 200, path
        if media_type == "text/html":
            pages[path] = ParsedPage(content)
            fresh = {link for link in links(pages[path], path) if link.startswith("/")} - seen
            seen |= fresh
            waiting += fresh
    return pages


def test_home_leads_to_every_article_with_no_dead_link(site):
    pages = walk(site)
    assert site.about.path in pages
    for article in site.articles:
        shown = pages[article.path].tree.body.text()
        assert article.title in shown
        assert (article.credit or "") in shown


def test_every_page_says_that_it_is_fictional(site):
    assert all(re.search("虚构|fictional", page.tree.body.text()) for page in walk(site).values())


def test_links_that_leave_the_site_go_to_reserved_hosts(site):
    outside = {link for path, page in walk(site).items() for link in links(page, path) if link.startswith("http")}
    assert outside == {row.path for row in site.outside_rows}
    assert all(urlsplit(link).hostname.endswith(".example") for link in outside)


def test_robots_is_served_and_an_unknown_path_is_not(site):
    assert fetch(site, "/robots.txt")[:2] == (200, "text/plain")
    assert fetch(site, "/missing")[0] == 404


def test_the_culture_centre_sends_gbk_under_a_gb2312_label(sites):
    content = fetch(sites[1], "/show.asp?id=204")[2]
    assert b"charset=gb2312" in content
    assert "玥".encode("gbk") in content


def test_templates_escape_text_but_not_markup():
    assert fill("{text}{markup}", text="<a&b>", markup=Markup("<br>")) == "&lt;a&amp;b&gt;<br>"
