"""The headline, and the byline's date, credit, author and clicks."""

from datetime import date, datetime

import pytest

from caifeng.extract.articles import read_article
from caifeng.extract.page import ParsedPage
from caifeng.records import Row

TITLE = "示例图书馆暑期延长开放的通知"
H1 = f"<h1>{TITLE}</h1>"
TEXT = "<div><p>为方便读者自习，暑假期间本馆每天延长开放两小时，各阅览室照常服务。</p></div>"
ENGLISH = "<div><p>The reading rooms will stay open two hours longer through the summer, starting next week.</p></div>"
MENU = (
    "<ul>"
    + "".join(
        f'<li><a href="/c{n}/">{name}</a></li>' for n, name in enumerate(["甲栏", "乙栏", "丙栏", "丁栏", "读者须知"])
    )
    + "</ul>"
)
BYLINE = "<div>发布时间：2024-05-03</div>"
DAY = date(2024, 5, 3)
URL = "http://example.org/a.html"


def read(body, head="", url=URL, row=None):
    return read_article(ParsedPage(f"<html><head>{head}</head><body>{body}</body></html>", url), row)


def tab(title):
    return f"<title>{title}</title>"


TITLES = {
    "in a table of particulars": (
        "",
        f"<table><tr><td>标 题<td>{TITLE}<tr><td>文号<td>示〔2024〕1号<td>发布日期<td>2024-05-03</table>{TEXT}",
        TITLE,
    ),
    "over a lone picture": (tab("示例馆"), f'{MENU}<div>体育课表</div>{BYLINE}<img src="/1.jpg">', "体育课表"),
    "site's name close above": (
        tab("示例市图书馆"),
        f"<h1>示例市图书馆</h1><nav>{MENU}</nav><div>{TITLE}</div>{BYLINE}{TEXT}",
        TITLE,
    ),
    "named in an index card": (
        tab("政府信息公开"),
        f"<ul><li>索引号：1<li>名称：{TITLE}<li>文号：示〔2024〕1号<li>发布日期：2024-05-03<li>主题分类：文化</ul>{TEXT}",
        TITLE,
    ),
    "first in the byline's box": (
        tab("示例馆"),
        f"{MENU}<div><p>{TITLE}</p><ul><li>办公室<li>2024-05-03</ul>{TEXT}</div>",
        TITLE,
    ),
    "a site's name is no fallback": (tab("示例市文化馆"), TEXT, None),
    "site and column after it": (tab(f"{TITLE}_通知公告_示例图书馆"), f"<div>{TITLE}</div>{TEXT}", TITLE),
    "site before it": (tab(f"示例市图书馆 工作动态 {TITLE}"), f"<div>{TITLE}</div>{BYLINE}{TEXT}", TITLE),
    "hyphen inside": (
        tab("2024-2025年度借阅排行-示例馆"),
        f"<b>2024-2025年度借阅排行</b>{TEXT}",
        "2024-2025年度借阅排行",
    ),
    "h1 is the site": (tab("示例市图书馆"), f"<h1>示例市图书馆</h1>{MENU}<div>{TITLE}</div>{BYLINE}{TEXT}", TITLE),
    "h1 links home": (
        tab("示例市图书馆"),
        f'<h1><a href="/">示例市图书馆</a></h1><h3>{TITLE}</h3>{BYLINE}{TEXT}',
        TITLE,
    ),
    "h1 is the column": (tab("读者须知-示例馆"), f"{MENU}<h1>读者须知</h1><h3>{TITLE}</h3>{BYLINE}{TEXT}", TITLE),
    "long site name, short headline": (
        tab("闭馆通知-示例省示例市文化广电和旅游局"),
        f"<div>示例省示例市文化广电和旅游局</div>{MENU}<div>闭馆通知</div>{BYLINE}{TEXT}",
        "闭馆通知",
    ),
    "broken over two lines": ("", f"<h1>示例图书馆<br>暑期延长开放的通知</h1>{BYLINE}{TEXT}", TITLE),
    "shares a line with the date": (
        "",
        f'<div><span class="title">{TITLE}</span><span>时间：2024-05-03</span></div>{TEXT}',
        TITLE,
    ),
    "byline inside the heading": ("", f"<h2>{TITLE}<p>发布时间：2024-05-03</p></h2>{TEXT}", TITLE),
    "date inside the heading": ("", f"<h2>{TITLE}<span>2024-05-03</span></h2>{TEXT}", TITLE),
    "subtitle inside the heading": ("", f'<h1>{TITLE}<span class="subtitle">七月起施行</span></h1>{TEXT}', TITLE),
    "tab title cut short": (tab("示例图书馆暑期延长开..."), f"<div>{TITLE}</div>{BYLINE}{TEXT}", TITLE),
    "a date in the headline": (tab("示例馆"), f"<h2>2024年5月6日闭馆通知</h2>{BYLINE}{TEXT}", "2024年5月6日闭馆通知"),
    "only its place marks it": (tab("示例网"), f"<div>当前位置：首页</div><p><b>{TITLE}</b></p>{TEXT}", TITLE),
    "a subheading is not it": (f'<meta name="ArticleTitle" content="{TITLE}">', f"<h2>开放安排</h2>{TEXT}", TITLE),
    "not shown at all": (tab(f"{TITLE} - 示例馆"), TEXT, TITLE),
    "sidebar heading over dated links": (
        tab("示例馆"),
        '<h2>近期活动</h2><ul><li><a href="/1.html">少儿阅览室周末举办故事会</a> 2024-06-01</li>'
        f'<li><a href="/2.html">古籍修复体验课开始报名啦</a> 2024-06-02</li></ul><div>{TITLE}</div>{BYLINE}{TEXT}',
        TITLE,
    ),
    "only the site's name": (tab("示例市图书馆"), f"{TEXT}<div>版权所有 示例市图书馆</div>", None),
}


