from datetime import date

import pytest

from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import read_page
from caifeng.records import Row

SITE = "http://library.example"
HEADLINE = "关于春季读书会报名的通知"
PROSE = "<p>" + "本馆坐落在河边，有三层阅览室和一间报告厅，每周都有面向读者的免费活动。" * 4 + "</p>"
BYLINE = "<p>发布时间：2024-03-21 来源：本馆</p>"
PAGER = '<p><b>1</b> <a href="?page=2">2</a> <a href="?page=2">下一页</a></p>'
MENU = "".join(
    f'<a href="/m{n}/">{name}</a>' for n, name in enumerate(["本馆简介", "馆内动态", "借阅规则", "网站地图"])
)
DATED_ROW = Row("", HEADLINE, date(2024, 3, 21))


def rows(count: int, folder: str = "a") -> str:
    item = '<li><a href="/{1}/{0}.html">第{0}期读书会在报告厅举办</a><span>2024-03-{0}</span></li>'
    return "<ul>" + "".join(item.format(n, folder) for n in range(10, 10 + count)) + "</ul>"


def page(name: str, content: str, column: str = "馆内动态") -> str:
    trail = f'<p>当前位置：<a href="/">首页</a> &gt; <a href="/m1/">{column}</a></p>'
    title = f"<title>{name}-示例图书馆</title>" if name else "<title>示例图书馆</title>"
    return f"{title}<div>{MENU}</div><div>{trail}<div>{content}</div></div><p>版权所有 示例图书馆</p>"


def article(content: str, byline: str = BYLINE) -> str:
    return page(HEADLINE, f"<h2>{HEADLINE}</h2>{byline}{content}")


def kind(markup: str, row: Row | None = None, path: str = "/x/y.html") -> str:
    return read_page(ParsedPage(markup, SITE + path), row).kind


ARTICLES = {
    "prose": article(PROSE),
    "nothing but a date": article(""),
    "a picture": article('<img src="poster.jpg">', "<p>2024-03-21</p>"),
    "a file": article('<p><a href="/f/1.doc">春季读书会报名表及填写说明.doc</a></p>'),
    "one link": article('<p><a href="http://other.example/s/12345">点击这里查看读书会的详细安排</a></p>'),
    "many links": article(rows(15)),
    "no date": article(PROSE, ""),
    "date in parts": article('<img src="poster.jpg">', "<p><b>21</b><i>2024-03</i></p>"),
    "two-digit year": article('<img src="poster.jpg">', "<p>发布时间：24-03-21</p>"),
    "several pages": article(PROSE + PAGER),
    "a long list first": page(HEADLINE, f"<div>{rows(20)}</div><div><h2>{HEADLINE}</h2>{BYLINE}{PROSE}</div>"),
    "a paged list after it": article(PROSE * 3 + "<h3>本栏其他文章</h3>" + rows(10) + PAGER),
    "titled only with the site's name": page("", f"<div>{HEADLINE}</div>{BYLINE}<p>周六开始。</p>"),
    "titled with its column's name": page("馆内动态", f"<div>{HEADLINE}</div><div>2024-03-21</div>{PROSE}"),
    "only links to its neighbours": article(
        '<img src="a.jpg"><p>上一篇：<a href="1.html">冬季读书会圆满结束了</a></p>', ""
    ),
    "short, in an element named like a menu": article("").replace("<div><h2>", '<div class="menu-right"><h2>'),
    "linked credit": page(
        "", f'<p>{HEADLINE}</p><p>2024-03-21 来源：<a href="/a/123456.html">示例省文化和旅游厅网站</a></p>'
    ),
    "under a search box's heading": page("", f"<h1>Search</h1>{PROSE * 8}"),
    "log in to comment": article("<p>请登录后查看评论</p>"),
    "long and untitled": page("", PROSE * 8),
    "static blog post": "<title>Hello | A blog</title><h1>Hello</h1><p>Mar 4, 2024 • 1 min read</p><p>First post.</p>",
    "byline in a sentence": "<title>Hello | A blog</title><h1>Hello</h1>"
    "<p>Submitted by the editor of the parish newsletter on Mon, 03/25/2024 - 10:15</p><p>First post.</p>",
    "date above the headline": page("", f"<p>2024-03-21</p><h1>{HEADLINE}</h1><p>周六开始。</p>"),
    "credits but no date": article('<img src="a.jpg">', "<p>作者：本馆 点击：12</p>"),
    "one cell of a table": f"<table><tr><td>{HEADLINE}<br>时间：2024-03-21<br>周六开始。</td></tr></table>",
    "government index card": page(
        "",
        "<table><tr><td>索引号</td><td>7</td><td>发文日期</td><td>2024-03-21</td></tr>"
        f"<tr><td>成文日期</td><td>2024-03-20</td><td>生效日期</td><td>2024-04-01</td></tr></table>"
        f"<div>{HEADLINE}</div>{PROSE}",
    ),
    "bare date and an unmarked sidebar first": page(
        HEADLINE, f"{rows(12)}</div><div><h2>{HEADLINE}</h2><p>2024-03-21</p><img src=a.jpg>"
    ),
    "inside an unclosed menu": '<div class="nav">' + article(PROSE * 2),
    "inside a click handler": '<div onclick="closeMenus()">' + article(PROSE * 20, ""),
    "inside a named anchor": article('<a name="top">' + PROSE, ""),
    "headline links to itself": "<title>Spring notes | A blog</title>"
    '<article><h1><a href="/x/y.html">Spring notes</a></h1>'
    "<time>March 21, 2024</time><p>A short one.</p></article>",
    "notice of maintenance": page(
        "系统维护中暂停借阅", f"<h2>系统维护中暂停借阅</h2>{BYLINE}<p>周六网站无法访问。</p>"
    ),
}


