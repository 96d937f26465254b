import pytest

from caifeng.extract.events import load_event_words, read_activities
from caifeng.messages import word
from caifeng.records import Problem

NOTICE = "活动时间：2024年5月18日\n碰头处：东门\n掌勺：张三"
OWN_WORDS = '[label]\nplace = ["碰头处"]\npresenter = ["掌勺"]\n[type]\nworkshop = ["小厨房", "C++ (lab)"]'


def test_a_users_words_extend_the_vocabulary():
    [activity] = read_activities(NOTICE, "周末小厨房", words=load_event_words(OWN_WORDS))
    assert (activity.type, activity.place, activity.presenters) == ("workshop", "东门", ["张三"])


def test_a_users_words_leave_the_default_alone():
    load_event_words(OWN_WORDS)
    [activity] = read_activities(NOTICE, "周末小厨房")
    assert (activity.type, activity.place, activity.presenters) == ("other", None, [])


def test_a_users_meaning_replaces_the_packages():
    words = load_event_words('\ufeff[type]\nreading = ["沙龙"]')
    assert read_activities(NOTICE, "周末沙龙", words=words)[0].type == "reading"


BAD_FILES = {
    "not toml": ("[label]\nplace = [东门]", "bad_toml", "line 2"),
    "unknown table": ('[labels]\nplace = ["东门"]', "unknown_table", "labels"),
    "list outside a table": ('place = ["东门"]', "unknown_table", "[label]"),
    "unknown list": ('[type]\nparty = ["派对"]', "unknown_list", "party"),
    "not a list": ('[label]\nplace = "东门"', "not_words", "place"),
    "not text": ("[label]\nplace = [1]", "not_words", "place"),
    "blank word": ('[label]\nplace = [" "]', "not_words", "place"),
}


@pytest.mark.parametrize(("toml", "code", "place"), BAD_FILES.values(), ids=BAD_FILES)
def test_a_bad_file_names_the_place(toml, code, place):
    with pytest.raises(Problem) as raised:
        load_event_words(toml)
    assert raised.value.note.code == f"vocabulary.{code}"
    assert all(place in word(raised.value.note, language) for language in ("zh", "en"))


def test_english_words_wait_for_a_text_that_could_hold_one():
    words = load_event_words("# a vocabulary that no other test has used")
    assert not words.for_texts("讲座").pattern("<type.lecture>").search("talk")
    assert words.for_texts("讲座", "a talk").pattern("<type.lecture>").search("talk")
    assert words.for_texts("讲座") is words
