import re
from datetime import time
from pathlib import Path
from urllib.parse import unquote

import pytest
from alert_kit import mailbox  # noqa: F401
from briefing_kit import draft_of, lines_of, may, series_of, template, titles
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from kit import article, title_of

from caifeng.alerts.deliveries import send_due
from caifeng.briefings.editing import version_of
from caifeng.briefings.issuing import issue
from caifeng.briefings.word.guarded import sample_paper
from caifeng.briefings.word.links import with_marks
from caifeng.jobs.queue import collecting_jobs
from caifeng.messages import catalogue
from caifeng.store.models import Record
from caifeng.store.models.accounts import AuditEntry
from caifeng.store.models.alerts import Notice
from caifeng.store.models.briefings import Briefing, Plan, Series, WordTemplate
from caifeng.store.reading import save_view, set_favourites
from caifeng.store.workers import beat

RECIPE = {"series": "new", "span": "range", "since": may(4), "until": may(10), "shape": "summaries", "grouping": "none"}


@pytest.fixture
def news(office):
    return [office.store.add(f"{title}的正文。", title, may(day)) for title, day in (("甲", 7), ("乙", 6), ("丙", 5))]


@pytest.fixture
def draft(office, news):
    return draft_of(series_of(office.operator), grouping="none")


def test_an_officer_makes_edits_issues_and_sends_one(office, news, browse, mailbox):  # noqa: F811
    page = browse("operator", "zh")
    page.goto("/briefings/add/?since=2026-05-04&until=2026-05-10")
    page.wait_for_selector("aside >> text=共 3 条")
    page.fill("[name=name]", "文化简报")
    page.click("button:text('生成草稿')")
    page.wait_for_selector("text=从未完整采集过")

    def item(title):
        return page.locator(".item", has=page.locator(f"label:text-is('{title}')"))

    item("甲").get_by_text("改写").click()
    page.fill(".slot [name=title]", "甲的新标题")
    page.fill(".slot [name=text]", "改写后的正文。")
    item("乙").get_by_role("checkbox").uncheck()
    page.wait_for_selector("text=已选 2 条，共 3 条")
    item("丙").get_by_text("置顶").click()
    page.wait_for_selector(".item:first-child label:text-is('丙')")
    assert page.input_value(".slot [name=text]") == "改写后的正文。"
    page.click(".slot button:text('保存')")
    page.wait_for_selector("text=已改写")
    page.fill(".section-name", "本馆动态")
    with page.expect_response("**/arrange/*"):
        page.fill("[name=note]", "本期关注新馆。")
    page.click("text=保存编者按")
    page.wait_for_selector(".saved")
    page.click("text=手工录入")
    page.fill("[name=title]", "手写的一条")
    page.click("button:text('添加')")
    page.click("text=预览并印发")
    assert page.locator(".sheet h3").all_inner_texts() == ["1. 丙", "2. 甲的新标题", "3. 手写的一条"]
    page.check("[name=sends]")
    page.fill("[name=mail]", "director@office.example")
    page.click("button:text-is('印发')")
    with page.expect_download() as download:
        page.click("text=下载 Word")
    content = Path(download.value.path()).read_bytes()
    assert {"编者按：本期关注新馆。", "一、本馆动态", "改写后的正文。"} <= set(lines_of(content))
    send_due(timezone.now())
    page.wait_for_selector("text=已送达")
    (file,) = mailbox.mails[0].iter_attachments()
    assert (file.get_filename(), file.get_content()) == (download.value.suggested_filename, content)
    assert AuditEntry.objects.filter(code="briefing_audit.edited").count() == 1


