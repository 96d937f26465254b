from caifeng.text.trends import hot_words, trend
from caifeng.text.vectors import Frequencies

BEFORE = Frequencies(100, {"读者": 60, "台风": 1, "春节": 40})
STEPS = [
    Frequencies(100, {"读者": 60, "台风": 5, "春节": 3, "偶然": 1}),
    Frequencies(100, {"读者": 61, "台风": 35}),
]


def test_words_are_ranked_by_their_rise_in_share():
    found = [(hot.word, hot.count, hot.before, hot.trend, hot.series) for hot in hot_words(STEPS, BEFORE)]
    assert found == [
        ("台风", 40, 1, "rising", [5, 35]),
        ("读者", 121, 60, "steady", [60, 61]),
        ("春节", 3, 40, "falling", [3, 0]),
    ]


def test_with_no_period_before_the_commonest_come_first():
    assert [(hot.word, hot.trend) for hot in hot_words(STEPS, Frequencies(0, {}), 1)] == [("读者", "steady")]


def test_a_slight_change_in_a_large_collection_is_steady():
    assert trend("读者", Frequencies(50_000, {"读者": 11_000}), Frequencies(50_000, {"读者": 10_000})) == "steady"


def test_an_empty_period():
    assert hot_words([], BEFORE) == []


def test_a_word_counts_once_a_record():
    assert Frequencies.of([["台风", "台风"], []]) == Frequencies(2, {"台风": 1})


def test_a_part_of_a_hot_word_is_listed_only_if_it_is_used_apart():
    now = Frequencies(20, {"厕所改造": 4, "学生厕所改造": 4, "改造": 9, "art": 3, "party": 3})
    assert [hot.word for hot in hot_words([now], Frequencies(20, {}))] == ["改造", "学生厕所改造", "art", "party"]
