import pytest

from caifeng.extract.page import ParsedPage
from caifeng.limits import Limits
from caifeng.records import Note, Problem

TOO_DEEP = {
    "never closed": "<div>" * 100_000,
    "all closed": "<div>" * 2100 + "</div>" * 2100,
    "stray end tags": "<div></x>" * 50_000,
    "end tags that close nothing": "<span><div></span>" * 50_000,
    "self-closing is still open": "<div/>" * 2100,
    "lists in lists": "<ul><li>" * 1100,
    "tables in cells": "<table><tr><td>" * 1000,
    "after much that is flat": "<p>a</p>" * 20_000 + "<div>" * 2100,
}
ACCEPTED = {
    "just under": "<div>" * 1900 + "</div>" * 1900,
    "unclosed paragraphs": "<p><font>a" * 9000,
    "unclosed items": "<ul>" + "<li><a href=a><span>a" * 9000,
    "unclosed cells": "<table>" + "<tr><td><div>a<td>b" * 5000,
    "unclosed options": "<select>" + "<option>a" * 9000,
    "unclosed links": "<a href=a>a" * 9000,
    "unclosed spans in closed boxes": "<div><span><b>a</div>" * 5000,
    "void elements": "a<BR><img src=a>" * 9000,
    "svg": "<svg>" + '<path d="M0 0"/>' * 9000 + "</svg>",
    "tags in a script": "<script>" + "'<div>'+" * 9000 + "</script>",
    "tags in a comment": "<!--" + "<div>" * 9000 + "-->",
}


@pytest.mark.parametrize("markup", TOO_DEEP.values(), ids=TOO_DEEP)
def test_deep_nesting_is_refused(markup):
    with pytest.raises(Problem) as refusal:
        ParsedPage(markup)
    assert refusal.value.note == Note("limit.reached", {"name": "html_depth", "value": 2000})


@pytest.mark.parametrize("markup", ACCEPTED.values(), ids=ACCEPTED)
def test_sloppy_markup_is_accepted(markup):
    assert ParsedPage(markup).tree.root is not None


def test_the_depth_limit_can_be_changed():
    ParsedPage("<div>" * 50, limits=Limits(html_depth=50))
    with pytest.raises(Problem):
        ParsedPage("<div>" * 51, limits=Limits(html_depth=50))


def test_gbk_under_a_gb2312_label():
    text = "本馆整理完成堃园旧藏碑帖，欢迎各位读者前来查阅。"
    assert text in ParsedPage(f'<meta charset="gb2312"><p>{text * 3}</p>'.encode("gbk")).markup


def test_links_resolve_against_the_base_element():
    page = ParsedPage('<base target="_blank"><base href="/news/">', "http://example.org/a/b.html")
    assert page.resolve(" 1.html ") == "http://example.org/news/1.html"
    assert page.resolve("http://[broken") is None


def test_meta_ignores_case_blanks_and_a_broken_head():
    page = ParsedPage('<p>stray</p><meta name="PubDate" content=" "><meta name=a><meta name="pubdate" content="2024">')
    assert page.meta == {"pubdate": "2024"}
