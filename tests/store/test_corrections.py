from datetime import date, datetime

import pytest

from caifeng import records
from caifeng.records import Evidence, Problem
from caifeng.store import versions
from caifeng.store.corrections import correct, undo_corrections
from caifeng.store.entries import enter_record
from caifeng.store.exports import collection
from caifeng.store.filters import Days, Filter
from caifeng.store.models import Record, Run, Source, User
from caifeng.store.pending import deferred
from caifeng.store.reading import set_favourites
from caifeng.store.records import save_records
from caifeng.store.reprints import reprinted_stories
from caifeng.store.search import search
from caifeng.store.statistics import total
from caifeng.store.topics import Changes, add_topic, size_of
from caifeng.store.trash import delete_records, in_trash, restore_records
from caifeng.store.venues import settle_venue

TALK = {"name": "宋词里的四季", "start": datetime(2026, 3, 1, 14), "place": "报告厅"}
FILM = {"name": "周末影院", "start": datetime(2026, 3, 2, 19), "place": "影音室"}
SHOW = {"name": "年画展", "start": date(2026, 3, 3), "place": "展厅"}
STORY = "市图书馆新馆昨日建成开放，设有阅览座位两千个，藏书一百万册。全年无休，读者凭身份证即可借阅，还可预约座位。"


@pytest.fixture
def user(store):
    return User.objects.create(username="editor")


def exported(kind="news", **parts):
    return list(collection(list(Source.objects.all()), Filter(kinds=[kind], **parts)).records)


def places():
    return [(event.fields["name"], event.fields["place"]) for event in exported("activity")]


def event(name):
    return Record.objects.filter(kind="activity", fields__name=name).order_by("id").first()


def stamps():
    return dict(Record.objects.values_list("id", "updated"))


def run_of(store):
    return Run.objects.create(source=store.source())


def save_items(store, *rows):
    page = [
        records.Record("item", "https://library.example/p", name, None, f"书名: {name}\n价格: {price}", fields)
        for name, price in rows
        for fields in [{"wrapper": "books", "values": {"书名": name, "价格": price}}]
    ]
    save_records(store.source().pk, None, {"p": page})


def test_search_filters_and_exports_see_a_correction_at_once(store, user):
    article = store.add("旧的正文", "错字", html="<p>旧的正文</p>", credit="本站", events=[TALK])
    search(Filter(words="错字"))
    with deferred():
        correct(user, article, {"title": "改好", "published": datetime(2025, 5, 6, 9), "body": "a<b\n新文"})
        assert (search(Filter(words="改好 新文")), search(Filter(words="错字"))) == ([article.pk], [])
    [news], [told] = exported(until=date(2025, 5, 6)), exported("activity")
    assert (news.published, news.fields["html"]) == (datetime(2025, 5, 6, 9), "<p>a&lt;b</p><p>新文</p>")
    assert (told.title, told.body) == ("改好", "a<b\n新文")


def test_a_correction_outlives_a_recrawl_and_undoing_it_shows_the_latest_reading(store, user):
    article = store.add("一", "原题", key="a")
    correct(user, article, {"title": "更正"})
    store.add("二", "网站改的题", key="a", events=[TALK])
    assert [(r.title, r.body) for r in (*exported(), *exported("activity"))] == [("更正", "二")] * 2
    assert undo_corrections(user, article, ["title"])
    assert [r.title for r in (*exported(), *exported("activity"))] == ["网站改的题"] * 2
    assert not Record.objects.exclude(extracted=None).exists()


SHIFTS = {
    "one is put before it": (
        [SHOW, TALK, FILM],
        [("年画展", "展厅"), ("宋词里的四季", "报告厅"), ("周末影院", "三楼")],
    ),
    "they swap": ([FILM, TALK], [("周末影院", "三楼"), ("宋词里的四季", "报告厅")]),
    "it is put off": ([FILM | {"start": date(2026, 4, 1)}], [("周末影院", "三楼")]),
    "its name grows": ([FILM | {"name": "周末影院（第3期）"}], [("周末影院（第3期）", "三楼")]),
    "another takes its slot": ([FILM | {"name": "合唱"}], [("合唱", "影音室"), ("周末影院", "三楼")]),
    "it is gone": ([], [("周末影院", "三楼")]),
}


