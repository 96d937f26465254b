from datetime import UTC, date, datetime, timedelta

import pytest
from briefing_kit import FIRST_WEEK, SECOND_WEEK, STORY, draft_of, may, officer, series_of, titles
from django.utils import timezone

from caifeng.briefings import drafts, editing
from caifeng.briefings.doubts import doubts_of
from caifeng.briefings.drafts import in_order, pick, top_up
from caifeng.briefings.issuing import issue, paper_of, unread_of
from caifeng.briefings.spans import SPANS, period_of
from caifeng.records import Problem
from caifeng.store.entries import enter_record
from caifeng.store.models import Record, Run, Source
from caifeng.store.pending import deferred
from caifeng.store.topics import Changes, add_topic


def sections(draft):
    return [(s["name"], [item["title"] for item in s["items"]]) for s in paper_of(draft, may(11))["sections"]]


def texts(draft):
    return [item["text"] for item in paper_of(draft, may(11))["items"]]


def test_a_draft_takes_its_periods_news_and_no_other(store):
    for day in (3, 4, 10, 11):
        store.add(f"{day}日的事。", f"{day}日", may(day), events=[{"name": "讲座"}])
    trashed, withdrawn = (store.add(title, title, may(5)) for title in ("已删除", "已撤下"))
    Record.objects.filter(pk=trashed.pk).update(deleted=timezone.now())
    Record.objects.filter(pk=withdrawn.pk).update(flags=["withdrawn"])
    assert titles(draft_of()) == ["10日", "4日"]


def test_it_is_narrowed_by_source_topic_or_words(store):
    store.add("古籍修复取得进展。", "古籍", may(5))
    museum = store.add("新展开幕。", "展览", may(5), source="museum").source
    topic = add_topic("古籍", Changes(keywords=["古籍"]))
    assert titles(draft_of(query=f"source={museum.pk}")) == ["展览"]
    assert titles(draft_of(query=f"topic={topic.pk}")) == ["古籍"]
    assert titles(draft_of(query="q=新展")) == ["展览"]


def test_an_event_gives_its_name_time_and_place(store):
    event = {"name": "宋词讲座", "start": datetime(2026, 5, 9, 14), "end": datetime(2026, 5, 9, 16), "place": "报告厅"}
    store.add("正文。", "五月活动", may(5), events=[event, {"name": "书法班"}])
    draft = draft_of(query="kind=activity")
    assert titles(draft) == ["宋词讲座", "书法班"]
    assert texts(draft)[0] == "时间：2026年5月9日 14:00至16:00\n地点：报告厅"


def test_a_story_is_offered_once_as_its_earliest_printing(store):
    store.add(STORY, "全省一证通借（转载）", may(6), source="museum")
    store.add(STORY, "全省一证通借", may(5))
    assert titles(draft_of()) == ["全省一证通借"]


@pytest.mark.parametrize("is_deleted", [False, True])
def test_what_was_issued_and_its_reprints_are_not_offered_again(store, is_deleted):
    original = store.add(STORY, "全省一证通借", may(5))
    store.add("没有选上。", "落选", may(5))
    draft = draft_of()
    editing.tick(draft, False, title="落选")
    store.add(STORY, "全省一证通借（转载）", may(6), source="museum")
    top_up(draft)
    issue(draft, officer())
    if is_deleted:
        original.delete()
    store.add(STORY, "全省一证通借（再转载）", may(7), source="gallery")
    assert titles(draft_of()) == ["落选"]
    assert len(titles(draft_of(series_of(name="另一份简报")))) == 2


def test_an_article_collected_late_is_in_the_next_issue_and_not_the_one_after(store):
    store.add("按时。", "按时", may(5))
    store.add("没有选上。", "落选", may(5))
    editing.tick(first := draft_of(), False, title="落选")
    issue(first, officer())
    store.add("迟到。", "迟到", may(9))
    store.add("创刊之前。", "太旧", may(1))
    store.add("新信息源的旧闻。", "旧闻", may(9), source="museum")
    store.add("本周。", "本周", may(12))
    second = draft_of(**SECOND_WEEK)
    assert [(item.title, item.is_late) for item in in_order(second)] == [("本周", False), ("迟到", True)]
    issue(second, officer())
    assert titles(draft_of(since=may(18), until=may(24))) == []


