import pytest

from caifeng import extract

FOLDER = "http://library.example/news/"
ROWS = "".join(f'<li><a href="/a/{n}.html">第{n}期读书会活动报道</a><span>2024-03-1{n}</span></li>' for n in range(3))


def read(pager: str, name: str = "index.html"):
    return extract.listing(f"<div><ul>{ROWS}</ul><div>{pager}</div></div>", FOLDER + name)


def script(source: str) -> str:
    return f"<script>{source}</script>"


def datastore(total: int) -> str:
    records = ROWS.replace("<li>", "<record><![CDATA[<li>").replace("</li>", "</li>]]></record>")
    following = '<nextgroup><![CDATA[<a href="proxy.jsp?page=2&amp;unitid=7"></a>]]></nextgroup>'
    return f"<datastore><totalrecord>{total}</totalrecord>{following}<recordset>{records}</recordset></datastore>"


GO = script("function go(n){ if (n == 1) location.href = 'list.jsp'; else location.href = 'list.jsp?page=' + n; }")
NEXT = {
    "words": ('<a href="2.html">下一页 &gt;</a>', "2.html"),
    "numbered backwards": ('<span>1</span><a href="n/10.htm">2</a><a href="n/10.htm">下页</a>', "n/10.htm"),
    "older posts": ('<a href="page/2/">← Older posts</a>', "page/2/"),
    "label for screen readers": ('<a href="b.html" aria-label="Next page"><svg></svg></a>', "b.html"),
    "picture": ('<a href="b.html"><img src="n.gif" alt="下一页"></a>', "b.html"),
    "icon": ('<a href="?page=2"><i class="fa fa-angle-right"></i></a>', "index.html?page=2"),
    "single arrow before double": ('<a href="?page=2">›</a><a href="?page=9">»</a>', "index.html?page=2"),
    "rel in the head": ('<link rel="next" href="page/2/">', "page/2/"),
    "numbers only": ('<a href="a.html">1</a><b>2</b><a href="c.html">3</a><a href="z.html">»</a>', "c.html"),
    "numbers in brackets": ('[1] <a href="b.html">[2]</a> <a href="c.html">[3]</a>', "b.html"),
    "numbers, all linked": ('<a href="a.html">1</a><a class="on" href="b.html">2</a><a href="c.html">3</a>', "c.html"),
    "numbers, none marked": ('<a href="a.html">1</a><a href="b.html">2</a><a href="c.html">3</a>', "b.html"),
    "onclick": ("<a href='#' onclick=\"location.href='b.html'\">下一页</a>", "b.html"),
    "onclick with a computed address": ("<a onclick=\"location.href=encodeURI('b.html')\">下一页</a>", "b.html"),
    "button": ("<input type=button value=下一页 onclick=\"location='b.html'\">", "b.html"),
    "address handed to a function": ("<a onclick=\"query(this,'/news/b.html')\">下一页</a>", "b.html"),
    "function in the page": (GO + '<a href="javascript:go(2)">下一页</a>', "list.jsp?page=2"),
    "drop-down": ('<select><option value="a.html" selected>1<option value="b.html">2</select>', "b.html"),
    "TRS": (script('createPageHTML(20, 0, "index", "html");'), "index_1.html"),
    "TRS in a comment wrapper": (script('<!--\ncreatePageHTML(5, 3, "default", "htm");\n//-->'), "default_4.htm"),
    "TRS variables": (script("var currentPage = 1;//from 0\nvar countPage = 3"), "index_2.html"),
    "UCAP": (script("createPageHTML('page_div', 11, 1, 'list', 'shtml', 154);"), "list_2.shtml"),
    "anchor beats a leftover script": (script('createPageHTML(9,0,"x","htm")') + '<a href="b.html">下页</a>', "b.html"),
}


@pytest.mark.parametrize(("pager", "following"), NEXT.values(), ids=NEXT)
def test_next_page(pager, following):
    listing = read(pager)
    assert (listing.next, listing.has_more, len(listing.items)) == (FOLDER + following, True, 3)


