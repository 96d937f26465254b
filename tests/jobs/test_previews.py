"""From a pasted address to a run's report, with a real worker and sites on loopback."""

import ssl
from itertools import pairwise
from threading import Event

import psutil
import pytest
import trustme
from kit import Answer, column, home, plain_site, titles, wait_until

from caifeng.demo.server import serve_demo
from caifeng.store.collecting import Collecting, save_collecting
from caifeng.store.health import health_of
from caifeng.store.models import Record, Source
from caifeng.store.models.probes import Probe
from caifeng.store.previews import begin_preview
from caifeng.store.probes import finding_of, is_probing
from caifeng.store.queue import queue_run
from caifeng.store.sources import save_source
from caifeng.tables.site_list import SiteEntry

MENU = (("/news/", "工作动态"), ("/notice/", "通知公告"))


def allow_loopback(delay=0, **more):
    save_collecting(Collecting(intranet=["127.0.0.1"], limits={"delay_seconds": delay, "retries": 0}, **more))


def two_columns():
    notices = column(range(203, 200, -1), "/notice/", "通知公告", menu=MENU)
    return {"/": home(menu=MENU), **column(range(107, 100, -1), menu=MENU), **notices}


def looked_at(office, *urls, login=None):
    preview = begin_preview(office.operator, [(SiteEntry(url), {}) for url in urls], login=login)
    wait_until(lambda: not is_probing())
    return [finding_of(probe) for probe in preview.probes.order_by("position")]


def hold_up(site, path):
    gate, page = Event(), site.pages[path]
    site.pages[path] = lambda asked: gate.wait(120) and page
    return gate


def held():
    return sorted(Record.objects.filter(kind="news").values_list("title", flat=True))


def test_a_private_address_is_reached_only_while_the_admin_allows_it(office, serve, start_worker):
    site = serve(plain_site(3))
    start_worker()
    source = save_source(SiteEntry(site.url + "news/"), owner=office.operator)
    queue_run(source)
    assert looked_at(office, site.url)[0].state == "refused"
    wait_until(lambda: health_of([source])[source.pk].outcome == "refused")
    assert site.log == []
    allow_loopback(contact="desk@office.example")
    gate = hold_up(site, "/news/102.html")
    queue_run(source)
    wait_until(lambda: any("desk@office.example" in asked.headers["user-agent"] for asked in site.log))
    wait_until(lambda: site.asked("102"))
    holder = source.runs.last().holder
    save_collecting(Collecting())
    wait_until(lambda: source.runs.last().holder != holder)
    gate.set()
    wait_until(lambda: not health_of([source])[source.pk].is_active)
    assert site.asked("101") == []


def test_each_address_gets_its_state_and_the_login_goes_with_its_own(office, serve, start_worker):
    allow_loopback()
    start_worker()
    shut = {"*": Answer("Forbidden", 403), "/robots.txt": Answer("", 404)}
    sites = [serve(pages) for pages in (two_columns(), shut, {"/": home(menu=())})]
    found = looked_at(office, *(site.url for site in sites))
    assert [finding.state for finding in found] == ["working", "blocked", "no_list"]
    assert (found[0].name, [each.name for each in found[0].columns]) == ("虚构市图书馆", ["工作动态", "通知公告"])
    assert dict(found[0].samples[0])["credit"] == "办公室"
    assert not (Source.objects.exists() or Record.objects.exists())
    private = serve(plain_site(3))
    looked_at(office, private.url, login={"Cookie": "id=1"})
    assert {asked.headers.get("cookie") for asked in private.log if asked.path != "/robots.txt"} == {"id=1"}


def test_a_look_finds_the_columns_behind_a_home_page_s_headings(office, start_worker):
    allow_loopback()
    start_worker()
    with serve_demo() as sites:
        found = looked_at(office, *(site.url for site in sites[:3]))
    assert {each.name for each in found[0].columns} == {"新闻动态", "活动预告", "通知公告"}
    assert all(len(finding.columns) > 1 and finding.samples for finding in found)


