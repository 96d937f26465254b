"""Sites on which a crawl could go wrong without a word."""

from datetime import date, timedelta
from itertools import count

import pytest
from kit import Answer, article, day_of, layout, listing, plain_site, row, text_of, title_of, titles

from caifeng.crawl.options import Settings
from caifeng.store.reextraction import reextract

TOP = (("/list.php?cid=1", "新闻中心"), ("/list.php?cid=2", "资源服务"))
SUBS = '<li><a href="list.php?cid=11">本馆动态</a></li><li><a href="list.php?cid=12">业界资讯</a></li>'
TRAIL = '<div class="position">当前位置：<a href="/">首页</a> &gt; 新闻中心</div>'
HUBS = {
    "in its content": layout(f'{TRAIL}<ul class="sub">{SUBS}</ul>', "新闻中心", TOP),
    "in its drop-down menu": layout("<p>请选择栏目。</p>", "新闻中心", TOP).replace(
        "新闻中心</a>", f"新闻中心</a><ul>{SUBS}</ul>"
    ),
}


@pytest.mark.parametrize("hub", HUBS.values(), ids=HUBS)
def test_a_hub_with_a_query_for_an_address_leads_to_its_own_columns_alone(crawler, serve, hub):
    lists = {11: [103, 102, 101], 12: [203, 202, 201], 2: [303, 302, 301]}
    pages = {f"/list.php?cid={cid}": listing(rows, name=f"栏目{cid}", menu=TOP) for cid, rows in lists.items()}
    articles = {f"/news/{number}.html": article(number, menu=TOP) for rows in lists.values() for number in rows}
    crawler(serve(pages | articles | {"/list.php?cid=1": hub}), "list.php?cid=1")
    assert crawler.titles() == titles(lists[11] + lists[12])


def test_since_leaves_alone_what_a_sitemap_says_has_not_changed_since(crawler, serve):
    def sitemap(changes):
        urls = (f"<url><loc>/news/{n}.html</loc><lastmod>{day_of(day)}</lastmod></url>" for n, day in changes.items())
        return Answer(f"<urlset>{''.join(urls)}</urlset>", type="text/xml")

    site = serve(plain_site(2) | {f"/news/{number}.html": article(number) for number in (10, 11, 150)})
    site.pages["/sitemap.xml"] = sitemap({10: 10, 11: 11, 150: 150, 101: 1})
    crawler(site, since=day_of(100))
    assert (crawler.titles(), site.asked("/news/10.html")) == (titles([101, 102, 150]), [])
    site.pages |= {"/sitemap.xml": sitemap({10: 10, 11: 160}), "/news/11.html": article(160)}
    assert (crawler(site, since=day_of(100)).new, site.asked("/news/10.html")) == (1, [])
    assert crawler(site).new == 1


def web_form(has_session):
    """Four pages of three rows, each view state good only for the session that it was given to."""
    sessions = count()

    def answer(asked):
        page, cookie = int(asked.values.get("__EVENTARGUMENT", 1)), asked.headers.get("cookie")
        if asked.body and not has_session(asked.values["__VIEWSTATE"], cookie):
            return Answer("<title>运行时错误</title>", 500)
        cookie = cookie or f"s={next(sessions)}"
        fields = {"__VIEWSTATE": cookie, "__EVENTTARGET": "", "__EVENTARGUMENT": ""}
        hidden = "".join(f'<input type="hidden" name="{name}" value="{value}">' for name, value in fields.items())
        script = """<script>function __doPostBack(target, page) { const form = document.forms[0];
            form.__EVENTARGUMENT.value = page; form.__VIEWSTATE.value += "!"; form.submit() }</script>"""
        pager = f"<a href=\"javascript:__doPostBack('Pager','{page + 1}')\">下一页</a>" * (page < 4)
        html = listing(range(115 - 3 * page, 112 - 3 * page, -1), pager).replace("</body>", f"</form>{script}</body>")
        html = html.replace("<body>", f'<body><form method="post" action="./">{hidden}')
        return Answer(html, headers={"Set-Cookie": f"{cookie}; path=/"})

    return plain_site(12) | {"/news/": answer}


def test_a_postback_is_taken_up_in_a_new_session_after_a_cap(crawler, serve):
    site = serve(web_form(lambda state, cookie: state == cookie))
    assert crawler(site, "news/", max_pages=8).held == 6
    report = crawler(site, "news/", max_pages=9)
    assert (report.outcome, crawler.titles()) == ("complete", titles(range(101, 113)))


@pytest.mark.slow
def test_a_pager_that_works_in_a_browser_alone_is_turned_there(crawler, serve):
    pytest.importorskip("playwright")
    site = serve(web_form(lambda state, _: state.endswith("!")))
    assert crawler(site, "news/").columns[0].note.code == "run.column_broken"
    report = crawler(site, "news/", browser=True)
    assert (report.outcome, crawler.titles()) == ("complete", titles(range(101, 113)))