@pytest.mark.parametrize("markup", ARTICLES.values(), ids=ARTICLES)
def test_articles_need_no_row(markup):
    assert kind(markup) == "article"


LISTS = {
    "paged": page("馆内动态", rows(10) + PAGER),
    "one page": page("馆内动态", rows(4)),
    "one row": page("馆内动态", rows(1)),
    "one row that is a file": page("馆内动态", rows(1).replace(".html", ".pdf")),
    "one card and no trail": f'<title>馆内动态</title><div>{MENU}</div><div><h2>馆内动态</h2><div><a href="/a/4.html">'
    f'<img src=a.jpg></a><h3><a href="/a/4.html">冬季读书会在报告厅举办</a></h3>{BYLINE}</div></div>',
    "files": page("馆内动态", rows(5).replace(".html", ".pdf")),
    "rows with no links": page("馆内动态", "<h2>馆内动态</h2>" + rows(3).replace("href", "name")),
    "empty": page("馆内动态", "<ul></ul>"),
    "said to be empty": page("馆内动态", "<p>暂无内容</p>"),
    "with an introduction": page("馆内动态", PROSE + rows(8)),
    "under today's date": "<p>今天是2024年3月21日 星期四</p>" + page("馆内动态", "<h2>馆内动态</h2>" + rows(4)),
    "under a bare date": "<p>2024年3月21日</p>" + page("馆内动态", "<h2>馆内动态</h2>" + rows(4)),
    "rows with bylines": page("馆内动态", rows(5).replace("</li>", f"{BYLINE}{PROSE}</li>")),
    "static blog index": "<title>Posts | A blog</title><h1>Posts</h1><ul>"
    + "".join(f'<li><span>Mar {n}, 2024</span><h3><a href="/p/n{n}x/">Hello {n}</a></h3></li>' for n in range(1, 4)),
    "year headings and short titles": "<title>Archive | A blog</title>"
    + "".join(
        f'<h2>202{n}</h2><ul><li><a href="/p/n{n}x/">Hello {n}</a> <i>Mar {n}</i></li></ul>' for n in range(1, 5)
    ),
    "under a month's name": "<title>News | A blog</title><h1>News</h1><p>March 2024</p>"
    + rows(5).replace("2024-03-", ""),
    "with an updated line": page("馆内动态", rows(6) + "<p>更新时间：2024-03-21</p>"),
    "with an updated line above": page("馆内动态", "<h2>馆内动态</h2><p>发布时间：2024-03-21</p>" + rows(9) + PAGER),
    "one teaser that names its column": "<title>Press releases | A town</title><h1>Press releases</h1><div><h3>"
    '<a href="/press/bridge">The bridge opens again on Monday</a></h3><p>Apr 16, 2024</p><p>Press release</p></div>',
    "channel": page("馆内动态", "".join(f"<div><h3>分栏{name}</h3>{rows(4, name)}</div>" for name in "abc")),
    "tag with one whole post": '<title>Spring | A blog</title><body class="archive tag"><h1>Spring</h1><article>'
    f'<h2><a href="/notes/">Notes from the spring fair</a></h2><time>March 21, 2024</time>{PROSE * 6}</article>',
}


@pytest.mark.parametrize(
    "row", [None, Row("", "馆内动态"), Row("", "馆内动态", date(2024, 3, 21))], ids=["no row", "row", "dated row"]
)
@pytest.mark.parametrize("markup", LISTS.values(), ids=LISTS)
def test_lists_stay_lists_whatever_led_there(markup, row):
    assert kind(markup, row) == "list"


