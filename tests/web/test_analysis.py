from datetime import date, timedelta

import pytest
import topic_kit
from django.core.cache import cache
from topic_kit import EACH, charts_in, ids_behind

from caifeng.jobs import studies as jobs
from caifeng.jobs.queue import analysis_jobs
from caifeng.store import facets, remembered
from caifeng.store.analysis import analyse_all
from caifeng.store.glossary import load_glossary
from caifeng.store.models import Topic
from caifeng.store.periods import Period
from caifeng.store.topics import Changes, add_topic, members
from caifeng.store.trash import delete_records

pytestmark = pytest.mark.usefixtures("with_context")

MARKUP = '<a href="/x">馆</a> & <b>讯</b></script>'


@pytest.fixture
def records(office):
    found = topic_kit.fill(office.store)
    events = [
        {"name": "讲座", "type": "lecture", "place": "报告厅"},
        {"name": "展览", "type": "exhibition"},
        {"name": "会"},
    ]
    office.store.add("古籍修复系列活动。", "活动预告", date(2026, 3, 18), column="通知", events=events)
    office.store.add("没有日期的一则消息。", "消息", None)
    add_topic("文化", Changes(keywords=["乐团"]))
    add_topic("古籍", Changes(parent="文化", keywords=["古籍"]))
    analyse_all()
    return found


FILTERS = [
    "",
    "since=2026-03-10&until=2026-04-08&unit=month",
    "topic=1&source=2",
    "q=古籍",
    "kind=activity",
    "type=other",
]


def test_every_bar_leads_to_as_many_records_as_it_shows(office, records):
    client = office.client("reader")
    for query in FILTERS:
        charts = charts_in(client.get(f"/analysis/?{query}"))
        assert len(charts) >= 4, query
        for chart in charts:
            [series] = chart["series"]
            assert [len(ids_behind(link)) for link in series["links"]] == series["values"], (query, chart["title"])


def test_the_charts_count_what_is_there(office, records):
    found = charts_in(office.client().get("/analysis/?unit=month"))
    charts = {chart["title"]: dict(zip(chart["labels"], chart["series"][0]["values"], strict=True)) for chart in found}
    assert charts["By date of publication"] == {"2026-03": 16, "2026-04": 9}
    assert found[0]["note"] == "Records a month. Left out for having no date: 1."
    assert charts["By source"] == {"library.example": 2 * EACH + 2, "虚构音乐厅": EACH}
    assert charts["By type of activity"] == {"Lecture": 1, "Exhibition": 1, "Other": 1}
    assert charts["By topic"] == {"文化": 2 * EACH + 1, "古籍": EACH + 1}


def test_a_stray_year_makes_no_chart_of_thousands_of_days(office):
    for day in (date(1970, 1, 1), date(2026, 1, 1), date.max):
        office.store.add("消息", day=day)
    chart = charts_in(office.client().get("/analysis/?unit=day&until=2026-12-31"))[0]
    assert (chart["labels"][0], len(chart["labels"])) == ("1970", 57)
    assert office.client().get("/analysis/hot/?since=0001-01-01&until=9999-12-31").status_code == 200
    assert Period(date(9999, 12, 20), date.max).steps("week") == [date(9999, 12, 20), date(9999, 12, 27)]


def test_only_a_page_with_a_chart_loads_the_library(office, records):
    paths = ["/analysis/", "/analysis/hot/", "/topics/1/", "/analysis/?q=没有的词", "/analysis/fill/", "/topics/", "/"]
    assert ["plotly.min.js" in office.client().get(path).text for path in paths] == [True] * 3 + [False] * 4


def test_a_large_collection_s_counts_lag_behind_a_crawl_but_not_behind_a_user(office, records, monkeypatch):
    monkeypatch.setattr(remembered, "LARGE", 10)
    cache.clear()
    client, count = office.client(), 3 * EACH + 2
    assert "Counted at" in client.get("/analysis/").text
    office.store.add("新到的消息")
    assert client.get("/analysis/").context["total"] == count
    delete_records(office.admin, [record.pk for record in records["robots"]])
    assert client.get("/analysis/").context["total"] == count + 1 - EACH
    office.store.add("又一则消息")
    monkeypatch.setattr(remembered, "LAG", timedelta())
    assert client.get("/analysis/").context["total"] == count + 2 - EACH


def test_kept_counts_follow_analysis_that_ends_after_they_were_made(office, records, monkeypatch):
    monkeypatch.setattr(remembered, "LARGE", 10)
    monkeypatch.setattr(remembered, "LAG", timedelta())
    monkeypatch.setattr(facets, "FEW", 10)
    cache.clear()
    client = office.client()
    add_topic("机器人", Changes(keywords=["机器人"]))
    client.post("/analysis/words/", {"terms": "与线装"})
    assert "与线装" not in hot(client)
    assert "机器人" not in str(charts_in(client.get("/analysis/")))
    analyse_all()
    assert "与线装" in hot(client)
    assert "机器人" in str(charts_in(client.get("/analysis/")))


def hot(client, query=""):
    return {row.hot.word: row for row in client.get(f"/analysis/hot/?{query}").context["rows"]}


