import io
import json
import re
import zipfile
from datetime import date, datetime, timedelta
from html import unescape

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from caifeng import records
from caifeng.store import facets, latest
from caifeng.store.analysis import analyse_all
from caifeng.store.downloads import FORMATS
from caifeng.store.models import Analysis, Record, Story
from caifeng.store.models.sources import Standing
from caifeng.store.reading import save_view, set_favourites
from caifeng.store.records import save_records
from caifeng.store.topics import Changes, add_topic, mark
from caifeng.store.trash import delete_records

pytestmark = pytest.mark.usefixtures("with_context")


def text(response):
    assert response.status_code == 200, response.content
    return " ".join(unescape(re.sub(r"</?mark>", "", response.text)).split())


def listed(response):
    return [row.id for row in response.context["rows"]]


def choices(response):
    links = re.findall(r'<a href="([^"]*)"[^>]*><span class="cut">([^<]*)</span><span>([\d,]+)</span>', text(response))
    return {label: (int(count), link) for link, label, count in links}


def add_profile(store, source, **fields):
    source = store.source(source)
    save_records(source.pk, None, {"about": [records.Record("profile", source.url, "概况", None, "简介", fields)]})


@pytest.fixture
def news(office):
    store, _ = office.store, office.source
    store.source("museum", name="虚构博物馆", group="文博")
    talk = {"name": "宋词里的江南", "type": "lecture", "start": datetime(2026, 2, 7, 14), "place": "报告厅"}
    rows = [
        store.add("周六举办讲座。", "宋词讲座", date(2026, 1, 3), column="通知", events=[talk]),
        store.add("展览之后有讲座。", "老地图展", date(2026, 1, 5), source="museum", column="展讯"),
        store.add("国庆照常开放。", "开放时间", date(2025, 9, 30), column="通知"),
    ]
    analyse_all()
    return rows


def test_a_search_puts_title_matches_first_and_says_what_it_shows(office, news):
    response = office.client("reader").get("/records/?q=讲座")
    assert listed(response) == [news[0].pk, news[1].pk]
    assert "宋词<mark>讲座</mark>" in response.text
    assert "2 records" in text(response) and 'With "讲座"' in text(response)
    assert listed(office.client().get("/records/?q=讲座&order=newest")) == [news[1].pk, news[0].pk]


@pytest.mark.parametrize("query", ["", "q=讲座", "column=通知&view=table", "kind=activity"])
def test_each_facet_s_link_shows_as_many_as_it_says_and_a_second_click_undoes_it(office, news, query):
    client = office.client()
    before = client.get(f"/records/?{query}")
    offered = {label: choice for label, choice in choices(before).items() if label not in ("通知", "展讯", "Activity")}
    assert {"虚构市图书馆", "2026", "Neutral"} <= set(offered) and ("Lecture" in offered) == (query == "kind=activity")
    for label, (count, link) in offered.items():
        after = client.get(link)
        assert len(listed(after)) == count + (label == "News" and query == "kind=activity"), label
        assert listed(client.get(choices(after)[label][1])) == listed(before)


def test_a_large_store_s_list_does_not_wait_for_its_counts(office, news, monkeypatch):
    monkeypatch.setattr(facets, "FEW", 2)
    client = office.client()
    assert "/records/counts/" in text(client.get("/records/"))
    count, link = choices(client.get("/records/counts/"))["虚构博物馆"]
    assert (count, link) == (1, f"/records/?source={news[1].source_id}")
    assert "虚构博物馆" in choices(client.get("/records/"))
    delete_records(office.admin, [news[1].pk])
    assert "虚构博物馆" not in choices(client.get("/records/counts/"))


def test_reprints_fold_into_the_earliest_until_asked_for(office, news):
    Analysis.objects.filter(pk__in=[news[0].pk, news[1].pk]).update(story=Story.objects.create())
    folded = office.client().get("/records/")
    assert listed(folded) == [news[0].pk, news[2].pk] and "Printed 2 times" in text(folded)
    assert len(listed(office.client().get("/records/?reprints=1"))) == 3


