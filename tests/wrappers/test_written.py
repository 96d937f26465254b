from datetime import date

import pytest
from wrappers.catalogue import book, page, row, table, table_of

from caifeng.extract.page import ParsedPage
from caifeng.limits import Limits
from caifeng.messages import catalogue, word
from caifeng.records import Problem
from caifeng.wrappers import Wrapper


def value_of(settings, markup):
    items = Wrapper.loads(f"[fields.x]\n{settings}").items(markup, "https://example.org/a/b.html")
    return items[0].values["x"] if items else None


CASES = {
    "css": ("css = 'h1'", "<h1>Old <i>Maps</i><script>x()</script></h1>", "Old Maps"),
    "paragraphs stay apart": ("css = 'div'", "<div><p>One</p>Two<br>Three</div>", "One\nTwo\nThree"),
    "own text": ("css = 'h1'\ntext = 1", "<h1><b>New</b> Paper <i>2nd</i></h1>", "Paper"),
    "last match": ("css = 'li'\nnth = -1", "<li>a<li>b", "b"),
    "browser's xpath": ("xpath = '/html/body/table/tbody/tr/td[2]'", "<table><tr><td>a<td>b</table>", "b"),
    "xpath attribute": ("xpath = '//img/@alt'", "<img alt='封面'>", "封面"),
    "xpath function": ("xpath = 'count(//li)'\ntype = 'number'", "<li>a<li>b", 2),
    "label in a cell": ("label = '作者'", "<table><tr><td>作　者：<td>编辑部 <b>编</b></table>", "编辑部 编"),
    "label in the text": ("label = '来源'", "<p>时间：2024-05-01 来源：市图书馆 浏览：5</p>", "市图书馆"),
    "colon outside the label": ("label = 'Press'", "<p><b>Press</b>: Reed House<br>More</p>", "Reed House"),
    "plural label": ("label = 'Editor'", "<dl><dt>Editors<dd>Staff</dl>", "Staff"),
    "colon in an English value": ("label = 'Title'", "<p>Title: Salt: A History</p>", "Salt: A History"),
    "label beats a menu entry": ("label = 'Price'", "<a>Price</a><a>Help</a><p>Price: 5</p>", "5"),
    "empty cell": ("label = 'Fax'", "<table><tr><td>Fax<td><tr><td>Phone<td>1</table>", None),
    "next label is no value": ("label = '作者'", "<em>作者：</em><em>来源：本馆</em>", None),
    "label over its column": ("label = 'Size'", "<table><tr><th>Size<th>Ink<tr><td>A4<td>Red</table>", "A4"),
    "regex group": ("css = 'p'\nregex = '(\\d+) pages'", "<p>2nd, 310 pages</p>", "310"),
    "number": ("css = 'p'\ntype = 'number'", "<p>￥1,280.50 元</p>", 1280.5),
    "decimal comma": ("css = 'p'\ntype = 'number'", "<p>1.280,50 €</p>", 1280.5),
    "ten thousands": ("css = 'p'\ntype = 'number'", "<p>1.2万册</p>", 12000),
    "negative": ("css = 'p'\ntype = 'number'", "<p>-3 ℃</p>", -3),
    "not a number": ("css = 'p'\ntype = 'number'", "<p>面议</p>", "面议"),
    "date": ("css = 'p'\ntype = 'date'", "<p>2024年5月1日</p>", date(2024, 5, 1)),
    "link": ("css = 'p'\ntype = 'link'", "<p><a href='../c.pdf'>File</a></p>", "https://example.org/c.pdf"),
    "list of elements": ("css = 'li'\ntype = 'list'", "<li>a, b<li>c", ["a, b", "c"]),
    "list in one text": ("label = '类别'\ntype = 'list'", "<p>类别：历史、地理</p>", ["历史", "地理"]),
}


@pytest.mark.parametrize(("settings", "markup", "value"), CASES.values(), ids=CASES)
def test_a_written_field(settings, markup, value):
    assert value_of(settings, markup) == value