@pytest.mark.parametrize(("head", "body", "title"), TITLES.values(), ids=TITLES)
def test_title(head, body, title):
    assert read(body, head).title == title


PUBDATE = '<meta name="PubDate" content="{}">'.format
DATES = {
    "only icons between the fields": ("", f"{H1}<div><i>办公室</i><i>2024-05-03</i><i>123</i></div>{TEXT}", DAY),
    "spaces inside": ("", f"{H1}<div>发布日期：2024- 05- 03 09: 20</div>{TEXT}", datetime(2024, 5, 3, 9, 20)),
    "event details with no venue": ("", f"{H1}<div><p>时间：2024年5月20日 14:00</p><p>对象：少儿</p></div>", None),
    "byline above event details": ("", f"{H1}<div>时间：2024-05-03</div><div><p>地点：报告厅</p></div>", DAY),
    "english event": ("", f"<h1>Book sale</h1><p>Date: May 20, 2024</p><p>Time: 10am</p>{ENGLISH}", None),
    "hour": ("", f"{H1}<div>发布时间：2024-05-03 09:20</div>{TEXT}", datetime(2024, 5, 3, 9, 20)),
    "hour from metadata": (PUBDATE("2024-05-03 09:20"), H1 + BYLINE + TEXT, datetime(2024, 5, 3, 9, 20)),
    "midnight is no hour": (PUBDATE("2024-05-03 00:00:00"), H1 + TEXT, DAY),
    "shown beats metadata": (PUBDATE("2025-01-01 03:00"), H1 + BYLINE + TEXT, DAY),
    "generated time": (
        PUBDATE("2025-01-01 03:00") + '<meta name="others" content="页面生成时间 2025-01-01 03:00">',
        H1 + TEXT,
        None,
    ),
    "utc on a chinese page": (PUBDATE("2024-05-02T20:00:00Z"), H1 + TEXT, datetime(2024, 5, 3, 4, 0)),
    "updated comes first": ("", f"{H1}<div>更新时间：2024-06-01 发布时间：2024-05-03</div>{TEXT}", DAY),
    "signed date in an index card": (
        "",
        "<table><tr><td>索 引 号：</td><td>0001/2024</td><td>成文日期：</td><td>2024-04-20</td></tr>"
        f"<tr><td>发布机构：</td><td>办公室</td><td>发布日期：</td><td>2024-05-03</td></tr></table>{H1}{TEXT}",
        DAY,
    ),
    "only a signed date": ("", f"{H1}<div>成文日期：2024-04-20</div>{TEXT}", None),
    "sign-off": ("", f"{H1}<div><p>本馆明日闭馆一天，请读者留意。</p><p>示例馆</p><p>2024年5月3日</p></div>", None),
    "event details": ("", f"{H1}<div><p>时间：2024年5月20日 14:00</p><p>地点：报告厅</p></div>", None),
    "event span": ("", f"{H1}<div><p>时间：2024年5月20日至22日</p><p>欢迎参观，无需预约。</p></div>", None),
    "deadline": ("", f"{H1}<div><p>报名截止时间：2024-05-20</p><p>欢迎参加，额满即止。</p></div>", None),
    "today's date": ("", f"<div>今天是：2025年1月1日 星期三</div>{H1}{TEXT}", None),
    "today's date by script": ("", f"{H1}<script>var d=new Date();document.write('2025-01-01')</script>{TEXT}", None),
    "dates of other articles": (
        "",
        f'{H1}{TEXT}<ul><li><a href="/1.html">少儿阅览室周末举办故事会</a><i class="date">2024-06-01</i></ul>',
        None,
    ),
    "written by script": (
        "",
        f"{H1}<div>发布时间：<script>var d='2024年05月03日';if(d!=''){{document.write(d)}}</script></div>{TEXT}",
        DAY,
    ),
    "formatted by script": ("", f"{H1}<div><script>document.write(cut('2024-05-03',10))</script></div>{TEXT}", DAY),
    "two-digit year": ("", f"{H1}<div>发布日期：24-05-03</div>{TEXT}", DAY),
    "no year": ("", f"{H1}<div>05-03 09:20</div>{TEXT}", None),
    "calendar leaf": ("", f"<div><p>03</p><p>2024-05</p></div>{H1}{TEXT}", DAY),
    "after the text": ("", f"{H1}{TEXT}<div>发布时间：2024-05-03</div>", DAY),
    "english, published and updated": (
        "",
        f"<h1>Longer hours</h1><p>Updated June 1, 2024</p><p>Published May 3, 2024</p>{ENGLISH}",
        DAY,
    ),
    "english, one line": ("", f"<h1>Longer hours</h1><p>May 3, 2024 | Updated June 1, 2024</p>{ENGLISH}", DAY),
    "english, over the headline": (PUBDATE("2024-07-05"), f"<div>May 3, 2024</div><h1>Longer hours</h1>{ENGLISH}", DAY),
    "english, under a standfirst": (
        "",
        f"<h1>Longer hours</h1>{ENGLISH}<div>Friday, 3 May 2024</div>{ENGLISH * 3}",
        DAY,
    ),
    "time element": ("", f'<h1>Longer hours</h1><time datetime="2024-05-03">2 days ago</time>{ENGLISH}', DAY),
    "linked data": (
        '<script type="application/ld+json">{"@graph": [{"datePublished": "2024-05-03"}]}</script>',
        H1 + TEXT,
        DAY,
    ),
}