def test_a_table_of_one_kind_has_that_kind_s_columns(office, news):
    page = text(office.client().get("/records/?kind=activity&view=table"))
    assert "<th>Place</th>" in page and "2026-02-07 14:00" in page and "宋词里的江南" in page


def test_a_favourite_event_shows_among_its_user_s_favourites_alone(office, news):
    event = Record.objects.get(kind="activity")
    office.client("reader").post(f"/records/{event.pk}/favourite/", {"on": 1})
    assert listed(office.client("reader").get("/records/?favourites=1")) == [event.pk]
    assert "No favourites yet" in text(office.client().get("/records/?favourites=1"))


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("since=2026-02-30", 400),
        ("days=0", 400),
        ("new_since=99999999999999", 400),
        ("&".join(["source=1"] * 501), 400),
        ("collected_since=0001-01-01&collected_until=9999-12-31", 200),
        ("kind=nothing&tone=²&source=x&topic=99&order=id&at=-1&before=²", 200),
        ("q=%00%22((&column=%00&at=999999999999999999999", 200),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_odd_address_gets_a_page_or_a_reason(office, news, query, status):
    for path in ("", "counts/", "calendar/", "venues/"):
        assert office.client().get(f"/records/{path}?{query}").status_code == status, path


def test_a_saved_view_of_recent_days_moves_on_and_keeps_its_layout(office, news):
    client = office.client("reader")
    client.post("/records/views/add/?days=7&view=table&at=20&q=", {"name": "本周"})
    assert office.reader.views.get().query == "days=7&view=table"
    today = office.store.add("今日", day=timezone.now().date())
    assert listed(client.get("/records/?days=7&view=table")) == [today.pk]
    refused = text(client.post("/records/views/add/?q=讲座", {"name": " 本周 "}))
    assert "本周" in refused and office.reader.views.count() == 1
    assert "Published in the last 7 days" in text(client.get("/records/views/"))


def content_of(response):
    data = b"".join(response.streaming_content)
    if not data.startswith(b"PK"):
        return data.decode()
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return "".join(archive.read(name).decode() for name in archive.namelist())


@pytest.mark.parametrize("name", ["xlsx", "csv", "jsonl", "ics", "markdown", "dataset"])
def test_an_export_holds_what_the_filter_shows_and_leaves_nothing_behind(office, news, name):
    response = office.client("reader").get(f"/records/export/?q=讲座&column=通知&at=20&format={name}")
    assert response["Content-Disposition"].startswith("attachment") and FORMATS[name] in response["Content-Disposition"]
    content = content_of(response)
    assert "宋词" in content and "老地图展" not in content and "开放时间" not in content
    assert not list(office.store.home.glob("export-*"))


def test_an_export_can_add_analysis_and_refuses_an_unknown_format(office, news):
    line = content_of(office.client().get("/records/export/?q=国庆&format=jsonl&analysis=1"))
    assert json.loads(line)["tone"] == "neutral"
    assert office.client().get("/records/export/?format=../x").status_code == 400


def test_the_calendar_opens_at_the_nearest_events_and_an_empty_month_leads_there(office, news):
    page = text(office.client().get("/records/calendar/"))
    assert "February 2026" in page and "<b>14:00</b> 宋词里的江南" in page
    assert 'month=2026-02">Go to the nearest' in text(office.client().get("/records/calendar/?month=2025-06"))
    assert "No event matches" in text(office.client().get("/records/calendar/?q=地图"))
    assert office.client().get("/records/calendar/?month=9999-12").status_code == 400


