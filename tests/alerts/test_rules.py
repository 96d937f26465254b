"""What is news, and who hears of it when."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from briefing_kit import STORY
from django.utils import timezone

from caifeng.alerts import watch
from caifeng.alerts.rules import save_alert, set_paused
from caifeng.store.analysis import analyse_all
from caifeng.store.entries import enter_record
from caifeng.store.models import Record, Run, Topic, User
from caifeng.store.models.alerts import Alert, Notice
from caifeng.store.topics import Changes, add_topic

BAD_NEWS = "场馆发生火灾事故，造成严重损失，多名读者受伤，群众强烈不满并投诉。"


def ago(days):
    return timezone.localdate(timezone=UTC) - timedelta(days)


class Desk:
    """An officer's alerts, and sources that have each been read once before."""

    def __init__(self, store, officer):
        self.store, self.officer, self.now = store, officer, timezone.now()

    def alert(self, trigger="words", query="q=古籍", **settings):
        alert = Alert(name="提醒", trigger=trigger, query=query, recipients={"users": [self.officer.pk]}, **settings)
        return save_alert(self.officer, alert)

    def run(self, source="library"):
        return Run.objects.create(source=self.store.source(source), finished=self.now, report={"complete": True})

    def publish(self, title, body=None, day=0, source="library", **options):
        if not self.store.source(source).runs.exists():
            self.store.add("开馆。", "开馆", ago(400), source=source, run=self.run(source))
        day = None if day is None else ago(day)
        return self.store.add(body or f"{title}。", title, day, source=source, run=self.run(source), **options)

    def hears(self, later=timedelta(minutes=11)):
        """The titles in each message that the next round sends."""
        known, self.now = list(Notice.objects.values_list("id", flat=True)), self.now + later
        analyse_all()
        watch.check(self.now)
        return [[row[0] for row in notice.items] for notice in Notice.objects.exclude(pk__in=known).order_by("id")]


@pytest.fixture
def desk(store, officer):
    return Desk(store, officer)


def test_a_word_is_told_once_and_the_past_never(desk):
    desk.publish("古籍旧闻")
    desk.alert()
    desk.publish("古籍修复取得进展", key="new", events=[{"name": "古籍讲座"}])
    desk.publish("少儿阅读")
    assert desk.hears() == [["古籍修复取得进展"]]
    desk.publish("古籍修复取得重大进展", key="new")
    assert desk.hears() == []
    Record.objects.filter(key="new").delete()
    desk.publish("古籍修复取得进展", key="new")
    assert desk.hears() == []


def test_with_no_words_of_its_own_it_follows_the_owners(desk):
    desk.alert(query="")
    User.objects.update(watched_words=["古籍 -招标", "善本"])
    for title in ("古籍普查", "古籍书柜招标", "善本展出", "少儿阅读"):
        desk.publish(title)
    assert desk.hears() == [["古籍普查", "善本展出"]]


def test_a_topic_takes_in_its_subtopics_and_a_deleted_one_holds_nothing(desk):
    top = add_topic("文献保护", Changes(keywords=["古籍"]))
    Topic.objects.filter(pk=add_topic("家谱", Changes(keywords=["家谱"])).pk).update(parent=top)
    desk.alert("topic", f"topic={top.pk}")
    for title in ("古籍修复取得进展", "征集家谱的启事", "少儿阅读月开幕"):
        desk.publish(title)
    assert desk.hears() == [["古籍修复取得进展", "征集家谱的启事"]]
    Topic.objects.all().delete()
    desk.publish("古籍普查完成")
    assert desk.hears() == []


def test_negative_tone_within_the_chosen_source(desk):
    desk.alert("negative", f"source={desk.store.source().pk}")
    desk.publish("火灾", BAD_NEWS)
    desk.publish("获奖", "本馆荣获优秀图书馆称号，深受读者好评。")
    desk.publish("别处的事故", "展厅发生坍塌事故，损失惨重，观众投诉不断。", source="museum")
    assert desk.hears() == [["火灾"]]


def test_a_record_waits_for_its_analysis(desk):
    desk.alert("negative", "")
    desk.publish("火灾", BAD_NEWS)
    watch.check(desk.now)
    assert (Notice.objects.count(), desk.hears()) == (0, [["火灾"]])


def test_a_title_whose_text_comes_later_is_judged_again(desk):
    desk.alert()
    desk.publish("开馆")
    desk.store.add("", "本周动态", ago(0), key="bare", run=desk.run())
    assert desk.hears() == []
    desk.publish("本周动态", "古籍修复取得进展。", key="bare")
    assert desk.hears() == [["本周动态"]]


@pytest.mark.parametrize("original", ["before the alert", "in an earlier message", "in the same round"])
def test_a_reprint_is_not_news(desk, original):
    def first():
        desk.publish("全省一证通借", STORY, day=1)

    if original == "before the alert":
        first()
    desk.alert(query="q=通借")
    if original != "before the alert":
        first()
    heard = desk.hears() if original == "in an earlier message" else []
    desk.publish("转载：全省一证通借", STORY, source="museum")
    assert heard + desk.hears() == ([] if original == "before the alert" else [["全省一证通借"]])