def test_a_pasted_link_joins_the_list_in_place(office, draft, browse, serve, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("CAIFENG_INTRANET", "127.0.0.1")
    site, page = serve({"/1.html": article(1)}), browse("operator")
    beat(timezone.now())
    page.goto(f"/briefings/{draft.pk}/")
    page.fill("#paste input", f"{site.url}1.html")
    page.press("#paste input", "Enter")
    page.wait_for_selector("text=Working on it")
    collecting_jobs.execute(collecting_jobs.dequeue())
    page.wait_for_selector(f".item label:text('{title_of(1)}')")
    assert page.input_value("#paste input") == ""


def test_records_are_picked_into_a_new_draft_and_then_into_the_same(office, news):
    client, first = office.client("operator"), {"record": [news[2].pk], "next": "/records/?q=丙"}
    assert "A new draft" in client.post("/briefings/pick/", first).text
    assert unquote(client.post("/briefings/pick/", first | {"draft": "new", "series": "new"}).url) == first["next"]
    draft = Briefing.objects.get()
    assert f'name="draft" value="{draft.pk}" checked' in client.post("/briefings/pick/", first).text
    client.post("/briefings/pick/", {"record": [news[0].pk, news[2].pk, "x"], "draft": draft.pk})
    assert titles(draft) == ["丙", "甲"]
    assert client.post("/briefings/pick/", {}).status_code == 400


def test_a_saved_view_of_favourites_makes_a_briefing(office, news, browse):
    set_favourites(office.operator, [news[1].pk], True)
    save_view(office.operator, "我的精选", "favourites=1")
    page = browse("operator")
    page.goto("/briefings/add/?since=2026-05-01")
    page.fill("[name=name]", "Picks")
    page.click("text=我的精选")
    page.wait_for_selector("aside >> text=Items: 1.")
    page.click("text=Skip to the preview")
    page.wait_for_selector(".sheet")
    assert page.locator(".sheet-name, .sheet h3").all_inner_texts() == ["Picks", "乙"]


@pytest.mark.parametrize(("days", "why"), [({"since": ""}, "Choose the first day"), ({"until": may(1)}, "before")])
def test_a_bad_period_makes_nothing(office, days, why):
    answer = office.client().post("/briefings/add/", RECIPE | {"unit": "办公室"} | days).text
    assert (why in answer, 'value="办公室"' in answer, Series.objects.count()) == (True, True, 0)


def test_what_is_issued_is_what_was_previewed_and_a_double_click_sends_once(office, draft):
    client, url = office.client("operator"), f"/briefings/{draft.pk}/"
    client.post(f"{url}tick/", {"item": draft.items.first().pk})
    sent = {"sends": "on", "mail": "a@office.example"}
    again = client.post(f"{url}preview/", sent | {"revision": 0}).text
    assert "has changed since you previewed" in again and 'name="revision" value="1"' in again
    for _ in range(2):
        assert client.post(f"{url}preview/", sent | {"revision": 1}).url == url
        client.post(f"{url}send/", sent | {"occasion": "same page"})
    assert (Briefing.objects.get().number, Notice.objects.count()) == (1, 2)
    refused = client.post(f"{url}tick/", headers={"HX-Request": "true"})
    assert (refused.status_code, "has been issued" in refused.text) == (400, True)


def test_the_next_issue_is_offered_the_same_recipients(office, draft):
    client = office.client("operator")
    client.post(f"/briefings/{draft.pk}/preview/", {"revision": 0, "sends": "on", "mail": "all@office.example"})
    client.post(f"/briefings/{draft.pk}/send/", {"mail": "forgotten@office.example"})
    offered = client.get(f"/briefings/{draft_of(draft.series).pk}/preview/").text
    assert ("all@office.example" in offered, "forgotten@" in offered) == (True, False)


def test_a_clash_keeps_what_was_typed_and_a_second_save_wins(office, draft):
    client, item = office.client("operator"), draft.items.get(title="甲")
    url, opened = f"/briefings/{draft.pk}/items/{item.pk}/", {"version": version_of(item)}
    office.client().post(url, opened | {"title": "别人的标题"})
    clash = client.post(url, opened | {"title": "我的标题"})
    assert "别人的标题" in clash.text and 'value="我的标题"' in clash.text
    client.post(url, {"version": re.search('name="version" value="(.*?)"', clash.text)[1], "title": "我的标题"})
    assert titles(draft)[0] == "我的标题"


def test_a_reader_has_issued_ones_only_and_a_sites_words_stay_words(office, draft):
    draft.items.filter(title="甲").update(title="<script>甲</script>", url="javascript:alert(1)")
    reader, url = office.client("reader"), f"/briefings/{draft.pk}/"
    assert [reader.get(url + path).status_code for path in ("", "file.docx")] == [404, 404]
    pages = [office.client().get(url + path).text for path in ("", "preview/")]
    issued = issue(draft, office.operator)
    assert issued.title in reader.get("/briefings/").text
    assert not any("<script>甲" in page or "javascript:" in page for page in [*pages, reader.get(url).text])
    assert [reader.get(f"{url}file.{end}").status_code for end in ("docx", "html", "md", "pdf")] == [200, 200, 200, 404]
    assert reader.get(f"{url}file.html")["Content-Disposition"].startswith("attachment")


def test_a_series_carries_on_the_offices_numbers_and_outlives_its_issues(office, draft):
    client, url = office.client("operator"), f"/briefings/series/{draft.series_id}/"
    typed = {"name": "文化简报", "language": "zh", "earlier_number": 2, "earlier_total": 40}
    assert "第3期（总第41期）" in client.post(url, typed, follow=True).text
    assert "already" in client.post("/briefings/series/add/", typed).text
    issue(draft, office.operator)
    assert "can&#x27;t be deleted" in client.post(f"{url}delete/", {"confirmed": 1}).text


@pytest.mark.slow
def test_a_template_is_refused_with_the_place_or_used(office, draft):
    client = office.client("operator")

    def upload(content):
        return client.post("/briefings/templates/", {"file": SimpleUploadedFile("本馆版式.docx", content)})

    refused = upload(template("{{ name }}", "{{ isue }}")).text
    assert "aragraph 2" in refused and "issue" in refused and not WordTemplate.objects.exists()
    assert upload(client.get("/briefings/templates/ours/").getvalue()).status_code == 302
    upload(template("本馆{{ name }}共{{ count }}条"))
    own = WordTemplate.objects.last()
    client.post(f"/briefings/series/{draft.series_id}/", {"name": "简报", "language": "zh", "template_id": own.pk})
    assert lines_of(client.get(f"/briefings/{draft.pk}/file.docx").getvalue()) == ["本馆简报共3条"]
    assert lines_of(client.get(f"/briefings/templates/{own.pk}/?sample=digest").getvalue())[0].endswith("共4条")


def test_every_placeholder_is_documented():
    paper = with_marks(sample_paper("digest", "zh"))
    names = {*paper, *(f"section.{name}" for name in paper["sections"][0]), *(f"item.{n}" for n in paper["items"][0])}
    manual = (Path(__file__).parents[2] / "docs/briefings.md").read_text("utf-8")
    assert names == {name.replace("__", ".") for name in catalogue("briefing_placeholder")}
    assert [name for name in names if f"`{name}`" not in manual] == []


TIMINGS = {
    "weekly": ({"repeat": "weekly", "weekdays": [0, 4]}, "Mon", None),
    "monthly": ({"repeat": "monthly", "month_day": "L"}, "Monthly on the last day at 09:30", None),
    "no weekday": ({"repeat": "weekly"}, None, "at least one"),
    "no time": ({"repeat": "daily", "at": ""}, None, "Give a time"),
    "bad cron": ({"repeat": "cron", "cron": "every Friday"}, None, "cron expression"),
}


@pytest.mark.parametrize(("timing", "listed", "why"), TIMINGS.values(), ids=TIMINGS)
def test_a_plan_is_saved_and_shown_as_it_was_typed(office, timing, listed, why):
    client = office.client("operator")
    typed = RECIPE | {"span": "this_month", "at": "09:30", "outcome": "draft"} | timing
    answer = client.post("/briefings/plans/add/", typed, follow=True)
    assert (listed or why) in answer.text and Plan.objects.count() == bool(listed)
    if plan := Plan.objects.first():
        shown = client.get(f"/briefings/plans/{plan.pk}/").text
        assert re.search(f'value="{timing["repeat"]}"[^>]* checked', shown) and 'value="09:30"' in shown
        assert plan.next_run_at.time() == time(1, 30)


@pytest.mark.parametrize(("span", "has_gaps"), [("today", True), ("this_week", True), ("seven_days", False)])
def test_a_plan_that_would_skip_days_says_so(office, span, has_gaps):
    answer = office.client().get(f"/briefings/plans/preview/?repeat=weekly&weekdays=4&at=15:00&span={span}").text
    assert (answer.count("15:00 Fri"), "Some days fall between" in answer) == (5, has_gaps)


@pytest.mark.parametrize("path", ["", "series/", "plans/", "{pk}/"])
def test_queries_do_not_grow_with_rows(office, draft, path):
    client, url = office.client(), f"/briefings/{path.format(pk=draft.pk)}"

    def queries_with_more(names):
        for name in names:
            series = series_of(office.operator, name)
            draft_of(series), issue(draft_of(series), office.operator)
            Plan.objects.create(
                owner=office.operator, series=series, span="today", timetable={"kind": "interval", "minutes": 9}
            )
            draft.items.create(key=name, title=name, section=name, position=9, record=Record.objects.first())
        client.get(url)
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200
        return len(queries)

    assert queries_with_more("a") == queries_with_more("bcd")
