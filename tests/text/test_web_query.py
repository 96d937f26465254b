import pytest

from caifeng.records import Problem
from caifeng.text.web_query import WebQuery

SPELLED = {
    "operators": ('地图 "老 地图" -游戏 site:edu.cn', '地图 "老 地图" -游戏 site:edu.cn'),
    "a Chinese keyboard": (
        "地图，“历史地图”　－游戏 SITE：https://www.Lib.example/a",
        '地图 "历史地图" -游戏 site:lib.example',
    ),
    "an open quote": ('maps "old town', 'maps "old town"'),
    "a hyphen inside a word": ("covid-19 - maps", "covid-19 maps"),
    "an excluded phrase and site": ('maps -"road atlas" -site:shop.example', 'maps -"road atlas" -site:shop.example'),
    "a top-level domain": ("maps site:.edu", "maps site:edu"),
}


@pytest.mark.parametrize(("typed", "spelled"), SPELLED.values(), ids=SPELLED)
def test_spelling(typed, spelled):
    assert str(WebQuery.parse(typed)) == spelled == str(WebQuery.parse(spelled))


REFUSED = {"-游戏": "no_words", "  ": "no_words", "a site:x.cn site:y.cn": "one_site", "a site:": "bad_site"}


@pytest.mark.parametrize(("typed", "code"), [*REFUSED.items(), ("图" * 201, "query_too_long")])
def test_refusals(typed, code):
    with pytest.raises(Problem, match=code):
        WebQuery.parse(typed)


MET = {
    "all words": ("亚洲 地图", "本馆藏有亚洲各国的地图。", True),
    "one of two": ("亚洲 地图", "本馆藏有欧洲各国的地图。", False),
    "a run of words, in another order": ("量子计算最新进展", "最新的进展出现在量子计算领域。", True),
    "traditional forms": ("亚洲 地图", "亞洲地圖集", True),
    "a phrase is whole": ('"历史地图"', "历史悠久的地图", False),
    "an exclusion": ("地图 -游戏", "游戏里的地图", False),
    "English in any case and number": ("Asia map", "Old MAPS of asia", True),
}


@pytest.mark.parametrize(("typed", "text", "is_met"), MET.values(), ids=MET)
def test_relevance(typed, text, is_met):
    assert WebQuery.parse(typed).is_met_by("", text) == is_met


def test_a_site_takes_in_those_under_it():
    query = WebQuery.parse("地图 site:edu.cn -site:shop.edu.cn")
    hosts = ("www.lib.edu.cn", "fakeedu.cn", "a.shop.edu.cn")
    assert [query.admits(f"https://{host}/") for host in hosts] == [True, False, False]
