from datetime import date

import pytest

from caifeng.extract.page import ParsedPage
from caifeng.extract.reading import read_page
from caifeng.records import Row

MENU = "<div>" + "".join(f'<a href="/m{n}/">栏目{n}</a>' for n in range(15)) + "</div>"
TRAIL = '<p>当前位置：<a href="/">首页</a> &gt; <a href="/m1/">馆内动态</a></p>'
FORM = '<form>账号<input name="user">密码<input type="password"><button>登录</button></form>'
STORY = "<h1>春季读书会开始报名</h1><p>发布时间：2024-03-21</p><p>周六开始。</p>"
ROWS = "".join(f'<li><a href="/a/{n}.html">第{n}期读书会在报告厅举办</a>2024-03-1{n}</li>' for n in range(5))
ROW = Row("", "春季读书会开始报名", date(2024, 3, 21))

WALLS = {
    "script that computes a cookie": ('<meta r="m"><script r="m">$_ts=window["$_ts"];$_ts.nsd=1</script>', "challenge"),
    "cookie and reload": ("<script>document.cookie='a=1';location.reload()</script>", "challenge"),
    "captcha widget": ('<div id="box"></div><script src="/geetest/gt.js"></script>', "challenge"),
    "waiting room": ("<title>Just a moment...</title><p>Enable JavaScript and cookies to continue</p>", "challenge"),
    "firewall": ("<title>网站防火墙</title><p>您的请求带有不合法参数。</p>", "challenge"),
    "too fast": ("<p>访问过于频繁，请稍后再试。</p>", "challenge"),
    "single sign-on": (f"<title>统一身份认证</title>{FORM}", "login"),
    "login in the site's template": (f"<title>读者登录-示例图书馆</title>{MENU}{FORM}", "login"),
    "bare login form": (FORM, "login"),
    "members only": (f"{MENU}{TRAIL}<p>本文请登录后查看。</p>", "login"),
    "headline shown, body locked": (STORY.replace("周六开始。", "全文请登录后查看。") + "<p>来源：本馆</p>", "login"),
    "campus only": ("<title>系统提示</title><p>该信息仅允许校内地址访问</p>", "login"),
    "server's 404": ("<title>404 Not Found</title><h1>Not Found</h1>", "error"),
    "404 as a picture": ('<title>404</title><img src="lost.png">', "error"),
    "deleted, in the template": (
        f"<title>示例图书馆</title>{MENU}{TRAIL}<p>对不起，该文章不存在或已被删除。</p>",
        "error",
    ),
    "not found, beside recent posts": (
        f"<title>Page not found | A blog</title>{MENU}<h1>Oops</h1><ul>{ROWS}</ul>",
        "error",
    ),
    "alert and go back": ("<script>alert('参数错误');history.back()</script>", "error"),
    "application root": ('<div id="app"></div><script src="/app.js"></script>', "shell"),
    "loading": ('<div id="app">加载中...</div><script src="/app.js"></script>', "shell"),
}
COLUMNS = {
    "unfilled template": (
        '<li v-for="r in rows"><a :href="r.url">{{r.title}}</a></li><script src="v.js"></script>',
        "shell",
    ),
    "list that a request fills": ('<ul id="box"></ul><script>$.get("/api", r => $("#box").html(r))</script>', "shell"),
    "jpaas": (
        '<script url="/api-gateway/jpaas-publish-server/front/page/build/unit" queryData="{}"></script>',
        "shell",
    ),
    "empty column with scripts": ('<ul class="list"></ul><script src="/menu.js"></script>', "list"),
    "empty column with an id": ('<div id="wp_news_w6"></div><script src="/menu.js"></script>', "list"),
    "empty column with a login box": (f"<ul></ul>{FORM}", "list"),
    "list behind a vendor's script": (f"<ul>{ROWS}</ul><script>$_ts={{}}</script>", "list"),
    "list with a spinner": (f"<ul>{ROWS}</ul><p>加载中...</p><script></script>", "list"),
    "article with a login box": (f"{FORM}{STORY}<p>请登录后评论</p>", "article"),
    "article with a captcha": (f'{STORY}<script src="/geetest/gt.js"></script>', "article"),
}
NO_CONTENT = {
    "script redirect": "<script>location.replace('/web/')</script>",
    "meta refresh": '<meta http-equiv="refresh" content="0;url=/web/"><script></script>',
    "frames": '<script></script><frameset><frame src="main.html"></frameset>',
    "blank": "",
}


@pytest.mark.parametrize("row", [None, ROW], ids=["no row", "dated row"])
@pytest.mark.parametrize(("markup", "kind"), WALLS.values(), ids=WALLS)
def test_a_wall_is_never_an_article(markup, kind, row):
    assert read_page(ParsedPage(markup, "http://library.example/info/12345.html"), row).kind == kind


@pytest.mark.parametrize(("content", "kind"), COLUMNS.values(), ids=COLUMNS)
def test_a_sign_needs_missing_content(content, kind):
    assert read_page(ParsedPage(MENU + TRAIL + content, "http://library.example/m1/")).kind == kind


@pytest.mark.parametrize("row", [None, ROW], ids=["no row", "dated row"])
@pytest.mark.parametrize("markup", NO_CONTENT.values(), ids=NO_CONTENT)
def test_a_signpost_needs_no_browser(markup, row):
    assert read_page(ParsedPage(markup, "http://library.example/info/12345.html"), row).kind == "other"


@pytest.mark.parametrize("name", ["waiting room", "single sign-on", "server's 404", "application root"])
def test_a_home_page_can_be_a_wall(name):
    markup, kind = WALLS[name]
    assert read_page(ParsedPage(markup, "http://library.example/"), is_home=True).kind == kind


META = f'<meta name="ArticleTitle" content="{ROW.title}"><meta name="PubDate" content="2024-03-21">'
UNDER_METADATA = {
    "log in first": ("<p>该内容需要登录后查看，请先登录。</p>", "login"),
    "only a login form": (FORM, "login"),
    "no permission": (STORY.replace("<p>周六开始。</p>", '<div id="zoom">您没有权限查看该内容</div>'), "login"),
    "deleted": ("<p>对不起，该文章不存在或已被删除。</p>", "error"),
    "a poster beside a login box": (STORY.replace("周六开始。", '<img src="a.jpg">') + FORM, "article"),
    "a notice about logging in": (STORY.replace("周六开始。", "周六网站无法访问，续借请登录后操作。"), "article"),
}


@pytest.mark.parametrize("row", [None, ROW], ids=["no row", "dated row"])
@pytest.mark.parametrize(("content", "kind"), UNDER_METADATA.values(), ids=UNDER_METADATA)
def test_a_wall_may_keep_an_articles_metadata(content, kind, row):
    page = ParsedPage(META + MENU + TRAIL + content, "http://library.example/info/12345.html")
    assert read_page(page, row).kind == kind
