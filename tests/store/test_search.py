import random
from datetime import UTC, date, datetime

import database_kit
import pytest

from caifeng.records import Problem
from caifeng.store import index
from caifeng.store.dialects.dialect import run
from caifeng.store.filters import Days, Filter
from caifeng.store.models import Record, SearchText
from caifeng.store.search import hits, search
from caifeng.store.time_limit import time_limit
from caifeng.text.search import matches, parse

PIECES = [*"图圖书馆讲座aBｂé1２ \n%_\\'，\x1f*", "art", "Party", "antidisestablishmentarian"]
OPERATORS = [" ", " ", " OR ", " NOT ", " -", "(", ")", '"', "*"]


def found(words="", **parts):
    return search(Filter(words=words, **parts))


def test_search_finds_exactly_what_a_scan_finds(store):
    chance = random.Random(6)
    texts = [["".join(chance.choices(PIECES, k=chance.randrange(size))) for size in (6, 30, 6)] for _ in range(120)]
    rows = {store.add(body, title, attachment_text=file).pk: (title, body, file) for title, body, file in texts}
    for _ in range(600):
        typed = "".join(chance.choices(PIECES + OPERATORS, k=chance.randint(1, 6)))
        if query := parse(typed):
            assert set(found(typed)) == {pk for pk, parts in rows.items() if matches(query, *parts)}, typed


def test_any_stretch_of_chinese_is_found(store):
    text = "市图书馆第35届讲座，欢迎参加"
    record = store.add(text)
    for start in range(len(text)):
        for end in range(start + 1, len(text) + 1):
            assert found(text[start:end]) == [record.pk]


ENGLISH = {"LIBRARY": True, "librar": False, "librar*": True, "*brary": True, "*brar*": True, "brar*": False}


@pytest.mark.parametrize(("typed", "is_found"), ENGLISH.items())
def test_english_is_whole_words_unless_starred(store, typed, is_found):
    store.add("The Library opens")
    assert bool(found(typed)) is is_found


@pytest.mark.parametrize("typed", ["(", '"', "NOT", "\0", "\ud800", "a:b NEAR(", "书 OR " * 400, "-(" * 50 + "书"])
def test_no_input_is_an_error(store, typed):
    store.add("图书")
    hits(found(typed), typed)


def test_title_matches_come_first_and_then_the_newest(store):
    undated = store.add("讲座", day=None)
    old = store.add("讲座", day=date(2020, 1, 1))
    titled = store.add("内容", "讲座预告", date(2019, 1, 1))
    new = store.add("讲座", day=date(2026, 1, 1))
    assert found("讲座") == [titled.pk, new.pk, old.pk, undated.pk]


def test_a_snippet_comes_from_the_attachment_when_only_that_matches(store):
    store.add("详见附件", "通知", attachment_text="本次講座免费")
    [hit] = hits(found("讲座"), "讲座")
    assert (hit.snippet, hit.is_in_attachment) == ([("本次", False), ("講座", True), ("免费", False)], True)


def test_the_index_follows_edits_and_deletions(store):
    record, other = store.add("讲座", key="a"), store.add("讲座", source="museum")
    assert found("讲座") == [record.pk, other.pk]
    store.add("展览", key="a")
    assert (found("讲座"), found("展览")) == ([other.pk], [record.pk])
    store.add("展览", key="a", attachment_text="名单")
    assert found("名单") == [record.pk]
    other.source.delete()
    store.add("音乐")
    assert found("讲座") == []


def test_a_damaged_index_can_be_rebuilt(store):
    record = store.add("讲座")
    found("讲座")
    SearchText.objects.all().delete()
    index.rebuild_index()
    assert found("讲座") == [record.pk]


def test_a_slow_query_is_stopped_and_the_next_is_not(store, monkeypatch):
    for _ in range(100):
        store.add("讲座")
    monkeypatch.setenv("CAIFENG_LIMIT_QUERY_SECONDS", "0.05")
    with pytest.raises(Problem, match="too_slow"), time_limit():
        run("SELECT sum(a.id * f.id) FROM " + ", ".join(f"store_record {name}" for name in "abcdef"))
    if not database_kit.KIND:  # a server's clock is too coarse to stop so small a search
        monkeypatch.setenv("CAIFENG_LIMIT_QUERY_SECONDS", "0")
        with pytest.raises(Problem, match="too_slow"):
            found("讲座")
    monkeypatch.delenv("CAIFENG_LIMIT_QUERY_SECONDS")
    assert len(found("讲座")) == 100


def test_an_article_stands_for_its_events_unless_they_are_asked_for(store):
    article = store.add("讲座", events=[{"name": "讲座"}])
    event = Record.objects.get(kind="activity")
    assert (found("讲座"), found("讲座", kinds=["activity"])) == ([article.pk], [event.pk])
    assert search(Filter(words="讲座"), every_record=True) == [article.pk, event.pk]


def test_filters_by_source_group_column_and_day(store):
    museum = store.source("museum", group="文博")
    a = store.add("甲", source="museum", column="通知", day=date(2026, 3, 1))
    b = store.add("乙", day=date(2026, 2, 28))
    undated = store.add("丙", day=None)
    for part in ({"sources": [museum]}, {"groups": ["文博"]}, {"columns": ["通知"]}, {"since": date(2026, 3, 1)}):
        assert found(**part) == [a.pk]
    assert found(until=date(2026, 2, 28), keep_undated=True) == [b.pk, undated.pk]
    assert found(sources=[]) == []


def test_an_event_is_found_on_any_day_that_it_is_on(store):
    events = [
        {"name": "exhibition", "start": date(2026, 3, 1), "end": date(2026, 3, 31)},
        {"name": "talk", "start": datetime(2026, 3, 15, 14), "end": None},
        {"name": "undated", "start": None, "end": None},
    ]
    store.add("活动", events=events)

    def names(since=None, until=None):
        return [Record.objects.get(pk=pk).fields["name"] for pk in found(held=Days(since, until))]

    assert names(date(2026, 3, 15), date(2026, 3, 15)) == ["exhibition", "talk"]
    assert names(since=date(2026, 3, 16)) == names(until=date(2026, 3, 14)) == ["exhibition"]
    assert names(since=date(2026, 4, 1)) == []


def test_the_day_of_collection_is_in_the_source_s_zone(store):
    store.source("museum", zone="Europe/London")
    shanghai, london = store.add("甲"), store.add("乙", source="museum")
    Record.objects.update(collected=datetime(2025, 12, 31, 20, tzinfo=UTC))
    assert found(collected=Days(since=date(2026, 1, 1))) == [shanghai.pk]
    assert found(collected=Days(until=date(2025, 12, 31))) == [london.pk]
