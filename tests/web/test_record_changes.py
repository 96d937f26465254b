import re
from datetime import date, datetime

import pytest
from kit import article, plain_site, text_of

from caifeng import records
from caifeng.store import assigning
from caifeng.store.contents import shown_values
from caifeng.store.filters import Filter, select
from caifeng.store.models import Page, Record
from caifeng.store.models.accounts import AuditEntry
from caifeng.store.pages import save_contents
from caifeng.store.records import save_records
from caifeng.store.topics import Changes, add_topic, topics_of
from caifeng.web.views.records.evidence import difference

pytestmark = pytest.mark.usefixtures("with_context")

BODY = "讲座定于2月7日在<三楼>报告厅举行。\n欢迎参加。"
HOSTILE = '<img src=x onerror="alert(1)">'


def save(office, kind, fields, evidence=(), title="讲座通知"):
    record = records.Record(kind, "https://library.example/1", title, None, BODY, fields, evidence=list(evidence))
    save_records(office.source.pk, None, {kind: [record]})
    return Record.objects.get(key=kind)


@pytest.fixture
def event(office):
    spans = {"place": (9, 16), "name": (9, 13), "introduction": (0, 19)}
    evidence = [records.Evidence(name, BODY[a:b], "rule", "body", (a, b)) for name, (a, b) in spans.items()]
    fields = {
        "name": "讲座",
        "type": "lecture",
        "start": date(2026, 2, 7),
        "place": "<三楼>报告厅",
        "introduction": "讲",
    }
    return save(office, "activity", fields, evidence)


def correct(office, record, name, typed):
    response = office.client("operator").post(f"/records/{record.pk}/correct/?field={name}", {name: typed})
    record.refresh_from_db()
    return response


def test_overlapping_evidence_and_searched_words_are_marked_in_text_that_stays_text(office, event):
    body = office.client("reader").get(f"/records/{event.pk}/?q=报告").context["body"]
    assert 'title="Place / Name">&lt;三楼&gt;</span>' in body
    assert 'title="Place"><mark>报告</mark></span>' in body
    assert re.sub("<[^>]*>", "", body) == "讲座定于2月7日在&lt;三楼&gt;报告厅举行。欢迎参加。"


def test_a_site_s_markup_and_script_addresses_never_reach_a_page(office):
    fields = {"credit": HOSTILE, "attachments": ["javascript:alert(1)"], "attachment_names": [HOSTILE]}
    event = {"name": HOSTILE, "start": date(2026, 2, 7), "place": HOSTILE}
    row = office.store.add(HOSTILE, HOSTILE, column=HOSTILE, events=[event], attachment_text=HOSTILE, **fields)
    office.store.add(f"{HOSTILE}!", HOSTILE * 9, key=row.key, column=HOSTILE, events=[event], **fields)
    lists = ("", "?view=table", f"?q={HOSTILE}", "?kind=activity&view=table", "calendar/")
    for url in ("/", *(f"/records/{tail}" for tail in (*lists, f"{row.pk}/", f"{row.pk}/changes/"))):
        page = office.client().get(url).text
        assert "&lt;img" in page and "<img src=x" not in page and 'href="javascript' not in page, url


def test_the_archived_copy_is_sanitised_and_sandboxed_and_the_raw_one_only_downloads(office):
    row = save(office, "news", {}, [records.Evidence("title", "讲座通知", "heading", "body > h1:nth-child(1)")])
    raw = (
        '<meta charset="gbk"><meta http-equiv="refresh" content="0;url=/x"><body onload="go()"><h1>讲座通知</h1>'
        '<script>go()</script><a href="/more">更多消息</a><a href="javascript:go()">打印本页</a><form><input></form>'
        '<img src="/p.png" alt="活动海报"><p style="background:url(/b)">本馆将于周六下午在三楼报告厅举办公益讲座。</p>'
    ).encode("gbk")
    Page.objects.create(source=office.source, key=row.key, url=row.url, kind="article", trail={})
    save_contents(office.source.pk, {row.key: raw})
    copy = office.client().get(f"/records/{row.pk}/copy/page/")
    shown = copy.text.partition("<body>")[2]
    assert '<h1 data-evidence="">讲座通知</h1>' in shown and 'href="https://library.example/more"' in shown
    assert "[活动海报]" in shown and not re.search(r"go\(\)|<img|<form|<input|<meta|url\(", shown)
    assert copy["Content-Security-Policy"].startswith("sandbox ") and "allow-scripts" not in str(copy.headers)
    download = office.client().get(f"/records/{row.pk}/copy/raw/")
    assert (download.content, download["X-Content-Type-Options"]) == (raw, "nosniff")
    assert download["Content-Disposition"].startswith("attachment")