def test_a_broken_certificate_is_named_and_can_be_accepted(office, serve, start_worker):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    allow_loopback()
    start_worker()
    assert looked_at(office, serve(plain_site(3), tls).url)[0].state == "certificate"
    client, probe = office.client("operator"), Probe.objects.get()
    client.post(f"/sources/add/{probe.preview_id}/again/", {"again": probe.pk, "accept_certificate": "on"})
    wait_until(lambda: not is_probing())
    assert finding_of(Probe.objects.get()).state == "working"
    client.post(f"/sources/add/{probe.preview_id}/", {"probe": probe.pk, "start": "on"})
    wait_until(lambda: len(held()) == 3)


def test_looks_and_a_run_keep_one_pace_and_a_look_outlives_its_process(office, serve, start_worker):
    allow_loopback(delay=0.2)
    site, slow = serve(two_columns()), serve(plain_site(3))
    start_worker()
    queue_run(save_source(SiteEntry(site.url)))
    looked_at(office, site.url + "news/", site.url + "notice/")
    wait_until(lambda: len(held()) == 10)
    assert min(second.at - first.at for first, second in pairwise(site.log)) >= 0.2
    gate = hold_up(slow, "/news/")
    probe = begin_preview(office.operator, [(SiteEntry(slow.url), {})]).probes.get()
    wait_until(lambda: slow.asked("/news/"))
    psutil.Process(int(Probe.objects.get(pk=probe.pk).holder.split()[-2])).kill()
    gate.set()
    wait_until(lambda: not is_probing())
    assert finding_of(Probe.objects.get(pk=probe.pk)).state == "working"


@pytest.fixture
def page(browse, start_worker):
    allow_loopback()
    start_worker()
    return browse("operator")


def test_paste_tick_a_column_collect_and_retry(page, serve):
    site, shut = serve(two_columns()), serve({"*": Answer("Forbidden", 403)})
    failing, site.pages["/notice/201.html"] = site.pages["/notice/201.html"], Answer("Busy", 500)
    gate = hold_up(site, "/news/")
    page.goto("/sources/")
    page.get_by_role("link", name="Add sources").click()
    page.get_by_label("Addresses", exact=True).fill(f"{site.url}\n{shut.url}")
    page.get_by_role("button", name="Preview").click()
    page.get_by_text("Blocked").wait_for()
    page.get_by_label("Name").first.fill("青溪馆")  # typed while the page still polls
    gate.set()
    page.get_by_label("通知公告").check()
    page.get_by_role("button", name="Look again").click()
    page.get_by_text("1 of 2 work").wait_for()
    page.get_by_role("button", name="Tick only those that work").click()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="See the report").click()
    assert (Source.objects.get().name, held()) == ("青溪馆", titles([202, 203]))
    assert "/notice/201.html" in page.locator("#missed").inner_text()
    site.pages["/notice/201.html"] = failing
    page.get_by_role("button", name="Retry failed pages").click()
    page.locator("#state").get_by_text("Complete", exact=True).wait_for()
    page.get_by_role("button", name="Choose columns").click()
    assert page.get_by_label("通知公告").is_checked()
    page.get_by_label("通知公告").uncheck()
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Collect now").click()
    page.get_by_role("link", name="All 10").wait_for()


def test_the_list_follows_a_run_and_keeps_its_ticks(page, office, serve):
    site = serve(plain_site(7))
    gate = hold_up(site, "/news/104.html")
    source = save_source(SiteEntry(site.url, "青溪馆"), owner=office.operator)
    page.goto("/sources/")
    page.get_by_role("button", name="Collect now").click()
    wait_until(lambda: site.asked("104"))
    page.get_by_role("button", name="Stop").click()
    with page.expect_navigation():
        page.get_by_role("button", name="Resume").click()
    page.get_by_label("青溪馆").check()
    gate.set()
    page.get_by_text("Complete", exact=True).wait_for()
    assert (held(), source.runs.count()) == (titles(range(101, 108)), 1)
    page.locator("summary", has_text="Group").click()
    page.get_by_placeholder("Empty for no group").fill("图书馆")
    page.keyboard.press("Enter")
    page.get_by_text("Sources regrouped: 1").wait_for()
    assert Source.objects.get().group == "图书馆"
