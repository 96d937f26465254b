from datetime import date, timedelta

import pytest
from text.themes import THEMES
from text.themes import collection as themed

from caifeng.records import Problem
from caifeng.store.analysis import analyse_all, findings_of, start_over
from caifeng.store.clusters import find_clusters, make_topic
from caifeng.store.exports import collection
from caifeng.store.filters import Filter, select_articles
from caifeng.store.hot_words import hot_words
from caifeng.store.keywords import brought_by, keywords_of, last_fruitful_run, shared_keywords
from caifeng.store.models import Record, Run
from caifeng.store.search import search
from caifeng.store.statistics import count_by
from caifeng.store.texts import find_record
from caifeng.store.tone import correct_tone, tone_of
from caifeng.store.topics import Changes, add_topic

MARCH = date(2026, 3, 1)


def bars(dimension, **parts):
    return [(bar.label, bar.count) for bar in count_by(dimension, Filter(**parts))]


def test_a_correction_outlives_reanalysis_and_teaches(store):
    corrected, similar = store.add("食堂窗口排长龙", key="a"), store.add("食堂窗口今天又排长龙")
    assert tone_of(similar).label == "neutral"
    correct_tone([corrected], "negative")
    store.add("食堂窗口排长龙。", key="a")
    start_over()
    assert search(Filter(tones=["negative"])) == [corrected.pk, similar.pk]
    assert (tone_of(corrected).is_corrected, tone_of(similar).is_corrected) == (True, False)
    correct_tone([corrected], None)
    assert search(Filter(tones=["negative"])) == []


def test_an_event_has_its_article_s_findings(store):
    article = store.add("古籍修复讲座非常精彩，读者十分满意。", "古籍修复讲座", events=[{"name": "讲座"}])
    add_topic("古籍", Changes(keywords=["古籍"]))
    event = Record.objects.get(kind="activity")
    found = findings_of(event)
    assert (found.article, found.events, found.topics, found.summary) == (article, [event], ["古籍"], article.body)
    assert found.tone.label == "positive"
    assert any("精彩" in word for word, _ in found.tone.words)
    for record in collection([article.source], Filter(), with_analysis=True).records:
        assert (record.fields["topics"], record.fields["tone"]) == (["古籍"], "positive")
        assert (record.fields["keywords"], record.fields["summary"]) == (found.keywords[:5], article.body)


@pytest.mark.parametrize("number", [0, 7, 10**30])
def test_an_unknown_id_is_a_problem(store, number):
    with pytest.raises(Problem, match="no_such_record"):
        find_record(number)


def test_the_user_s_words_change_keywords_already_found(store):
    record, _ = (store.add("书香满城活动走进社区，社区居民参加书香满城。") for _ in range(2))
    assert any("社区" in word.word for word in hot_words(Filter()).words)
    (store.home / "stop_words.txt").write_text("# too common here\n社区\n", "utf-8-sig")
    (store.home / "terms.txt").write_text("书香满城活动\n", "utf-8")
    for words in (
        keywords_of(record),
        keywords_of(record, method="textrank"),
        [w.word for w in hot_words(Filter()).words],
    ):
        assert "书香满城活动" in words
        assert not any("社区" in word for word in words)


def test_a_run_s_keywords_are_those_of_what_it_brought(store):
    first, second, _idle = (Run.objects.create(source=store.source()) for _ in range(3))
    store.add("水稻育种取得进展。", run=first), store.add("钢琴独奏即将上演。", run=second)
    assert last_fruitful_run(store.source()) == second
    assert shared_keywords(select_articles(Filter()).filter(brought_by(second)), 1) == ["钢琴独奏"]


def test_hot_words_rise_against_the_period_before(store):
    for day in range(-10, 10):
        store.add(f"图书馆，{'人工智能' if day >= 0 else '春节'}。", day=MARCH + timedelta(day))
    store.add("人工智能", day=date(2999, 1, 1))
    found = hot_words(Filter(), days=10)
    assert (found.period.first, found.records, found.records_before) == (MARCH, 10, 10)
    assert [(w.word, w.trend, w.series) for w in found.words] == [
        ("人工智能", "rising", [1] * 10),
        ("图书馆", "steady", [1] * 10),
    ]
    fallen = hot_words(Filter(since=MARCH), falling=True).words[0]
    assert (fallen.word, fallen.trend, fallen.count, fallen.before) == ("春节", "falling", 0, 10)
    assert hot_words(Filter(words="没有")) is None


def test_clusters_have_names_and_timelines_and_make_topics(store):
    themes = {}
    for at, (body, theme) in enumerate(zip(*themed(music=30, farming=20), strict=True)):
        themes.setdefault(theme, set()).add(store.add(body, day=MARCH + timedelta(at % 3)).pk)
    music, farming = find_clusters(Filter()).clusters
    assert (set(music.members), set(farming.members)) == (themes["music"], themes["farming"])
    assert music.name.split(" · ")[0] in THEMES["music"]
    assert [bar.label for bar in music.timeline] == ["2026-03-01", "2026-03-02", "2026-03-03"]
    assert set(search(Filter(topics=[make_topic(farming).name]))) == themes["farming"]


def test_statistics_count_an_article_once(store):
    store.add("讲座", "讲座", date(2025, 12, 31), column="活动", events=[{}, {}])
    store.add("展览", day=date(2026, 2, 1), column="活动"), store.add("简介", day=None, source="museum")
    add_topic("文化", Changes())
    add_topic("讲座", Changes(parent="文化", keywords=["讲座"]))
    assert bars("month") == [("2025-12", 1), ("2026-01", 0), ("2026-02", 1), ("", 1)]
    assert bars("week", until=date(2026, 1, 1)) == [("2025-12-29", 1)]
    assert bars("source") == [("library.example", 2), ("museum.example", 1)]
    assert bars("column") == [("活动", 2), ("", 1)]
    assert bars("kind") == [("news", 3), ("activity", 2)]
    assert bars("topic") == [("文化", 1), ("讲座", 1)]
    assert bars("tone", words="展览") == [("positive", 0), ("neutral", 1), ("negative", 0)]


def test_an_empty_store_and_empty_records_are_no_error(store):
    add_topic("讲座", Changes(keywords=["讲座"]))
    for _ in range(3):
        analyse_all()
        assert find_clusters(Filter()).clusters == shared_keywords(select_articles(Filter())) == []
        assert findings_of(store.add("", day=None)).keywords == []
    assert hot_words(Filter()) is None