@pytest.mark.parametrize(("head", "body", "published"), DATES.values(), ids=DATES)
def test_published(head, body, published):
    assert read(body, head).published == published


ADDRESSES = {
    "/202405/t20240503_1.html": DAY,
    "/art/2024/5/3/art_1_2.html": DAY,
    "/2024/0503/c1a2/page.htm": DAY,
    "/2024/05/12713.html": None,
    "/2024/05/12.html": None,
    "/info/2011/1012.htm": None,
}


@pytest.mark.parametrize(("path", "published"), ADDRESSES.items())
def test_a_date_in_the_address_counts_only_when_whole(path, published):
    assert read(H1 + TEXT, url=f"http://example.org{path}").published == published


BYLINES = {
    "no colon": ("本文来源于示例统计局 2024-05-03", "示例统计局", None, None),
    "commas between names": ("作者：张三，李四 来源：示例网 发布日期：2024-05-03", "示例网", "张三，李四", None),
    "writer and photographer": ("文/张三 图/李四", None, "张三", None),
    "english, author last": ("Posted on May 3, 2024 by Jane Doe", None, "Jane Doe", None),
    "spaced": ("来源：示例日报 作者：张三 李四 浏览次数：1,203", "示例日报", "张三 李四", 1203),
    "run together": ("信息来源：办公室作者：张三点击：12次", "办公室", "张三", 12),
    "in elements": ("<span>来源：</span><a href='/x'>示例网</a><span>张三</span>", "示例网", None, None),
    "bracketed": ("2024-05-03 来源：[ 示例网 ]", "示例网", None, None),
    "all in brackets": ("【来源：示例网】【作者：张三】", "示例网", "张三", None),
    "a name that ends like a label": ("来源：全民阅读 作者：张三", "全民阅读", "张三", None),
    "blank": ("来源： 作者：佚名 发布时间：2024-05-03", None, None, None),
    "blank before buttons": ("来源：【字体：大 中 小】", None, None, None),
    "beside the date": ("2024-05-03 09:20·示例日报", "示例日报", None, None),
    "a picture's source": ("图片来源：示例网", None, None, None),
    "written by script": (
        "<script>var s='示例网';if(s!=''){document.write('来源：'+s)}</script>",
        "示例网",
        None,
        None,
    ),
    "clicks by script": ("点击：<script src='/count'></script>次 2024-05-03", None, None, None),
    "clicks to be replaced": ("点击：<span id='hits'>1</span>", None, None, None),
    "clicks replaced by class": ("点击：<i class='n'>7</i><script>$('.n').load('/count')</script>", None, None, None),
    "english": ("By Jane Doe on May 3, 2024", None, "Jane Doe", None),
}


