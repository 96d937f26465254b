import pytest

from caifeng.text import keywords
from caifeng.text.keyphrases import common_keywords
from caifeng.text.summaries import summary
from caifeng.text.vectors import Frequencies
from caifeng.text.words import Glossary, content_words, segment, sentences

TITLE = "市图书馆启用古籍修复中心"
BODY = """来源：本馆
市图书馆的古籍修复中心昨天启用，每年可修复古籍三百册。当天天气晴朗。
古籍修复需要手工纸张，中心为此建了纸张库房。门口停着几辆车。读者可以预约观看古籍修复。"""


def test_words_keep_their_places_in_the_original():
    text = "圖書館的Ｃａｆé，见 https://example.org/a COVID-19"
    found = [(word.text, text[word.start : word.end]) for word in segment(text)]
    assert found == [("图书馆", "圖書館"), ("的", "的"), ("café", "Ｃａｆé"), ("见", "见"), ("covid-19", "COVID-19")]


def test_a_glossary_is_one_users_own():
    text = "书香驿站的Open Day欢迎读者"
    glossary = Glossary(frozenset({"書香驛站", "open day", " "}), frozenset({"读者"}))
    assert content_words(text, glossary) == ["书香驿站", "open day", "欢迎"]
    assert content_words(text) == ["书香", "驿站", "open", "day", "欢迎", "读者"]


def test_sentences():
    text = "他说：“好。”涨了3.5倍！\n小标题\nIt works. Yes"
    assert [text[a:b] for a, b in sentences(text)] == ["他说：“好。”", "涨了3.5倍！", "小标题", "It works.", "Yes"]


@pytest.mark.parametrize("method", ["salience", "textrank"])
def test_keywords_are_phrases(method):
    assert "古籍修复" in keywords(BODY, TITLE, 2, method=method)


def test_english_keywords_keep_their_spelling():
    body = "The Solar Farm opened in March. Power from the solar farm is cheap, and the solar farm is quiet."
    found = keywords(body, count=3)
    assert found[0] == "Solar Farm"
    assert not {"Solar", "Farm", "the"} & set(found)


@pytest.mark.parametrize("count", [0, 1, 8])
def test_as_many_keywords_as_asked(count):
    assert len(set(keywords(BODY, TITLE, count))) == count


def test_a_stop_word_is_in_no_keyword():
    assert "古籍" not in "".join(keywords(BODY, TITLE, glossary=Glossary(stop_words=frozenset({"古籍"}))))


def test_words_that_a_whole_collection_uses_give_way():
    body = "图书馆，图书馆，天文台。"
    assert keywords(body, count=1) == ["图书馆"]
    assert keywords(body, count=1, frequencies=Frequencies(100, {"图书馆": 95})) == ["天文台"]


def test_common_keywords_are_those_that_texts_share():
    texts = [("", "望远镜，望远镜，流星雨"), ("", "露营地，流星雨"), ("", "摄影师，流星雨")]
    assert common_keywords(texts, 1) == ["流星雨"]


def test_a_summary_keeps_the_telling_sentences_in_order():
    assert summary(BODY, TITLE, 50) == (
        "市图书馆的古籍修复中心昨天启用，每年可修复古籍三百册。古籍修复需要手工纸张，中心为此建了纸张库房。"
    )


SUMMARIES = {
    "empty": ("", 50, ""),
    "one long sentence is cut": ("古籍修复中心昨天启用。", 5, "古籍修复…"),
    "a repeat is left out": ("古籍修复中心启用。古籍修复中心启用。", 50, "古籍修复中心启用。"),
    "english": ("The lab opened.\nVisitors came early.", 50, "The lab opened. Visitors came early."),
}


@pytest.mark.parametrize(("body", "length", "expected"), SUMMARIES.values(), ids=SUMMARIES)
def test_summaries(body, length, expected):
    assert summary(body, length=length) == expected


def test_a_form_s_labels_are_no_keywords():
    texts = [
        (name, f"书名: {name}\n索书号：K{n}\nShelf mark: {n}") for n, name in enumerate(["水利志", "地名考", "山歌集"])
    ]
    found = common_keywords(texts)
    assert "水利志" in found
    assert not {"书名", "索书号", "Shelf mark"} & set(found)


def test_a_shared_name_keeps_its_first_character():
    texts = [(f"{what}通知", f"望舒县文化馆将举办{what}。") for what in ("讲座", "展览", "演出", "培训", "比赛")]
    assert "望舒县文化馆" in common_keywords(texts, 3)


def test_an_english_keyword_does_not_break_off():
    body = "We fund digital public goods. The digital public goods are free, and digital public goods are open."
    assert keywords(body, count=1) == ["digital public goods"]


def test_a_mail_address_gives_no_keyword():
    assert keywords("Lighthouses, events@harbour.example", count=3) == ["Lighthouses"]


NAMES = {
    "its first character is a verb": ("望舒市新增高新技术企业", "望舒市", "舒市"),
    "a preposition sticks to it": ("记者从望舒市获悉", "望舒市", "舒市"),
    "its ending stands alone": ("朝露市发布人工智能方案", "朝露市", "朝露"),
    "in single characters": ("由道真自治县主办", "道真自治县", "自治县"),
    "an office's short name": ("县人社局到中学指导", "县人社局", "社局"),
    "a counter is no part of it": ("通报3起科研案件", "科研案件", "起科研案件"),
    "a verb is no name": ("材料报送县政府", "县政府", "报送县"),
}


@pytest.mark.parametrize(("text", "name", "piece"), NAMES.values(), ids=NAMES)
def test_a_name_is_not_cut(text, name, piece):
    found = keywords(text, count=10)
    assert name in found and piece not in found


def test_a_prefix_is_not_left_behind():
    found = keywords("启动大模型赋能政务服务试点。", "开展大模型赋能政务服务试点", 4)
    assert [keyword for keyword in found if "模型" in keyword] == ["大模型赋能"]
