from datetime import date

import pytest

from caifeng import extract

URL = "http://library.example/news/"
MENU = (
    "<div><ul>"
    + "".join(f'<li><a href="/c{n}/">{name}</a></li>' for n, name in enumerate(["本馆概况", "读者服务", "数字资源"]))
    + "</ul></div>"
)
TRAIL = '<div>当前位置：<a href="/">首页</a> &gt; <a href="/news/">馆内动态</a></div>'
PAGER = '<div><span>1</span> <a href="index_2.html">2</a> <a href="index_2.html">下一页</a></div>'
TITLES = ["春季读书会开始报名", "关于闭馆检修的通知", "少儿绘本展在一楼大厅开幕", "古籍修复体验课顺利举办"]
DAYS = [date(2024, 3, 21), date(2024, 3, 15), date(2024, 3, 14), date(2024, 3, 13)]


def rows(template: str, only: slice = slice(None)) -> str:
    filled = [
        template.format(u=f"/news/{n}.html", t=title, cut=title[:5], d=day, n=n)
        for n, (title, day) in enumerate(zip(TITLES, DAYS, strict=True))
    ]
    return "".join(filled[only])


def read(content: str, url: str = URL):
    return extract.listing(f"<title>馆内动态-示例图书馆</title>{MENU}<div>{TRAIL}{content}</div>", url)


