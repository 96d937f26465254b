"""Pages that set an event's particulars apart from its text."""

from datetime import date, datetime

import pytest

from caifeng import extract
from caifeng.extract.articles import read_article
from caifeng.extract.page import ParsedPage
from caifeng.records import Row

CHINESE = "<div class=content><p>本次讲座带领读者走近运河沿岸的古桥，了解它们的建造技艺与背后的故事。</p></div>"
ENGLISH = "<div class=entry-content><p>In this workshop you will carve and print your own design, with help.</p></div>"
START = datetime(2027, 1, 16, 10)


def read(markup, row=None):
    return read_article(ParsedPage(f"<title>Bridges - Example</title><main><h1>Bridges</h1>{markup}</main>"), row)


LAYOUTS = {
    "one line": (f"<p class=meta><b>时间：2027-01-16 10:00</b><b>地点：报告厅</b></p>{CHINESE}", "报告厅"),
    "terms": (f"<dl><dt>时间<dd>2027-01-16 10:00<dt>地点<dd>报告厅</dl>{CHINESE}", "报告厅"),
    "English terms": (f"<dl><dt>When<dd>16th January 2027, 10am<dt>Where<dd>Studio 2</dl>{ENGLISH}", "Studio 2"),
    "no colons": (
        f"<ul class=meta><li><b>Date</b> 16 January 2027<li><b>Time</b> 10am<li><b>Venue</b> Studio 2</ul>{ENGLISH}",
        "Studio 2",
    ),
    "a linked place": (f"<dl><dt>When<dd>16 Jan 2027, 10am<dt>Where<dd><a href=s>Studio</a></dl>{ENGLISH}", "Studio"),
    "after the text": (f"{CHINESE}<aside><h3>活动信息</h3><p>时间：2027-01-16 10:00<p>地点：报告厅</aside>", "报告厅"),
    "hours below the day": (f"<ul class=meta><li>Saturday, January 16, 2027<li>10:00 AM 1:00 PM</ul>{ENGLISH}", None),
    "hours alone": (f"<div class=schedule>January 16, 2027 @ 10:00 am - 1:00 pm</div>{ENGLISH}", None),
}  # fmt: skip


@pytest.mark.parametrize("row", [None, Row("https://a.example/1", "Bridges", START.date())], ids=["alone", "listed"])
@pytest.mark.parametrize(("markup", "place"), LAYOUTS.values(), ids=LAYOUTS)
def test_its_day_is_the_event_s_and_not_that_of_publication(markup, place, row):
    article = read(markup, row)
    [event] = extract.activities(article.body, article.title)
    assert (article.published, event.start, event.place) == (None, START, place)


def test_a_span_of_days():
    article = read(
        f"<p class=dates>5 February – 28 March 2027</p>{ENGLISH.replace('In this workshop', 'This exhibition')}"
    )
    [event] = extract.activities(article.body, article.title)
    assert (article.published, event.start, event.end) == (None, date(2027, 2, 5), date(2027, 3, 28))


BYLINES = {
    "beside particulars": f"<p>发布时间：2026-12-01 来源：示例网</p>{LAYOUTS['terms'][0]}",
    "with a dateline": f"<ul class=meta><li>Date: 1 Dec 2026<li>Author: Press<li>Location: Ely</ul>{ENGLISH}",
    "with a dash before its hour": f"<div class=meta>December 1, 2026 - 10:15 am</div>{ENGLISH}",
}


@pytest.mark.parametrize("markup", BYLINES.values(), ids=BYLINES)
def test_a_byline_keeps_its_day(markup):
    assert str(read(markup).published)[:10] == "2026-12-01"


WHEN_AND_WHERE = "<p>When: 16 January 2027<p>Where: Studio 2"
OTHERS = {
    "a sidebar before the text": f"<div class=sidebar>{WHEN_AND_WHERE}</div>{ENGLISH}",
    "under a link": f"{ENGLISH}<aside><h3><a href=/e/1>Book Club</a></h3>{WHEN_AND_WHERE}</aside>",
    "under a heading": f"{ENGLISH}<aside><h2>Next event</h2><h3>Book Club</h3>{WHEN_AND_WHERE}</aside>",
    "in the footer": f"{ENGLISH}<footer>{WHEN_AND_WHERE}</footer>",
}


@pytest.mark.parametrize("markup", OTHERS.values(), ids=OTHERS)
def test_another_event_s_are_left_out(markup):
    assert "Studio" not in read(markup).body


def test_a_short_headline_outranks_the_venue_s_name_among_the_particulars():
    markup = "<div class=title>古琴雅集</div><ul><li><b>发布单位：</b>示例市文化馆<li><b>发布时间：</b>2026-12-22</ul>"
    assert extract.article(f"<title>古琴雅集-示例市文化馆</title>{markup}{CHINESE}").title == "古琴雅集"
