"""Faults of markup and of publishing systems that lead extractors astray, one kind a case."""

import json
from datetime import date, datetime

import pytest

from caifeng import extract
from caifeng.extract.page import ParsedPage
from caifeng.records import Problem

TITLE = "示例图书馆暑期延长开放的通知"
H1 = f"<h1>{TITLE}</h1>"
BYLINE = "<div>发布时间：2024-05-03 来源：示例日报</div>"
ONE = "为方便读者自习，暑假期间本馆每天延长开放两小时，各阅览室照常服务。"
TWO = "延长时段请从东门进出，自助借还机照常使用，人工服务台不办理新证业务。"
PARAGRAPHS = f"<p>{ONE}</p><p>{TWO}</p>"
TEXT = f"<div>{PARAGRAPHS}</div>"
BODY = f"{ONE}\n{TWO}"
ENGLISH = "The reading rooms will stay open two hours longer through the summer, starting on Monday of next week."
DAY = date(2024, 5, 3)


def read(markup):
    return extract.article(markup, "http://example.org/a.html")


def rows(*cells):
    return "<table>" + "".join(f"<tr><td>{cell}" for cell in cells) + "</table>"


TITLES = {
    "a picture": f'<h1><img src="t.gif" alt="{TITLE}"></h1>{BYLINE}{TEXT}',
    "kicker and subtitle": f"<h3>让夏夜多一盏灯</h3>{H1}<h2>——暑期服务之一</h2>{BYLINE}{TEXT}",
    "over a lesser heading": f"<h2>{TITLE}</h2><h3>各分馆同步调整服务时间</h3>{BYLINE}{TEXT}",
    "over the writer": f"<div>{TITLE}</div><div>本报记者 张三</div>{BYLINE}{TEXT}",
    "over buttons": f"<div>{TITLE}</div><div>【字体：大 中 小】</div><div>打印本页</div>{BYLINE}{TEXT}",
    "a large font and no byline": rows("首页", f"<font size=5>{TITLE}</font>", PARAGRAPHS),
    "under its column": f"<title>本馆要闻-示例馆</title><h1>本馆要闻</h1><h3>{TITLE}</h3>{BYLINE}{TEXT}",
    "a bullet": f"<h1>■ {TITLE}</h1>{TEXT}",
    "a badge": f"<h1>[置顶]{TITLE}</h1>{TEXT}",
    "a link to itself": f'<h2><a href="a.html">{TITLE}</a></h2>{BYLINE}{TEXT}',
    "a greeting in the head": f"<title>欢迎光临示例市图书馆官方网站！</title><div class=bt>{TITLE}</div>{TEXT}",
    "only in the head, after a colon": f"<title>示例网：{TITLE}</title>{TEXT}",
    "only in the head, with tags": f'<meta name="ArticleTitle" content="{TITLE[:5]}<br>{TITLE[5:]}">{TEXT}',
    "a dated teaser below": f"<div>{TITLE}</div>{BYLINE}<div>{PARAGRAPHS * 2}</div><h2>另一篇文章的标题</h2>{BYLINE}",
}


@pytest.mark.parametrize("markup", TITLES.values(), ids=TITLES)
def test_title(markup):
    assert read(markup).title == TITLE


def test_the_issuer_may_have_a_heading_of_its_own():
    assert read(f"<h1>示例图书馆</h1><h1>关于闭馆的通知</h1>{BYLINE}{TEXT}").title == "示例图书馆关于闭馆的通知"


def test_a_notice_may_be_headed_by_its_kind_alone():
    assert read(f"<p align=center><b>通 知</b></p>{BYLINE}{TEXT}").title == "通 知"


