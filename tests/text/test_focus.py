from urllib.parse import quote

import pytest

from caifeng.text.focus import ON_TOPIC, Focus

FOCUS = Focus(["天文", "望远镜", "black hole"], must_not=["招聘"])
FILLER = "本馆今年接待读者很多。" * 100

PAGES = {
    "in the title": ("天文讲座", "周六开讲。", True),
    "throughout a long body": ("周末去哪里", FILLER + "用望远镜学天文。" * 3, True),
    "one passing mention": ("年度报告", FILLER + "另有天文书。", False),
    "traditional": ("望遠鏡", "", True),
    "english plural": ("Black Holes", "", True),
    "barred": ("天文台招聘", "", False),
    "empty": ("", "", False),
}


@pytest.mark.parametrize(("title", "body", "kept"), PAGES.values(), ids=PAGES)
def test_pages(title, body, kept):
    assert (FOCUS.page(title, body) >= ON_TOPIC) is kept


def test_a_page_needs_every_must():
    focus = Focus(["天文"], must=["讲座"])
    assert focus.page("天文展览", "") == 0 < focus.page("天文讲座", "")


def test_links_rank_by_anchor_then_parent_then_address():
    scores = [
        FOCUS.link("天文望远镜", "https://example.org/1"),
        FOCUS.link("天文", "https://example.org/1"),
        FOCUS.link("更多", "https://example.org/1", parent=1),
        FOCUS.link("更多", "https://example.org/black-hole/1"),
        FOCUS.link("更多", "https://example.org/1"),
    ]
    assert scores == sorted(set(scores), reverse=True)


def test_an_address_is_decoded_and_its_host_ignored():
    assert FOCUS.link("", f"https://example.org/?tag={quote('天文')}") > 0
    assert FOCUS.link("", "https://black-hole.example/") == 0


def test_a_barred_link_comes_last():
    assert FOCUS.link("天文台招聘", "/1", parent=1) == 0
