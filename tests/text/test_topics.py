import json
import random

import pytest
from text.themes import collection, document

from caifeng.text import match_topics
from caifeng.text.topics import THRESHOLD, Topic
from caifeng.text.topics.fitting import fit_topic
from caifeng.text.topics.model import Model
from caifeng.text.topics.space import Space, fit_space
from caifeng.text.vectors import Bag

DOCUMENTS, THEMES = collection(astronomy=15, farming=90, music=90, medicine=90, railways=90)
SKY = ["星系", "黑洞"]


def fitted(topic, documents=DOCUMENTS):
    bags = [Bag.of(text) for text in documents]
    space = fit_space(bags)
    return fit_topic(topic, [space.place(bag) for bag in bags], space), space


def matched(topic, documents=DOCUMENTS):
    model, space = fitted(topic, documents)
    return [text for text in documents if model.score(space.read(text)) >= THRESHOLD]


def about(theme):
    return [text for text, own in zip(DOCUMENTS, THEMES, strict=True) if own == theme]


def test_keywords_carry_a_small_collection():
    documents = ["天文台发现新的星系。", "水稻开始收割。", "", "Two black holes merged.", "黑洞照片旁摆着水稻。"]
    topics = {"天文": ["星系", "黑洞", "Black Hole"], "农业": ["水稻"]}
    found = match_topics(documents, topics)
    assert [set(names) for names in found] == [{"天文"}, {"农业"}, set(), {"天文"}, {"天文", "农业"}]


def test_a_rare_topic_is_found_whole_even_without_its_keywords():
    assert any("星系" not in text and "黑洞" not in text for text in about("astronomy"))
    assert matched(Topic(SKY)) == about("astronomy")


def test_a_topic_that_nothing_is_about_matches_nothing():
    assert matched(Topic(["足球", "篮球"])) == []


def test_passing_mentions_do_not_draw_in_their_neighbours():
    documents = [*about("music"), *about("farming"), *(f"{text}星系" for text in about("farming")[:3])]
    assert all("星系" in text for text in matched(Topic(SKY), documents))


def test_must_and_must_not():
    expected = [text for text in about("astronomy") if "恒星" in text and "彗星" not in text]
    assert expected
    assert matched(Topic(SKY, must=["恒星"], must_not=["彗星"])) == expected


def test_must_alone_is_a_topic():
    assert matched(Topic(must=["水稻", "收割"]), ["水稻收割了", "水稻发芽了"]) == ["水稻收割了"]


def test_examples_alone_are_a_topic():
    examples = [document("astronomy", random.Random(seed)) for seed in range(3)]
    assert matched(Topic(relevant=examples)) == about("astronomy")


def test_a_mark_teaches_which_sense_is_meant():
    phones = ["苹果发布手机，芯片更快。", "苹果手机的屏幕和芯片。"]
    fruit = ["果园的苹果丰收，果农忙着采摘。", "果农在果园采摘苹果。"]
    assert matched(Topic(["苹果"]), phones + fruit) == phones + fruit
    assert matched(Topic(["苹果"], irrelevant=fruit[:1]), phones + fruit) == phones


@pytest.mark.parametrize("documents", [DOCUMENTS, DOCUMENTS[:3], []], ids=len)
def test_a_stored_topic_scores_just_as_a_fresh_one(documents):
    model, space = fitted(Topic(SKY, relevant=about("astronomy")[:1], irrelevant=about("music")[:1]), documents)
    stored_model = Model.from_data(json.loads(json.dumps(model.to_data(), sort_keys=True)))
    stored_space = Space.from_data(json.loads(json.dumps(space.to_data(), sort_keys=True)))
    for text in DOCUMENTS[:40]:
        assert stored_model.score(stored_space.read(text)) == model.score(space.read(text))


def test_a_new_record_is_scored_and_explained():
    model, space = fitted(Topic(SKY))
    text = space.read("望远镜拍到黑洞和恒星，门口种着水稻。")
    assert THRESHOLD <= model.score(text) <= 1
    keyword, *others = model.explain(text, space)
    assert (keyword, set(others)) == ("黑洞", {"望远镜", "恒星"})


def test_a_model_refuses_another_space():
    model, _ = fitted(Topic(SKY))
    _, other = fitted(Topic(SKY), DOCUMENTS[:50])
    with pytest.raises(ValueError, match="another space"):
        model.score(other.read("星系"))
