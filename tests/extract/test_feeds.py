"""Feeds are lists."""

import json
from datetime import date, datetime

import pytest

from caifeng import extract
from caifeng.extract.feeds import feed_addresses, read_feed
from caifeng.extract.page import ParsedPage
from caifeng.records import Row

URL = "https://lib.example/feed"
TITLE = "古籍修复技艺展今日开幕"
MORNING = datetime(2026, 1, 5, 9, 30)


def rss(item, prolog=""):
    return f'{prolog}<rss version="2.0"><channel><title>馆讯</title><item>{item}</item></channel></rss>'


ITEM = f"<title>{TITLE}</title><link>/a/1</link><pubDate>Mon, 05 Jan 2026 01:30:00 GMT</pubDate>"
ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>馆讯</title><link rel="next" href="?page=2"/><entry>
<title type="html">&lt;b&gt;{TITLE}&lt;/b&gt;</title><link rel="edit" href="/edit"/><link href="/a/1"/>
<updated>2026-03-01T00:00:00Z</updated><published>2026-01-05T01:30:00Z</published></entry></feed>"""
RDF = f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"
xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>馆讯</title></channel>
<item><title>{TITLE}</title><link>/a/1</link><dc:date>2026-01-05T09:30:00+08:00</dc:date></item></rdf:RDF>"""
JSON_FEED = {
    "version": "https://jsonfeed.org/version/1.1",
    "title": "馆讯",
    "next_url": "?page=2",
    "items": [{"id": "1", "title": TITLE, "url": "/a/1", "date_published": "2026-01-05T01:30:00Z"}],
}
FEEDS = {
    "RSS": (rss(ITEM).encode(), None),
    "mislabelled GBK": (rss(ITEM, '\n<?xml version="1.0" encoding="utf-8"?><!-- <a> -->').encode("gbk"), None),
    "ill-formed": (rss(f"{ITEM}<description>a & b&nbsp;&#55357;</description>").encode(), None),
    "Atom": (ATOM.encode(), f"{URL}?page=2"),
    "RDF": (RDF.encode(), None),
    "JSON Feed": (json.dumps(JSON_FEED).encode(), f"{URL}?page=2"),
}


@pytest.mark.parametrize(("content", "following"), FEEDS.values(), ids=FEEDS)
def test_formats(content, following):
    listing = read_feed(content, URL, "Asia/Shanghai")
    assert listing.items == [Row("https://lib.example/a/1", TITLE, MORNING)]
    assert (listing.column, listing.next) == ("馆讯", following)


DATES = {
    "2026年1月5日": date(2026, 1, 5),
    "2026-01-05 09:30:00": MORNING,
    "Sun, 04 Jan 2026 20:30:00 -0500": MORNING,
    "Mon, 05 Jan 2026 09:30:00 +08:00": MORNING,
    "Mon, 05 Jan 2026 09:30:00 CST": MORNING,
    "星期一, 05 一月 2026 09:30:00 +0800": MORNING,
    "Thu, 01 Jan 1970 00:00:00 GMT": None,
    "昨天": None,
}


@pytest.mark.parametrize(("text", "published"), DATES.items())
def test_dates(text, published):
    content = rss(f"<title>{TITLE}</title><link>/a/1</link><pubDate>{text}</pubDate>").encode()
    assert read_feed(content, URL, "Asia/Shanghai").items[0].date == published


def test_an_entry_with_no_link_carries_its_text():
    item = f"<title>{TITLE}</title><guid>17</guid><description><![CDATA[<p>展期一个月。</p>]]></description>"
    (row,) = read_feed(rss(item).encode(), URL).items
    assert (row.url, extract.article(row.content).body) == (f"{URL}#/id=17", "展期一个月。")


@pytest.mark.parametrize("content", [b"", b"<html><body><rss></rss>", b'{"items": []}', b"<urlset/>"])
def test_what_is_not_a_feed(content):
    assert read_feed(content, URL) is None


def test_no_file_is_opened(tmp_path):
    file = tmp_path / "other.xml"
    file.write_text(rss(ITEM), "utf-8")
    assert read_feed(str(file).encode(), URL) is None
    prolog = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{file.as_uri()}">]>'
    assert TITLE not in str(read_feed(rss("<title>&x;</title><link>/a/1</link>", prolog).encode(), URL))


OFFERS = {
    "declared": ('<link rel="alternate" type="application/atom+xml" href="/all.xml">', ["/all.xml"]),
    "by its label": ('<a href="/dy.do?c=1">RSS订阅</a>', ["/dy.do?c=1"]),
    "by its address": ('<a href="/rss/news.xml">新闻</a><a href="/feed/"><img></a>', ["/rss/news.xml", "/feed/"]),
    "comments": ('<link rel="alternate" type="application/rss+xml" href="/comments/feed/">', []),
    "a translation": ('<link rel="alternate" hreflang="en" href="/en/">', []),
    "a page about feeds": ('<a href="/help/rss.html">RSS</a><a href="/feedback">反馈</a>', []),
}


@pytest.mark.parametrize(("markup", "paths"), OFFERS.values(), ids=OFFERS)
def test_feeds_that_a_page_offers(markup, paths):
    assert feed_addresses(ParsedPage(markup, "https://lib.example/")) == [
        f"https://lib.example{path}" for path in paths
    ]