OTHERS = {
    "about": page("本馆简介", f"<h2>本馆简介</h2>{PROSE * 4}", "本馆简介"),
    "about, with dates in its text": page("本馆简介", f"<h2>本馆简介</h2>{PROSE * 4}<p>2019年5月6日</p>", "本馆简介"),
    "named in the menu": page("借阅规则", f"<h2>借阅规则</h2>{PROSE * 4}", "借阅规则"),
    "named only by the trail": page("", PROSE * 4, "借阅规则"),
    "site map": page("网站地图", f"<h2>网站地图</h2>{MENU}", "网站地图"),
    "search": page("搜索结果", rows(5), "搜索结果"),
    "form": page("读者荐购", "<form><input name=a><textarea></textarea></form>", "读者荐购"),
}


@pytest.mark.parametrize("markup", OTHERS.values(), ids=OTHERS)
def test_standing_pages_are_not_news(markup):
    assert kind(markup) == "other"


def test_an_about_page_is_read_for_its_prose():
    assert "三层阅览室" in read_page(ParsedPage(OTHERS["about"], f"{SITE}/about/")).article.body


@pytest.mark.parametrize(
    "row", [DATED_ROW, Row("", HEADLINE), Row("", "关于春季读书会...")], ids=["dated", "undated", "cut"]
)
def test_a_row_vouches_for_a_bare_article(row):
    assert kind(page("", f'<div>{HEADLINE}</div><img src="poster.jpg">'), row) == "article"


def test_a_row_does_not_vouch_for_a_page_that_a_script_has_yet_to_fill():
    markup = page("活动详情", '<div id="d"></div><script>fetch("/detail?id=" + id).then(show)</script>')
    assert kind(markup, DATED_ROW, "/activity/detail/104") == "shell"


def test_a_dated_row_vouches_for_a_page_with_no_headline():
    assert kind('<title>示例图书馆</title><img src="poster.jpg"><p>周六开始。</p>', DATED_ROW) == "article"


def test_a_home_page_gives_the_rows_of_every_block_and_no_menu_links():
    blocks = "".join(f"<div><h3>分栏{name}</h3>{rows(3, name)}</div>" for name in "ab")
    reading = read_page(ParsedPage(f"<div>{MENU}</div>{BYLINE}{PROSE}{blocks}", f"{SITE}/web/"), is_home=True)
    assert (reading.kind, reading.article) == ("home", None)
    assert {row.url for row in reading.rows} == {f"{SITE}/{name}/{n}.html" for name in "ab" for n in (10, 11, 12)}


def test_a_link_back_to_the_root_is_home():
    assert kind(ARTICLES["prose"], path="/index.html") == "home"


def test_a_dead_link_answered_with_the_home_page_is_no_article():
    blocks = "".join(f"<div><h3>分栏{name}</h3>{rows(5, name)}</div>" for name in "abc")
    assert (
        kind(f"<title>示例图书馆</title><div>{MENU}</div>{PROSE}{blocks}", DATED_ROW, "/info/12345.html") != "article"
    )


def test_reading_leaves_the_tree_alone():
    parsed = ParsedPage(LISTS["paged"] + "<script>document.write('2024-03-21')</script>", SITE + "/m1/")
    before = parsed.tree.html
    read_page(parsed)
    assert parsed.tree.html == before


FRIENDS = "".join(f'<a href="http://s{n}.example/web/{n}1.html">示例省公共文化服务云平台第{n}站</a>' for n in range(3))
AROUND_AN_EMPTY_COLUMN = {
    "a list before it": rows(5) + page("馆内动态", "<ul></ul>"),
    "a named list after it": page("馆内动态", "<p>暂无内容</p>") + f"<div><h3>馆内要闻</h3>{rows(5)}</div>",
    "a count of none": rows(5) + page("馆内动态", "<p>共0条 首页 上页 下页</p>"),
    "other sites": page("馆内动态", "<ul></ul>") + f"<div>{FRIENDS}</div>",
}


@pytest.mark.parametrize("markup", AROUND_AN_EMPTY_COLUMN.values(), ids=AROUND_AN_EMPTY_COLUMN)
def test_an_empty_column_has_no_rows(markup):
    reading = read_page(ParsedPage(markup, f"{SITE}/m1/"))
    assert (reading.kind, reading.listing.items) == ("list", [])


@pytest.mark.parametrize("before", ["<ul></ul>", '<p class="none">暂无数据</p>'])
def test_a_list_may_follow_an_empty_element(before):
    assert len(read_page(ParsedPage(page("馆内动态", before + rows(3)), f"{SITE}/m1/")).listing.items) == 3
