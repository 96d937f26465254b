"""Search engines on loopback, written from their documented replies. Each takes (url, title, snippet) triples."""

import json
from base64 import urlsafe_b64encode
from html import escape

from kit import Answer, as_json

KEY = "bce-v3/fictional-key"


def _page(hits, number, size=10):
    return hits[(number - 1) * size :][:size]


def searxng(hits, silent=()):
    def search(asked):
        assert asked.values["format"] == "json"
        results = [{"url": u, "title": t, "content": s} for u, t, s in _page(hits, int(asked.values["pageno"]))]
        return as_json({"query": asked.values["q"], "results": results, "unresponsive_engines": list(silent)})

    return {"/robots.txt": Answer("User-agent: *\nDisallow: /*?*q=*", type="text/plain"), "/search": search}


def baidu_api(hits):
    def search(asked):
        if asked.headers.get("authorization") != f"Bearer {KEY}":
            return as_json({"code": 216003, "message": "Authentication error"})
        [message] = json.loads(asked.body)["messages"]
        assert sum(1 + (not character.isascii()) for character in message["content"]) <= 72
        return as_json({"references": [{"url": u, "title": t, "content": s, "type": "web"} for u, t, s in hits]})

    return {"/v2/ai_search/web_search": search}


def _html(blocks, none):
    return f'<html><head><meta charset="utf-8"><title>搜索</title></head><body>{blocks or none}</body></html>'


def baidu(hits):
    def search(asked):
        blocks = (
            f'<div tpl="www_index" mu="{escape(u)}"><h3><a href="/link?url=x">{escape(t)}</a></h3>'
            f'<span class="content-right_8Zs40">{escape(s)}</span></div>'
            for u, t, s in _page(hits, int(asked.values["pn"]) // 10 + 1)
        )
        return _html("".join(blocks), "<p>抱歉没有找到与“x”相关的网页。</p>")

    return {"/s": search}


def sogou(hits):
    """Every second result has only the engine's redirect, which is a script."""

    def search(asked):
        blocks = (
            f'<div class="vrwrap"><h3 class="vr-title"><a href="/link?url={n}">{escape(t)}</a></h3><p>{escape(s)}</p>'
            + (f'<div data-url="{escape(u)}"></div></div>' if n % 2 else "</div>")
            for n, (u, t, s) in _page(list(enumerate(hits)), int(asked.values["page"]))
        )
        return _html("".join(blocks), "<p>抱歉，没有找到与“x”相关的网页。</p>")

    def link(asked):
        return f'<script>window.location.replace("{hits[int(asked.values["url"])][0]}")</script>'

    return {"/web": search, "/link": link}


def bing(hits):
    blocks = "".join(
        f'<li class="b_algo"><h2><a href="/ck/a?p=1&amp;u=a1{urlsafe_b64encode(u.encode()).decode().rstrip("=")}">'
        f"{escape(t)}</a></h2><p>{escape(s)}</p></li>"
        for u, t, s in hits[:10]
    )
    return {"/search": _html(blocks and f'<ol id="b_results">{blocks}</ol>', "<h1>There are no results for x</h1>")}