POSTBACK = "<a href=\"javascript:__doPostBack('Pager','{}')\">{}</a>"
NO_ADDRESS = {
    "postback": (POSTBACK.format(2, "下一页"), True),
    "postback numbers": ("<span>1</span>" + POSTBACK.format("Page$2", 2), True),
    "function from another file": ('<a href="javascript:turn(2)">下一页</a>', True),
    "numbers bound by script": ('<p class="pages"><a class="cur">1</a><a>2</a><a>3</a></p>', True),
    "load more": ("<button>加载更多</button>", True),
    "stated position": ("页次：1/4", True),
    "stated total": ("共45条", True),
    "script settings": (script("pager({pageCount: 6, current: 1})"), True),
    "script settings after their zeros": (script("var page_count = 0; var pageCount = 6"), True),
    "script total and size": (script("laypage.render({count: 50, limit: 3})"), True),
    "no pager": ("", False),
    "next as plain text": ('<a href="a.html">上一页</a> 下一页 尾页', False),
    "next is idle": ('<a href="a.html">上一页</a><a href="javascript:void(0);">下一页</a>', False),
    "next is disabled": ('<li class="disabled"><a href="b.html">Next</a></li>', False),
    "next is this page": ('<a href="./">下一页</a>', False),
    "next wraps round": ('<a href="a.html">1</a><b>2</b><a href="a.html">下一页</a>', False),
    "next goes past the end": ('第3页/共3页 <a href="d.html">下一页</a>', False),
    "next is past the total": ('共3条 <a href="b.html">下一页</a>', False),
    "next is past the last link": ('<a href="d.html">下一页</a><a href="index.html">尾页</a>', False),
    "total beside a spent next": ("共45条 首页 下一页", False),
    "next only warns": ("<a href=\"javascript:alert('到底了')\">下一页</a>", False),
    "function asks for this page": (
        GO + '<a href="javascript:go(1)">1</a><b>2</b><a href="javascript:go(2)">下页</a>',
        False,
    ),
    "disabled postback": (POSTBACK.format(1, "上一页") + '<a disabled="disabled">下一页</a>', False),
    "total is all here": ("共3条", False),
    "total on a later page": ('共45条 <a href="a.html">上一页</a> 下一页', False),
    "last of TRS": (script('createPageHTML(4, 3, "index", "html");'), False),
    "last of UCAP": (script("createPageHTML('page_div', 2, 2, 'list', 'shtml', 20);"), False),
    "dead TRS call": (script('// createPageHTML(4, 0, "index", "html");'), False),
    "last of a drop-down": (
        '<select name=page><option value="a.html">1<option value="b.html" selected>2</select>',
        False,
    ),
    "carousel": ('<a class="next" href="#">›</a>', False),
    "next article": ('<a href="/a/9.html">下一篇：别的文章</a>', False),
}


@pytest.mark.parametrize(("pager", "has_more"), NO_ADDRESS.values(), ids=NO_ADDRESS)
def test_whether_there_is_more_when_nothing_leads_on(pager, has_more):
    listing = read(pager)
    assert (listing.next, listing.has_more) == (None, has_more)


COUNTS = {
    "slash": ("共52条 1/6 首页 上页 下页", 6, 52),
    "in elements": ("共 <b>17</b>页<b>167</b>条", 17, 167),
    "with a page size": ("每页 20 条 共 1,204 条记录 第 2 页 共 61 页", 61, 1204),
    "in records": ("每页 14 记录 总共 201 记录 下一页 页码 1/15", 15, 201),
    "English": ("Page 2 of 9", 9, None),
    "UCAP": (script("createPageHTML('page_div', 11, 1, 'list', 'shtml', 154);"), 11, 154),
    "numbers shown are not a count": ('<b>1</b><a href="b.html">2</a>', None, None),
}


@pytest.mark.parametrize(("pager", "page_count", "total"), COUNTS.values(), ids=COUNTS)
def test_stated_counts(pager, page_count, total):
    listing = read(pager)
    assert (listing.page_count, listing.total) == (page_count, total)


def test_a_date_that_ends_the_last_row_is_not_the_position():
    rows = ROWS.replace("2024-03-12", "12/12")
    page = f'<div><ul>{rows}</ul><p><a href="b.html">下一页</a></p></div>'
    assert extract.listing(page, FOLDER).next == FOLDER + "b.html"


def test_webplus_without_anchors():
    pager = '页码 <em class="curr_page">2</em>/<em class="all_pages">5</em>'
    assert read(pager, "list2.htm").next == FOLDER + "list3.htm"


@pytest.mark.parametrize(("total", "following"), [(40, FOLDER + "proxy.jsp?page=2&unitid=7"), (3, None)])
def test_hanweb_batches(total, following):
    listing = extract.listing(f'<div><script type="text/xml">{datastore(total)}</script>', FOLDER)
    assert (len(listing.items), listing.next, listing.has_more, listing.total) == (3, None, bool(following), total)
    assert (listing.step and listing.step.url) == following


def test_the_highest_number_shown_need_not_be_the_last_page():
    pager = '<a href="?page=9">9</a><b>10</b><a href="?page=11">下一页</a>'
    assert read(pager, "?page=10").next == FOLDER + "?page=11"


def test_a_next_page_past_the_stated_count_is_none():
    listing = read('共3页 <a href="?page=4">下一页</a>', "?page=3")
    assert (listing.next, listing.has_more) == (None, False)
