import random

import pytest
from text.themes import collection, document

from caifeng.records import Problem
from caifeng.store.filters import Filter
from caifeng.store.models import Pending, Record, User
from caifeng.store.pending import stamp_of, watched
from caifeng.store.ranking import explained, rank
from caifeng.store.search import search
from caifeng.store.topics import (
    Changes,
    add_topic,
    edit_topic,
    find_topic,
    focus_of,
    mark,
    match_new_records,
    remove_topic,
    size_of,
    tree,
)
from caifeng.text import topics as pure

MUSIC = ["钢琴", "乐团", "小提琴", "合唱"]


def members(name, **parts):
    return set(search(Filter(topics=[name], **parts)))


def fill(store, **sizes):
    """The ids of each theme's records."""
    ids = {theme: set() for theme in sizes}
    for body, theme in zip(*collection(**sizes), strict=True):
        ids[theme].add(store.add(body).pk)
    return ids


def test_a_new_topic_matches_the_past_and_explains_itself(store):
    ids = fill(store, music=30, farming=30, medicine=30)
    topic = add_topic("音乐", Changes(keywords=MUSIC))
    assert members("音乐") == ids["music"]
    ranked = explained(rank(topic, Filter()).above)
    assert [r.score for r in ranked] == sorted((r.score for r in ranked), reverse=True)
    assert ranked[0].words[0] in MUSIC
    assert all(word in r.record.body for r in ranked for word in r.words)


def test_a_new_record_is_matched_alone_until_the_collection_has_grown(store):
    fill(store, music=15, farming=15)
    add_topic("音乐", Changes(keywords=MUSIC))
    match_new_records()
    stamp, seen = stamp_of("space"), []
    record = store.add(document("music", random.Random(2)))
    with watched(lambda *progress: seen.append(progress)):
        match_new_records()
    assert seen == [("intake", 1, 1), ("topics", 1, 1)]
    fill(store, medicine=20)
    assert record.pk in members("音乐")
    assert stamp_of("space") != stamp


def test_a_rare_topic_learns_from_hits_outside_the_sample(store, monkeypatch):
    monkeypatch.setattr(pure, "SAMPLE_SIZE", 40)
    ids = fill(store, music=6, farming=60, medicine=60)
    add_topic("音乐", Changes(keywords=MUSIC))
    assert members("音乐") <= ids["music"]
    assert len(members("音乐")) >= 5


def test_keywords_carry_a_topic_made_before_any_record(store):
    add_topic("讲座", Changes(keywords=["讲座"], must=["免费"], must_not=["取消"]))
    match_new_records()
    kept = store.add("免费讲座", "讲座", events=[{"name": "讲座"}])
    store.add("收费讲座", "讲座"), store.add("免费讲座取消", "讲座")
    assert members("讲座") == {kept.pk}
    assert members("讲座", kinds=["activity"]) == {Record.objects.get(kind="activity").pk}


def test_marks_override_and_teach(store):
    ids = fill(store, music=20, farming=20, medicine=20)
    topic = add_topic("音乐", Changes(keywords=MUSIC))
    refused, examples = min(ids["music"]), sorted(ids["farming"])[:4]
    mark(topic, Record.objects.filter(pk__in=examples), True)
    assert len(members("音乐") & ids["farming"]) > len(examples)
    mark(topic, Record.objects.filter(pk=refused), False)
    assert refused not in members("音乐")
    mark(topic, Record.objects.all(), None)
    assert members("音乐") == ids["music"]


def test_moving_the_threshold_scores_nothing_again(store):
    strong, weak = store.add("讲座讲座讲座", "讲座"), store.add("天气" * 300 + "讲座")
    topic = add_topic("讲座", Changes(keywords=["讲座"], threshold=0.65))
    assert [[s.record_id for s in side] for side in (rank(topic, Filter()).above, rank(topic, Filter()).below)] == [
        [strong.pk],
        [weak.pk],
    ]
    assert len(rank(topic, Filter(), threshold=0.2).above) == 2
    edit_topic(topic, Changes(threshold=0.2, keywords=["讲座"]))
    assert topic.fitted_to.startswith(f"{topic.revision} ")
    assert not Pending.objects.filter(step="topics").exists()
    assert members("讲座") == {strong.pk, weak.pk}


def test_a_topic_keeps_to_its_sources(store):
    here, there = store.add("讲座", "讲座"), store.add("讲座", "讲座", source="museum")
    topic = add_topic("讲座", Changes(keywords=["讲座"], sources=[there.source]))
    assert members("讲座") == {there.pk}
    edit_topic(topic, Changes(sources=[]))
    assert members("讲座") == {here.pk, there.pk}


def test_a_topic_holds_its_subtopics_records_at_any_depth(store):
    record, owner = store.add("钢琴", "钢琴"), User.objects.create(username="officer")
    top = add_topic("文化", Changes(), owner)
    middle = add_topic("艺术", Changes(parent="文化"))
    add_topic("音乐", Changes(parent="艺术", keywords=["钢琴"]))
    assert (members("文化"), top.owner) == ({record.pk}, owner)
    assert [r.topic.name for r in explained(rank(top, Filter()).above)] == ["音乐"]
    remove_topic(middle)
    assert [(depth, topic.name) for depth, topic in tree()] == [(0, "文化"), (1, "音乐")]
    mark(top, [record], False)
    assert (members("文化"), members("音乐")) == (set(), {record.pk})


REFUSED = {
    "name_taken": Changes(name="音乐"),
    "bad_name": Changes(name=" "),
    "own_parent": Changes(name="改名", parent="音乐"),
    "unknown": Changes(parent="没有"),
    "bad_threshold": Changes(threshold=float("nan")),
}


@pytest.mark.parametrize(("code", "changes"), REFUSED.items(), ids=REFUSED)
def test_a_refused_edit_changes_nothing(store, code, changes):
    topic = add_topic("文化", Changes())
    add_topic("音乐", Changes(parent="文化"))
    with pytest.raises(Problem, match=code):
        edit_topic(topic, changes)
    assert find_topic("文化").parent is None


def test_the_focus_of_a_topic(store):
    add_topic("文化", Changes(must_not=["广告"]))
    with pytest.raises(Problem, match="no_keywords"):
        focus_of("文化")
    add_topic("音乐", Changes(parent="文化", keywords=[" 钢琴 ", "", "钢琴"]))
    assert focus_of("文化") == {"keywords": ["钢琴"], "must": [], "must_not": ["广告"]}


def test_a_topic_whose_only_source_is_deleted_does_not_widen_to_all(store):
    topic = add_topic("古籍", Changes(keywords=["古籍"], sources=[store.source("gone")]))
    store.source("gone").delete()
    store.add("本馆完成一批古籍修复。", "古籍修复")
    assert size_of(topic) == 0
    assert size_of(edit_topic(topic, Changes(sources=[]))) == 1
