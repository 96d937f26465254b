from datetime import date, datetime, timedelta
from io import BytesIO

import docx
import pytest
import topic_kit
from api_kit import Caller, fill_office
from briefing_kit import draft_of, series_of
from django.utils import timezone

from caifeng.store import changes
from caifeng.store.analysis import analyse_all
from caifeng.store.filters import Filter
from caifeng.store.models import Record, Source, Topic
from caifeng.store.models.accounts import AuditEntry
from caifeng.store.search import search
from caifeng.store.source_deletion import delete_source
from caifeng.store.trash import delete_records, restore_records


@pytest.fixture
def caller(office):
    return Caller(office.operator)


def ids_in(page):
    return [item["id"] for item in page["items"]]


def rest_of(caller, path, page, **query):
    ids = []
    while page["next"]:
        page = caller.get(path, cursor=page["next"], **query)
        ids += ids_in(page)
    return ids


def test_a_record_has_its_values_and_its_analysis(office, caller):
    fill_office(office)
    [event] = caller.get("/records", kind="activity", held_since="2026-05-09", topic=1)["items"]
    assert (event["published"], event["fields"]["start"], event["source"]) == ("2026-05-05", "2026-05-09", 1)
    assert caller.get("/records", held_since="2026-05-10")["items"] == []
    article = caller.get("/records/1")
    assert (article["title"], article["topics"], article["reprints"]) == ("全省图书馆一证通借", ["图书馆"], [])
    assert article["summary"][:12] in article["body"]
    delete_records(office.admin, [1])
    assert caller.send("GET", "/records/1").json()["code"] == "api.not_found"


@pytest.mark.parametrize(("path", "query"), [("/records", {}), ("/search", {"q": "期"})])
@pytest.mark.parametrize("deleted", [0, -1])
def test_paging_neither_skips_nor_repeats_when_records_come_and_go(office, caller, path, query, deleted):
    held = {record.pk for own in topic_kit.fill(office.store).values() for record in own}
    analyse_all()
    first = caller.get(path, limit=5, **query)
    delete_records(office.admin, [ids_in(first)[deleted]])
    new = [office.store.add("第九期", day=date(2026, 6, 1)).pk for _ in range(3)]
    analyse_all()
    ids = ids_in(first) + rest_of(caller, path, first, limit=5, **query)
    assert sorted(set(ids) - set(new)) == sorted(held)
    assert len(ids) == len(set(ids))


def test_hits_come_in_the_order_of_search(office, caller):
    for title, day in (
        ("消息", date(2026, 5, 2)),
        ("讲座", None),
        ("消息", datetime(2026, 5, 2, 9)),
        ("讲座", date.max),
    ):
        office.store.add("周六有讲座。", title, day)
    analyse_all()
    assert ids_in(caller.get("/search", q="讲座")) == search(Filter(words="讲座")) == [4, 2, 3, 1]


class Mirror:
    """A program that keeps a copy of the records."""

    def __init__(self, caller):
        self.caller, self.cursor, self.bodies = caller, {}, {}

    def catch_up(self):
        given, page = 0, {"has_more": True}
        while page["has_more"]:
            page = self.caller.get("/changes", limit=2, **self.cursor)
            self.cursor, given = {"cursor": page["next"]}, given + len(page["items"])
            self.bodies |= {item["id"]: item["record"] and item["record"]["body"] for item in page["items"]}
        listed = Record.objects.filter(deleted=None, same_as=None)
        assert {pk: body for pk, body in self.bodies.items() if body} == dict(listed.values_list("id", "body"))
        return given


def test_changes_keep_a_copy_true_through_every_kind_of_change(office, caller, monkeypatch):
    monkeypatch.setattr(changes, "OVERLAP", timedelta())
    store, mirror = office.store, Mirror(caller)
    notice = store.add("讲座预告", key="notice", events=[{"name": "讲座"}, {"name": "展览"}])
    for name in ("hall", "hall", "hall", "museum"):
        store.add("消息", source=name)
    assert (mirror.catch_up(), mirror.catch_up()) == (7, 0)
    store.add("展览取消", key="notice", events=[{"name": "讲座"}])
    assert mirror.catch_up() == 3
    for change in (delete_records, restore_records):
        change(office.admin, [notice.pk])
        assert mirror.catch_up() == 2
    delete_source(store.source("hall"))
    Source.objects.filter(key="museum").delete()
    assert mirror.catch_up() == 4


def test_a_change_that_is_committed_late_is_not_passed_over(office, caller):
    mirror = Mirror(caller)
    office.store.add("先提交的")
    mirror.catch_up()
    late = office.store.add("后提交的")
    Record.objects.filter(pk=late.pk).update(updated=timezone.now() - timedelta(seconds=30))
    assert mirror.catch_up() == 2