def test_an_article_that_awaited_analysis_is_not_lost(store):
    query = f"topic={add_topic('古籍', Changes(keywords=['古籍'])).pk}"
    store.add("古籍修复取得进展。", "已分析", may(5))
    assert titles(draft_of(query=query)) == ["已分析"]
    waiting = store.add("古籍普查全面完成。", "待分析", may(6))
    Record.objects.filter(pk=waiting.pk).update(collected=timezone.now() - timedelta(hours=1))
    Source.objects.update(created=timezone.now() - timedelta(days=9))
    with deferred():
        issue(first := draft_of(query=query), officer())
    assert (titles(first), titles(draft_of(query=query, **SECOND_WEEK))) == (["已分析"], ["待分析"])


def test_an_undated_article_goes_by_its_collection_but_not_from_a_first_run(store):
    first, later = (Run.objects.create(source=store.source()) for _ in range(2))
    store.add("一。", "首次采集", None, run=first)
    store.add("二。", "新出现", None, run=later)
    Record.objects.update(collected=datetime(2026, 5, 6, tzinfo=UTC))
    assert (titles(draft_of()), titles(draft_of(**SECOND_WEEK))) == (["新出现"], [])


def test_topping_up_keeps_the_editing(store):
    for title, source in (("甲", "library"), ("乙", "museum")):
        store.add(title, title, may(5), source=source)
    editing.tick(draft := draft_of(), False, title="甲")
    store.add("丙", "丙", may(6))
    assert (top_up(draft), top_up(draft)) == (1, 0)
    assert [(item.title, item.is_ticked) for item in in_order(draft)] == [("甲", False), ("丙", True), ("乙", True)]


def test_picking_by_hand_warns_of_what_was_issued_reprinted_or_withdrawn(store):
    old = store.add("旧闻。", "已刊", may(5))
    issue(draft_of(), officer())
    rows = [
        old,
        store.add(STORY, "一证通借", may(3)),
        store.add(STORY, "一证通借", may(2)),
        store.add("撤。", "撤", may(1)),
    ]
    Record.objects.filter(title="撤").update(flags=["withdrawn"])
    draft = draft_of(since=None, until=None)
    assert (pick(draft, [row.pk for row in rows] + [999]), pick(draft, [old.pk])) == (4, 0)
    assert list(doubts_of(draft, in_order(draft)).values()) == [["issued"], [], ["reprint"], ["withdrawn"]]


def test_a_record_entered_by_hand_names_its_own_origin_or_none(store):
    for title, values in (("甲", {"credit": "办公室"}), ("乙", {})):
        enter_record(officer(), "news", {"title": title, "published": may(5), **values})
    origins = [item["origin"] for item in paper_of(draft_of(), may(11))["items"]]
    assert origins == ["（来源：办公室，2026年5月5日）", "（2026年5月5日）"]


def test_too_many_items_are_refused_whole(store, monkeypatch):
    monkeypatch.setattr(drafts, "MOST_ITEMS", 2)
    for number in range(2):
        store.add(f"{number}", f"{number}", may(5))
    draft = draft_of()
    with pytest.raises(Problem, match="too_many"):
        pick(draft, [store.add("三", "三", may(5)).pk])
    with pytest.raises(Problem, match="too_many"):
        draft_of()
    assert len(titles(draft)) == 2 and series_of().briefings.count() == 1


GROUPED = {
    "source": [("library.example", ["古籍", "闭馆"]), ("museum.example", ["展览"])],
    "column": [("第2版：要闻", ["展览"]), ("第10版：文化", ["古籍"]), ("其他", ["闭馆"])],
    "topic": [("古籍保护", ["古籍"]), ("其他", ["展览", "闭馆"])],
    "time": [("2026年5月4日", ["闭馆"]), ("2026年5月5日", ["展览"]), ("2026年5月6日", ["古籍"])],
    "none": [("", ["古籍", "展览", "闭馆"])],
}