def test_hot_words_rise_and_fall_and_lead_to_their_records(office):
    for number in range(12):
        office.store.add(f"停电检修第{number}天。", "停电检修", date(2026, 5, 1 + number))
        office.store.add(f"元宵灯会第{number}场。", "元宵灯会", date(2026, 4, 10 + number))
    analyse_all()
    client, may = office.client(), "since=2026-05-01&until=2026-05-31"
    rising, falling = hot(client, may)["停电检修"], hot(client, f"{may}&falling=1")["元宵灯会"]
    assert (rising.hot.count, rising.hot.before, rising.hot.trend) == (12, 0, "rising")
    assert (falling.hot.count, falling.hot.before, falling.hot.trend) == (0, 12, "falling")
    assert [len(ids_behind(row.link)) for row in (rising, falling)] == [12, 12]
    assert len(ids_behind(hot(client, f"{may}&q=第1天 OR 第2天 OR 灯会")["停电检修"].link)) == 2


def test_an_ignored_word_goes_at_once_and_comes_back_when_it_is_taken_off_the_list(office, records):
    client = office.client("operator")
    (office.store.home / "stop_words.txt").write_text("# 太常见的词\n本馆\n读者朋友\n", "gb18030")
    assert "古籍修复" in hot(client)
    client.post("/analysis/words/stop/", {"word": "古籍修复"})
    assert "古籍修复" not in hot(client)
    assert "# 太常见的词\n本馆\n读者朋友\n古籍修复" in client.get("/analysis/words/").text
    client.post("/analysis/words/", {"terms": "书香满城\r\n\r\n", "stop_words": "本馆"})
    assert (load_glossary().terms, load_glossary().stop_words) == ({"书香满城"}, {"本馆"})
    assert "古籍修复" in hot(client)


def test_too_long_a_line_saves_neither_list(office):
    page = office.client().post("/analysis/words/", {"terms": "书香满城", "stop_words": "长" * 101})
    assert "书香满城" in page.text
    assert page.context["form"].errors.keys() == {"stop_words"}
    assert not load_glossary().terms


def test_fill_rates_are_by_source_and_never_round_to_all_or_none(office, records):
    client = office.client()
    page = client.get("/analysis/fill/?kind=activity")
    found = page.context["counted"].value[None]
    assert (found.records, found.stated["name"], found.stated["place"], found.stated["fee"]) == (3, 3, 1, 0)
    assert 'title="1 / 3">33%' in page.text
    for number in range(200):
        office.store.add("正文", f"第{number}则", source="hall")
    text = client.get("/analysis/fill/").text
    assert 'title="225 / 226">99%' in text
    assert 'title="208 / 208">100%' in text


def test_clusters_are_kept_paged_by_date_and_become_topics(office, quick_worker):
    records, client = topic_kit.fill(office.store), office.client("operator")
    cards = client.post("/analysis/clusters/find/", follow=True).context["cards"]
    subjects = {frozenset(record.pk for record in own) for own in records.values()}
    assert {frozenset(card["cluster"].members) for card in cards} == subjects
    page = client.get("/analysis/clusters/1/1/?unit=month")
    [series] = charts_in(page)[0]["series"]
    listed = [client.get(f"/analysis/clusters/1/1/{link}").context["records"] for link in series["links"]]
    assert list(map(len, listed)) == series["values"] == [5, 3]
    for _ in range(2):
        client.post("/analysis/clusters/1/1/topic/")
    first, second = Topic.objects.order_by("id")
    analyse_all()
    assert set(members(first).values_list("record", flat=True)) == set(cards[0]["cluster"].members)
    assert (second.name, second.owner) == (f"{first.name} (2)", office.operator)
    office.store.add("新到的消息")
    assert "records have changed since" in client.get("/analysis/clusters/").text
    assert client.get("/analysis/clusters/1/4/").status_code == 404


def test_a_second_clustering_waits_its_turn(office, quick_worker):
    assert office.record
    with jobs._clustering:
        page = office.client().post("/analysis/clusters/find/", follow=True)
    assert "Grouping records" in page.text
    [waiting] = analysis_jobs.scheduled()
    waiting.execute()
    assert office.client().get("/analysis/clusters/1/wait/")["HX-Refresh"] == "true"


def test_no_records_give_no_clusters(office, quick_worker):
    assert office.source
    assert "No clusters were found" in office.client().post("/analysis/clusters/find/", follow=True).text


def test_charts_in_the_browser(browse, office, records, quick_worker, tmp_path):
    source = office.store.source("marked-up", name=MARKUP)
    office.store.add("消息", "唯一的消息", source=source.key)
    page = browse("operator", width=1700)
    page.goto("/analysis/")
    chart = page.locator("figure", has_text="By source")
    label = chart.locator(".ytick text").last
    assert MARKUP.startswith(label.text_content().rstrip("…"))
    assert label.text_content().startswith('<a href="/x">馆</a>')
    assert chart.locator(".plot a").count() == 0
    with page.expect_download() as download:
        chart.get_by_role("button", name="Picture").click()
    assert download.value.suggested_filename == "By source.png"
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
    chart.get_by_role("button", name="Figures").click()
    assert chart.locator("tbody th").all_text_contents() == ["library.example", "虚构音乐厅", MARKUP]
    chart.get_by_role("button", name="Figures").click()
    chart.locator(".bars .point").last.click(force=True)
    page.wait_for_url(f"**/records/?source={source.pk}")
    page.get_by_text("唯一的消息").wait_for()
    page.goto("/analysis/")
    page.get_by_label("Kind", exact=True).select_option("news")
    page.get_by_role("link", name="Kind: News").wait_for()
    page.get_by_role("link", name="Clusters").click()
    page.get_by_role("button", name="Make a topic").first.click()
    page.get_by_text("The topic is made").wait_for()