ITEM = '<li><a href="{u}">{t}</a><span>{d}</span></li>'
SUMMARY = "<p>2019年5月6日，筹备小组开会讨论了场地、讲者和报名办法，并走访了附近的几所学校...</p>"
ROWS = {
    "plain": ("<ul>", ITEM),
    "table": ("<table>", '<tr><td>{n}</td><td><a href="{u}">{t}</a></td><td>{d:%Y/%m/%d}</td><td>12</td></tr>'),
    "a table for each row": ("<div>", '<table><tr><td>·</td><td><a href="{u}">{t}</a></td><td>[{d}]</td></tr></table>'),
    "definition list": ("<dl>", '<dt>{d}</dt><dd><a href="{u}">{t}</a></dd>'),
    "bare links and line breaks": ("<div>", '·<a href="{u}">{t}</a> ({d})<br>'),
    "date in the next table row": ("<table>", '<tr><td><a href="{u}">{t}</a></td></tr><tr><td>{d}</td></tr>'),
    "cut title": ("<ul>", '<li><a href="{u}" title="{t}">{cut}...</a>{d}</li>'),
    "cut title named on the item": ("<ul>", '<li title="{t}"><a href="{u}">{cut}…</a>{d}</li>'),
    "tooltip of several fields": ("<ul>", '<li><a href="{u}" title="文章标题：{t}\n作者：佚名">{cut}…</a>{d}</li>'),
    "tooltip that is no title": ("<ul>", '<li><a href="{u}" title="在新窗口打开">{t}</a>{d}</li>'),
    "date inside the link": ("<ul>", '<li><a href="{u}"><span>{d}</span>{t}</a></li>'),
    "date in the link's text": ("<ul>", '<li><a href="{u}">· {t} [{d}]</a></li>'),
    "tag in the link's text": ("<ul>", '<li><a href="{u}">[公告]{t}</a>{d}</li>'),
    "tag and badge elements": ("<ul>", '<li><a href="{u}"><em>【公告】</em>{t}<i>new</i></a>{d}</li>'),
    "linked tag": ("<ul>", '<li>[<a href="/c{n}/">公告</a>]<a href="{u}">{t}</a>{d}</li>'),
    "linked column with no brackets": ("<ul>", '<li><a href="/c{n}/">馆务公告</a><a href="{u}">{t}</a>{d}</li>'),
    "linked department": (
        "<table>",
        '<tr><td><a href="{u}">{t}</a></td><td><a href="/d/">办公室</a></td><td>{d}</td></tr>',
    ),
    "download beside the title": ("<ul>", '<li><a href="{u}">{t}</a>{d}<a href="/f/{n}.pdf">下载</a></li>'),
    "card": (
        "<div>",
        '<div><a href="{u}"><img src="a.jpg"></a><h3><a href="{u}">{t}</a></h3>' + SUMMARY + "<p>{d}</p></div>",
    ),
    "card that is one link": ("<div>", '<a href="{u}"><div>活动</div><div>{t}</div>' + SUMMARY + "<div>{d}</div></a>"),
    "card of spans": (
        "<div>",
        '<a href="{u}"><span>{t}</span><span>筹备小组开会讨论了场地和讲者。</span><span>{d}</span></a>',
    ),
    "only read more is linked": (
        "<div>",
        "<div><h3>{t}</h3>" + SUMMARY + '<i>{d}</i><a href="{u}">查看详情 &gt;</a></div>',
    ),
    "button in unknown words": ("<div>", '<div><h3>{t}</h3><i>{d}</i><a href="{u}">进去瞧一瞧吧</a></div>'),
    "only the picture is linked": (
        "<ul>",
        '<li><a href="{u}"><img src="a.jpg" alt="图片"></a><p>{t}</p><p>{d}</p></li>',
    ),
    "day, then year and month": ("<ul>", '<li><p><b>{d:%d}</b><i>{d:%Y.%m}</i></p><a href="{u}">{t}</a></li>'),
    "month and day, then year": ("<ul>", '<li><a href="{u}"><p>{d:%m/%d}</p><p>{d:%Y}</p><h3>{t}</h3></a></li>'),
    "three parts": ("<ul>", '<li><p>{d:%d}</p><p>{d:%b}</p><p>{d:%Y}</p><a href="{u}">{t}</a></li>'),
    "parts with Chinese units": ("<ul>", '<li><p>{d:%d}日</p><p>{d:%Y}年{d:%m}月</p><a href="{u}">{t}</a></li>'),
    "date broken by formatting": ("<ul>", '<li><a href="{u}">{t}</a><p>{d:%Y}-<b>{d:%m}</b>-{d:%d}</p></li>'),
    "unbroken date": ("<ul>", '<li><a href="{u}">{t}</a><p>{d:%Y%m%d}</p></li>'),
    "two-digit year": ("<ul>", '<li><a href="{u}">{t}</a><span>{d:%y-%m-%d}</span></li>'),
    "date by script": (
        "<ul>",
        '<li><a href="{u}">{t}</a><script>document.write("{d} 09:00".substr(0,10))</script></li>',
    ),
    "link by script": ("<ul>", "<li><script>var u='{u}';document.write('<a href=\"'+u+'\">{t}</a>')</script>{d}</li>"),
    "time element": ("<ul>", '<li><a href="{u}">{t}</a><time datetime="{d}">三天前</time></li>'),
    "deadline before the date": ("<ul>", '<li><a href="{u}">{t}</a><p>截止：2025-01-01</p><p>发布：{d}</p></li>'),
    "published column": (
        "<table><tr><th>标题</th><th>成文日期</th><th>发布日期</th></tr>",
        '<tr><td><a href="{u}">{t}</a></td><td>2023-01-01</td><td>{d}</td></tr>',
    ),
    "onclick on the row": ("<div>", "<div onclick=\"window.open('{u}')\"><p>{t}</p><p>{d}</p></div>"),
    "onclick around an idle link": ("<ul>", "<li onclick=\"location.href='{u}'\"><a href='#'>{t}</a>{d}</li>"),
    "address handed to a function": ("<ul>", "<li><a href=\"javascript:show('{u}')\">{t}</a>{d}</li>"),
    "number handed to a function": (
        "<script>function view(id){window.open('/news/'+id+'.html')}</script><ul>",
        '<li><a href="javascript:view({n})">{t}</a>{d}</li>',
    ),
}
SIDEBAR = "".join(
    f'<li><a href="/old/{n}0000.html">往年最受欢迎的第{n}篇文章在这里</a><span>2020-01-1{n}</span></li>'
    for n in range(9)
)
LAYOUTS = {
    "split across blocks": f"<ul>{rows(ITEM, slice(2))}</ul><hr><ul>{rows(ITEM, slice(2, 4))}</ul>",
    "split by month": f"<ul>{rows(ITEM, slice(3))}</ul><h3>2024年3月</h3><ul>{rows(ITEM, slice(3, 4))}</ul>",
    "pinned row in other markup": "<ul>"
    + rows('<li><h3>[置顶]<a href="{u}">{t}</a></h3>{d}</li>', slice(1))
    + f"{rows(ITEM, slice(1, 4))}</ul>",
    "lead story before the list": rows('<div><h2><a href="{u}">{t}</a></h2><p>{d}</p></div>', slice(1))
    + f"<ul>{rows(ITEM, slice(1, 4))}</ul>",
    "repeated for phones": f"<ul>{rows(ITEM)}</ul><ul>{rows(ITEM)}</ul>",
    "longer list under a side heading": f"<ul>{rows(ITEM)}</ul><h3>热门文章</h3><ul>{SIDEBAR}</ul>",
    "longer list in an aside": f"<aside><ul>{SIDEBAR}</ul></aside><ul>{rows(ITEM)}</ul>",
    "longer list after the pager": f"<ul>{rows(ITEM)}</ul>{PAGER}<ul>{SIDEBAR}</ul>",
    "friendly links": f"<ul>{rows(ITEM)}</ul><p>"
    + "".join(f'<a href="http://site{n}.example/">示例省第{n}公共文化服务中心</a>' for n in range(20)),
    "datastore": '<script type="text/xml"><datastore><recordset>'
    + rows(f"<record><![CDATA[{ITEM}]]></record>")
    + "</recordset></datastore></script>",
    "datastore of table rows": '<script type="text/xml"><datastore><recordset>'
    + rows('<record><![CDATA[<tr><td><a href="{u}">{t}</a></td><td>{d}</td></tr>]]></record>')
    + "</recordset></datastore></script>",
}
WHOLE = {name: opening + rows(template) for name, (opening, template) in ROWS.items()} | LAYOUTS
EXPECTED = [(f"{URL}{n}.html", title, day) for n, (title, day) in enumerate(zip(TITLES, DAYS, strict=True))]