@pytest.mark.parametrize(("byline", "credit", "author", "clicks"), BYLINES.values(), ids=BYLINES)
def test_byline(byline, credit, author, clicks):
    article = read(f"{H1}<div>{byline}</div>{TEXT}")
    assert (article.credit, article.author, article.clicks) == (credit, author, clicks)


def test_a_credit_may_close_the_text():
    assert read(f"{H1}<div><p>本馆明日闭馆一天，请读者留意。（来源：示例日报）</p></div>").credit == "示例日报"


def test_wechat():
    article = read(
        f'<div class="rich_media">{H1}<div><a id="js_name">示例馆</a><em id="publish_time"></em></div>'
        f'<div id="js_content" style="visibility: hidden">{TEXT}</div></div><script>var ct = "1714680000";</script>',
        '<meta name="author" content="张三">',
    )
    assert (article.credit, article.author, article.published) == ("示例馆", "张三", datetime(2024, 5, 3, 4, 0))
    assert article.body.startswith("为方便读者")


def test_the_page_beats_its_row():
    article = read(H1 + BYLINE + TEXT, row=Row(URL, "好消息！暑假可以多看两小时书", date(2024, 5, 5)))
    assert (article.title, article.published) == (TITLE, DAY)


def test_a_cut_row_picks_the_full_headline():
    article = read(f"<h2>服务动态</h2><div>{TITLE}</div>{TEXT}", row=Row(URL, "示例图书馆暑期延..."))
    assert article.title == TITLE


def test_the_row_beats_later_metadata():
    assert read(H1 + TEXT, PUBDATE("2025-01-01 03:00"), row=Row(URL, TITLE, DAY)).published == DAY


def test_the_row_fills_gaps():
    article = read(TEXT, tab("示例馆"), row=Row(URL, TITLE, DAY))
    assert (article.title, article.published) == (TITLE, DAY)
    assert {found.field for found in article.evidence if found.where == "row"} == {"title", "published"}


def test_evidence_leads_to_its_element():
    page = ParsedPage(
        f'{MENU}<div id="main">{H1}<div>2024-05-03 来源：示例网 作者：张三 点击：5</div>{TEXT}</div>', URL
    )
    evidence = read_article(page).evidence
    assert [found.field for found in evidence] == ["title", "published", "credit", "author", "clicks", "body"]
    for found in evidence:
        assert found.rule
        assert found.text in page.tree.css_first(found.where).text()
