import pytest
from hypothesis import given
from hypothesis import strategies as st

from caifeng import extract
from caifeng.extract.profiles.numbers import number_value


def table(cases):
    return pytest.mark.parametrize("case", cases.values(), ids=cases)


NUMBERS = {
    "comma": ("12,460", 12460),
    "space": ("3 260", 3260),
    "decimal wan": ("5.1万", 51000),
    "more than": ("20余万", 200000),
    "mixed": ("1万2千", 12000),
    "chinese": ("十三万五千", 135000),
    "chinese with zero": ("一百零八", 108),
    "million": ("1.2 million", 1200000),
    "english": ("twelve", 12),
}


@table(NUMBERS)
def test_number(case):
    assert number_value(case[0]) == case[1]


NAMES = {
    "title": ("青澜市图书馆简介", "我馆是公益机构。", "青澜市图书馆"),
    "title with the site's name": ("概况_青澜区文化馆", "我馆是公益机构。", "青澜区文化馆"),
    "a kind of venue is no name": ("群艺馆概况", "青澜市群众艺术馆，1960年建馆。", "青澜市群众艺术馆"),
    "a headline is no name": ("馆长带你看新馆", "今年，青澜县图书馆搬家了。", "青澜县图书馆"),
    "title that opens the text": ("青澜风情园", "青澜风情园是一座民俗博物馆。", "青澜风情园"),
    "label": ("", "单位名称：青澜区图书馆\n电话：12345", "青澜区图书馆"),
    "mid-sentence": ("", "走进湖边的青澜区少年儿童图书馆，满眼是书。", "青澜区少年儿童图书馆"),
    "without the province": ("", "浙江省青澜县图书馆是公益机构。", "青澜县图书馆"),
    "last renaming": ("", "1950年改为青澜县人民图书馆，1994年更名为青澜市图书馆。", "青澜市图书馆"),
    "predecessor": ("", "我馆前身是青澜县民众教育馆。", None),
    "partner": ("", "我馆与东岭市图书馆合作办展。", None),
    "member": ("About", "We are an alliance. Members include: the Quay Museum of Art; the Hill Library.", None),
    "english": ("About", "Founded in 1871, the Quay Museum of Art is free.", "Quay Museum of Art"),
}


@table(NAMES)
def test_name(case):
    title, text, name = case
    assert extract.profile(text, title).name == name


PLACES = {
    "full address gives the prefecture": ("地址：福建省漳州市金浦县朝阳路9号", "福建省", "漳州市"),
    "county": ("本馆位于浙江省青澜县城东。", "浙江省", "青澜县"),
    "municipality": ("本馆坐落于上海市浦东新区。", "上海市", "上海市"),
    "autonomous prefecture": ("位于贵州省黔南布依族苗族自治州。", "贵州省", "黔南布依族苗族自治州"),
    "no outside knowledge": ("苏州丝竹博物馆是专题博物馆。", None, "苏州"),
    "a street is no city": ("本馆位于南京路8号。", None, None),
    "a partner's place": ("本馆常与广东省广州市的同行交流。", None, None),
    "city that shares its province's name": ("吉林市陨石馆是专题馆，介绍吉林地区的陨石。", None, "吉林市"),
    "county in the name": ("青澜博物馆是青澜县的综合性博物馆。", None, "青澜县"),
    "english": ("The museum is located in Harbourwick, by the sea.", None, "Harbourwick"),
}


@table(PLACES)
def test_province_and_city(case):
    profile = extract.profile(case[0])
    assert (profile.province, profile.city) == case[1:]


FOUNDED = {
    "predecessor": ("我馆前身是1931年设立的阅报所，1976年独立建馆。", 1931),
    "chinese numerals": ("本馆创建于一九八〇年。", 1980),
    "era": ("其历史可追溯至民国八年（1919年）的通俗书报社。", 1919),
    "verb in a later clause": ("2001年，经市政府批准，博物馆正式成立。", 2001),
    "opened": ("2006年奠基，2010年7月5日全面建成开放。", 2010),
    "monument": ("博物馆设在文庙内，文庙始建于1271年。", None),
    "historic building": ("馆舍为洋行旧址，始建于1918年。2004年开馆。", 2004),
    "predecessor that is a building": ("本馆前身是盐商宅院旧址，始建于1912年。", None),
    "history on show": ("1936年游击支队在此成立。纪念馆2005年开馆。", 2005),
    "another body": ("我馆2019年成立理事会。", None),
    "slash after a label": ("开馆 / 2003年9月", 2003),
    "new building": ("2021年新馆开放。", None),
    "in an older building": ("The centre opened in 1984 in a granary built in 1820.", 1984),
    "only the building's year": ("The centre opened in a granary dating from 1820.", None),
    "english": ("The library opened in 1902. Its building was opened in 1875.", 1902),
}


@table(FOUNDED)
def test_founded(case):
    assert extract.profile(case[0]).founded == case[1]


