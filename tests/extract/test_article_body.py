"""The body as text and HTML, and its pictures and attachments."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caifeng.extract.articles import read_article
from caifeng.extract.page import ParsedPage

SITE = "http://example.org"
HEAD = "<h1>示例图书馆临时闭馆的通知</h1><div>发布时间：2024-05-03 来源：办公室</div>"
SHORT = "明日闭馆一天，后天恢复开放。"
LONG = "为了改善阅读环境，本馆将对二楼阅览室的照明和座椅进行更换，施工期间请读者改到三楼阅览，不便之处敬请谅解。"
LINKS = "<ul>" + "".join(f'<li><a href="/{n}.html">另一篇文章的标题第{n}号</a></li>' for n in range(6)) + "</ul>"
FOOTER = "<div><p>本网站的内容仅供参考，未经许可不得转载，如有疑问，请联系我们。</p><p>版权所有 示例馆</p></div>"


def read(content, after=""):
    markup = f"<title>示例图书馆临时闭馆的通知</title>{LINKS}<div>{HEAD}{content}</div>{after}{FOOTER}"
    return read_article(ParsedPage(markup, f"{SITE}/news/1.html"))


BODIES = {
    "wrapper named like a footer": (
        f'<div class="bottom"><p>各位读者：</p><p>{SHORT}</p></div>',
        f"各位读者：\n{SHORT}",
    ),
    "summary above the text": (f'<div class="intro">{LONG[:30]}</div><div><p>{LONG}</p></div>', LONG),
    "pasted wrapper": (f'<div class="a"><div><p>{LONG * 9}</p></div><h3>{SHORT}</h3></div>', f"{LONG * 9}\n{SHORT}"),
    "index card": (
        f"<table><tr><td>发文字号<td>1号<tr><td>主题分类<td>文化<tr><td>成文日期<td>无</table><p>{SHORT}</p>",
        SHORT,
    ),
    "buttons in a table": (f"<p>{SHORT}</p><table><tr><td>【打印本页】<td>【关闭窗口】</table>", SHORT),
    "short notice": (f"<div><p>{SHORT}</p></div>", SHORT),
    "no box of its own": (f"<p>{SHORT}</p><p>特此通知</p>", f"{SHORT}\n特此通知"),
    "bare text and breaks": (f"<div>{SHORT}<br><br>地点：二楼</div>", f"{SHORT}\n地点：二楼"),
    "sign-off": (f"<div><p>{LONG}</p><p>示例馆</p><p>2024年5月3日</p></div>", f"{LONG}\n示例馆\n2024年5月3日"),
    "sign-off in a div": (f"<div><div>{LONG * 3}</div><div>示例馆</div></div>", f"{LONG * 3}\n示例馆"),
    "event details first": (
        "<div><p>时间：2024-05-20 14:00</p><p>地点：二楼</p></div>",
        "时间：2024-05-20 14:00\n地点：二楼",
    ),
    "a book's details": ("<div><p>书名：示例集</p><p>作者：张三</p></div>", "书名：示例集\n作者：张三"),
    "only a picture": ('<div><img src="/poster.jpg"></div>', ""),
    "only a file": ('<div><p>附件：</p><p><a href="/a.doc">报名表.doc</a></p></div>', ""),
    "nothing at all": ('<div class="v_news_content"></div>', ""),
    "headline said again": (f"<div><p>示例图书馆临时闭馆的通知</p><p>{SHORT}</p></div>", SHORT),
    "editor credit": (f"<div><p>{SHORT}</p><p>（责任编辑：张三）</p></div>", SHORT),
    "editor credit on the last sentence": (f"<div><p>{SHORT}（编辑：张三）</p></div>", SHORT),
    "an editor in the text": (
        f"<div><p>{LONG}</p><p>审核：报名后三天内完成</p><p>{LONG}</p></div>",
        f"{LONG}\n审核：报名后三天内完成\n{LONG}",
    ),
    "buttons": (f"<div><p>{SHORT}</p><p>【打印本页】【关闭窗口】</p></div>", SHORT),
    "share bar": (f'<div><p>{SHORT}</p><div class="share">告诉朋友</div></div>', SHORT),
    "previous and next": (
        f'<div><p>{SHORT}</p><p>上一篇：<a href="/0.html">开馆</a></p><p>下一篇：没有了</p></div>',
        SHORT,
    ),
    "related links": (f"<div><p>{SHORT}</p><h3>相关阅读</h3>{LINKS}</div>", SHORT),
    "hidden text": (f'<div><p>{SHORT}</p><p style="DISPLAY: none">id=1</p><style>p{{}}</style></div>', SHORT),
    "script that writes a script": (
        f"<div><p>{SHORT}</p><script>document.write('<scr'+'ipt>var a</scr'+'ipt>')</script></div>",
        SHORT,
    ),
    "comments": (f'<div><p>{SHORT}</p></div><div class="comments">{f"<p>{LONG}</p>" * 20}</div>', SHORT),
    "careless wrapper name": (f'<div class="share-area">{f"<p>{LONG}</p>" * 2}</div>', f"{LONG}\n{LONG}"),
    "split by a picture": (
        f'<div class="a"><p>{LONG * 6}</p></div><img src="/1.jpg"><div class="a"><p>{SHORT}</p></div>',
        f"{LONG * 6}\n{SHORT}",
    ),
    "resumes after links": (f"<div>{f'<p>{LONG}</p>' * 7}{LINKS * 3}<p>{LONG}</p></div>", "\n".join([LONG] * 8)),
    "an address on its own line": (
        f'<div><p>{SHORT}</p><p><a href="http://a.example">http://a.example</a></p></div>',
        f"{SHORT}\nhttp://a.example",
    ),
    "table with an empty cell": (
        "<table><tr><th>日期<th>备注<th>地点<tr><td>周一<td><td><p>二楼<p>东侧</table>",
        "日期\t备注\t地点\n周一\t\t二楼 东侧",
    ),
    "merged cells": (
        "<table><tr><td rowspan=2>周一<td colspan=2>上午<tr><td>讲座<td>展览</table>",
        "周一\t上午\t\n\t讲座\t展览",
    ),
    "table of buttons' words": ("<table><tr><td>服务<td>价格<tr><td>打印<td>免费</table>", "服务\t价格\n打印\t免费"),
    "table of dates": (
        "<table><tr><td>2024-05-20<td>讲座<tr><td>2024-05-21<td>展览</table>",
        "2024-05-20\t讲座\n2024-05-21\t展览",
    ),
    "layout table": (f"<table><tr><td><p>{SHORT}</p><p>{LONG}</p></td></tr></table>", f"{SHORT}\n{LONG}"),
    "control characters": (f"<div><p>\u200b{SHORT}\x01</p></div>", SHORT),
}


@pytest.mark.parametrize(("content", "body"), BODIES.values(), ids=BODIES)
def test_body(content, body):
    assert read(content).body == body


AFTER = {
    "teasers": "".join(f'<div><h3><a href="/{n}.html">另一篇文章的标题</a></h3><p>{LONG}</p></div>' for n in range(9)),
    "a sidebar's text": f"<div>{LINKS}<p>{LONG}</p></div>",
    "a named sidebar": f'<div class="sidebar"><p>{LONG * 3}</p></div>',
}


@pytest.mark.parametrize("after", AFTER.values(), ids=AFTER)
@pytest.mark.parametrize(
    ("content", "body"), [(f"<p>{SHORT}</p>", SHORT), ('<img src="/1.jpg">', "")], ids=["text", "picture"]
)
def test_longer_text_further_down_is_not_the_body(content, body, after):
    assert read(f"<div>{content}</div>", after).body == body


@pytest.mark.parametrize(("content", "body"), [(f"<p>{SHORT}</p>", SHORT), ("", "")], ids=["short", "empty"])
def test_a_footer_with_no_copyright_line(content, body):
    footer = "<div><p>主办单位：示例馆</p><p>地址：示例路1号，邮编：000000</p></div>"
    assert read_article(ParsedPage(HEAD + content + footer)).body == body


def test_html_is_clean_and_absolute():
    article = read(
        f'<div><h2 style="color:red">安排</h2><p onclick="x()">{SHORT}<b>详见<a href="2.html">说明</a></b>'
        '<a href="javascript:x()">&lt;这里&gt;</a></p><ul><li>一楼<li>二楼</ul><script>x()</script>'
        '<img data-src="1.jpg" src="data:image/gif;base64,AA" onerror="x()">'
        "<table><tr><td colspan=2>甲<td>乙</table></div>"
    )
    assert article.html == (
        f'<h2>安排</h2><p>{SHORT}<b>详见<a href="{SITE}/news/2.html" rel="noopener noreferrer">说明</a></b>'
        "&lt;这里&gt;</p>"
        f'<ul><li>一楼</li><li>二楼</li></ul><p><img src="{SITE}/news/1.jpg" alt=""></p>'
        '<table><tr><td colspan="2">甲</td><td>乙</td></tr></table>'
    )


IMAGES = {
    "plain": ('<img src="/a.jpg">', ["/a.jpg"]),
    "lazy": ('<img src="/loading.gif" data-src="/a.jpg">', ["/a.jpg"]),
    "twice": ('<img src="/a.jpg"><img src="/a.jpg">', ["/a.jpg"]),
    "linked to its larger self": ('<a href="/big.jpg"><img src="/a.jpg"></a>', ["/a.jpg"]),
    "small": ('<img src="/a.gif" width="16">', []),
    "icon": ('<img src="/images/icon_doc.gif">', []),
}


@pytest.mark.parametrize("text", [f"<p>{SHORT}</p>", ""], ids=["with text", "alone"])
@pytest.mark.parametrize(("markup", "paths"), IMAGES.values(), ids=IMAGES)
def test_images(markup, paths, text):
    assert read(f"<div>{text}<p>{markup}</p></div>").images == [SITE + path for path in paths]


ATTACHMENTS = {
    "in a sentence": ('<p>请填写<a href="/a.wps">报名表</a>后交回。</p>', {"/a.wps": "报名表"}),
    "no extension": (
        '<ul><li>附件【<a href="/download.jsp?id=1">名单</a>】已下载次</li></ul>',
        {"/download.jsp?id=1": "名单"},
    ),
    "extension only in the name": ('<p><a href="/f?id=1">名单.xlsx</a></p>', {"/f?id=1": "名单.xlsx"}),
    "labelled, with no extension anywhere": ('<p>附件：<a href="/f?id=1">名单</a></p>', {"/f?id=1": "名单"}),
    "named by its address": (
        '<p><a href="/%E5%90%8D%E5%8D%95.pdf">点击下载</a></p>',
        {"/%E5%90%8D%E5%8D%95.pdf": "名单.pdf"},
    ),
    "player": ("<div pdfsrc='/a.pdf' sudyfile-attr=\"{'title':'章程.pdf'}\"></div>", {"/a.pdf": "章程.pdf"}),
    "viewer": ('<iframe src="/pdfjs/viewer.html?file=%2Fa.pdf"></iframe>', {"/a.pdf": "a.pdf"}),
    "player by script": ('<script>showVsbpdfIframe("/a.pdf","100%")</script>', {"/a.pdf": "a.pdf"}),
    "a page about downloads": ('<p><a href="/download/index.html">下载中心</a></p>', {}),
    "dead script link": ('<p><a href="javascript:;">名单.doc</a></p>', {}),
}


@pytest.mark.parametrize("place", ['<div id="zoom"><p>{}</p>{}</div>', '<div id="zoom"><p>{}</p></div><div>{}</div>'])
@pytest.mark.parametrize(("markup", "files"), ATTACHMENTS.values(), ids=ATTACHMENTS)
def test_attachments_inside_and_below_the_body(markup, files, place):
    article = read(place.format(SHORT, markup))
    assert dict(zip(article.attachments, article.attachment_names, strict=True)) == {
        SITE + path: name for path, name in files.items()
    }


def test_a_sidebar_download_is_not_attached():
    sidebar = '<div><h3>常用表格</h3><p><a href="/form.doc">办证申请表</a></p></div>'
    assert read(f"<div><p>{SHORT}</p></div>", sidebar).attachments == []


def test_deep_markup_is_walked_without_recursion():
    assert read("<div>" * 1900 + SHORT + "</div>" * 1900).body == SHORT


FRAGMENTS = [
    *[
        "<div>",
        "</div>",
        "<p>",
        "<br>",
        "<h1>",
        "</h1>",
        "<table>",
        "<tr>",
        "<td>",
        "</table>",
        "<ul>",
        "<li>",
        "</a>",
        "<b>",
        "</b>",
        "<pre>",
        "<nav>",
        "<frameset>",
    ],
    *(
        '<a href="/a.pdf">',
        '<div id="zoom">',
        '<td rowspan="0" colspan="²">',
        '<img src="http://[">',
        "<title>标题</title>",
    ),
    *("2024-05-03", "来源：", "发布时间：", "索引号：", "上一篇", "版权所有", "By ", "\n", SHORT, LONG, LINKS, HEAD),
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30))
def test_any_markup_is_read_and_left_unchanged(fragments):
    page = ParsedPage("".join(fragments), SITE)
    before = page.tree.html
    article = read_article(page)
    assert page.tree.html == before
    assert len(article.attachments) == len(article.attachment_names)