@pytest.mark.parametrize("content", WHOLE.values(), ids=WHOLE)
def test_rows_have_their_address_title_and_date(content):
    assert [(row.url, row.title, row.date) for row in read(content).items] == EXPECTED


UNDATED = {
    "no year": '<li><a href="{u}">{t}</a><span>{d:%m-%d}</span></li>',
    "no day": '<li><a href="{u}">{t}</a><span>{d:%Y-%m}</span></li>',
    "date in a summary": '<li><a href="{u}">{t}</a>' + SUMMARY + "</li>",
    "only a deadline": '<li><a href="{u}">{t}</a><span>报名截止：{d}</span></li>',
    "an event's time": '<li><a href="{u}">{t}</a><p>时间：{d} 10:00</p><p>地点：报告厅</p></li>',
    "year, month and clicks": '<li><a href="{u}">{t}</a><span>{d:%Y-%m}</span><span>点击：</span><span>12</span></li>',
    "picture grid": '<li><a href="{u}"><img src="a.jpg"><p>{t}</p></a></li>',
    "titles only in alt": '<li><a href="{u}"><img src="a.jpg" alt="{t}"></a></li>',
}


@pytest.mark.parametrize("template", UNDATED.values(), ids=UNDATED)
def test_no_date_is_invented(template):
    assert [(row.title, row.date) for row in read(f"<ul>{rows(template)}</ul>").items] == [(t, None) for t in TITLES]


TITLE_TEXTS = {
    "opens with a date": ("2024年3月5日闭馆通知", "2024年3月5日闭馆通知"),
    "own lenticular brackets": ("【讲座】宋词里的四季", "【讲座】宋词里的四季"),
    "ends in brackets": ("新书通报（第3期）", "新书通报（第3期）"),
    "highlighted word": ('关于<span class="hit">闭馆</span>的通知', "关于闭馆的通知"),
    "pinned mark": ("【置顶】借阅规则", "借阅规则"),
    "only figures": ("2024.3.4-3.8", "2024.3.4-3.8"),
    "opens like a field": ("时间：一部简史", "时间：一部简史"),
}


@pytest.mark.parametrize(("shown", "title"), TITLE_TEXTS.values(), ids=TITLE_TEXTS)
def test_a_title_keeps_what_is_its_own(shown, title):
    listing = read(f'<ul>{rows(ITEM)}<li><a href="/news/9.html">{shown}</a><span>2024-01-02</span></li></ul>')
    assert (listing.items[-1].title, listing.items[-1].date) == (title, date(2024, 1, 2))


@pytest.mark.parametrize("pager", ["", '<p><a href="index.html">上一页</a> 下一页</p>'], ids=["alone", "with a pager"])
def test_one_row_beats_a_full_sidebar(pager):
    listing = read(f"<ul>{rows(ITEM, slice(1))}</ul>{pager}</div><div><h3>本月要闻</h3><ul>{SIDEBAR}</ul>")
    assert [row.title for row in listing.items] == TITLES[:1]


