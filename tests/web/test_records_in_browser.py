from datetime import date, timedelta

import pytest

from caifeng import records
from caifeng.store import facets
from caifeng.store.analysis import analyse_all
from caifeng.store.models import Page, Record
from caifeng.store.models.briefings import Briefing
from caifeng.store.pages import save_contents
from caifeng.store.records import save_records

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def many(office):
    first, _ = date(2026, 1, 1), office.source
    rows = [office.store.add(f"第 {n} 场讲座。", f"消息 {n}", first - timedelta(n), column="通知") for n in range(25)]
    office.store.add("闭馆一天。", "闭馆", column="公告")
    analyse_all()
    return rows


def test_search_narrow_tick_across_pages_delete_and_restore(browse, many, monkeypatch):
    monkeypatch.setattr(facets, "FEW", 5)  # so that the counts arrive after the page
    page = browse("operator")
    page.goto("/records/")
    page.keyboard.press("/")
    page.keyboard.type("讲座\n")
    page.wait_for_url("**/?q=*")
    page.get_by_role("link", name="通知 25").click()
    page.get_by_role("checkbox", name="消息 0", exact=True).check()
    page.get_by_role("link", name="Next").click()
    page.get_by_role("checkbox", name="Select this page").check()
    expect(page.get_by_text("6 selected")).to_be_visible()
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("link", name="Cancel").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("(6)")
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("#found")).to_have_text("19 records")
    expect(page.locator("#bulk")).to_be_hidden()
    assert set(Record.objects.exclude(deleted=None)) == {many[0], *many[20:]}
    page.get_by_role("link", name="Trash").click()
    page.get_by_role("button", name="Restore all 6").click()
    expect(page.get_by_text("The trash is empty")).to_be_visible()


def test_favour_export_and_pick_for_a_briefing_on_a_phone(browse, many):
    page = browse("operator", "zh-CN", width=390)
    page.goto("/records/")
    page.locator(f"#star-{many[1].pk}").click()
    expect(page.locator("[aria-pressed=true]")).to_have_count(1)
    page.get_by_role("link", name="我的收藏").click()
    page.locator("summary", has_text="导出").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    assert len(lines) == 2 and "消息 1" in lines[1]
    page.get_by_role("checkbox", name="消息 1").check()
    page.get_by_role("button", name="加入简报").click()
    page.locator("main button.primary").click()
    expect(page.locator("#notices .good")).to_be_visible()
    assert Briefing.objects.get().items.get().record == many[1]


def test_check_a_value_against_its_evidence_correct_it_and_undo(browse, office):
    evidence = [records.Evidence("start", "2月7日", "in_sentence", "body", (4, 8))]
    fields = {"name": "讲座", "type": "lecture", "start": date(2026, 2, 7)}
    event = records.Record(
        "activity", office.source.url, "通知", None, "讲座定于2月7日举行。", fields, evidence=evidence
    )
    save_records(office.source.pk, None, {"key": [event]})
    Page.objects.create(source=office.source, key="key", url=event.url, kind="article", trail={})
    save_contents(office.source.pk, {"key": b"<h1>Notice</h1><script>throw 1</script><img src=/gone.png>"})
    page = browse("operator")
    page.goto("/records/calendar/")
    page.get_by_role("link", name="讲座").click()
    page.get_by_role("button", name="2026-02-07").hover()
    expect(page.locator(".text .lit")).to_have_text("2月7日")
    page.get_by_role("link", name="Correct Start").click()
    page.get_by_role("textbox", name="Start").fill("next week")
    page.keyboard.press("Enter")
    expect(page.get_by_text("That is not a date")).to_be_visible()
    page.get_by_role("textbox", name="Start").fill("2026-02-14 9:30")
    page.keyboard.press("Enter")
    expect(page.locator(".value", has_text="2026-02-14 09:30")).to_contain_text("Extracted: 2026-02-07")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="2026-02-07")).to_be_visible()
    page.get_by_role("link", name="Archived copy").click()
    expect(page.frame_locator("iframe").locator("h1")).to_have_text("Notice")
