import json
from collections import Counter

import pytest

from caifeng.text import sentiment
from caifeng.text.folding import normalise
from caifeng.text.tone import ToneModel, learn_tone, tone
from caifeng.text.vocabulary import load

CASES = {
    "praise": ("馆员很热情，环境也干净。", "positive"),
    "complaint": ("宿舍漏水半个月，报修后一直没人管。", "negative"),
    "good news": ("我校学生荣获全国一等奖。", "positive"),
    "bad news": ("某公司涉嫌财务造假被立案调查。", "negative"),
    "negated praise": ("对这次安排不太满意。", "negative"),
    "negated twice": ("没有人不喜欢这里。", "positive"),
    "negation ends with its clause": ("没有排队，很满意。", "positive"),
    "a word that only looks negated": ("服务不断改善。", "positive"),
    "what follows but": ("位置很方便，但是房间太脏。", "negative"),
    "a good thing falls": ("净利润同比下降三成。", "negative"),
    "a bad thing falls": ("交通事故明显减少。", "positive"),
    "a bad thing rises": ("原料成本大幅上涨。", "negative"),
    "a remedy": ("社区开展防范诈骗宣传。", "neutral"),
    "traditional": ("服務態度惡劣。", "negative"),
    "closing notice": ("因设备检修，本馆5月3日暂停开放。由此给您带来的不便，敬请谅解，感谢支持。", "neutral"),
    "rules": ("馆内严禁吸烟，不得损坏图书。如遇故障，请联系服务台。", "neutral"),
    "officialese": ("为丰富校园生活，促进交流，推动创新，请各学院积极支持，认真组织，及时报名。", "neutral"),
    "english praise": ("The staff were really helpful and I enjoyed it.", "positive"),
    "english negation": ("The room wasn’t clean.", "negative"),
    "english measure": ("Profits fell sharply.", "negative"),
    "english notice": ("The library will be closed on Monday. If a book is lost, tell us.", "neutral"),
}


@pytest.mark.parametrize(("text", "label"), CASES.values(), ids=CASES)
def test_tone_and_its_cues(text, label):
    found = tone(text)
    assert found.label == label
    assert all(text[slice(*cue.span)] == cue.text for cue in found.cues)


def test_cues_include_what_changes_them_the_weightiest_first():
    assert [cue.text for cue in tone("房间不干净，前台非常傲慢。").cues] == ["非常傲慢", "不干净"]


def test_degrees_are_in_order():
    scores = [sentiment(text) for text in ("非常失望", "有点失望", "周一闭馆", "比较满意", "非常满意")]
    assert scores == sorted(set(scores))
    assert -1 <= scores[0] < scores[2] == 0 < scores[-1] <= 1


def test_each_lexicon_entry_has_one_role_and_can_be_matched():
    subjects = ("tone_positive", "tone_negative", "tone_grammar", "tone_english")
    uses = Counter(entry for subject in subjects for listed in load(subject).values() for entry in listed)
    assert [entry for entry in uses if uses[entry] > 1 or normalise(entry) != entry] == []


def test_corrections_teach_a_model_that_can_be_stored():
    corrections = [("食堂又停水了", "negative"), ("宿舍停水三天", "negative"), ("火灾逃生课周五开讲", "neutral")]
    model = ToneModel.from_data(json.loads(json.dumps(learn_tone(corrections).to_data())))
    assert [tone(text, model).label for text, _ in corrections] == [label for _, label in corrections]
    unseen = tone("教学楼停水", model)
    assert (unseen.label, unseen.cues[0].text) == ("negative", "停水")
    assert tone("馆员很热情", model) == tone("馆员很热情")


@pytest.mark.parametrize("corrections", [[], [("", "positive")]])
def test_nothing_to_learn_from(corrections):
    assert learn_tone(corrections) == ToneModel({})
