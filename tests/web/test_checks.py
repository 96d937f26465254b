"""Spot checks: the sample, the verdicts and the figures."""

import csv

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from teach_kit import archive

from caifeng.records import KINDS, Evidence
from caifeng.records import Record as Found
from caifeng.store.accuracy import Share
from caifeng.store.corrections import correct
from caifeng.store.models.checks import SpotCheck
from caifeng.store.records import save_records
from caifeng.store.wrappers import give_wrapper


@pytest.mark.parametrize(("right", "judged"), [(0, 20), (1, 29), (45, 50), (81, 263), (1, 1), (400, 400)])
def test_the_interval_is_wilsons(right, judged):
    from scipy.stats import binomtest

    assert Share(right, judged).interval == pytest.approx(tuple(binomtest(right, judged).proportion_ci(0.95, "wilson")))


def draw(office, query="", judged=("title", "credit"), **form):
    form = {"name": "抽查", "size": 50, "judged": judged} | form
    response = office.client().post(f"{reverse('spot-check-add')}?{query}", form)
    return SpotCheck.objects.latest("id") if response.status_code == 302 else response.text


def judge(office, check, number, **verdicts):
    given = {f"verdict:{name}": verdict for name, verdict in verdicts.items()}
    return office.client().post(reverse("sampled-judge", args=[check.pk, number]), given).url


def titles(check):
    return [values["title"] for values in check.sample.order_by("number").values_list("values", flat=True)]


def test_a_sample_is_random_without_repeats_and_within_the_filter(office):
    for number in range(60):
        office.store.add("正文", f"{number}", source="library" if number % 2 else "museum")
    first, second = (draw(office, f"source={office.source.pk}", size=20) for _ in range(2))
    assert (first.population, len(set(titles(first)))) == (30, 20)
    assert all(int(title) % 2 for title in titles(first))
    assert titles(first) != titles(second)


def test_events_are_drawn_when_they_are_chosen(office):
    office.store.add("正文", "预告", events=[{"name": "讲座", "place": "报告厅"}, {"name": "展览", "place": None}])
    check = draw(office, "of=activity", ["place"])
    assert {row.values["place"] for row in check.sample.all()} == {"报告厅", None}


def test_the_sample_outlives_corrections_recrawls_and_deletion(office):
    [key] = archive(office.source, {"1.html": "<h1>旧页面</h1>"})
    record = office.store.add("旧正文", "旧标题", key=key)
    check = draw(office)
    correct(office.admin, record, {"title": "更正"})
    office.store.add("新正文", "新标题", key=key)
    archive(office.source, {"1.html": "<h1>新页面</h1>"})
    for _ in range(2):
        shown = "".join(
            office.client().get(reverse(name, args=[check.pk, 1])).text for name in ("sampled", "sampled-copy")
        )
        assert all(old in shown for old in ("旧标题", "旧正文", "旧页面"))
        assert not any(new in shown for new in ("更正", "新正文", "新页面"))
        type(office.source).objects.all().delete()


def test_corrections_are_judged_unless_left_out(office):
    correct(office.admin, office.record, {"title": "更正"})
    assert (titles(draw(office)), titles(draw(office, is_as_extracted="on"))) == (["更正"], ["古籍修复讲座"])


def test_an_item_is_judged_on_the_fields_of_its_own_wrapper(office):
    for name in ("书名", "产地"):
        give_wrapper(office.source, name, f'[fields]\n"{name}" = {{ css = "h1" }}')
        found = Found("item", "https://library.example/", "值", None, "", {"wrapper": name, "values": {name: "值"}})
        save_records(office.source.pk, None, {name: [found]})
    check = draw(office, judged=["values.书名"])
    assert sorted((row.is_judged, row.values) for row in check.sample.all()) == [
        (False, {"values.书名": "值"}),
        (True, {}),
    ]


def test_refusals_keep_the_form(office, monkeypatch):
    assert "no record here to draw" in draw(office)
    monkeypatch.setenv("CAIFENG_LIMIT_SPOT_CHECK_RECORDS", "5")
    refused = draw(office, size=6, name=office.record.title)
    assert "spot_check_records" in refused
    assert 'value="古籍修复讲座"' in refused
    assert "required" in draw(office, judged=[])
    assert draw(office, size=5).sample.count() == 1