FIGURES = {
    "floor, not land or halls": ("占地9000平方米，建筑面积3260平方米，展厅面积900平方米。", "area_m2", 3260),
    "land alone": ("占地面积6万平方米。", "area_m2", None),
    "area of the halls just named": ("设展厅3个，面积600平方米。", "area_m2", None),
    "former building": ("老馆建筑面积9000平方米，现馆舍面积5000平方米。", "area_m2", 5000),
    "unbuilt": ("新馆正在建设中。新馆建筑面积9000平方米。现馆舍1600平方米。", "area_m2", 1600),
    "shared complex": ("文化中心总建筑面积3万平方米，其中图书馆面积7200平方米。", "area_m2", 7200),
    "hard line breaks": (
        "本馆是一座地方综合性博物馆，建筑\n面积为全县各馆之最，建筑面积1 2\n00平方米。",
        "area_m2",
        1200,
    ),
    "square feet": ("It has a 10,000 sq ft building.", "area_m2", 929.03),
    "not e-books or capacity": ("设计藏书50万册，现有藏书23.5万册，电子图书30万册。", "collection_size", 235000),
    "kinds listed": ("馆藏古籍、报刊等文献20万册。", "collection_size", 200000),
    "growth": ("藏书由3万册增至80万册。", "collection_size", 800000),
    "kinds joined": ("馆藏珍贵文物与工艺品两万多件。", "collection_size", 20000),
    "graded, with a word that also ends a list": ("馆藏等级文物26件。", "collection_size", None),
    "planned growth": ("藏书将达到30万册，分馆增加到10个。", "branch_count", None),
    "a past year's figure": ("1998年时藏书4万册。", "collection_size", None),
    "most exact": ("藏品近5000件。现有藏品4,876件。", "collection_size", 4876),
    "graded subset": ("馆藏一级文物30件。", "collection_size", None),
    "on show": ("共展出照片200幅、文物300件。", "collection_size", None),
    "nearly ten thousand": ("收藏标本近万件。", "collection_size", 10000),
    "no figure": ("藏书数十万册。", "collection_size", None),
    "in post": ("人员编制14名，现有13人。", "staff_count", 13),
    "establishment alone": ("现有编制8人。", "staff_count", 8),
    "not volunteers": ("有19名馆员和300名志愿者。", "staff_count", 19),
    "table": ("| 职工人数 | 17 |\n| 分馆数量 | 6 |", "staff_count", 17),
    "english staff": ("It has a staff of 41 and six branches.", "staff_count", 41),
    "not service points": ("建有8个分馆、96个农家书屋。", "branch_count", 8),
    "not a branch's halls": ("东湖分馆设有5个展厅。", "branch_count", None),
    "planned branches": ("拟在各乡镇设立分馆15个。", "branch_count", None),
    "spaced label": ("分　　馆：４家", "branch_count", 4),
    "visitors a year": ("年接待读者41万人次。", "yearly_visitors", 410000),
    "visitors ever": ("开馆十年累计接待观众300万人次。", "yearly_visitors", None),
}


@table(FIGURES)
def test_figure(case):
    text, field, value = case
    assert getattr(extract.profile(text), field) == value


def test_evidence_points_into_the_original_text():
    profile = extract.profile("　　本馆是一座地方综合性博物馆，建筑面积１２\n００平方米。", "青澜市博物馆")
    found = {evidence.field: (evidence.where, evidence.text) for evidence in profile.evidence}
    assert found["area_m2"] == ("body", "１２\n００平方米")
    assert found["city"] == ("title", "青澜市")


PIECES = (
    "青澜市 图书馆 位于 北京 成立于 1958 年 建筑面积 3 . , 万 十 ٣ 平方米 藏书 册 分馆 个 ， 。 ： （ Museum one staff"
)
TEXTS = st.lists(st.sampled_from([*PIECES.split(), " ", "\n", "\t"]), max_size=30).map("".join)


@given(TEXTS, TEXTS)
def test_any_text_gives_evidence_that_matches_its_span(text, title):
    for evidence in extract.profile(text, title).evidence:
        assert {"body": text, "title": title}[evidence.where][slice(*evidence.span)] == evidence.text


WORDINGS = {
    "m2 is one unit": ("总建筑面积为3200m2，藏品丰富。", "area_m2", 3200),
    "a pit is no floor": ("一号坑面积14260平方米。", "area_m2", None),
    "grown to the present": ("馆舍面积由原来的900平方米扩大到现在的5600平方米。", "area_m2", 5600),
    "coins": ("现有藏品3万余枚。", "collection_size", 30000),
    "building work is no founding": ("纪念馆1986年经批准兴建，1992年落成开放。", "founded", 1992),
    "a quarter of a province": ("在陕西南部，有一座青澜县图书馆。", "province", "陕西"),
    "an address opens the text": ("新疆巴音郭楞蒙古自治州青澜县博物馆建于2004年。", "city", "巴音郭楞蒙古自治州"),
}


@table(WORDINGS)
def test_wording(case):
    text, field, value = case
    assert getattr(extract.profile(text), field) == value