@pytest.mark.parametrize(("events", "expected"), SHIFTS.values(), ids=SHIFTS)
def test_a_correction_stays_with_its_event(store, user, events, expected):
    store.add("三月活动", key="a", events=[TALK, FILM])
    film = event("周末影院")
    correct(user, film, {"place": "三楼"})
    store.add("三月活动，有更新", key="a", events=events)
    assert places() == expected
    assert Record.objects.get(pk=film.pk).fields["place"] == "三楼"


def test_what_a_user_cares_for_is_kept_and_flagged_when_its_page_stops_giving_it(store, user):
    corrected, favourite, _ = (store.add("文", key=key) for key in "abc")
    correct(user, corrected, {"credit": "日报"})
    set_favourites(user, [favourite.pk], True)
    for _ in range(2):
        save_records(store.source().pk, None, {"a": [], "b": [], "c": []})
    assert dict(Record.objects.values_list("id", "flags")) == {corrected.pk: ["vanished"], favourite.pk: ["vanished"]}
    assert store.add("文", key="a").flags == []


def test_an_item_s_correction_follows_it_down_the_page(store, user):
    save_items(store, ("红楼梦", "50"), ("西游记", "4O"))
    item = Record.objects.get(title="西游记")
    correct(user, item, {"values.价格": "40"})
    save_items(store, ("水浒传", "30"), ("红楼梦", "55"), ("西游记", "4O"))
    assert [r.fields["values"]["价格"] for r in exported("item")] == ["30", "55", "40"]
    assert search(Filter(words="40")) == [item.pk]
    assert Record.objects.get(title="红楼梦").versions.get().changes == [["values.价格", "50", "55"]]


def test_evidence_follows_its_words_in_a_corrected_text(store, user):
    evidence = [
        Evidence("credit", "日报", "label", "body", (3, 5)),
        Evidence("author", "张三", "label", "body", (6, 8)),
    ]
    save_records(
        store.source().pk, None, {"a": [records.Record("news", "", "题", None, "来源：日报 张三", {}, [], evidence)]}
    )
    correct(user, Record.objects.get(), {"body": "正文。来源：日报"})
    assert [(found.field, found.span) for found in exported()[0].evidence] == [("credit", (6, 8)), ("author", None)]


def test_a_correction_beats_other_notices_and_keeps_them_linked(store, user):
    store.add("预告", events=[TALK | {"place": None}])
    store.add("又一预告", day=date(2026, 1, 2), events=[TALK | {"place": None, "fee": "免费"}])
    settle_venue(store.source().pk)
    shown = Record.objects.get(kind="activity", same_as=None)
    correct(user, shown, {"name": "另一个名字", "fee": "十元", "start": date(2026, 9, 9)})
    correct(user, shown.copies.get(), {"place": "三楼"})
    [held] = exported("activity", held=Days(date(2026, 9, 9), date(2026, 9, 9)))
    assert [held.fields[name] for name in ("name", "fee", "place")] == ["另一个名字", "十元", "三楼"]
    assert len(exported("activity")) == 1


def test_a_field_that_the_kind_lacks_is_refused(store, user):
    with pytest.raises(Problem, match="not_correctable"):
        correct(user, store.add("文"), {"place": "三楼"})


def test_an_edit_is_kept_as_a_version_but_a_click_count_or_a_first_run_s_rereading_is_not(store, monkeypatch):
    first = run_of(store)
    store.add("上半", "题", key="a", run=first, clicks=1)
    store.add("上半下半", "题", key="a", run=first, clicks=1)
    store.add("上半下半", "题", key="a", run=run_of(store), clicks=2)
    article = store.add("上半，下半", "新题", key="a", run=run_of(store), clicks=3)
    [version] = article.versions.all()
    assert (version.cause, version.changes) == (
        "recrawl",
        [["title", "题", "新题"], ["body", "上半下半", "上半，下半"]],
    )
    monkeypatch.setattr(versions, "KEPT", 2)
    for body in "一二三":
        store.add(body, "新题", key="a")
    assert [version.changes[0][2] for version in article.versions.order_by("id")] == ["二", "三"]