def test_an_empty_column_does_not_borrow_its_sidebar():
    assert read(f'<ul></ul><div class="sidebar"><ul>{SIDEBAR}</ul></div>').items == []


@pytest.mark.parametrize("address", ["/index.php?s=/news/show/id/", "/index.php?s=news&id=", "/?cat=2&p="])
def test_routes_in_the_query_are_not_searches(address):
    content = rows(ITEM.replace("{u}", address + "{n}").replace("{d}", ""))
    assert [row.title for row in read(f"<ul>{content}</ul>").items] == TITLES


def test_a_grid_of_short_names_in_table_cells():
    cell = '<td><a href="/people/{0}.html"><img src="{0}.jpg"></a><br><a href="/people/{0}.html">展品{0}</a></td>'
    grid = "".join("<tr>" + "".join(map(cell.format, line)) + "</tr>" for line in ([1, 2, 3], [4, 5, 6], [7]))
    assert [row.title for row in read(f"<table>{grid}</table>").items] == [f"展品{n}" for n in range(1, 8)]


POST = (
    '<article><header><h2><a href="/p{n}/">Notes from week {n}</a></h2><a href="/p{n}/"><time>{day}</time></a>'
    '<a href="/author/editor/">The editor</a></header><p>We met again, and talked about'
    ' <a href="http://other.example/a-long-report-on-reading-{n}">a long report on reading habits in towns</a>.</p>'
    '<a href="/p{n}/">Continue reading Notes from week {n}</a> <a href="/p{n}/#comments">2 comments</a></article>'
)
ENGLISH_DAYS = {
    "month name": (["March 21, 2024", "March 4, 2024"], [date(2024, 3, 21), date(2024, 3, 4)]),
    "month first, as one row shows": (["03/21/24", "03/04/24"], [date(2024, 3, 21), date(2024, 3, 4)]),
    "day first, as one row shows": (["21/03/2024", "04/03/2024"], [date(2024, 3, 21), date(2024, 3, 4)]),
    "either order": (["05/03/2024", "04/03/2024"], [None, None]),
}


@pytest.mark.parametrize(("shown", "days"), ENGLISH_DAYS.values(), ids=ENGLISH_DAYS)
def test_blog_posts(shown, days):
    page = "<main>" + "".join(POST.format(n=n, day=day) for n, day in enumerate(shown))
    found = [(row.url, row.title, row.date) for row in extract.listing(page, "http://blog.example/all/").items]
    assert found == [(f"http://blog.example/p{n}/", f"Notes from week {n}", day) for n, day in enumerate(days)]


COLUMNS = {
    "meta tag": ('<meta name="ColumnName" content="通知公告">' + TRAIL, "通知公告"),
    "trail": (TRAIL, "馆内动态"),
    "trail in one text": ("<p>您现在的位置：首页 &gt;&gt; 新闻 &gt;&gt; 馆内动态 &gt;&gt; 列表</p>", "馆内动态"),
    "heading": ("<title>示例图书馆</title><h2>展览预告</h2>", "展览预告"),
    "heading below the trail": (
        '<title>Press</title><p><a href="/">Home</a> » <a href="/m/">Media</a></p><h1>Press</h1>',
        "Press",
    ),
    "title": ("<title>展览预告 第2页_示例图书馆</title>", "展览预告"),
    "nothing": ("", None),
}


@pytest.mark.parametrize(("before", "column"), COLUMNS.values(), ids=COLUMNS)
def test_column_name(before, column):
    assert extract.listing(f"{before}<ul>{rows(ITEM)}</ul>", URL).column == column


ODD_PAGES = {
    "empty": b"",
    "not HTML": bytes(range(256)),
    "frames": b"<frameset><frame src=a.html></frameset>",
    "deep": b"<div>" * 1900 + b"<a href=x>y</a>",
    "script that doubles a string": b"<p><script>function f(a){" + b"a=a+a+a+a;" * 60 + b"}</script><a onclick=f(1)>x",
    "malformed addresses": rows('<li><a href="http://[{n}">{t}</a>{d}</li>').encode(),
}


@pytest.mark.parametrize("page", ODD_PAGES.values(), ids=ODD_PAGES)
def test_odd_pages_have_no_rows(page):
    assert extract.listing(page, URL).items == []