FAULTS = {
    "css": ("[fields.x]\ncss = 'div > p!b'", "bad_css", {"place": "fields.x", "position": 8}),
    "xpath": ("[fields.x]\nxpath = '//div/p[@a=]'", "bad_xpath", {"place": "fields.x", "position": 8}),
    "file function": ("[fields.x]\nxpath = '//p[document(\"a\")]'", "xpath_function", {"position": 5}),
    "untimed regex": ("[fields.x]\nxpath = '//p[re:test(., \"a\")]'", "xpath_function", {"position": 5}),
    "long regex": (f"[fields.x]\ncss = 'p'\nregex = '{'a' * 2001}'", "bad_regex", {"position": 2001}),
    "regex": ("[fields.x]\ncss = 'p'\nregex = 'ab)c'", "bad_regex", {"place": "fields.x", "position": 3}),
    "second rule": ("[fields.x]\nrules = [{css = 'p'}, {css = '>>'}]", "bad_css", {"place": "fields.x.rules[2]"}),
    "rows": ("rows = {css = '!'}\n[fields.x]\ncss = 'p'", "bad_css", {"place": "rows"}),
    "misspelt key": ("[fields.x]\ncs = 'p'", "unknown_key", {"place": "fields.x.cs"}),
    "type": ("[fields.x]\ncss = 'p'\ntype = 'money'", "bad_type", {"value": "money"}),
    "two locators": ("[fields.x]\ncss = 'p'\nlabel = 'a'", "one_locator", {"place": "fields.x"}),
    "not a table": ("[fields]\nx = 'p'", "bad_value", {"place": "fields.x"}),
    "no fields": ("version = 1", "no_fields", {}),
    "not toml": ("[fields", "bad_toml", {}),
    "unquoted name": ("[fields]\n书名 = { css = 'h1' }", "unquoted", {"line": 2, "character": "书"}),
    "curly quotes": ("[fields.x]\r\ncss = “h1”", "odd_character", {"line": 2, "position": 7}),
    "no-break space": ("version =\xa01", "odd_character", {"number": "U+00A0"}),
    "newer": ("version = 2\nnovelty = true", "newer_version", {"version": 2}),
}


@pytest.mark.parametrize(("text", "code", "values"), FAULTS.values(), ids=FAULTS)
def test_a_faulty_file_is_refused_with_the_place(text, code, values):
    with pytest.raises(Problem) as caught:
        Wrapper.loads(text)
    note = caught.value.note
    assert note.code == f"wrapper.{code}"
    assert values.items() <= note.values.items()
    assert word(note, "zh") != word(note, "en")


def test_every_message_has_both_languages():
    assert all(entry.keys() == {"zh", "en"} for entry in catalogue("wrapper").values())


def test_a_runaway_regex_is_stopped():
    wrapper = Wrapper.loads("[fields.x]\ncss = 'p'\nregex = '(a|aa)+$'", Limits(regex_seconds=0.01))
    with pytest.raises(Problem) as caught:
        wrapper.extract(f"<p>{'a' * 80}!</p>")
    assert "regex_seconds" in word(caught.value.note, "en")


ROWS = """
version = 1
url = '/books/'
rows = { xpath = "//table[@class='books']//tr" }
fields.title = { css = "a" }
fields."出版 社" = { label = "Publisher" }
fields.price = { xpath = "td[3]", type = "number" }
"""


def test_rows_mix_kinds_of_rule_and_skip_the_header():
    items = Wrapper.loads(ROWS).items(table_of(range(3)))
    assert [item.values for item in items] == [
        {"title": row(n)["title"], "出版 社": row(n)["press"], "price": 12.5 + 3 * n} for n in range(3)
    ]


def test_evidence_leads_to_the_value_and_the_tree_is_untouched():
    parsed = ParsedPage(table_of(range(3)))
    markup = parsed.tree.html
    for evidence in Wrapper.loads(ROWS).items(parsed)[1].evidence:
        assert parsed.tree.css_first(evidence.where).text() == evidence.text
    assert parsed.tree.html == markup


def test_a_page_must_have_the_address_and_most_fields():
    assert Wrapper.loads(ROWS).fits(table_of([1]), "https://example.org/books/1")
    assert not Wrapper.loads(ROWS).items(table_of([1]), "https://example.org/news/1")
    detail = Wrapper.loads("fields.title.css = 'h1'\nfields.price.label = 'Price'")
    assert detail.fits(table(book(1)))
    assert not detail.items(page("<h1>About us</h1>"))


def test_a_file_survives_saving_and_a_byte_order_mark():
    wrapper = Wrapper.loads(ROWS)
    assert Wrapper.loads("\ufeff" + wrapper.dumps().replace("\n", "\r\n")) == wrapper


def test_an_endless_xpath_is_stopped_and_the_next_one_runs():
    endless = "//*" + "[count(//*" * 6 + ")]" * 6
    wrapper = Wrapper.loads(f"[fields.x]\nxpath = '{endless}'", Limits(xpath_seconds=0.2))
    with pytest.raises(Problem, match="slow_xpath"):
        wrapper.items("<p>a" * 200)
    assert value_of("xpath = '//b'", "<b>Maps</b>") == "Maps"