TYPED = {
    "a day stays a day": ("start", "2026/2/8", "2026-02-08"),
    "chinese, full width": ("start", "２０２６年2月8日14：30", "2026-02-08T14:30:00"),
    "an end on the starting day": ("end", "2026-02-07", "2026-02-07"),
    "lines": ("presenters", "张三\r\n\r\n 李四", ["张三", "李四"]),
    "commas": ("capacity", "1,200", 1200),
    "ten thousands": ("attendance", "1.1万", 11000),
    "emptied": ("place", " ", None),
    "a browser's line breaks": ("body", "一\r\n二", "一\n二"),
}


@pytest.mark.parametrize(("name", "typed", "stored"), TYPED.values(), ids=TYPED)
def test_a_value_is_taken_as_people_type_it(office, event, name, typed, stored):
    assert correct(office, event, name, typed).status_code == 302
    assert shown_values(event)[name] == stored


@pytest.mark.parametrize(
    ("name", "typed", "reason"),
    [
        ("start", "2026-02-30", "not a date"),
        ("start", "周六", "not a date"),
        ("end", "2026-02-06 10:00", "before the start"),
        ("capacity", "2.5", "whole number"),
        ("capacity", "-1", "whole number"),
        ("capacity", "9" * 60, "whole number"),
    ],
)
def test_a_bad_value_is_kept_in_the_form_with_the_reason(office, event, name, typed, reason):
    page = correct(office, event, name, typed).text
    assert reason in page and f'value="{typed}"' in page and not event.corrections


def test_saving_a_form_as_it_came_changes_nothing(office, event):
    values = {
        "页数": 305,
        "定价": 36.5,
        "作者": ["甲", "乙"],
        "入藏": datetime(2026, 1, 2, 3, 4, 5),
        "提要": "一\n二",
        "空": None,
    }
    for row in (event, save(office, "item", {"values": values}), save(office, "profile", {"area_m2": 26000.0})):
        for value in office.client().get(f"/records/{row.pk}/").context["values"]:
            field = office.client().get(f"/records/{row.pk}/correct/?field={value.name}").context["form"][value.name]
            if field.value():
                assert correct(office, row, value.name, field.value()).status_code == 302, value.name
        assert not row.corrections


def test_a_correction_outlives_a_real_recrawl_and_re_extraction(office, caifeng, serve):
    site, home = serve(plain_site(3)), {"CAIFENG_HOME": str(office.store.home)}
    caifeng.crawl(site.url, **home)
    row = Record.objects.filter(kind="news").order_by("id").first()
    office.client().post(f"/records/{row.pk}/correct/?field=title", {"title": "更正后的标题"})
    number = int(re.findall(r"\d+", row.url)[-1])
    site.pages[row.url.removeprefix(site.url.rstrip("/"))] = article(
        number, body=f"<p>{text_of(number)}</p><p>网站后来补充：活动有变。</p>"
    )
    caifeng.crawl(site.url, "--recheck", **home)
    assert caifeng.run("reextract", **home).returncode == 0
    row.refresh_from_db()
    assert row.title == "更正后的标题" and "后来补充" in row.body
    changes = office.client().get(f"/records/{row.pk}/changes/").text
    assert "<ins>更正后的标题</ins>" in changes and re.search("<ins>[^<]*后来补充", changes)


