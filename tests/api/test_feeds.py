from datetime import UTC, date, datetime, time, timedelta
from html import unescape

import feedparser
import pytest
import topic_kit
from briefing_kit import STORY
from django.test import Client
from icalendar import Calendar

from caifeng.store import feeds
from caifeng.store.analysis import analyse_all
from caifeng.store.models.accounts import Role
from caifeng.store.preferences import set_preference
from caifeng.store.topics import Changes, add_topic
from caifeng.store.trash import delete_records

pytestmark = pytest.mark.usefixtures("with_context")


def address(office, query="", name="atom"):
    return office.client("reader").get(f"/account/feeds/?{query}").context["addresses"][name]


def read(url):
    feed = feedparser.parse(Client().get(url).content)
    assert (feed.version, feed.bozo) == ("atom10", False)
    return feed


def titles(url):
    return [entry.title for entry in read(url).entries]


def test_a_feed_for_a_source_a_topic_or_a_saved_view(office):
    records = {name: [record.title for record in own[::-1]] for name, own in topic_kit.fill(office.store).items()}
    add_topic("古籍", Changes(keywords=["古籍"]))
    analyse_all()
    view = office.reader.views.create(name="少儿科技", query="q=机器人")
    of_view = address(office, f"view={view.pk}")
    assert titles(address(office, "source=1")) == records["music"]
    assert titles(address(office, "topic=1")) == records["books"]
    assert (read(of_view).feed.title, titles(of_view)) == ("少儿科技 · 采风", records["robots"])
    view.delete()
    assert Client().get(of_view).status_code == 404


def test_another_s_view_has_no_address(office):
    view = office.admin.views.create(name="私人", query="q=机器人")
    assert office.client("reader").get(f"/account/feeds/?view={view.pk}").status_code == 404


def test_an_entry_keeps_its_id_its_day_and_the_site_s_text_as_text(office):
    office.store.add("甲 <b>& 乙\x08\n丙", "<i>标题</i>\x1b", date(2026, 5, 4), key="page", column="通知")
    [entry] = read(address(office)).entries
    assert (entry.title, entry.title_detail.type) == ("<i>标题</i>", "text/plain")
    assert (entry.link, entry.published) == ("https://library.example/page", "2026-05-04T12:00:00+08:00")
    assert "<b>" not in entry.summary
    assert unescape(entry.summary).split() == ["<p>甲", "<b>&", "乙</p>", "<p>丙</p>"]
    office.store.add("改过的正文", "改过的标题", key="page")
    assert [(own.id, own.title) for own in read(address(office)).entries] == [(entry.id, "改过的标题")]


def test_a_feed_has_late_arrivals_but_no_reprints_or_deleted_records(office, monkeypatch):
    monkeypatch.setattr(feeds, "ENTRIES", 3)
    for number in range(4):
        office.store.add(f"消息{number}", f"消息{number}", date(2026, 5, 1 + number))
    office.store.add(STORY, "原文", date(2026, 5, 8))
    office.store.add(STORY, "转载", date(2026, 5, 9), source="hall")
    office.store.add("没有日期", "没有日期", None)
    analyse_all()
    delete_records(office.admin, [4])
    assert titles(address(office)) == ["原文", "消息2", "消息1", "没有日期"]


@pytest.mark.parametrize("name", ["atom", "calendar"])
def test_an_address_opens_one_filter_while_its_owner_has_the_right(office, name):
    assert office.record
    url, reader = address(office, "source=1", name), office.reader

    def status(url):
        return Client().get(url).status_code

    assert Client().get(url, headers={"If-None-Match": Client().get(url)["ETag"]}).status_code == 304
    assert [status(own) for own in (url, f"{url}&from=reader", f"{url}&source=2", url.partition("?")[0])] == [
        200,
        200,
        404,
        404,
    ]
    assert status(url.replace(f"/feeds/{reader.pk}/", f"/feeds/{office.admin.pk}/")) == 404
    office.client("reader").post("/account/feeds/revoke/", {"confirmed": 1})
    assert (status(url), status(url := address(office, "source=1", name))) == (404, 200)
    reader.role = Role.objects.create(name="Viewer")
    reader.save()
    assert status(url) == 404


def test_addresses_use_the_one_that_the_admin_has_set(office):
    set_preference("address", "https://caifeng.office.example/")
    assert address(office).startswith("https://caifeng.office.example/feeds/")


def test_the_calendar_has_current_events_and_follows_a_new_date(office):
    today = date.today()

    def notice(days):
        starts = {
            "讲座": today + timedelta(days),
            "上周的展览": today - timedelta(7),
            "去年的演出": today - timedelta(300),
        }
        events = [{"name": name, "start": datetime.combine(day, time(14))} for name, day in starts.items()]
        office.store.add("活动预告", key="notice", events=events)
        calendar = Calendar.from_ical(Client().get(address(office, name="calendar")).content)
        return {str(event["summary"]): event for event in calendar.walk("VEVENT")}

    before, after = notice(3), notice(5)
    assert set(before) == {"讲座", "上周的展览"}
    assert after["讲座"]["uid"] == before["讲座"]["uid"]
    assert after["讲座"].start == datetime.combine(today + timedelta(5), time(6), UTC)