def test_changes_begin_at_a_moment_in_any_zone(office, caller):
    old, new = office.store.add("旧"), office.store.add("新")
    Record.objects.filter(pk=old.pk).update(updated=datetime.fromisoformat("2020-05-01T00:30:00Z"))
    assert ids_in(caller.get("/changes", since="2020-05-01T08:00:00+08:00")) == [old.pk, new.pk]
    assert ids_in(caller.get("/changes", since="2020-05-01T08:00:00Z")) == [new.pk]


def test_add_a_source_and_start_and_stop_its_run(office, caller):
    added = caller.send("POST", "/sources", {"url": "https://museum.example/news", "name": "虚构博物馆"})
    again = caller.send("POST", "/sources", {"url": "https://museum.example/news", "name": "别名"})
    assert (added.status_code, again.status_code, again.json()) == (201, 200, added.json())
    runs = [caller.send("POST", "/sources/1/start").json() for _ in range(2)]
    assert [(run["id"], run["outcome"]) for run in runs] == [(1, None)] * 2
    assert caller.get("/sources/1")["state"] == "queued"
    assert not Source.objects.get().runs.get().options["own_host"]  # so it reaches public addresses only
    caller.send("POST", "/sources/1/stop")
    assert caller.get("/runs/1")["report"]["complete"] is False
    assert (ids_in(caller.get("/runs", source=1)), ids_in(caller.get("/runs", source=2))) == ([1], [])
    assert AuditEntry.objects.filter(code__startswith="source.", user=office.operator).count() == 4


def test_a_source_s_login_is_never_given(office, caller):
    office.store.source("members", login={"Cookie": "session=hidden"})
    assert "hidden" not in str([caller.get("/sources"), caller.get("/sources/1")])


def test_add_replace_and_delete_a_topic(office, caller):
    books = topic_kit.fill(office.store)["books"]
    caller.send("POST", "/topics", {"name": "文化"})
    made = caller.send("POST", "/topics", {"name": "古籍", "parent": 1, "keywords": ["古籍"], "threshold": 0.4}).json()
    assert caller.get("/topics")["items"][1] == made
    analyse_all()
    assert ids_in(caller.get("/records", topic=1)) == [record.pk for record in books]
    assert caller.send("PUT", "/topics/2", made | {"name": "善本"}).json() == made | {"name": "善本"}
    assert caller.send("PUT", "/topics/2", {"name": "善本"}).json()["parent"] is None
    assert caller.send("DELETE", "/topics/2").status_code == 204
    assert caller.get("/records", topic=2)["items"] == []


BAD = {
    "no address": ("POST", "/sources", {"url": "市图书馆"}, 400, "not a web address"),
    "a misspelt field": ("POST", "/topics", {"name": "甲", "keyword": ["乙"]}, 422, "keyword"),
    "a name that is taken": ("POST", "/topics", {"name": "文化"}, 400, "already a topic"),
    "its own parent": ("PUT", "/topics/1", {"name": "乙", "parent": 1}, 400, "can't be the parent"),
    "no such source": ("PUT", "/topics/1", {"name": "乙", "sources": [9]}, 400, "no source 9"),
    "not JSON": ("POST", "/topics", "{name", 400, "isn't valid JSON"),
    "too long a page": ("GET", "/records", {"limit": 201}, 422, "query.limit"),
    "a misspelt filter": ("GET", "/records", {"sources": 1}, 400, "no parameter called sources"),
    "a time with no zone": ("GET", "/changes", {"since": "2026-05-01T08:00"}, 422, "timezone"),
}


@pytest.mark.parametrize(("method", "path", "given", "status", "words"), BAD.values(), ids=BAD)
def test_bad_input_is_explained_and_changes_nothing(caller, method, path, given, status, words):
    caller.send("POST", "/topics", {"name": "文化"})
    response = caller.send(method, path, given)
    assert (response.status_code, words in response.json()["detail"]) == (status, True), response.json()
    assert ([topic.name for topic in Topic.objects.all()], Source.objects.count()) == (["文化"], 0)


def test_an_issued_briefing_is_given_and_a_draft_is_not(office, caller):
    fill_office(office)
    draft = draft_of(series_of(office.operator))
    assert ids_in(caller.get("/briefings")) == [1]
    assert caller.send("GET", f"/briefings/{draft.pk}").status_code == 404
    [item] = caller.get("/briefings/1")["items"]
    assert (item["title"], item["record"], item["day"]) == ("全省图书馆一证通借", 1, "2026-05-05")
    paragraphs = docx.Document(BytesIO(caller.send("GET", "/briefings/1/file").content)).paragraphs
    assert any(item["text"][:12] in paragraph.text for paragraph in paragraphs)