def test_a_first_import_tells_only_of_today(desk):
    desk.alert()
    run = desk.run("museum")
    for title, day in (("古籍旧闻", ago(3)), ("古籍无日期", None), ("古籍今日", ago(-1))):
        desk.store.add(title, title, day, source="museum", run=run)
    assert desk.hears() == [["古籍今日"]]


def test_old_pages_that_a_later_run_reaches_are_not_news(desk):
    desk.alert()
    desk.publish("古籍前天", day=2)
    desk.publish("古籍去年", day=300)
    desk.publish("古籍无日期", day=None)
    desk.publish("古籍新栏目", day=None, column="刚发现的栏目")
    assert desk.hears() == [["古籍前天", "古籍无日期"]]


def test_a_record_entered_by_hand_is_news(desk):
    desk.alert()
    enter_record(desk.officer, "news", {"title": "古籍捐赠", "published": ago(0)})
    assert desk.hears() == [["古籍捐赠"]]


def test_a_rise_is_told_once_for_its_day(desk):
    for day in range(1, 15):
        desk.publish(f"古籍第{day}日", day=day)
    desk.alert("rise", rise_least=2, rise_factor=3)
    desk.publish("古籍甲", STORY), desk.publish("古籍乙"), desk.publish("古籍甲（转载）", STORY, source="museum")
    assert desk.hears() == []
    desk.publish("古籍丙")
    assert desk.hears() == [["古籍甲", "古籍乙", "古籍丙"]]
    assert Notice.objects.get().text == f"{ago(0)} 已发布 3 条，此前 14 天平均每天 1.0 条。"
    desk.publish("古籍丁")
    assert desk.hears() == []


def test_a_digest_goes_once_a_day_at_its_owners_hour_without_what_was_withdrawn(desk):
    User.objects.update(zone="America/New_York")
    desk.alert(digest_hour=8)
    morning = datetime.combine(ago(-2), time(8), ZoneInfo("America/New_York"))
    for title in ("古籍甲", "古籍乙", "古籍撤稿"):
        desk.publish(title)
    Record.objects.update(collected=morning - timedelta(hours=9))
    desk.now = morning - timedelta(minutes=2)
    assert desk.hears(timedelta(minutes=1)) == []
    Record.objects.filter(title="古籍撤稿").update(flags=["withdrawn"])
    assert desk.hears(timedelta(minutes=1)) == [["古籍甲", "古籍乙"]]
    Record.objects.filter(pk=desk.publish("古籍丙").pk).update(collected=morning - timedelta(minutes=1))
    assert (desk.hears(), desk.hears(timedelta(hours=25)), desk.hears(timedelta(days=1))) == ([], [["古籍丙"]], [])
    assert Notice.objects.first().title == "每日汇总｜提醒：2 条新记录"


def test_a_flood_is_held_and_goes_as_one_message(desk):
    desk.alert()
    heard = []
    for number in range(5):
        desk.publish(f"古籍{number}")
        heard += desk.hears(timedelta(seconds=30))
    assert (heard, desk.hears()) == ([["古籍0"], ["古籍1"], ["古籍2"]], [["古籍3", "古籍4"]])


def test_a_long_list_is_cut_and_says_so(desk):
    desk.alert()
    for number in range(23):
        desk.publish(f"古籍{number}")
    assert list(map(len, desk.hears())) == [20]
    notice = Notice.objects.get()
    assert (notice.text.startswith("共 23 条"), notice.hits.count()) == (True, 23)


def test_each_alert_has_its_own_recipients(desk):
    desk.alert()
    other = desk.alert(query="q=修复")
    Alert.objects.filter(pk=other.pk).update(recipients={"mail": ["a@office.example"]})
    desk.publish("古籍修复")
    desk.hears()
    assert [(n.entries.count(), n.deliveries.count()) for n in Notice.objects.order_by("id")] == [(1, 0), (0, 1)]


@pytest.mark.parametrize("silence", ["paused", "owner deactivated"])
def test_what_comes_while_it_is_silent_never_pours_out(desk, silence):
    alert = desk.alert()

    def switch(is_silent):
        if silence == "paused":
            set_paused(desk.officer, alert, is_silent)
        else:
            User.objects.update(is_active=not is_silent)

    switch(True)
    desk.publish("古籍甲")
    assert desk.hears() == []
    switch(False)
    desk.publish("古籍乙")
    assert desk.hears() == [["古籍乙"]]


def test_one_alerts_fault_shows_stops_no_other_and_loses_nothing(desk):
    broken, _ = desk.alert(), desk.alert()
    Alert.objects.filter(pk=broken.pk).update(query="q=古籍&since=never")
    desk.publish("古籍甲")
    assert (desk.hears(), Alert.objects.get(pk=broken.pk).fault["code"]) == ([["古籍甲"]], "cli.bad_date")
    Alert.objects.filter(pk=broken.pk).update(query="q=古籍")
    assert (desk.hears(), Alert.objects.get(pk=broken.pk).fault) == ([["古籍甲"]], None)