def test_the_report_tells_wrong_from_missed_and_leaves_out_what_could_not_be_told(office):
    given = {
        "a": ("日报", "right"),
        "b": ("晚报", "wrong"),
        "c": (None, "right"),
        "d": (None, "wrong"),
        "=e": ("网", "unsure"),
    }
    for title, (credit, _) in given.items():
        office.store.add("正文", title, credit=credit)
    check = draw(office)
    moves = [judge(office, check, n, title="right", credit=given[title][1]) for n, title in enumerate(titles(check), 1)]
    assert (moves[0], moves[-1]) == (reverse("sampled", args=[check.pk, 2]), reverse("spot-check", args=[check.pk]))
    report = office.client("reader").get(moves[-1]).text
    assert "\t4\t2\t50.0%\t15.0%–85.0%\t1\t1\t1\t50.0% (9.5%–90.5%, n=2)" in report
    assert "Title 100.0% (5/5, 56.6%–100.0%)" in report
    assert "right in 50.0% of records (2/4" in report
    assert "标题 100.0%（5/5" in office.client(language="zh").get(moves[-1]).text

    download = office.client().get(reverse("spot-check-verdicts", args=[check.pk])).content.decode("utf-8-sig")
    rows = list(csv.DictReader(download.splitlines()))
    assert (len(rows), {row["Judged by"] for row in rows}) == (10, {"admin"})
    assert "'=e" in {row["Value"] for row in rows}


def test_a_record_left_half_judged_is_come_back_to_and_the_text_says_so(office):
    for title in "ab":
        office.store.add("正文", title)
    check = draw(office)
    judge(office, check, 1, title="right", credit="perhaps")
    assert judge(office, check, 2, title="right", credit="right") == reverse("sampled", args=[check.pk, 1])
    assert "fully judged so far: 1" in office.client().get(reverse("spot-check", args=[check.pk])).text


def test_queries_do_not_grow_with_the_sample(office):
    for number in range(20):
        office.store.add("正文", str(number))
    client, counts = office.client(), []
    client.get(reverse("spot-checks"))
    for size in (2, 20):
        check = draw(office, size=size)
        with CaptureQueriesContext(connection) as queries:
            client.get(reverse("spot-check", args=[check.pk]))
            client.get(reverse("spot-checks"))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_judging_by_keyboard(office, browse):
    for key in "ab":
        body, evidence = f"讲座{key}在报告厅举行", [Evidence("place", "报告厅", "in_sentence", "body", (4, 7))]
        event = Found("activity", "", key, None, body, {"name": f"讲座{key}", "place": "报告厅"}, [], evidence)
        save_records(office.source.pk, None, {key: [event]})
    page = browse("operator")
    page.goto(reverse("spot-checks"))
    page.get_by_role("link", name="New spot check").click()
    page.get_by_role("button", name="Draw and start judging").click()
    page.wait_for_selector(".judged.current")
    for key in ("1", "ArrowDown", "3"):
        page.keyboard.press(key)
    assert page.locator(".wording .lit").inner_text() == "报告厅"
    with page.expect_response(lambda response: "place=wrong" in (response.request.post_data or "")):
        page.keyboard.press("2")
    page.reload()  # nothing given is lost
    assert page.locator(".judged :checked").count() == 3
    for following in ("**/2/", "**/checks/1/"):
        page.wait_for_selector(".judged.current")
        page.keyboard.press("0")
        page.keyboard.press("Enter")
        page.wait_for_url(following)
    assert "Place 50.0% (1/2, 9.5%–90.5%)" in page.locator(".quoted").inner_text()


def test_the_archived_page_lights_each_values_evidence_in_turn(office, browse):
    [key] = archive(office.source, {"1.html": "<p>甲</p>" * 200 + "<h1>水利志</h1><p>甲</p>"})
    give_wrapper(office.source, "书", '[fields]\ntitle = { css = "h1" }\nby = { css = "h1 + p" }')
    evidence = [Evidence("title", "水利志", "css", "body > h1"), Evidence("by", "甲", "css", "body > h1 + p")]
    values = {"wrapper": "书", "values": {"title": "水利志", "by": "甲"}}
    save_records(office.source.pk, None, {key: [Found("item", "", "水利志", None, "", values, [], evidence)]})
    page = browse()
    page.goto(reverse("sampled", args=[draw(office, judged=["values.title", "values.by"]).pk, 1]))
    copy = page.frame_locator("iframe")
    assert 0 < copy.locator("h1 .lit").bounding_box()["y"] < 860
    copy.locator("h1").click()  # the keys work from inside the copy too
    page.keyboard.press("1")
    assert copy.locator(".lit").get_attribute("data-text") == "201"


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "item"])
def test_every_kind_can_be_drawn_judged_and_quoted(office, kind):
    save_records(office.source.pk, None, {"page": [Found(kind, "https://library.example/1", "标题", None, "正文")]})
    check = draw(office, judged=["title"])
    assert "标题" in office.client().get(reverse("sampled", args=[check.pk, 1])).text
    assert "100.0% (1/1" in office.client().get(judge(office, check, 1, title="right")).text
