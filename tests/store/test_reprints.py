from datetime import date

from caifeng.store import reprints
from caifeng.store.exports import Filter, collection
from caifeng.store.reprints import find_reprints, fold, reprinted_stories
from caifeng.store.search import search

STORY = (
    "市图书馆新馆昨日建成开放，设有阅览座位两千个，藏书一百万册。新馆全年无休，读者凭身份证即可借阅，"
    "还可以在网上预约自习座位。馆方表示，今后每个周末都会举办公益讲座和少儿阅读活动，欢迎市民前来参加。"
)
NOTICE = (
    "因设备检修，本馆定于{month}月{day}日闭馆一天，期间暂停借还书和阅览服务，到期图书顺延归还，给您带来不便，敬请谅解。"
)


def stories():
    return [[record.pk for record in story] for story in reprinted_stories(search(Filter()))]


def test_copies_fold_into_the_earliest_whenever_they_arrive(store):
    late = store.add(f"本报讯 {STORY}（责任编辑：王五）", "新馆开放", date(2026, 1, 3), source="paper")
    other = store.add("今晚有音乐会。")
    find_reprints()
    first = store.add(STORY, "新馆开放", date(2026, 1, 1))
    second = store.add(STORY.replace("欢迎", "期待"), "新馆开放", date(2026, 1, 2), source="portal")
    assert stories() == [[first.pk, second.pk, late.pk]]
    assert fold([late.pk, other.pk, second.pk]) == [second.pk, other.pk]
    held = collection([late.source, first.source], Filter(), without_reprints=True)
    assert {record.url for record in held.records} == {first.url, other.url}


def test_a_story_follows_edits_and_deletions(store):
    first, second, third = (store.add(STORY, key=key) for key in "abc")
    find_reprints()
    first.delete()
    assert stories() == [[second.pk, third.pk]]
    store.add("此文已撤下。", key="b")
    assert stories() == []


def test_a_yearly_notice_is_no_reprint_of_last_year_s(store):
    store.add(STORY, "2025年招生"), store.add(STORY, "第一中学2026年入学政策公示")
    assert stories() == []


def test_notices_from_one_template_stay_apart_and_are_not_all_compared(store, monkeypatch):
    checks, is_reprint = [], reprints.is_reprint
    monkeypatch.setattr(reprints, "is_reprint", lambda *texts: checks.append(1) or is_reprint(*texts))
    notices = [
        store.add(NOTICE.format(month=month, day=day), "闭馆通知") for month in (3, 4, 5) for day in range(10, 30)
    ]
    assert stories() == []
    assert len(checks) <= reprints.MAX_CHECKS * len(notices)