def test_updated_moves_with_what_a_reader_sees_and_only_then(store, user):
    article = store.add("文", "题", key="a", events=[TALK])
    told = event(TALK["name"]).pk

    def moved(act):
        before = stamps()
        act()
        return {pk for pk, stamp in stamps().items() if stamp != before.get(pk, stamp)}

    def settle():
        settle_venue(article.source_id)

    assert moved(lambda: store.add("文", "题", key="a", events=[TALK])) == moved(settle) == set()
    assert moved(lambda: store.add("文", "题", key="a", events=[TALK | {"fee": "免费"}])) == {told}
    assert moved(lambda: correct(user, article, {"title": "题"})) == set()
    assert moved(lambda: correct(user, article, {"title": "更正"})) == {article.pk, told}
    assert moved(lambda: store.add("文", "被更正盖住", key="a", events=[TALK | {"fee": "免费"}])) == set()
    copy = store.add("再发", events=[TALK]).pk + 1
    assert (moved(settle), moved(settle)) == ({told, copy}, set())
    assert moved(lambda: delete_records(user, [article.pk])) == {article.pk, told, copy}
    assert moved(lambda: restore_records(user, [article.pk])) == {article.pk, told, copy}


def test_nothing_shows_a_deleted_article_or_its_events_until_it_is_restored(store, user):
    article, reprint = store.add(STORY, key="a", events=[TALK]), store.add(STORY, source="paper")
    topic = add_topic("新馆", Changes(keywords=["新馆"]))

    def seen():
        stories = reprinted_stories([reprint.pk])
        return total(Filter()), len(search(Filter(words="新馆"))), size_of(topic), len(stories), len(places())

    assert seen() == (2, 2, 2, 1, 1)
    assert delete_records(user, [article.pk, 999]) == 1
    store.add(f"{STORY}欢迎。", key="a", events=[TALK, FILM])
    assert seen() == (1, 1, 1, 0, 0)
    assert list(in_trash()) == [article]
    restore_records(user, [article.pk])
    assert seen() == (2, 2, 2, 1, 2)


def test_a_deleted_event_stays_deleted_wherever_it_moves_and_whoever_else_tells_it(store, user):
    article = store.add("活动", key="a", events=[TALK, FILM])
    store.add("再发", day=date(2026, 1, 2), events=[TALK])
    settle_venue(article.source_id)
    talk = Record.objects.get(fields__name=TALK["name"], same_as=None)
    delete_records(user, [talk.pk])
    store.add("活动有变", key="a", events=[SHOW, FILM, TALK])
    delete_records(user, [article.pk])
    restore_records(user, [article.pk])
    assert [name for name, _ in places()] == ["年画展", "周末影院"]
    assert list(in_trash()) == [talk]
    restore_records(user, [talk.pk])
    assert (len(places()), talk.copies.count()) == (3, 1)


def test_records_entered_by_hand_are_found_and_never_outrank_each_other(store, user):
    with deferred():
        talk = enter_record(user, "activity", TALK)
        assert search(Filter(words="宋词", held=Days(date(2026, 3, 1)))) == [talk.pk]
    first, _ = (enter_record(user, "profile", {"name": name}) for name in ("东馆", "西馆"))
    correct(user, first, {"founded": 1958})
    assert {(r.fields["name"], r.fields["founded"]) for r in exported("profile")} == {("东馆", 1958), ("西馆", None)}
    assert (talk.owner, talk.source.url, Source.objects.count()) == (user, "", 1)
    with pytest.raises(Problem, match="needs_title"):
        enter_record(user, "news", {"body": "无题"})


def test_a_site_and_its_own_column_export_a_shared_article_once(store, user):
    store.source("column", url="https://library.example/news/")
    for source, keys in (("column", "bd"), ("library", "abc"), ("museum", "b")):
        for key in keys:
            store.add(key, key, source=source, key=key, events=[TALK] * (key in "ab" and source != "museum"))
        settle_venue(store.source(source).pk)

    def held():
        return [(record.source, record.title) for record in exported()]

    column, site = "library.example/news", "library.example"
    assert held() == [(column, "d"), (site, "a"), (site, "b"), (site, "c"), ("museum.example", "b")]
    assert len(exported("activity")) == 1
    correct(user, Record.objects.get(source__key="column", key="b", kind="news"), {"title": "更正"})
    assert held() == [(column, "更正"), (column, "d"), (site, "a"), (site, "c"), ("museum.example", "b")]