@pytest.fixture
def three(store):
    store.add("古籍修复取得进展。", "古籍", may(6), column="第10版：文化")
    store.add("新展开幕。", "展览", may(5), column="第2版：要闻", source="museum")
    store.add("周一闭馆。", "闭馆", may(4))
    return draft_of()


@pytest.mark.parametrize("grouping", GROUPED)
def test_grouping(three, grouping):
    add_topic("古籍保护", Changes(keywords=["古籍"]))
    editing.set_layout(three, "digest", False, grouping)
    assert sections(three) == sections(draft_of(grouping=grouping)) == GROUPED[grouping]


def test_items_and_sections_move_and_are_renamed(three):
    editing.move_item(three.items.get(title="闭馆"), "up")
    editing.move_item(three.items.get(title="展览"), "up")
    editing.move_section(three, "museum.example", "up")
    editing.rename_section(three, "library.example", "图书馆")
    assert sections(three) == [("museum.example", ["展览"]), ("图书馆", ["闭馆", "古籍"])]
    item = three.items.get(title="展览")
    editing.rewrite(item, {"section": "图书馆"}, editing.version_of(item))
    editing.add_entry(three, {"title": "来稿", "text": "正文", "section": "来稿"})
    assert sections(three) == [("图书馆", ["闭馆", "古籍", "展览"]), ("来稿", ["来稿"])]


def test_a_rewritten_text_stays_and_an_untouched_one_follows_the_layout(store):
    store.add(body := f"{STORY}\n" + "另有安排若干。" * 20, "一证通借", may(5))
    item = (draft := draft_of()).items.get()
    [summary] = texts(draft)
    assert len(summary) <= 200 < len(body)
    editing.rewrite(item, {"text": f"{summary}\r\n", "source": "省图书馆"}, editing.version_of(item))
    editing.set_layout(draft, "digest", True, "source")
    assert texts(draft) == [body]
    editing.rewrite(item, {"text": "我的话。"}, editing.version_of(item))
    editing.set_layout(draft, "digest", False, "none")
    assert texts(draft) == ["我的话。"]
    editing.restore_text(item)
    assert texts(draft) == [summary]


def test_one_editor_never_overwrites_another_unawares(three):
    item, note = three.items.first(), editing.version_of("")
    seen = editing.version_of(item)
    editing.rewrite(item, {"title": "甲的标题"}, seen)
    editing.set_note(three, "甲的按语", note)
    with pytest.raises(Problem, match="甲的标题"):
        editing.rewrite(item, {"title": "乙的标题"}, seen)
    with pytest.raises(Problem, match="甲的按语"):
        editing.set_note(three, "乙的按语", note)


def test_a_draft_names_the_sources_that_were_not_read(store):
    def ran(name, *runs):
        for day, outcome in runs:
            report = {"outcome": outcome, "complete": outcome == "complete"}
            Run.objects.create(source=store.source(name), finished=datetime(2026, 5, day, tzinfo=UTC), report=report)

    ran("fine", (5, "blocked"), (10, "complete"))
    ran("caught-up", (9, "blocked"), (11, "complete"), (12, "unreachable"))
    ran("blocked", (5, "complete"), (10, "blocked"))
    ran("stale", (6, "complete"))
    never = store.source("never")
    assert [source.words("en") for source in unread_of(draft_of())] == [
        "blocked.example (Blocked, last read in full on 2026-05-05)",
        "stale.example (last read in full on 2026-05-06)",
        "never.example (never read in full)",
    ]
    topic = add_topic("古籍", Changes(keywords=["古籍"], sources=[never]))
    for query in (f"source={never.pk}", f"topic={topic.pk}"):
        assert [source.name for source in unread_of(draft_of(query=query, **FIRST_WEEK))] == ["never.example"]


def test_spans_cross_new_year():
    periods = {span: period_of(span, date(2027, 1, 1)) for span in SPANS}
    assert {span: f"{period.first:%m-%d} {period.last:%m-%d}" for span, period in periods.items()} == {
        "today": "01-01 01-01",
        "yesterday": "12-31 12-31",
        "seven_days": "12-26 01-01",
        "this_week": "12-28 01-01",
        "last_week": "12-21 12-27",
        "this_month": "01-01 01-01",
        "last_month": "12-01 12-31",
    }