def test_a_long_text_s_change_shows_only_its_surroundings():
    same = "不变的一段。\n" * 40
    shown = difference("body", f"{same}{'前' * 99}周六{'后' * 99}", f"{same}{'前' * 99}周日{'后' * 99}")
    assert shown == f"<p>…{'前' * 59}周<del>六</del><ins>日</ins>{'后' * 60}…</p>"


def test_an_event_entered_by_hand_is_found_at_once_and_is_its_author_s_own(office):
    typed = {"name": "闭门座谈", "type": "other", "start": "2026-03-02 9:00", "end": "2026-03-01", "url": "a.example/x"}
    refused = office.client("operator").post("/records/add/?kind=activity", typed | {"stage": "announced"})
    assert "before the start" in refused.text and "闭门座谈" in refused.text and not Record.objects.exists()
    url = office.client("operator").post("/records/add/?kind=activity", typed | {"end": ""}).url
    assert "闭门座谈" in office.client().get("/records/calendar/?q=座谈").text
    assert "https://a.example/x" in office.client().get(url).text
    assert [office.client(who).post(f"{url}delete/").status_code for who in ("other", "operator")] == [404, 302]


def act(office, who, name, **data):
    return office.client(who).post("/records/act/", {"act": name, **data}, follow=True)


def test_deleting_all_that_match_asks_first_and_leaves_others_records_alone(office):
    _ = office.source
    own = [office.store.add("通知", column="通知") for _ in range(25)]
    kept = [office.store.add("通知", column="通知", source="museum"), office.store.add("动态", column="动态")]
    everything = {"everything": 1, "query": "column=通知"}
    asking = act(office, "operator", "delete", **everything).text
    assert "selected records (25)" in asking and "no longer exist: 1." in asking and select(Filter()).count() == 27
    act(office, "operator", "delete", confirmed=1, **everything)
    assert set(select(Filter())) == set(kept)
    assert "The trash is empty" in office.client("other").get("/records/trash/").text
    office.client("other").post("/records/restore/", {"everything": 1})
    office.client("operator").post("/records/restore/", {"record": own[0].pk})
    assert set(select(Filter())) == {*kept, own[0]}
    office.client("operator").post("/records/restore/", {"everything": 1})
    assert select(Filter()).count() == 27


def test_records_go_into_and_out_of_one_s_own_topic_only(office, monkeypatch):
    topic, pk = add_topic("古籍", Changes(), office.operator), office.record.pk
    refusals = [act(office, who, "assign", record=pk, topic=topic.pk).status_code for who in ("reader", "other")]
    assert refusals == [403, 404]
    assert "Choose a topic first" in act(office, "operator", "assign", record=pk, topic="").text
    act(office, "operator", "assign", record=pk, topic=topic.pk)
    assert topics_of([pk])[pk] == ["古籍"] and AuditEntry.objects.last().code == "records.audit_assigned"
    act(office, "operator", "unassign", record=pk, topic=topic.pk)
    assert topics_of([pk])[pk] == []
    monkeypatch.setattr(assigning, "MOST", 0)
    assert "nothing changed" in act(office, "operator", "assign", record=pk, topic=topic.pk).text


def test_a_deleted_event_leaves_its_article_s_page(office):
    row = office.store.add("安排", events=[{"name": "甲场"}, {"name": "乙场"}])
    office.client().post(f"/records/{Record.objects.get(kind='activity', position=0).pk}/delete/")
    assert [event[1] for event in office.client().get(f"/records/{row.pk}/").context["events"]] == ["乙场"]


def test_a_tone_is_corrected_and_undone(office):
    url = f"/records/{office.record.pk}/"
    for data, expected in (({"tone": "negative"}, ("negative", True)), ({}, ("neutral", False))):
        tone = office.client().post(f"{url}tone/", data, follow=True).context["findings"].tone
        assert (tone.label, tone.is_corrected) == expected
