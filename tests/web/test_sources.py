"""Adding, finding, changing and exporting sources, with no worker."""

import re
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from python_calamine import CalamineWorkbook

from caifeng.jobs.queue import collecting_jobs
from caifeng.records import Note
from caifeng.store import previews
from caifeng.store.health import health_of
from caifeng.store.leases import seize
from caifeng.store.models import Record, Run, Source
from caifeng.store.models.accounts import AuditEntry
from caifeng.store.models.probes import Preview, Probe
from caifeng.store.models.schedules import Schedule
from caifeng.store.probes import plan_of
from caifeng.store.queue import options_for, queue_run
from caifeng.store.runs import finish_run
from caifeng.store.source_settings import apply_settings, changed_settings
from caifeng.store.sources import save_source, target_of
from caifeng.store.topics import Changes, add_topic
from caifeng.tables.site_list import SiteEntry
from caifeng.web.views.sources import acts

USUAL = {"zone": "Asia/Shanghai", "priority": 0, "attachments": "on", "browser": "on"}


def paste(client, addresses="", **fields):
    return client.post("/sources/add/", USUAL | {"addresses": addresses} | fields, follow=True)


def save_all(client, page, **fields):
    ticked = list(Probe.objects.filter(position__lt=previews.SHOWN).values_list("pk", flat=True))
    return client.post(page.request["PATH_INFO"], {"probe": ticked} | fields, follow=True)


def edit(client, source, **fields):
    return client.post(f"/sources/{source.pk}/edit/", USUAL | {"url": source.url} | fields, follow=True)


def names_on(page):
    return re.findall(r'class="title cut"[^>]*>([^<]*)', page.text)


def test_a_pasted_list_is_saved_only_after_its_preview(office):
    client = office.client("operator")
    page = paste(
        client, "青溪馆 lib.example\n市图书馆\n白鹿馆 https://whg.example/news/\nwww.lib.example", group="场馆"
    )
    assert "row 2" in page.text and "No worker is running" in page.text
    assert (Source.objects.count(), Probe.objects.filter(is_due=True).count()) == (0, 2)
    assert "Sources added: 2" in save_all(client, page, start="on", frequency="daily").text
    saved = Source.objects.order_by("id").values_list("name", "group", "owner")
    assert list(saved) == [("青溪馆", "场馆", office.operator.pk), ("白鹿馆", "场馆", office.operator.pk)]
    assert (Run.objects.count(), Schedule.objects.count(), Probe.objects.count()) == (2, 2, 0)
    assert not any(options_for(source).own_host for source in Source.objects.all())
    assert client.post(page.request["PATH_INFO"], {"probe": 1}).url == "/sources/"  # a second click


def test_a_long_list_shows_its_start_and_adds_the_rest_unseen(office, monkeypatch):
    monkeypatch.setattr(previews, "SHOWN", 3)
    client = office.client()
    page = paste(client, "\n".join(f"site{n}.example" for n in range(8)))
    assert "Also add the 5 not shown" in page.text and Probe.objects.filter(is_due=True).count() == 3
    save_all(client, page, with_rest="on")
    assert (Source.objects.count(), Run.objects.count()) == (8, 0)


REFUSED = {
    "Paste at least one": {"addresses": " "},
    "No web address was found": {"addresses": "市图书馆"},
    "belong to one site": {"addresses": "https://a.example\nhttps://b.example", "cookie": "id=1"},
    "begin the address with": {"cookie": "id=1"},
    "That is malformed": {"header": "Host: elsewhere.example"},
    "be under 1 s": {"delay": "0.2"},
    "need the list": {"detail_url": "https://lib.example/{id}"},
    "the same for every": {"list_url": "https://lib.example/list?p={page}", "detail_url": "https://lib.example/a"},
    "is not a web address": {"columns": "通知公告"},
}


@pytest.mark.parametrize(("reason", "fields"), REFUSED.items(), ids=REFUSED)
def test_a_rejected_form_says_why_and_keeps_what_was_typed(office, reason, fields):
    page = paste(office.client("operator"), **{"addresses": "lib.example", "group": "我的分组"} | fields)
    assert reason in page.text and 'value="我的分组"' in page.text
    assert not Preview.objects.exists()


