import pytest
from briefing_kit import draft_of, may, titles
from kit import Answer, article, day_of, listing, text_of, title_of

from caifeng.briefings.pasted import add_link
from caifeng.records import Problem


@pytest.fixture
def site(serve, store, monkeypatch):
    for name in ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("CAIFENG_INTRANET", "127.0.0.1")
    monkeypatch.setenv("CAIFENG_LIMIT_DELAY_SECONDS", "0")
    robots = Answer("User-agent: *\nDisallow: /private/", type="text/plain")
    pages = {"/1.html": article(1), "/private/2.html": article(2), "/news/": listing(range(1, 9))}
    return serve(pages | {"/robots.txt": robots})


@pytest.mark.slow
def test_a_pasted_article_becomes_an_item(site):
    draft = draft_of()
    assert add_link(draft, f" {site.url}1.html ")
    item = draft.items.get()
    assert (item.title, item.day, item.body, item.url) == (title_of(1), day_of(1), text_of(1), f"{site.url}1.html")
    assert (item.source, item.credit) == ("虚构市图书馆", "办公室")


@pytest.mark.parametrize(("path", "code"), [("private/2.html", "page.robots"), ("news/", "briefing.link_not_article")])
@pytest.mark.slow
def test_a_forbidden_page_or_a_list_is_refused(site, path, code):
    with pytest.raises(Problem, match=code):
        add_link(draft_of(), site.url + path)
    assert not site.asked("private")


@pytest.mark.slow
def test_a_private_address_is_not_dialled_unless_allowed(site, monkeypatch):
    monkeypatch.delenv("CAIFENG_INTRANET")
    with pytest.raises(Problem, match=r"page\.(private|refused)"):
        add_link(draft_of(), f"{site.url}1.html")
    assert site.log == []


def test_a_collected_article_is_taken_from_the_store(store):
    from caifeng.urls import page_key

    record = store.add("正文。", "已采集", may(1), key=page_key("https://library.example/1.html"))
    draft = draft_of()
    assert [add_link(draft, "https://library.example/1.html") for _ in range(2)] == [True, False]
    assert titles(draft) == [record.title]
    with pytest.raises(Problem, match="bad_link"):
        add_link(draft, "市图书馆")
