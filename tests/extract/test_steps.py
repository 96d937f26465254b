import json
from urllib.parse import parse_qsl

import pytest

from caifeng import extract
from caifeng.extract.json_lists import Recipe, first_step
from caifeng.extract.steps import read_step
from caifeng.limits import DEFAULTS
from caifeng.records import Problem

FOLDER = "http://library.example/news/"
STATE = '<input type="hidden" name="__VIEWSTATE" value="a+b=">'


def items(*numbers):
    return [f'<li><a href="a/{n}.html">第{n}期读书会活动报道</a><span>2024-03-1{n}</span></li>' for n in numbers]


def rows(*numbers):
    return f"<ul>{''.join(items(*numbers))}</ul>"


def first(markup):
    return extract.listing(markup, FOLDER)


def reply(content, step):
    return read_step(content.encode(), step, "Asia/Shanghai", DEFAULTS)


def form(pager, fields=STATE, attributes=""):
    return f'<form method="post" id="f" {attributes}>{fields}{rows(1, 2, 3)}<div>{pager}</div></form>'


def event(target, argument=""):
    return {"__VIEWSTATE": "a+b=", "__EVENTTARGET": target, "__EVENTARGUMENT": argument}


PAGE_FIELD = '<input type="hidden" name="q.pageNo" id="no" value="1">'
TURN = '<a href="javascript:turn(2)">下一页</a>'
POSTBACK = "<a href=\"javascript:__doPostBack('{}','')\">{}</a>"
POSTED = {
    "postback with options": (
        form('<a href=\'javascript:WebForm_DoPostBackWithOptions(new WebForm_PostBackOptions("on", ""))\'>下页</a>'),
        event("on"),
    ),
    "postback on a bare picture": (
        form("第1/5页<a href=\"javascript:__doPostBack('P','2')\"><img src=r.gif></a>"),
        event("P", "2"),
    ),
    "postback from a drop-down": (
        form(
            "<select name=ddlPage onchange=\"setTimeout('__doPostBack(\\'ddlPage\\',\\'\\')', 0)\">"
            "<option selected>1<option>2</select>"
        ),
        event("ddlPage") | {"ddlPage": "2"},
    ),
    "dots after a grid's last number": (
        form(POSTBACK.format("c8", 9) + "<b>10</b>" + POSTBACK.format("c10", "...")),
        event("c10"),
    ),
    "a call that adds 1": (
        form('<a href="javascript:onward()">下一页</a>', PAGE_FIELD.replace('"1"', '"3"')),
        {"q.pageNo": "4"},
    ),
    "button with a value": (form('<button name="page" value="2">Next page</button>', ""), {"page": "2"}),
    "field set by its id": (
        form(TURN + "<script>function turn(n) { $('#no').val(n); $('#f').submit() }</script>", PAGE_FIELD),
        {"q.pageNo": "2"},
    ),
    "field set in the handler": (
        form('<a href="#" onclick="f.at.value=2;f.submit()">下一页</a>', "<input type=hidden name=at>"),
        {"at": "2"},
    ),
    "function in another file": (form(TURN, PAGE_FIELD), {"q.pageNo": "2"}),
    "only what a browser sends": (
        form(
            TURN,
            PAGE_FIELD + "<input type=password name=a value=1><input type=checkbox name=b><input name=c disabled>"
            "<input type=radio name=d value=x checked><select name=e><option>甲<option selected>乙</select>",
        ),
        {"q.pageNo": "2", "d": "x", "e": "乙"},
    ),
    "a search box is no pager": (f'<form method="post">{PAGE_FIELD}</form>{rows(1, 2, 3)}<p>{TURN}</p>', None),
    "a function that doesn't submit": (form(TURN + "<script>function turn(n) { draw(n) }</script>", PAGE_FIELD), None),
    "a postback that isn't paging": (form("<a href=\"javascript:__doPostBack('G','Delete$2')\">删除</a>"), None),
}


@pytest.mark.parametrize(("markup", "fields"), POSTED.values(), ids=POSTED)
def test_what_a_form_posts(markup, fields):
    step = first(markup).step
    assert (step and dict(parse_qsl(step.body, keep_blank_values=True))) == fields


def test_a_form_may_name_its_encoding():
    markup = form(TURN, PAGE_FIELD + "<input name=k value=讲座>", 'accept-charset="gbk"')
    assert first(markup).step.body == "k=%BD%B2%D7%F9&q.pageNo=2"


def test_a_function_may_put_the_number_in_the_action():
    source = "<script>function turn(n) { f.action = 'list.do?p=' + n; f.submit() }</script>"
    assert first(form(TURN + source)).step.url == FOLDER + "list.do?p=2"


def store(numbers, total, batch=None):
    records = "".join(f"<record><![CDATA[{item}]]></record>" for item in items(*numbers))
    group = f'<nextgroup><![CDATA[<a href="/proxy.jsp?page={batch}"></a>]]></nextgroup>' if batch else ""
    return f"<datastore><totalrecord>{total}</totalrecord>{group}<recordset>{records}</recordset></datastore>"


JPAGE = f'<div><script type="text/xml">{store([1, 2], 6, 1)}</script></div>'
JPAAS = "<div><script url=\"/unit\" queryData=\"{'tagId':'列表'}\"></script></div>"
MORE = f'{rows(1, 2)}<button data-url="/more?offset=2">加载更多</button>'


def test_overlapping_batches_are_counted_once():
    second = reply(store([2, 3, 4], 6), first(JPAGE).step)
    third = reply(store([4, 5, 6], 6, 3), second.step)
    assert [row.url for row in second.items + third.items] == [f"{FOLDER}a/{n}.html" for n in (3, 4, 5, 6)]
    assert (second.step.url, third.step) == ("http://library.example/proxy.jsp?page=2", None)


@pytest.mark.parametrize("sidebar", ["<aside>{}</aside>", "<div>{}</div><p>当前位置：首页 > 公告</p>"])
def test_a_sidebars_rows_are_still_read_when_the_list_brings_them(sidebar):
    shell = first(sidebar.format(rows(1, 2)) + JPAAS)
    listing = reply(json.dumps({"data": {"html": rows(1, 2, 3)}}), shell.step)
    assert (shell.items, len(listing.items)) == ([], 3)


def test_a_fragment_may_be_one_short_row():
    listing = reply('<li><a href="a/9.html">闭馆</a></li>', first(MORE).step)
    assert [row.url for row in listing.items] == [FOLDER + "a/9.html"]
    assert listing.step.url == "http://library.example/more?offset=3"


@pytest.mark.parametrize("content", ["", "0", "<p>没有更多了</p>", rows(1, 2)])
def test_the_end_of_fragments(content):
    listing = reply(content, first(MORE).step)
    assert (listing.items, listing.step, listing.has_more) == ([], None, False)


STEPS = {
    "form": first(form(TURN, PAGE_FIELD)).step,
    "jpage": first(JPAGE).step,
    "jpaas": first(JPAAS).step,
    "fragment": first(MORE).step,
    "json": first_step(Recipe("/api?page=1"), FOLDER),
}


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_an_error_page_is_not_the_end_of_a_list(step):
    with pytest.raises(Problem) as raised:
        reply(f"<html><title>系统错误</title><p>参数错误</p><aside>{rows(7, 8, 9)}</aside>", step)
    assert raised.value.note.code == "page.not_a_list"
