import pytest

from caifeng import extract
from caifeng.extract.guesses import guessed_pages
from caifeng.extract.page import ParsedPage

SITE = "http://library.example"
ROWS = "".join(f'<li><a href="/a/{n}.html">第{n}期读书会活动报道</a><span>2024-03-1{n}</span></li>' for n in range(3))


def guesses(path, is_first=True, markup=""):
    page = ParsedPage(f"<div>{markup}</div><ul>{ROWS}</ul>", SITE + path)
    return [url.removeprefix(SITE) for url in guessed_pages(page, is_first)]


LATER = {
    "query": ("/l?id=4&pageNo=2&pageSize=10", "/l?id=4&pageNo=3&pageSize=10"),
    "offset goes by rows": ("/l?offset=3", "/l?offset=6"),
    "file": ("/n/list_7_2.html", "/n/list_7_3.html"),
    "padded": ("/n/index_09.html", "/n/index_10.html"),
    "folder": ("/n/page/2/", "/n/page/3/"),
    "letter and number": ("/n/p2", "/n/p3"),
}


@pytest.mark.parametrize(("path", "following"), LATER.values(), ids=LATER)
def test_a_later_page_counts_on(path, following):
    assert guesses(path, is_first=False) == [following]


def test_a_first_page_tries_1_before_2_and_keeps_its_columns_number():
    assert guesses("/n/7.html") == ["/n/7.html?page=1", "/n/7.html?page=2", "/n/7_1.html", "/n/7_2.html"]


def test_the_pages_own_name_for_the_number_comes_first():
    assert guesses("/l?id=4", markup='<input name="cpage">')[:2] == ["/l?id=4&cpage=1", "/l?id=4&cpage=2"]


def test_the_next_column_in_the_menu_is_no_guess():
    assert "/list/2.html" in guesses("/list/1.html")
    assert "/list/2.html" not in guesses("/list/1.html", markup='<a href="2.html">通知公告</a>')


VIEWS = {
    "sum": ("function view(id) { location.href = '/a/' + id + '.html' }", "/a/7.html"),
    "template": ("const view = (id) => { window.open(`/a/${id}.html`) }", "/a/7.html"),
    "global and local": ("var root = '/a/'\nview = function (id) {\nvar u = root + id\nopen(u)\n}", "/a/7"),
    "encoded": ("function view(id, name) { open('/a?id=' + encodeURIComponent(id), '_blank') }", "/a?id=7"),
    "unknown part": ("function view(id) { location.href = base() + id }", None),
    "only what follows it goes anywhere": ("function view(id) { show(id) }; location.href = '/a/' + id", None),
}


@pytest.mark.parametrize(("source", "path"), VIEWS.values(), ids=VIEWS)
def test_a_rows_call_is_followed_by_the_pages_own_function(source, path):
    row = "<li><a href=\"javascript:view(7, 'a, b')\">第七期读书会活动报道</a><span>2024-03-17</span></li>"
    listing = extract.listing(f"<script>{source}</script><ul>{row}</ul>", f"{SITE}/n/")
    assert [item.url for item in listing.items] == ([SITE + path] if path else [])