def test_a_session_id_in_every_address_doubles_no_column(crawler, serve):
    serial = count()

    def stamped(page):
        def answer(_):
            sid = f"?sid={next(serial) * 7919:08x}"
            return page.replace('.html"', f'.html{sid}"').replace('"/news/"', f'"/news/{sid}"')

        return answer

    site = serve({path: stamped(page) for path, page in plain_site(4).items()})
    crawler.limit(barren_pages=3)
    for _ in range(2):
        report = crawler(site)
        assert ([(found.name, found.held) for found in report.columns], report.held) == ([("工作动态", 4)], 4)


def newspaper(links_back):
    def folder(number):
        return f"/html/{day_of(number):%Y-%m/%d}/"

    pages = {"/": f'<meta http-equiv="refresh" content="0;url={folder(150)}node_1.htm">'}
    for number in (150, 101):
        back = f'<a href="{folder(101)}node_1.htm">上一期</a>' * (links_back and number == 150)
        link = f'<a href="content_{number}.htm">{title_of(number)}</a>'
        pages[f"{folder(number)}node_1.htm"] = f'<a href="node_1.htm">第01版：要闻</a>{back}<ul><li>{link}</li></ul>'
        pages[f"{folder(number)}content_{number}.htm"] = f"<h1>{title_of(number)}</h1><p>{text_of(number)}</p>"
    return pages


@pytest.mark.parametrize(("links_back", "numbers"), [(True, [101, 150]), (False, [150])])
def test_a_newspaper_s_long_break_is_crossed_or_told(crawler, serve, links_back, numbers):
    site = serve(newspaper(links_back))
    for _ in range(2):
        [note] = crawler(site).notes
        assert crawler.titles() == titles(numbers)
        assert (note.code, note.values["day"]) == ("run.first_edition", str(day_of(numbers[0])))


def test_a_filler_page_stays_out_when_the_archive_is_read_again(crawler, serve):
    words = "<p>本馆当日照常开放，暂无其他安排，欢迎广大读者前来。</p>"
    links = "".join(f'<a href="/day/{number}.html">{number}日</a>' for number in range(1, 8))
    days = {f"/day/{n}.html": article(n, body=words) for n in range(1, 8)}
    site = serve(plain_site(2) | days | {"/news/101.html": article(101, after=links)})
    crawler(site)
    held = crawler.titles()
    assert held == titles([101, 102])
    reextract(crawler.source, Settings())
    assert crawler.titles() == held
    crawler(site, recheck=True)
    crawler.source.learned["applied"] = {}  # as when the user changes a wrapper
    crawler.source.save()
    crawler(site)
    reextract(crawler.source, Settings())
    assert crawler.titles() == held


def test_a_file_elsewhere_that_was_met_as_an_attachment_is_still_kept_as_a_row(crawler, serve):
    file = "http://files.example/report.pdf"
    pages = {
        "/news/107.html": article(107, body=f'<p>{text_of(107)}</p><p><a href="{file}">年度报告.pdf</a></p>'),
        "/news/list_2.html": listing([102, 101, row(100, file)]),
    }
    crawler(serve(plain_site(7) | pages))
    assert crawler.titles() == titles(range(100, 108))


def test_a_coming_event_s_day_in_its_row_is_not_its_day_of_publication(crawler, serve):
    days = {101: date.today() + timedelta(days=30), 102: date(2025, 3, 1), 103: date(2025, 2, 1)}
    rows = [f'<li><a href="/news/{n}.html">古桥讲座第{n}期</a><span>{day}</span></li>' for n, day in days.items()]
    text = (
        "<h1>古桥讲座第{0}期</h1><div class=content><p>本期讲座于{1:%Y年%m月%d日}在报告厅举行，欢迎读者参加。</p></div>"
    )
    pages = {f"/news/{n}.html": layout(text.format(n, day), f"古桥讲座第{n}期") for n, day in days.items()}
    crawler(serve({"/news/": listing(rows), **pages}), "news/")
    published = dict(crawler.records("activity").values_list("title", "day"))
    assert published == {f"古桥讲座第{n}期": day for n, day in (days | {101: None}).items()}


@pytest.mark.parametrize(
    ("text", "published"),
    [
        ("<p>时间：2025年3月1日 14:00</p><p>地点：报告厅</p>", None),
        ("<p>时间：2025年3月8日 14:00</p><p>地点：报告厅</p>", date(2025, 3, 1)),
        ("<p>2025年3月1日，本馆在报告厅举办了古桥讲座。</p>", date(2025, 3, 1)),
    ],
    ids=["the row shows the notice's day", "the row shows an earlier day", "a report of the same day"],
)
def test_a_past_notice_s_own_day_in_its_row_is_not_its_day_of_publication(crawler, serve, text, published):
    rows = ['<li><a href="/news/101.html">江南古桥的营造技艺讲座</a><span>2025-03-01</span></li>', row(102), row(103)]
    opening = "<p>江南水乡河道纵横，留下了形制各异的古桥。本期讲座从选址、用料和结构三个方面，讲述古桥的营造技艺。</p>"
    notice = layout(f"<h1>江南古桥的营造技艺讲座</h1><div class=content>{opening}{text}</div>", "讲座")
    pages = {"/news/": listing(rows), "/news/101.html": notice} | {f"/news/{n}.html": article(n) for n in (102, 103)}
    crawler(serve(pages), "news/")
    assert crawler.records("activity").get(url__endswith="101.html").day == published