DATES = {
    "chinese numerals": ("<div>二〇二四年五月三日 来源：示例日报</div>", DAY),
    "full-width digits": ("<div>２０２４年５月３日</div>", DAY),
    "digits only": ("<div>发布日期：20240503</div>", DAY),
    "two-digit year with dots": ("<div>日期：24.05.03 来源：示例日报</div>", DAY),
    "translated month": ("<div>3 5月, 2024</div>", DAY),
    "as Java prints it": ("<div>发布时间：Fri May 03 09:30:00 CST 2024</div>", datetime(2024, 5, 3, 9, 30)),
    "spread over elements": ("<div><b>3</b><b>May</b><b>2024</b></div>", DAY),
    "never set": ("<div>发布时间：1970-01-01 08:00</div>", None),
    "the site's last update": ("<div>本站最后更新：2025-01-01</div>", None),
    "epoch": ('<meta name="publishdate" content="1714680000000">', datetime(2024, 5, 3, 4)),
    "another zone": ('<meta name="pubdate" content="2024-05-02T16:00:00-04:00">', datetime(2024, 5, 3, 4)),
    "time element in UTC": ('<div><time datetime="2024-05-02T20:00:00Z">3天前</time></div>', datetime(2024, 5, 3, 4)),
    "tooltip": ('<div><span class="time" title="2024-05-03">3天前</span></div>', DAY),
    "microdata": ('<span itemprop="datePublished" content="2024-05-03"></span>', DAY),
    "hidden field": ('<input type="hidden" id="pubTime" value="2024-05-03">', DAY),
    "script": ('<script>var a = {publishTime: "2024-05-03", url: "http://example.org/"}</script>', DAY),
    "a script's list": ('<script>var a = [{pubDate: "2024-05-03"}, {pubDate: "2024-05-04"}]</script>', None),
}


@pytest.mark.parametrize(("header", "published"), DATES.values(), ids=DATES)
def test_published(header, published):
    assert read(H1 + header + TEXT).published == published


TEASER = '<div><h4><a href="/2">Another story about the rooms</a></h4><time>May 3, 2024</time></div>'
ENGLISH_DATES = {
    "dateline": (f"<p>EXAMPLE CITY, May 3, 2024 /Newswire/ -- {ENGLISH}</p>", "", DAY),
    "the post's own footer": (f"<p>{ENGLISH}</p>", '<footer class="entry-meta">Filed on May 3, 2024</footer>', DAY),
    "a teaser's": (f"<p>{ENGLISH}</p>" * 3, TEASER, None),
}


@pytest.mark.parametrize(("text", "after", "published"), ENGLISH_DATES.values(), ids=ENGLISH_DATES)
def test_published_in_english(text, after, published):
    assert read(f"<h1>Longer hours this summer</h1><div>{text}</div>{after}").published == published


BRANCHES = 'var s = "示例日报"; if (s == "") document.write("本站"); else document.write(s);'
CREDITS = {
    "the filled branch of a script": (f"来源：<script>{BRANCHES}</script>", "示例日报"),
    "a logo": ('来源：<img src="a.gif" alt="示例日报">', "示例日报"),
    "a small colon": ("来源﹕示例日报", "示例日报"),
    "reposted": ("转贴自：示例日报 点击数：3", "示例日报"),
    "office and department": ("来源：示例局 公共服务科 浏览：5", "示例局 公共服务科"),
}


@pytest.mark.parametrize(("byline", "credit"), CREDITS.values(), ids=CREDITS)
def test_credit(byline, credit):
    assert read(f"{H1}<div>2024-05-03 {byline}</div>{TEXT}").credit == credit


def between(markup):
    return f"<div><p>{ONE}</p>{markup}<p>{TWO}</p></div>"


def linked_data(**fields):
    return f'<script type="application/ld+json">{json.dumps(fields)}</script>'


ESCAPED = PARAGRAPHS.replace("<", "&lt;")
BODIES = {
    "in a textarea": f"<textarea>{ESCAPED}</textarea>",
    "in noscript": f"<noscript>{PARAGRAPHS}</noscript>",
    "hidden until a script runs": f'<div style="display:none">{PARAGRAPHS}</div>',
    "in linked data": linked_data(headline=TITLE, articleBody=BODY),
    "escaped twice": f"<div>{ESCAPED}</div>",
    "after an unclosed link": f'<div>作者：<a href="/u">张三</div>{TEXT}',
    "after a self-closed frame": f'<iframe src="top.html"/>{TEXT}</body></html>',
    "folded": f'<div><p>{ONE}</p><div class="more" style="display:none"><p>{TWO}</p></div></div>',
    "once for each screen": f'<div class="wide">{PARAGRAPHS}</div><div class="narrow">{PARAGRAPHS}</div>',
    "named as a comment": f'<div class="comment-text">{PARAGRAPHS}</div>',
    "spam of no size": between('<span style="font-size:0px">请访问示例站</span>'),
    "spam off the screen": between('<p style="position:absolute;left:-9999px">请访问示例站</p>'),
    "a plug-in's apology": between("<object>请安装播放插件</object>"),
    "a page break": between("<p>#p#分页标题#e#</p>"),
    "a pasted style sheet": between("<p>.editor p{line-height:1.5;margin:0}</p>"),
    "a newsletter": between('<div><h4>订阅简报</h4><form><input type="email"></form></div>'),
    "soft hyphens": TEXT.replace("读者", "读\xad者"),
}