def test_a_file_that_is_no_list_is_named(office):
    page = paste(office.client(), file=SimpleUploadedFile("清单.xlsx", b"PK\x03\x04 broken"))
    assert "清单.xlsx can&#x27;t be read as a site list" in page.text


def described():
    return [(s.url, s.name, s.group, s.priority, s.details, changed_settings(s)) for s in Source.objects.order_by("id")]


@pytest.mark.parametrize("language", ["zh", "en"])
def test_an_export_imports_again_with_its_settings_and_no_login(office, language):
    add_topic("古籍", Changes(keywords=["古籍"]))
    entry = SiteEntry("https://lib.example/", "=青溪馆", "#1 组", 2, {"省份": "浙江"})
    source = save_source(entry, login={"Cookie": "id=secret"}, zone="Europe/Paris")
    settings = {"kinds": ["activity"], "topic": "古籍", "since": "2024-05-01", "exclude": ["a  b"], "delay": 3.0}
    settings |= {"columns": ["https://lib.example/news/"], "attachments": False, "depth": 0}
    apply_settings(source, settings | {"list_url": "https://lib.example/api?p={page}", "list_body": '{"a":  1}'})
    source.save()
    save_source(SiteEntry("whg.example/", details={"省份": "江苏"}, priority=-1))
    client, before = office.client(language=language), described()
    data = client.get("/sources/export/").content
    assert "secret" not in str(
        CalamineWorkbook.from_filelike(BytesIO(data)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    Source.objects.all().delete()
    save_all(client, paste(client, file=SimpleUploadedFile("sources.xlsx", data)))
    assert described() == before


def test_a_list_s_settings_pass_the_same_checks_as_the_form_s(office):
    cell = '{"delay":0,"own_host":true,"files":"x","topic":"gone","max_pages":9,"kinds":7,"since":[1]}'
    client = office.client("operator")
    page = paste(client, f"url\tcaifeng settings\nlib.example\t{cell}\nwhg.example\t{{broken")
    assert all(words in page.text for words in ("be under 1 s", "Only on a topic", "cell was changed"))
    assert not any(plan_of(probe)[1].own_host for probe in Probe.objects.all())
    save_all(client, page)
    first = Source.objects.order_by("id").first()
    assert (changed_settings(first), options_for(first).own_host, options_for(first).files) == (
        {"max_pages": 9},
        False,
        "",
    )


@pytest.mark.parametrize(("who", "name"), [("operator", "新名称"), ("other", "旧名称")])
def test_a_known_address_is_updated_only_by_who_may(office, who, name):
    save_source(SiteEntry("https://lib.example/", "旧名称", "图书馆"), owner=office.operator)
    client = office.client(who)
    page = paste(client, "新名称 http://www.lib.example")
    assert "Already a source" in page.text and not Probe.objects.get().is_due
    save_all(client, page)
    assert described() == [("https://lib.example/", name, "图书馆", 0, [], {})]


def test_a_login_is_never_shown_and_stays_with_its_origin(office):
    client, source = office.client("operator"), office.source
    pages = [edit(client, source, cookie="Cookie: id=secret"), edit(client, source, url=source.url + "news/")]
    pages.append(client.get(f"/sources/{source.pk}/edit/"))
    source.refresh_from_db()
    assert target_of(source).headers == {"Cookie": "id=secret"}
    assert "secret" not in "".join(page.text for page in pages) + str(list(AuditEntry.objects.values()))
    assert "the login was cleared" in edit(client, source, url="https://elsewhere.example/").text
    assert Source.objects.get().login == {}


def test_a_command_s_leave_and_pace_survive_an_edit_but_leave_not_a_move(office):
    source = office.store.source("oa", options={"own_host": True, "delay": 0})
    edit(office.client(), source, name="内网", delay="0")
    assert (options_for(Source.objects.get()).own_host, Source.objects.get().name) == (True, "内网")
    edit(office.client(), source, url="https://other.example/")
    assert not options_for(Source.objects.get()).own_host


def test_an_address_can_t_be_taken_from_another_source(office):
    save_source(SiteEntry("https://whg.example/", "白鹿馆"))
    assert "already the source &quot;白鹿馆" in edit(office.client(), office.source, url="whg.example").text


def test_finding_and_ordering(office):
    for name, group, priority in (("中山馆", "甲", 0), ("安庆馆", "甲", 1), ("北海馆", "乙", 0)):
        source = save_source(SiteEntry(f"https://s{ord(name[0])}.example/", name, group, priority))
    finish_run(seize(queue_run(source)), [Note("page.forbidden", {"status": 403})], [])
    office.store.source("by-hand", url="")
    client = office.client("reader")
    assert names_on(page := client.get("/sources/")) == ["北海馆", "安庆馆", "中山馆"]
    assert "Blocked" in page.text and "--delay" not in page.text
    assert names_on(client.get("/sources/?order=name")) == ["安庆馆", "北海馆", "中山馆"]
    assert names_on(client.get("/sources/?state=attention")) == ["北海馆"]
    assert names_on(client.get("/sources/?group=甲&q=中山")) == ["中山馆"]


def test_bulk_acts_reach_all_that_match_but_only_one_s_own(office):
    for key, owner, group in (("a", "operator", "甲"), ("b", "other", "甲"), ("c", "operator", "乙")):
        office.store.source(key, owner=getattr(office, owner), group=group)
    client, chosen = office.client("operator"), {"all": "on", "filter": "group=甲"}
    for fields in ({"act": "pause"}, {"act": "priority", "priority": 2}, {"act": "group", "group": "丙"}):
        assert "aren&#x27;t yours: 1" in client.post("/sources/act/", chosen | fields, follow=True).text
    found = Source.objects.order_by("key").values_list("is_paused", "priority", "group")
    assert list(found) == [(True, 2, "丙"), (False, 0, "甲"), (False, 0, "乙")]
    assert AuditEntry.objects.count() == 3


def test_scheduling_in_bulk_replaces_or_removes(office):
    for frequency, minutes in (("daily", [None]), ("hourly", [60]), ("", [])):
        office.client().post("/sources/act/", {"source": office.source.pk, "act": "schedule", "frequency": frequency})
        assert [schedule.timetable.get("minutes") for schedule in Schedule.objects.all()] == minutes


def test_a_run_s_page_polls_until_there_is_a_report(office):
    run, client = queue_run(office.source), office.client("reader")
    assert "0 pages read" in client.get(f"/sources/runs/{run.pk}/", headers={"HX-Request": "true"}).text
    finish_run(seize(run), [Note("run.max_pages", {"count": 5})], [])
    assert client.get(f"/sources/runs/{run.pk}/", headers={"HX-Request": "true"})["HX-Refresh"] == "true"
    assert "Stopped at the 5 pages set for a run" in client.get(f"/sources/runs/{run.pk}/").text


def test_a_run_can_be_started_and_stopped(office):
    client, url = office.client("operator"), f"/sources/{office.source.pk}/act/"
    assert "Queued" in client.post(url, {"act": "start"}, follow=True).text
    assert "Resume" in client.post(url, {"act": "stop"}, follow=True).text
    assert health_of([office.source])[office.source.pk].outcome == "interrupted"
    assert client.post(url, {"act": "explode"}).status_code == 400


@pytest.mark.parametrize("at_once", [100, 0])
def test_deleting_asks_first_and_leaves_much_to_the_worker(office, monkeypatch, at_once):
    monkeypatch.setattr(acts, "DELETED_AT_ONCE", at_once)
    client, url = office.client("operator"), f"/sources/{office.record.source_id}/act/"
    kept = office.store.add("别处的文章。", source="museum")
    assert "Records deleted for good: 1" in client.post(url, {"act": "delete"}).text
    client.post(url, {"act": "delete", "confirmed": "1"})
    assert Source.objects.count() == (1 if at_once else 2)
    while task := collecting_jobs.dequeue():
        collecting_jobs.execute(task)
    assert (list(Record.objects.all()), list(Source.objects.all())) == ([kept], [kept.source])


def test_queries_do_not_grow_with_the_rows(office):
    client, counts = office.client(), []
    for size in (2, 20):
        page = paste(client, "\n".join(f"s{n}.of{size}.example" for n in range(size)))
        with CaptureQueriesContext(connection) as previewing:
            client.get(page.request["PATH_INFO"])
        counts.append([len(previewing)])
        save_all(client, page, start="on", frequency="daily")
        with CaptureQueriesContext(connection) as listing:
            client.get("/sources/"), client.get("/schedules/")
        counts[-1].append(len(listing))
    assert counts[0] == counts[1]
