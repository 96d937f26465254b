import pytest

from caifeng import messages
from caifeng.records import Problem
from caifeng.text.places import gazetteer

CASES = [
    ("Nepal (Political)", [], "NP"),
    ("臺灣全圖", [], "TW"),
    ("Cote d'Ivoire", [], "CI"),
    ("Peking and environs", [], "CN-BJ"),
    ("Papua New Guinea", [], "PG"),
    ("New Mexico", [], "US-NM"),
    ("内蒙古地图", [], "CN-NM"),
    ("中国四川省", [], "CN-SC"),
    ("China and Japan", [], "030"),
    ("Peru and Japan", [], None),
    ("Georgia", [], None),
    ("Georgia", ["142"], "GE"),
    ("Georgia", ["US"], "US-GA"),
    ("Atlanta, Georgia", [], "g4180439"),
    ("朝阳地图", [], None),
    ("朝阳地图", ["CN"], None),
    ("辽宁朝阳", [], "g2038120"),
    ("北京市朝阳区", [], "CN-BJ"),
    ("Paris", ["US-TX"], None),
    ("最新北平全图", [], "CN-BJ"),
    ("最新疆域图", [], None),
    ("大上海新地图", [], "CN-SH"),
    ("Lebanon, NH", [], None),
    ("Lebanon, NH", ["US"], "US-NH"),
    ("Lebanon", ["US-NH", "US"], None),
    ("Atlanta, GA", [], "g4180439"),
    ("NE 46-4", ["US"], None),
    ("黄河南岸", [], None),
    ("南京路", [], None),
    ("Gulf of Mexico", [], None),
    ("Wild turkey range", [], None),
]


@pytest.mark.parametrize(("text", "context", "code"), CASES)
def test_region_of_a_title(text, context, code):
    found = gazetteer().find(text, context)
    assert (found.place.code if found and found.place else None) == code


def test_a_continent_holds_its_countries_and_their_cities():
    places = gazetteer()
    (asia,), (city,) = places.named("亚洲"), places.named("加德满都")
    assert {"NP", city.code} <= set(places.within(asia.code)) and "FR" not in places.within(asia.code)
    assert [place.zh for place in places.lineage(city.code)] == ["加德满都", "尼泊尔", "南亚", "亚洲", "世界"]
    assert places.get("NP").position == pytest.approx((28, 84), abs=2)


def test_a_users_changes():
    places = gazetteer("\ufeff# 本馆\r\nUS-GA ＝ Georgia\r\n塞浦路斯 < 南欧\r\n江南＜华东\r\n缅甸 → 缅甸联邦，Burma")
    assert places.find("Georgia").place.code == "US-GA"
    assert "CY" in places.within("150") and "CY" not in places.within("142")
    assert places.find("江南水道图").place.code in places.within("CN")
    assert (places.get("MM").zh, places.get("MM").en) == ("缅甸联邦", "Burma")
    assert "CY" in gazetteer().within("142")


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("尼泊尔", "bad_line"),
        ("尼泊尔 < 无此地", "unknown"),
        ("Georgia = 乔州", "ambiguous"),
        ("亚洲 < 尼泊尔", "circular"),
    ],
)
def test_a_bad_change_names_its_line(line, code):
    with pytest.raises(Problem) as caught:
        gazetteer(f"\n{line}")
    assert caught.value.note.code == f"place.{code}"
    assert "line 2" in messages.word(caught.value.note, "en")