def test_venues_sort_by_a_figure_with_the_unstated_last(office, news):
    for source, area in (("library", 900), ("museum", None), ("centre", 26000.0)):
        add_profile(office.store, source, name=source, area_m2=area)
    for query, order in (("", ["centre", "library", "museum"]), ("&rising=1", ["library", "centre", "museum"])):
        response = office.client().get(f"/records/venues/?by=area_m2{query}")
        assert [line[1] for line in response.context["lines"]] == order
    assert ">26,000<" in response.text
    assert len(office.client().get("/records/venues/?group=文博").context["lines"]) == 1


def test_home_counts_only_what_came_since_the_last_visit(office, news, monkeypatch):
    now, user = timezone.now(), office.operator
    Record.objects.filter(key=news[0].key).update(collected=now - timedelta(days=3))
    user.last_seen, user.watched_words = now - timedelta(days=1), ["讲座", "闭馆"]
    user.save()
    mark(add_topic("文化", Changes(), user), news[:2], True), add_topic("别人的", Changes(), office.other)
    client = office.client("operator")
    home = client.get("/")
    assert listed(home) == [news[1].pk, news[2].pk] and home.context["words"] == [("讲座", 1), ("闭馆", 0)]
    assert [(topic.name, count) for topic, count in home.context["topics"]] == [("文化", 1)]
    assert listed(client.get(f"/records/?{home.context['new_query']}")) == listed(home)
    monkeypatch.setattr(latest, "FEW", 1)
    assert "1+ new" in text(client.get("/"))


def test_home_names_a_failing_source_and_puts_events_yet_to_begin_first(office, news):
    today = timezone.now().date()
    spans = {"展览": (-9, 9), "讲座": (3, 3), "已结束": (-5, -3), "还早": (60, 60)}
    events = [{"name": n, "start": today + timedelta(a), "end": today + timedelta(b)} for n, (a, b) in spans.items()]
    office.store.add("安排", events=events)
    Standing.objects.create(source=news[1].source, failures=2, outcome="unreachable")
    home = office.client().get("/")
    assert [row.record.fields["name"] for row in home.context["events"]] == ["讲座", "展览"]
    assert [line[1] for line in home.context["troubled"]] == ["虚构博物馆"]


def test_an_empty_home_teaches_the_next_step_that_the_user_can_take(office):
    assert "/sources/add/" in text(office.client("operator").get("/"))
    assert "Ask the admin" in text(office.client("reader").get("/"))
    assert office.source and "Go and collect" in text(office.client("operator").get("/"))


def test_the_number_of_queries_does_not_grow_with_the_rows_shown(office):
    store, user, today = office.store, office.admin, timezone.now().date()

    def grow(numbers):
        for n in numbers:
            event = {"name": f"讲座 {n}", "start": today + timedelta(n % 2)}
            first, second, gone = (store.add("讲座", source=f"s{n}", column=f"c{n}", events=[event]) for _ in range(3))
            add_profile(store, f"s{n}", founded=1900 + n)
            analyse_all()
            Analysis.objects.filter(pk__in=[first.pk, second.pk]).update(story=Story.objects.create())
            mark(topic := add_topic(f"t{n}", Changes(), user), [first], True)
            set_favourites(user, [first.pk], True), delete_records(user, [gone.pk])
            save_view(user, f"v{n}", f"source={first.source_id}&topic={topic.pk}")
            Standing.objects.create(source=first.source, failures=1, outcome="blocked")
            user.watched_words.append(f"词{n}"), user.save()

    def queries(url):
        cache.clear()
        with CaptureQueriesContext(connection) as made:
            assert client.get(url).status_code == 200
        return sum(query["sql"].startswith("SELECT") for query in made)

    lists = (
        "",
        "?q=讲座",
        "?view=table",
        "?kind=activity",
        "?favourites=1",
        "calendar/",
        "venues/",
        "trash/",
        "views/",
    )
    urls, client = ["/", *(f"/records/{tail}" for tail in lists)], office.client()
    grow(range(2))
    few = {url: queries(url) for url in urls}
    grow(range(2, 8))
    assert {url: queries(url) for url in urls} == few