@pytest.mark.parametrize("markup", BODIES.values(), ids=BODIES)
def test_body(markup):
    assert read(f"<div>{H1}{BYLINE}{markup}</div><div>版权所有 示例馆</div>").body == BODY


LINKS = "<ul>" + "".join(f'<li><a href="/{n}.html">第{n}种数据库</a>' for n in range(14)) + "</ul>"
KEPT = {
    "code that reads like a button": (between("<pre>print(1)</pre>"), "print(1)"),
    "links that the text introduces": (between(f"<p>现公布如下，欢迎使用。</p>{LINKS}"), "第3种数据库"),
    "links after a long part": (
        f'<div><div class="part">{f"<p>{ONE}{TWO}</p>" * 2}</div><p>清单如下：</p>{LINKS}<p>特此通知。</p></div>',
        "特此通知。",
    ),
    "a statement of its own": (between(f"<p>特别声明：不收费。</p><p>{ONE}</p>"), "不收费"),
    "a word like the footer's": (f"<div>{PARAGRAPHS}<p>版权所有者须签字。</p></div>", "须签字"),
    "a section named for its heading": (between('<section id="social-life"><h2>Social life</h2></section>'), "Social"),
    "an official reply": (between('<div class="reply">答：照常开放。</div>'), "照常开放"),
}


@pytest.mark.parametrize(("markup", "kept"), KEPT.values(), ids=KEPT)
def test_text_that_only_looks_like_the_site(markup, kept):
    assert kept in read(f"<title>{TITLE}</title><p>甲<p>乙<p>丙</p>{H1}{BYLINE}{markup}").body


def test_a_poster_does_not_give_way_to_unshown_text():
    assert read(f'{H1}{BYLINE}<div><img src="poster.jpg"></div><noscript>{PARAGRAPHS}</noscript>').body == ""


def test_the_next_article_is_left_out():
    following = f"<h1>另一篇文章</h1>{BYLINE}<div>{'<p>这是接着加载出来的另一篇文章，比本文长得多。</p>' * 20}</div>"
    assert read(f"{H1}{BYLINE}<div>{PARAGRAPHS * 2}</div>{following}").body == f"{BODY}\n{BODY}"


def test_a_page_drawn_from_json():
    state = json.dumps(
        {"detail": {"title": TITLE, "content": PARAGRAPHS, "source": "示例日报", "pubDate": "2024-05-03"}}
    )
    article = read(f'<div id="app"></div><script>window.state = {state};</script>')
    assert (article.title, article.body, article.credit, article.published) == (TITLE, BODY, "示例日报", DAY)


def wechat(title, script):
    markup = f'<meta property="og:title" content="{title}"><div id="js_article"></div><script>{script}</script>'
    return extract.article(markup, "https://mp.weixin.qq.com/s/example")


def test_wechat_text_share():
    data = rf"nick_name: JsDecode('示例馆'), content_noencode: JsDecode('{ONE}\x0a{TWO}'), create_time: '1714680000'"
    article = wechat(rf"{ONE}\n{TWO}", f"window.data = {{{data}}};")
    assert (article.title, article.body, article.credit) == (ONE, BODY, "示例馆")
    assert article.published == datetime(2024, 5, 3, 4)


def test_wechat_picture_share():
    entry = "{cdn_url: 'http://example.org/1.jpg', watermark_info: {cdn_url: 'http://example.org/marked.jpg'}}"
    article = wechat(TITLE, f"window.ct = '1714680000'; window.picture_page_info_list = [{entry}];")
    assert (article.title, article.images) == (TITLE, ["http://example.org/1.jpg"])
    assert article.published == datetime(2024, 5, 3, 4)


def test_formatting_that_the_parser_would_copy_without_end_is_refused():
    with pytest.raises(Problem):
        ParsedPage("".join(f"<p><b id={n}>字</p>" for n in range(3000)))


def test_a_flood_of_attributes_is_cut_short():
    page = ParsedPage(f"<div {' '.join(f'a{n}=1' for n in range(20_000))}>字</div>")
    assert page.tree.body.text() == "字"
    assert len(page.tree.css_first("div").attributes) < 1000
